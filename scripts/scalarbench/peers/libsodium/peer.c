/* libsodium's X25519. Its own declarations clash with SUPERCOP's macros, so they are repeated. */
#include "crypto_scalarmult.h"
#include <sodium/core.h>
#include <sodium/version.h>
#include <stdio.h>
#include <stdlib.h>

#undef crypto_scalarmult_curve25519
#undef crypto_scalarmult_curve25519_base
int crypto_scalarmult_curve25519(unsigned char *, const unsigned char *, const unsigned char *);
int crypto_scalarmult_curve25519_base(unsigned char *, const unsigned char *);

const char *subject_library(void) {
  static char name[64];
  snprintf(name, sizeof name, "libsodium %s", sodium_version_string());
  return name;
}

/* Without sodium_init the library does not pick its fastest code. */
void subject_prepare(const unsigned char *n, const unsigned char *p) {
  (void)n, (void)p;
  if (sodium_init() < 0) abort();
}

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  return crypto_scalarmult_curve25519(q, n, p);
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  return crypto_scalarmult_curve25519_base(q, n);
}
