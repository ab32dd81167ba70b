/* The X25519 of BoringSSL, and of AWS-LC, which keeps its interface. */
#include "crypto_scalarmult.h"
#include "libcrypto.h"
#include <openssl/curve25519.h>

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  return X25519(q, n, p) ? 0 : -1;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  X25519_public_from_private(q, n);
  return 0;
}
