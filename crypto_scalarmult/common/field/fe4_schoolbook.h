/* p = 2^P_BITS - P_OFFSET, four elements at a time, with schoolbook products (Bernstein,
 * "Curve25519"). Limb i has the weight 2^ceil(P_BITS i / FE4_LIMBS). A term that wraps round takes
 * its factor P_OFFSET on a limb of y, and that multiple must fit 32 bits:
 *
 *   p            limbs   widths    size of an operand   multiple of y   largest column
 *   2^251 - 9      9     28, 27            1               2^31.2           2^63.0
 *   2^255 - 19    10     26, 25            3               2^31.9           2^62.2
 *   2^266 - 3     10     27, 26            3               2^30.2           2^62.0
 */
#pragma once
#ifndef P_BITS
#error "include a header from params/ or prime/ first"
#endif

#if P_BITS <= 9 * 28
#define FE4_LIMBS 9
#define FE4_OPERAND_SIZE 1
#define FE4_CARRY_ORDER 0, 3, 6, 1, 4, 7, 8, 2, 5, 0, 3, 6
#else
#define FE4_LIMBS 10
#define FE4_OPERAND_SIZE 3
#define FE4_CARRY_ORDER 8, 0, 2, 4, 6, 9, 1, 3, 5, 7, 2, 4, 6, 8, 0
#endif
#include "parts/fe4_limbs.h"

/* Adds the term x_i y_j 2^doublings to its column, which row 0 starts. Where the product of the
 * two limbs has twice the column's weight, x_i is doubled once more. */
INLINE void fe4_add_term(fe4_columns *w, int i, vec x, int j, vec y, int doublings) {
  doublings += FE4_POSITION(i) + FE4_POSITION(j) - FE4_POSITION(i + j);
  if (doublings > 0) x = vec_add32(x, x);
  if (doublings > 1) x = vec_add32(x, x);
  vec *column = &w->v[(i + j) % FE4_LIMBS];
  *column = i ? fe4_accumulate(*column, x, y) : vec_mul(x, y);
}

/* Row by row, so that neighbouring sums do not wait for each other. */
INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y) {
  fe4_columns w = {{vec_zero()}};
  fe4 wrapped;
  FOR(j, FE4_LIMBS) wrapped.v[j] = fe4_short_times(y.v[j], P_OFFSET);
  FOR(i, FE4_LIMBS)
    FOR(column, FE4_LIMBS) {
      int j = (column - i + FE4_LIMBS) % FE4_LIMBS;
      fe4_add_term(&w, i, x.v[i], j, column < i ? wrapped.v[j] : y.v[j], 0);
    }
  return w;
}

INLINE fe4_columns fe4_square_columns(fe4 x) {
  fe4_columns w = {{vec_zero()}};
  fe4 wrapped;
  FOR(j, FE4_LIMBS) wrapped.v[j] = fe4_short_times(x.v[j], P_OFFSET);
  FOR(i, FE4_LIMBS)
    FOR(j, FE4_LIMBS)
      if (j >= i) fe4_add_term(&w, i, x.v[i], j, i + j < FE4_LIMBS ? x.v[j] : wrapped.v[j], i != j);
  return w;
}
