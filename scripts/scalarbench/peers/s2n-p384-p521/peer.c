/* s2n-bignum's P-384 and P-521: its multiplication in Jacobian coordinates, and its inversion. */
#include "bytes.h"
#include "s2n.h"

#if SCALAR_BITS == 384
#define scalarmul p384_montjscalarmul
#define to_field bignum_tomont_p384
#define from_field bignum_demont_p384
#define invert bignum_montinv_p384
#define multiply bignum_montmul_p384
#define square bignum_montsqr_p384
#else
#define scalarmul p521_jscalarmul
#define to_field(z, x) /* P-521 is not in Montgomery's form */
#define from_field(z, x)
#define invert bignum_inv_p521
#define multiply bignum_mul_p521
#define square bignum_sqr_p521
#endif

enum { X = 0, Y = WORDS, Z = 2 * WORDS };

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  uint64_t k[WORDS], point[3 * WORDS] = {[Z] = 1}, result[3 * WORDS];
  uint64_t inverse[WORDS], inverse2[WORDS], inverse3[WORDS], x[WORDS], y[WORDS];
  load_scalar(k, n), load(point + X, p), load(point + Y, p + BYTES);
  for (int i = X; i <= Z; i += WORDS) {
    to_field(point + i, point + i);
  }
  scalarmul(result, k, point);
  invert(inverse, result + Z), square(inverse2, inverse), multiply(inverse3, inverse2, inverse);
  multiply(x, result + X, inverse2), multiply(y, result + Y, inverse3);
  from_field(x, x);
  from_field(y, y);
  memcpy(q, x, BYTES), memcpy(q + BYTES, y, BYTES);
  return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  return crypto_scalarmult(q, n, (const unsigned char *)BASE_POINT);
}
