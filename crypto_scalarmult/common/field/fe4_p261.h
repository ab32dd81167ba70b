/* 2^261 - 2^131 - 1 (Egrice, section 5.4). */
#pragma once

#define FE4_LIMBS 10
#define FE4_POSITION(i) (26 * (i))
#define FE4_FACTOR 2
#define FE4_OPERAND_SIZE 7
#ifndef FE4_CARRY_ORDER
#define FE4_CARRY_ORDER 8, 0, 2, 4, 6, 9, 1, 3, 5, 7, 2, 4, 6, 8, 0
#endif
#include "fe4_limbs.h"

/* The nine columns of the product of two five-limb numbers, or of x's square if y is null. */
INLINE void fe4_halves(vec t[9], const vec *x, const vec *y) {
  FOR(i, 5) {
    vec twice = vec_add32(x[i], x[i]);
    FOR_RANGE(j, y ? 0 : i, 5) {
      vec a = y || i == j ? x[i] : twice, b = y ? y[j] : x[j];
      t[i + j] = i == 0 || j == 4 ? vec_mul(a, b) : fe4_accumulate(t[i + j], a, b);
    }
  }
}

INLINE fe4_columns fe4_karatsuba(const vec *x, const vec *y) {
  vec a[9], b[9], c[9], xs[5], ys[5];
  fe4_columns w;
  fe4_halves(a, x, y);
  FOR(i, 5) xs[i] = vec_add32(x[i], x[i + 5]);
  if (y)
    FOR(i, 5) ys[i] = vec_add32(y[i], y[i + 5]);
  fe4_halves(c, xs, y ? ys : 0);
  FOR(i, 5) {
    vec low = vec_add(a[i], a[i]), high = vec_sub(c[i], a[i]);
    if (i < 4) low = vec_add(low, vec_sub(c[i + 5], a[i + 5])), high = vec_add(high, c[i + 5]);
    w.v[i] = vec_opaque(low);
    w.v[i + 5] = vec_opaque(vec_add(high, high));
  }
  fe4_halves(b, x + 5, y ? y + 5 : 0);
  FOR(i, 9) w.v[i] = vec_add(w.v[i], b[i]);
  return w;
}

INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y) { return fe4_karatsuba(x.v, y.v); }
INLINE fe4_columns fe4_square_columns(fe4 x) { return fe4_karatsuba(x.v, 0); }
