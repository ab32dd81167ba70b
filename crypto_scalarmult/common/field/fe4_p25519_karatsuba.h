/* 2^255 - 19 on nine limbs with shared Karatsuba (Hisil, Egrice and Yassi, section 4). */
#pragma once

#define FE4_LIMBS 9
#define FE4_COLUMNS 10
#define FE4_OPERAND_SIZE 1
#ifndef FE4_CARRY_ORDER
#define FE4_CARRY_ORDER 8, 2, 5, 3, 6, 0, 4, 7, 1, 8, 2, 5
#endif
#include "fe4_limbs.h"

typedef struct {
  vec v[5];
} fe4_digit_product;

/* Limb k of u_i + u_j, or of u_i if j is i. */
INLINE vec fe4_digit(const fe4 *x, int i, int j, int k) {
  return i == j ? x->v[3 * i + k] : vec_add32(x->v[3 * i + k], x->v[3 * j + k]);
}

INLINE fe4_digit_product fe4_digits(const fe4 *x, const fe4 *y, int i, int j) {
  vec a0 = fe4_digit(x, i, j, 0), a1 = fe4_digit(x, i, j, 1), a2 = fe4_digit(x, i, j, 2);
  vec d1 = vec_add32(a1, a1), d2 = vec_add32(a2, a2);
  if (!y)
    return (fe4_digit_product){{vec_mul(a0, a0), vec_mul(a0, d1),
                                fe4_accumulate(vec_mul(a0, d2), a1, d1), vec_mul(d1, d2),
                                vec_mul(a2, a2)}};
  vec b0 = fe4_digit(y, i, j, 0), b1 = fe4_digit(y, i, j, 1), b2 = fe4_digit(y, i, j, 2);
  return (fe4_digit_product){{vec_mul(a0, b0), fe4_accumulate(vec_mul(a0, b1), a1, b0),
                              fe4_accumulate(fe4_accumulate(vec_mul(a0, b2), a2, b0), d1, b1),
                              fe4_accumulate(vec_mul(d1, b2), d2, b1), vec_mul(a2, b2)}};
}

INLINE fe4_columns fe4_karatsuba(const fe4 *x, const fe4 *y) {
  vec t[17];
  fe4_digit_product d2 = fe4_digits(x, y, 2, 2), d1 = fe4_digits(x, y, 1, 1);
  fe4_digit_product k12 = fe4_digits(x, y, 1, 2);
  FOR(c, 5) t[12 + c] = d2.v[c];
  FOR(c, 5) {
    vec u = vec_opaque(vec_sub(vec_sub(k12.v[c], d1.v[c]), d2.v[c]));
    t[9 + c] = c < 3 ? u : vec_add(t[9 + c], u);
  }
  fe4_digit_product d0 = fe4_digits(x, y, 0, 0);
  fe4_columns w;
  vec e[5], f[5];
  FOR(c, 5) {
    e[c] = vec_opaque(vec_sub(vec_sub(d1.v[c], d2.v[c]), d0.v[c]));
    f[c] = vec_opaque(vec_add(d0.v[c], d1.v[c]));
  }
  fe4_digit_product k02 = fe4_digits(x, y, 0, 2);
  FOR(c, 4) w.v[6 + c] = vec_add(k02.v[c], e[c]);
  t[10] = vec_add(t[10], vec_add(k02.v[4], e[4]));
  FOR(c, 5) w.v[c] = fe4_add_long_times(d0.v[c], t[9 + c], 19);
  FOR(c, 2) w.v[6 + c] = fe4_add_long_times(w.v[6 + c], t[15 + c], 19);
  fe4_digit_product k01 = fe4_digits(x, y, 0, 1);
  FOR(c, 5) {
    vec u = vec_sub(k01.v[c], f[c]);
    w.v[3 + c] = c == 2 ? fe4_add_long_times(u, t[14], 19) : vec_add(w.v[3 + c], u);
  }
  return w;
}

INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y) { return fe4_karatsuba(&x, &y); }
INLINE fe4_columns fe4_square_columns(fe4 x) { return fe4_karatsuba(&x, 0); }
