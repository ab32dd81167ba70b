/* Granger and Scott's Algorithm 1: a product modulo 2^521 - 1 from 45 limb products, not 81.
 * With a_i = x_i y_i, each pair of terms of a column takes one product, for i < j:
 *
 *     x_i y_j + x_j y_i  = a_i +   a_j - (x_i -   x_j) (y_i -   y_j)
 *   2 (x_i y_j + x_j y_i) = a_i + 4 a_j - (x_i - 2 x_j) (y_i - 2 y_j)    where it wraps round.
 *
 * A column's a_i then add up to a_0 + ... + a_4 plus a_5 to a_8 with weights 4, 2 or 1. From one
 * column to the next only one weight changes. No partial sum reaches 2^126. */
#pragma once
#include "p521.h"

FE_PRODUCT void fe_mul(fe *r, const fe *a, const fe *b) {
  const i64 *x = a->v, *y = b->v;
  i128 diagonal[FE_LIMBS], low = 0, high = 0, carry = 0;
  FOR(i, FE_LIMBS) {
    diagonal[i] = product(x[i], y[i]);
    *(i < 5 ? &low : &high) += diagonal[i];
  }
  fe z;
  i128 shared = low + high;
  FOR_COLUMNS(k) {
    if (k == 0)
      shared = low + 4 * high;
    else if (k < FE_TOP)
      shared -= (k % 2 + 1) * diagonal[5 + (k - 1) / 2];
    i128 column = shared;
    FOR(i, FE_LIMBS) {
      int j = fe_partner(k, i), c = i > k ? 2 : 1;
      if (i < j) column -= product(x[i] - c * x[j], y[i] - c * y[j]);
    }
    carry = fe_settle(&z, k, column, carry);
  }
  fe_wrap(r, &z, carry);
}
