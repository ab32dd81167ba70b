/* s2n-bignum's P-256. Its fixed base takes a table from the caller. */
#include "bytes.h"
#include "s2n.h"

enum { WINDOW = 6, ROWS = 256 / WINDOW + 1, ENTRIES = 1 << (WINDOW - 1) };

/* table[i][j] is 2^(WINDOW i) (j + 1) times the base point: affine, in Montgomery's form. */
static uint64_t table[ROWS][ENTRIES][8];

static void make_affine(uint64_t affine[8], const uint64_t jacobian[12]) {
  uint64_t inverse[4], power[4];
  bignum_montinv_p256(inverse, jacobian + 8);
  bignum_montsqr_p256(power, inverse);
  bignum_montmul_p256(affine, jacobian, power);
  bignum_montmul_p256(power, power, inverse);
  bignum_montmul_p256(affine + 4, jacobian + 4, power);
}

__attribute__((constructor)) static void make_table(void) {
  uint64_t first[12] = {[8] = 1}, multiple[12];
  memcpy(first, BASE_POINT, CRYPTO_BYTES);
  for (int i = 0; i < 12; i += 4) bignum_tomont_p256(first + i, first + i);
  for (int i = 0; i < ROWS; i++) {
    make_affine(table[i][0], first);
    p256_montjdouble(multiple, first);
    for (int j = 1; j < ENTRIES; j++) {
      make_affine(table[i][j], multiple);
      p256_montjadd(multiple, multiple, first);
    }
    for (int j = 0; j < WINDOW; j++) p256_montjdouble(first, first);
  }
}

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  uint64_t k[4], point[8], result[8];
  load_scalar(k, n), memcpy(point, p, sizeof point);
  p256_scalarmul(result, k, point);
  memcpy(q, result, sizeof result);
  return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  uint64_t k[4], result[8];
  load_scalar(k, n);
  p256_scalarmulbase(result, k, WINDOW, &table[0][0][0]);
  memcpy(q, result, sizeof result);
  return 0;
}
