/* lib25519's X25519. Its builds differ in the routines that they keep, so the name says which. */
#include "crypto_scalarmult.h"
#include <lib25519.h>
#include <stdio.h>

const char *subject_library(void) {
  static char name[256];
  snprintf(name, sizeof name, "lib25519 %s (nP %s, nG %s of %s, nPbatch %s)", lib25519_version,
           lib25519_nP_implementation(), lib25519_nG_montgomery25519_implementation(),
           lib25519_nG_merged25519_implementation(), lib25519_nPbatch_implementation());
  return name;
}

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  lib25519_nP(q, n, p);
  return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  lib25519_nG_montgomery25519(q, n);
  return 0;
}

int CRYPTO_NAMESPACE(batch)(unsigned char *q, const unsigned char *n, const unsigned char *p,
                            size_t count) {
  lib25519_nPbatch(q, n, p, (long long)count);
  return 0;
}
