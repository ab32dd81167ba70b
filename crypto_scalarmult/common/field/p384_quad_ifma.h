/* P-384's quad field with AVX-512 IFMA: eight limbs. With B = 2^48,
 *
 *   B^8 = (1 - 2^32) + (1 + 2^32) B^2    modulo p,
 *
 * so a high limb of a product comes down by shifts and sums, and needs no carry first. */
#pragma once
#ifndef PRIME_P384
#error "include prime/p384.h, or a curve on it, first: this field takes no other prime"
#endif
#include "parts/radix48_ifma.h"

/* Limb k of 4 (1 + B) p, which keeps the nine lowest limbs of a product positive. */
INLINE u64 column_start(int k) {
  return (k < 8 ? limb_of_zero(k, 2) : 0) + (k > 0 && k <= 8 ? limb_of_zero(k - 1, 2) : 0);
}

INLINE void split_product(quad *r, const vec *x, const vec *y, int square) {
  vec limbs[16];
  FOR(n, 15) {
    int k = 14 - n;
    split column = split_column(k, column_start(k), x, y, square);
    limbs[k] = column.low;
    limbs[k + 1] = n ? vec_add(limbs[k + 1], split_carry(column)) : split_carry(column);
  }
  const vec *t = limbs + 8;
  FOR(n, 9) {
    int k = 8 - n;
    vec shifted = k ? vec_shr(t[k - 1], 16) : vec_zero(); /* limb k of 2^32 t */
    if (k < 8)
      shifted = vec_add_low52(shifted, vec_and(t[k], vec_all(0xffff)), vec_all((u64)1 << 32));
    limbs[k + 2] = vec_add(limbs[k + 2], k < 8 ? vec_add(t[k], shifted) : shifted);
    limbs[k] = k < 8 ? vec_add(limbs[k], vec_sub(t[k], shifted)) : vec_sub(limbs[k], shifted);
  }
  wrap_top(limbs);
  carry_once(r, limbs);
}
