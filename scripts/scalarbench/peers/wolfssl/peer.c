/* wolfSSL's X25519, which takes only scalars that are already clamped. */
#include "crypto_scalarmult.h"
#include <string.h>
#include <wolfssl/options.h>
#include <wolfssl/version.h>
#include <wolfssl/wolfcrypt/curve25519.h>

const char *subject_library(void) { return "wolfSSL " LIBWOLFSSL_VERSION_STRING; }

static const byte *clamped(byte *k, const byte *n) {
  memcpy(k, n, 32);
  k[0] &= 248, k[31] &= 127, k[31] |= 64;
  return k;
}

int crypto_scalarmult(byte *q, const byte *n, const byte *p) {
  byte k[32], u[32]; /* q may be p, which wolfSSL does not promise to allow */
  memcpy(u, p, 32);
  return wc_curve25519_generic(32, q, 32, clamped(k, n), 32, u) ? -1 : 0;
}

int crypto_scalarmult_base(byte *q, const byte *n) {
  byte k[32];
  return wc_curve25519_make_pub(32, q, 32, clamped(k, n)) ? -1 : 0;
}
