/* s2n-bignum's X25519. */
#include "s2n.h"

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  curve25519_x25519_byte(q, n, p);
  return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  curve25519_x25519base_byte(q, n);
  return 0;
}
