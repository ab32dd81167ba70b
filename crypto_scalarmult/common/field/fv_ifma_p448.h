/* 2^448 - 2^224 - 1 on the limbs of fv_p448.h, with 150 IFMA instructions a product and 90 a
 * square. By Karatsuba's method, with A = f0 g0, B = f1 g1 and C = (f0 + f1) (g0 + g1),
 *
 *   f g = (A + B) + (C - A) phi.
 *
 * The seven spare bits let g wrap, and both factors be summed, before they are multiplied: no
 * factor has a size above 6.1. The low parts of a column of A are below 5 * 2^52, and a multiple of
 * p keeps C - A from being negative. With it a product has a size below 2^13. */
#pragma once

enum { FV_BIAS_SHIFT = 13 };
#include "parts/fv_p448.h"
#include "parts/fv_ifma.h"

/* low + 2^52 high */
typedef struct {
  vec low, high;
} fv_column;

/* A factor's limbs: as they are, and for the terms that wrap. */
typedef struct {
  vec plain[FV_HALF], wrapped[FV_HALF];
} fv_window;

INLINE vec fv_twice(vec x) { return vec_add(x, x); }

/* Adds the product of two halves. A square takes each pair of limbs once. */
INLINE void fv_add_half(fv_column column[FV_HALF], const vec f[FV_HALF], const fv_window *g,
                        int is_square) {
  FOR(i, FV_HALF)
    FOR(j, FV_HALF) {
      if (is_square && j < i) continue;
      vec x = is_square && j > i ? fv_twice(f[i]) : f[i];
      vec y = i + j < FV_HALF ? g->plain[j] : g->wrapped[j];
      fv_column *c = &column[(i + j) % FV_HALF];
      *c = (fv_column){vec_add_low52(c->low, x, y), vec_add_high52(c->high, x, y)};
    }
}

/* sum + the high parts of column k, at the next limb's weight. That is below 2^52. */
INLINE vec fv_add_high(vec sum, const fv_column column[FV_LIMBS], int k) {
  return vec_add_low52(sum, column[k].high, vec_all(1 << (52 - fv_width(k))));
}

/* What the high part of column k borrows from the bias of the limbs that it enters. With that, the
 * sizes alone show that the high parts of C - A are not negative. */
INLINE u64 fv_loan(int k) { return k < FV_HALF ? 0 : (u64)1 << 50; }

INLINE fv fv_columns(fv start, fv f, fv g, int is_square) {
  fv_window g0, g1, g_sum;
  fv_column column[FV_LIMBS], *lower = column, *upper = column + FV_HALF;
  vec f_sum[FV_HALF];
  FOR(i, FV_HALF) {
    f_sum[i] = vec_add(f.v[i], f.v[i + FV_HALF]);
    g0.plain[i] = g.v[i];
    g1.plain[i] = g.v[i + FV_HALF];
    g_sum.plain[i] = vec_add(g0.plain[i], g1.plain[i]);
    g0.wrapped[i] = fv_twice(g1.plain[i]);
    g1.wrapped[i] = fv_twice(g_sum.plain[i]);
    g_sum.wrapped[i] = vec_add(g0.wrapped[i], g1.wrapped[i]);
  }
  FOR(i, FV_LIMBS) {
    u64 lent = fv_loan(i ? i - 1 : FV_LIMBS - 1) + (i == FV_HALF ? fv_loan(FV_LIMBS - 1) : 0);
    vec bias = vec_all(fv_bias(i) / 4 - lent);
    column[i] = (fv_column){vec_add(start.v[i], bias), vec_all(fv_loan(i) >> (52 - fv_width(i)))};
  }
  /* A is formed on top of the lower half's start, so C has to make up for that. */
  FOR(k, FV_HALF) upper[k].low = vec_add(upper[k].low, lower[k].low);

  fv_add_half(lower, f.v, &g0, is_square);
  fv_add_half(upper, f_sum, &g_sum, is_square);
  FOR(k, FV_HALF) {
    upper[k].low = vec_sub(upper[k].low, lower[k].low);
    upper[k].high = vec_sub(upper[k].high, lower[k].high);
  }
  fv_add_half(lower, f.v + FV_HALF, &g1, is_square);

  fv r;
  FOR(k, FV_LIMBS) r.v[k] = fv_add_high(column[k].low, column, (k + FV_LIMBS - 1) % FV_LIMBS);
  r.v[FV_HALF] = fv_add_high(r.v[FV_HALF], column, FV_LIMBS - 1);
  return r;
}

INLINE fv fv_add_product(fv start, fv a, fv b) { return fv_columns(start, a, b, 0); }
INLINE fv fv_square(fv a) { return fv_columns(fv_zero(), a, a, 1); }
