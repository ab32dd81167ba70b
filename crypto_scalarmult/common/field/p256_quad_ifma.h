/* P-256's quad field with AVX-512 IFMA: six limbs, of which the top one has 16 bits. */
#pragma once
#ifndef PRIME_P256
#error "include prime/p256.h, or a curve on it, first: this field takes no other prime"
#endif
#include "parts/radix48_ifma.h"

/* Montgomery's reduction: digit k is the low 48 bits of limb k, and is cleared by adding
 * digit (p + 1) B^k in its place. The result is below p + 2^233. */
INLINE void split_product(quad *r, const vec *x, const vec *y, int square) {
  const u64 fourth = ((u64)1 << 48) - ((u64)1 << 32) + 1, fifth = (1 << 16) - 1; /* of p + 1 */
  split column[11];
  vec digit[6], limbs[12];
  FOR(k, 11) {
    column[k] = split_column(k, 0, x, y, square);
    if (k >= 5) split_add(&column[k], digit[k - 5], vec_all(fifth));
    if (k >= 4 && k < 10) split_add(&column[k], digit[k - 4], vec_all(fourth));
    limbs[k] = column[k].low;
    if (k >= 2 && k < 8) limbs[k] = vec_add(limbs[k], digit[k - 2]);
    if (k >= 1) limbs[k] = vec_add(limbs[k], split_carry(column[k - 1]));
    if (k >= 1 && k <= 6) limbs[k] = vec_add(limbs[k], vec_shr(limbs[k - 1], LIMB_BITS));
    if (k < 6) digit[k] = limb_low(limbs[k]);
  }
  limbs[11] = split_carry(column[10]);
  carry_once(r, limbs + 6);
}
