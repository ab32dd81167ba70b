/* P-384's prime on seven signed limbs of 55 bits. With t = 2^55,
 *
 *   t^7 = (2 - 2^33) + 2^42 t + 2^19 t^2    modulo p,
 *
 * so each high limb of a product comes down as three limb products. */
#pragma once
#ifndef PRIME_P384
#error "include prime/p384.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FE_LIMBS = 7, FE_RADIX = 55 };
#include "parts/solinas.h"

/* t^7 */
INLINE i64 fe_fold(int i) { return i < FE_TOP ? -2 * fe_p(i) : 0; }

/* Carries the columns from `first` to `last` into their limbs, and returns the carry. The high
 * limbs that come down into these columns must be ready. */
INLINE i128 settle_columns(i64 *limbs, int first, int last, const i64 *x, const i64 *y,
                           int square) {
  i128 sum = 0;
  FOR(k, 2 * FE_LIMBS - 1) {
    if (k < first || k > last) continue;
    fe_add_column(&sum, k, x, y, square);
    fe_add_folded(&sum, k, limbs + FE_LIMBS, FE_LIMBS);
    limbs[k] = fe_cut(&sum);
  }
  return sum;
}

/* Three chains of carries, from the highest, so that each needs only the limbs of those before. */
INLINE void fe_product(fe *r, const i64 *x, const i64 *y, int square) {
  i64 limbs[2 * FE_LIMBS];
  limbs[13] = (i64)settle_columns(limbs, 10, 12, x, y, square);
  limbs[10] += (i64)settle_columns(limbs, 6, 9, x, y, square);
  i64 top = limbs[6] + (i64)settle_columns(limbs, 0, 5, x, y, square);
  limbs[6] = top & FE_MASK;
  FOR(i, FE_LIMBS) r->v[i] = limbs[i] + (top >> FE_RADIX) * fe_fold(i);
}

INLINE void fe_from_number(fe *r, const number *n) { fe_unpack(r, n); }
INLINE void fe_to_number(number *n, const fe *a) { fe_pack(n, a); }
