/* 2^255 - 19 on nine limbs, four elements at a time: section 4 of Hisil, Egrice and Yassi, "Fast 4
 * way vectorized ladder for the complete set of Montgomery curves".
 *
 * An element is three digits, u0 + T u1 + T^2 u2 with T = 2^85, and a digit is three limbs of 29,
 * 28 and 28 bits. Three uses of Karatsuba's trick share the products D_i = u_i v_i. With K_ij =
 * (u_i + u_j)(v_i + v_j), and T^3 = 19:
 *
 *   u v = D0 + T (K01 - D0 - D1) + T^2 (K02 - D0 - D2 + D1) + T^3 (K12 - D1 - D2) + T^4 D2
 *
 * That is 6 * 9 = 54 limb products, or 36 in a square. Column 3 reaches 2^63.91, so both operands
 * must be carried. Column 9 is too large to multiply by 19, and is left for fe4_carry; the paper's
 * column 10 is folded with the others. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#define FE4_LIMBS 9
#define FE4_COLUMNS 10
#define FE4_OPERAND_SIZE 1
#define FE4_CARRY_ORDER 8, 2, 5, 3, 6, 0, 4, 7, 1, 8, 2, 5
#include "parts/fe4_limbs.h"

/* Limb k of u_i + u_j, or of u_i if j is i. */
INLINE vec fe4_digit(const fe4 *x, int i, int j, int k) {
  return i == j ? x->v[3 * i + k] : vec_add32(x->v[3 * i + k], x->v[3 * j + k]);
}

/* Column c of K_ij, or of D_i if j is i. A null y asks for x's square. The five columns have the
 * weights 1, 2^29, 2^57, T and 2^29 T, except that a product's column 3 still lacks a factor 2. */
INLINE vec fe4_digit_column(const fe4 *x, const fe4 *y, int i, int j, int c) {
  vec a0 = fe4_digit(x, i, j, 0), a1 = fe4_digit(x, i, j, 1), a2 = fe4_digit(x, i, j, 2);
  vec twice1 = vec_add32(a1, a1), twice2 = vec_add32(a2, a2);
  if (!y) switch (c) {
    case 0:
      return vec_mul(a0, a0);
    case 1:
      return vec_mul(a0, twice1);
    case 2:
      return fe4_accumulate(vec_mul(a0, twice2), a1, twice1);
    case 3:
      return vec_mul(twice1, twice2);
    default:
      return vec_mul(a2, a2);
    }
  vec b0 = fe4_digit(y, i, j, 0), b1 = fe4_digit(y, i, j, 1), b2 = fe4_digit(y, i, j, 2);
  switch (c) {
  case 0:
    return vec_mul(a0, b0);
  case 1:
    return fe4_accumulate(vec_mul(a0, b1), a1, b0);
  case 2:
    return fe4_accumulate(fe4_accumulate(vec_mul(a0, b2), a2, b0), twice1, b1);
  case 3:
    return fe4_accumulate(vec_mul(a1, b2), a2, b1);
  default:
    return vec_mul(a2, b2);
  }
}

/* Column c of the coefficients of 1, T, ..., T^4. */
INLINE void fe4_coefficients(vec r[5], const fe4 *x, const fe4 *y, int c) {
  vec d0 = fe4_digit_column(x, y, 0, 0, c), d1 = fe4_digit_column(x, y, 1, 1, c);
  vec d2 = fe4_digit_column(x, y, 2, 2, c);
  r[4] = d2;
  r[3] = vec_opaque(vec_sub(fe4_digit_column(x, y, 1, 2, c), vec_add(d1, d2)));
  r[2] = vec_opaque(vec_add(fe4_digit_column(x, y, 0, 2, c), vec_sub(vec_sub(d1, d0), d2)));
  r[1] = vec_opaque(vec_sub(fe4_digit_column(x, y, 0, 1, c), vec_add(d0, d1)));
  r[0] = d0;
  if (y && c == 3)
    FOR(n, 5) r[n] = vec_add(r[n], r[n]);
}

/* Columns k, k + 3 and k + 6 of the result. Columns k and k + 3 of a coefficient are T apart. */
INLINE void fe4_third(fe4_columns *w, const fe4 *x, const fe4 *y, int k) {
  vec t[6], high[5];
  fe4_coefficients(t, x, y, k);
  if (k < 2) {
    fe4_coefficients(high, x, y, k + 3);
    FOR(n, 4) t[n + 1] = vec_add(t[n + 1], high[n]);
    t[5] = high[4];
  }
  if (k == 0) w->v[9] = t[3];
  w->v[k] = k == 0 ? t[0] : fe4_add_long_times(t[0], t[3], P_OFFSET);
  w->v[k + 3] = fe4_add_long_times(t[1], t[4], P_OFFSET);
  w->v[k + 6] = k == 2 ? t[2] : fe4_add_long_times(t[2], t[5], P_OFFSET);
}

/* A third at a time keeps few sums alive, and finishes them in the order of the carries. */
INLINE fe4_columns fe4_karatsuba(const fe4 *x, const fe4 *y) {
  fe4_columns w;
  fe4_third(&w, x, y, 2);
  fe4_third(&w, x, y, 0);
  fe4_third(&w, x, y, 1);
  return w;
}

INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y) { return fe4_karatsuba(&x, &y); }
INLINE fe4_columns fe4_square_columns(fe4 x) { return fe4_karatsuba(&x, NULL); }
