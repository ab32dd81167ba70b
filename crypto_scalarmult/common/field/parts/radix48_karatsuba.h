/* The parts of Karatsuba's method, in its refined form, for field/parts/radix48_fma.h. With halves
 * of h limbs, x = x0 + B^h x1,
 *
 *   x y = (1 + B^h) w + B^h (x0 - x1) (y1 - y0),    w = x0 y0 + B^h x1 y1.
 *
 * So column k sums columns k and k - h of w, and the third product's. Of the two, one is among the
 * h middle columns of w. Those start below zero and the outer ones above it, so that the sum of two
 * high parts is exact. Compilers and the scheduler compute each column of w once. */
#pragma once
#include "../../order.h"
NEEDS(square_column, "include field/p256_quad_fma.h or field/p384_quad_fma.h instead");

enum { HALF = QUAD_LIMBS / 2, W_COLUMNS = 3 * HALF - 1 };

INLINE int w_is_middle(int m) { return m / HALF == 1; }

INLINE split w_column(int m, double start, const dvec *x, const dvec *y) {
  /* The product of P-256's top limbs is too short to need a split. */
  if (QUAD_TOP_BITS < 20 && m == W_COLUMNS - 1)
    return (split){dvec_all(start), dvec_mul(x[QUAD_TOP], y[QUAD_TOP])};
  split sum;
  int terms = 0;
  FOR(i, QUAD_LIMBS) {
    int j = m - i + i / HALF * HALF; /* the partner in the same half */
    if (j < 0 || j / HALF != i / HALF) continue;
    if (terms++)
      split_add(&sum, x[i], y[j]);
    else
      sum = split_first(start, x[i], y[j]);
  }
  return sum;
}

/* Adds what the third product gives to column k. */
INLINE void add_third_product(split *sum, int k, const dvec *x, const dvec *y) {
  FOR(i, HALF) {
    int j = k - HALF - i;
    if (j >= 0 && j < HALF)
      split_add(sum, dvec_sub(x[i], x[i + HALF]), dvec_sub(y[j + HALF], y[j]));
  }
}
