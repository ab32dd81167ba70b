/* The square of fv_fma_p448.h, in 42 products of limbs. Its two factors are one, so no offsets can
 * put those products in one binade. A column's high part is a chain of FMAs instead, as in
 * fv_doubles.h. It starts at 3 * 2^96, and stays within 2^95 of that. */
#pragma once
#include "../../order.h"
NEEDS(fv_settle, "include field/fv_fma_p448.h instead");

INLINE vec fv_high_start(void) { return vec_all((u64)(53 + FV_WIDTH) << 52 | (u64)1 << 51); }

INLINE void fv_chain(fv_column *c, dvec x, dvec y) {
  dvec before = dvec_from_bits(c->high), after = dvec_fma(x, y, before);
  c->low = dvec_add(c->low, dvec_fma(x, y, dvec_sub(before, after)));
  c->high = dvec_bits(after);
}

enum { FV_SHARED, FV_LOWER, FV_UPPER };

/* Adds one of the three parts of the term of limbs i <= j to its column. */
INLINE void fv_square_term(fv_column column[FV_HALF], fv f, int i, int j, int part) {
  fv_column *c = &column[(i + j) % FV_HALF];
  dvec f0 = fv_factor(f, i, 0, 0), f1 = fv_factor(f, i + FV_HALF, 0, 0);
  dvec g0 = fv_factor(f, j, 0, 0), g1 = fv_factor(f, j + FV_HALF, 0, 0);
  int wraps = i + j >= FV_HALF;
  if (i == j && !wraps) { /* f^2 = (S + f0 (f0 - 2 f1)) + S phi, for S = (2 f0 + f1) f1 */
    if (part == FV_SHARED) fv_chain(c, dvec_add(fv_twice(f0), f1), f1);
    if (part == FV_LOWER) fv_chain(c, f0, dvec_sub(f0, fv_twice(f1)));
    return;
  }
  if (i < j) f0 = fv_twice(f0), f1 = fv_twice(f1);
  if (part == FV_SHARED)
    fv_chain(c, dvec_add(f0, f1), wraps ? dvec_add(fv_twice(g0), fv_twice(g1)) : g1);
  if (part == FV_LOWER) fv_chain(c, f0, wraps ? dvec_mul(g0, dvec_all(-2)) : dvec_sub(g0, g1));
  if (part == FV_UPPER) fv_chain(c, f1, wraps ? fv_twice(g1) : g0);
}

/* f^2, of a raised operand. The result is not raised. */
INLINE fv fv_square_raised(fv f) {
  fv_column column[FV_LIMBS];
  FOR(k, FV_HALF) column[k] = (fv_column){.high = fv_high_start(), .low = fv_low_start(k)};
  FOR(j, FV_HALF)
    FOR(i, FV_HALF)
      if (i <= j) fv_square_term(column, f, i, j, FV_SHARED);
  FOR(n, FV_HALF) {
    int k = fv_column_order(n);
    column[k + FV_HALF] = column[k];
    FOR(i, FV_HALF) {
      int j = (k - i + FV_HALF) % FV_HALF;
      if (i <= j) fv_square_term(column, f, i, j, FV_LOWER);
      if (i <= j) fv_square_term(column + FV_HALF, f, i, j, FV_UPPER);
    }
  }
  FOR(k, FV_LIMBS) column[k].high = vec_sub(column[k].high, fv_high_start());
  return fv_settle(column);
}
