/* The product of fv_fma_p448.h. Multiples of p are added to the operands, such that every product
 * of two limbs lies between 2^97 and 2^98 in magnitude. Rounded to a double it is then a multiple
 * of 2^45, and its bits count those. So the high parts are summed as integers, on any vector pipe,
 * and no multiplication waits for another.
 *
 * The offsets are (5, 8) for f and (-19, 12) for g. These are the factors' sizes and signs:
 *
 *   left                  right                  where it wraps             product / 2^90
 *   f0 + f1   13 to 15    g1        12 to 13     2 (g0 + g1)  -10 to -14    130 to 210
 *   f0         5 to  6    g0 - g1  -30 to -32    -2 g0         36 to  38    150 to 228
 *   f1         8 to  9    g0       -18 to -19    2 g1          24 to  26    144 to 234
 *
 * The code multiplies magnitudes. Each column adds five terms and subtracts five, so the exponent
 * fields cancel. */
#pragma once
#include "../../order.h"
NEEDS(fv_settle, "include field/fv_fma_p448.h instead");

/* The magnitudes of a right factor's limbs, and the sign of `plain`. `wrapped` has the other. */
typedef struct {
  dvec plain[FV_HALF], wrapped[FV_HALF];
  int sign;
} fv_window;

/* Adds x, which is limb i of a left factor, times limb j of the right one. */
INLINE void fv_add_term(fv_column column[FV_HALF], int i, dvec x, int j, const fv_window *g) {
  int wraps = i + j >= FV_HALF;
  fv_column *c = &column[(i + j) % FV_HALF];
  dvec y = wraps ? g->wrapped[j] : g->plain[j];
  dvec high = dvec_opaque(dvec_mul(x, y));
  if ((wraps ? -g->sign : g->sign) < 0) {
    c->high = vec_sub(c->high, dvec_bits(high));
    c->low = dvec_sub(c->low, dvec_fms(x, y, high));
  } else {
    c->high = c->is_empty ? dvec_bits(high) : vec_add(c->high, dvec_bits(high));
    c->low = dvec_add(c->low, dvec_fms(x, y, high));
  }
  c->is_empty = 0;
}

/* f g, of raised operands. The result is not raised. */
INLINE fv fv_mul_raised(fv f, fv g) {
  fv_window shared = {.sign = 1}, lower = {.sign = -1}, upper = {.sign = -1};
  FOR(j, FV_HALF) {
    dvec minus_g0 = fv_factor(g, j, -19, 12), g1 = fv_factor(g, j + FV_HALF, -19, 12);
    shared.plain[j] = g1;
    lower.plain[j] = dvec_add(minus_g0, g1);
    upper.plain[j] = minus_g0;
    lower.wrapped[j] = fv_twice(minus_g0);
    upper.wrapped[j] = fv_twice(g1);
    shared.wrapped[j] = dvec_sub(lower.wrapped[j], upper.wrapped[j]);
  }
  fv_column column[FV_LIMBS];
  dvec f0[FV_HALF], f1[FV_HALF];
  FOR(k, FV_HALF) column[k] = (fv_column){.low = fv_low_start(k), .is_empty = 1};
  /* S goes by the later limb of a term, so that it can start before the operands are whole. Each
   * column then starts with a positive term. */
  FOR(m, FV_HALF) {
    f0[m] = fv_factor(f, m, 5, 8);
    f1[m] = fv_factor(f, m + FV_HALF, 5, 8);
    FOR(n, FV_HALF) {
      if (n <= m) fv_add_term(column, m, dvec_add(f0[m], f1[m]), n, &shared);
      if (n < m) fv_add_term(column, n, dvec_add(f0[n], f1[n]), m, &shared);
    }
  }
  /* Each column of S goes on as two. */
  FOR(n, FV_HALF) {
    int k = fv_column_order(n);
    column[k + FV_HALF] = column[k];
    FOR(i, FV_HALF) {
      int j = (k - i + FV_HALF) % FV_HALF;
      fv_add_term(column, i, f0[i], j, &lower);
      fv_add_term(column + FV_HALF, i, f1[i], j, &upper);
    }
  }
  return fv_settle(column);
}
