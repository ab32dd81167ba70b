/* 2^261 - 2^131 - 1 on ten limbs, four elements at a time: section 5.4 of Egrice, "Speed-oriented
 * elliptic curve scalar multiplication". Limbs have 26 bits, and the top one 27.
 *
 * With T = 2^130, p = 2 T^2 - 2 T - 1. For f = f0 + T f1 and g = g0 + T g1, let A = f0 g0,
 * B = f1 g1 and C = (f0 + f1)(g0 + g1). Then
 *
 *   2 f g = (2 A + B) + T (2 C - 2 A),
 *
 * in 75 limb products, or 45 in a square, and no multiple of a constant. Operands of size 8 would
 * give columns of 2^63.7, so no step carries outside its products. */
#pragma once
#ifndef PRIME_P261
#error "include prime/p261.h, or a curve on it, first: this field takes no other prime"
#endif

#define FE4_LIMBS 10
#define FE4_POSITION(i) (26 * (i))
#define FE4_FACTOR 2
#define FE4_OPERAND_SIZE 8
/* The top limb's carry enters limbs 0 and 5. Starting at odd limbs keeps to three rounds. */
#define FE4_CARRY_ORDER 5, 9, 1, 3, 7, 8, 0, 2, 4, 6, 5, 9, 1, 3, 7
#include "parts/fe4_limbs.h"

/* The nine columns of the product of two five-limb numbers, or of x's square if y is null. */
INLINE void fe4_half_product(vec t[9], const vec *x, const vec *y) {
  FOR(i, 5) {
    vec twice = vec_add32(x[i], x[i]);
    FOR(j, 5) {
      if (!y && j < i) continue;
      vec a = y || i == j ? x[i] : twice, b = y ? y[j] : x[j];
      t[i + j] = i == 0 || j == 4 ? vec_mul(a, b) : fe4_accumulate(t[i + j], a, b);
    }
  }
}

/* Column i is 2 A_i + B_i + C_(i+5) - A_(i+5), and column i + 5 is
 * B_(i+5) + 2 (C_i - A_i + C_(i+5)). Neither can be negative. */
INLINE fe4_columns fe4_karatsuba(const vec *x, const vec *y) {
  vec a[9], b[9], c[9], x_sum[5], y_sum[5];
  fe4_columns w;
  fe4_half_product(a, x, y);
  FOR(i, 5) x_sum[i] = vec_add32(x[i], x[i + 5]);
  if (y)
    FOR(i, 5) y_sum[i] = vec_add32(y[i], y[i + 5]);
  fe4_half_product(c, x_sum, y ? y_sum : NULL);
  FOR(i, 5) {
    vec low = vec_add(a[i], a[i]), high = vec_sub(c[i], a[i]);
    if (i < 4) {
      low = vec_add(low, vec_sub(c[i + 5], a[i + 5]));
      high = vec_add(high, c[i + 5]);
    }
    w.v[i] = vec_opaque(low);
    w.v[i + 5] = vec_opaque(vec_add(high, high));
  }
  fe4_half_product(b, x + 5, y ? y + 5 : NULL);
  FOR(i, 9) w.v[i] = vec_add(w.v[i], b[i]);
  return w;
}

INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y) { return fe4_karatsuba(x.v, y.v); }
INLINE fe4_columns fe4_square_columns(fe4 x) { return fe4_karatsuba(x.v, NULL); }
