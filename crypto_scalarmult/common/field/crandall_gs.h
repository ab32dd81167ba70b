/* Granger and Scott's Algorithms 3 and 4: a product modulo t^n - c from n (n + 1) / 2 limb
 * products. With a_i = x_i y_i, each pair of terms of a column takes one product:
 *
 *   x_i y_j + x_j y_i = a_i + a_j - (x_i - x_j) (y_i - y_j).
 *
 * In column k the a_i add up to a_0 + ... + a_k + c (a_(k+1) + ... + a_(n-1)). The factor c is
 * applied to a double word, where the schoolbook method applies it to a limb. */
#pragma once
#include "../order.h"
#ifndef HAVE_FIELD
#error "include a field of limbs modulo t^n - c, such as field/p2213.h, first"
#endif

#include "parts/top_first.h"

FE_PRODUCT void fe_mul(fe *r, const fe *a, const fe *b) {
  i128 diagonal[FE_LIMBS], above[FE_LIMBS], below = 0, carry = 0;
  FOR(i, FE_LIMBS) diagonal[i] = product((i64)a->v[i], (i64)b->v[i]);
  above[FE_TOP] = 0;
  FOR(i, FE_TOP) above[FE_TOP - 1 - i] = above[FE_TOP - i] + diagonal[FE_TOP - i];
  fe z;
  FOR_COLUMNS(k) {
    if (k < FE_TOP) below += diagonal[k];
    i128 plain = k < FE_TOP ? below : diagonal[0] + above[0], wrapped = above[k];
    FOR(i, FE_LIMBS) {
      int j = fe_partner(k, i);
      i64 dx = (i64)a->v[i] - (i64)a->v[j], dy = (i64)b->v[i] - (i64)b->v[j];
      if (i < j) *(i > k ? &wrapped : &plain) -= product(dx, dy);
    }
    /* The carry into column 0 wraps too, and shares the multiplication by c. */
    carry = fe_settle(&z, k, plain, carry + (k ? FE_WRAP : 1) * wrapped);
  }
  fe_wrap(r, &z, carry);
}
