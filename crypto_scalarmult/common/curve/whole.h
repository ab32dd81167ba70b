/* The entry points of a Weierstrass or Edwards primitive: q = [k h]P, or zeros and -1, without a
 * branch. Include a header from params/, a scalar field, point code and a method first. They give
 * the type `point` and
 *
 *   point_from_affine(point *r, const fe *x, const fe *y)
 *   point_double_times(point *p, int count)                 p = 2^count p
 *   point_add_affine(point *p, const fe *x, const fe *y)    only if h is no power of 2
 *   point_multiply(point *p, const u8 k[SCALAR_BYTES])      p = [k]p, for any k < 2^SCALAR_BITS
 *   u64 point_to_affine(fe *x, fe *y, const point *p)       all ones unless p is the identity
 *
 * point_multiply gets a point of order r, or the identity, which it must keep; or a point off the
 * curve, of which it may make anything. A directory with a fixed-base method of its own defines
 * FIXED_BASE as the name of a function like point_multiply that sets p to [k h] times the base. */
#pragma once
#include "../order.h"
#ifndef CURVE_ORDER
#error "include a Weierstrass or Edwards curve from params/ first"
#endif
NEEDS(point_multiply, "include point formulas and a method, such as curve/window.h, first");
#define HAVE_ENTRY_POINTS

#include "crypto_scalarmult.h"
#include "parts/element.h"

enum { COORDINATE_BYTES = FIELD_DEGREE * P_BYTES };

INLINE void scalar_decode(u8 k[SCALAR_BYTES], const u8 *n) {
  memcpy(k, n, SCALAR_BYTES);
  k[SCALAR_BYTES - 1] &= (u8)LOW_BITS((SCALAR_BITS - 1) % 8 + 1);
}

/* All ones if every part is below p. One that is not becomes 0, as the field wants it canonical. */
NOINLINE u64 coordinate_decode(fe *r, const u8 *bytes) {
  number n[FIELD_DEGREE];
  u64 valid = ~(u64)0;
  FOR(part, FIELD_DEGREE) {
    number_load(&n[part], bytes + part * P_BYTES);
    valid &= number_below_p(&n[part]);
    FOR(i, DIGITS) n[part].v[i] &= (i64)valid;
  }
  fe_from_number(r, n);
  return valid;
}

NOINLINE void coordinate_encode(u8 *bytes, const fe *a, u64 valid) {
  number n[FIELD_DEGREE];
  fe_to_number(n, a);
  FOR(part, FIELD_DEGREE) {
    FOR(i, DIGITS) n[part].v[i] &= (i64)valid;
    number_store(bytes + part * P_BYTES, &n[part]);
  }
}

/* All ones if (x, y) is on the curve. No operand is more than a sum of two carried elements. */
INLINE u64 on_curve(const fe *x, const fe *y) {
  fe xx, yy, left, right, t;
  fe_square(&xx, x);
  fe_square(&yy, y);
#ifdef CURVE_D /* y^2 (1 - d x^2) = 1 - a x^2 */
  fe_set_one(&right);
  fe_scale(&t, &xx, (small_constant)CURVE_D);
  fe_sub(&t, &right, &t);
  fe_mul(&left, &yy, &t);
  fe_scale(&t, &xx, (small_constant)CURVE_A);
  fe_sub(&right, &right, &t);
#else /* x (x^2 + a) = y^2 - b */
  fe_set_signed(&t, (small_constant)CURVE_A);
  fe_add(&t, &xx, &t);
  fe_mul(&left, x, &t);
  fe_set_long(&t, (long_constant)CURVE_B);
  fe_sub(&right, &yy, &t);
#endif
  fe_sub(&t, &left, &right);
  return fe_is_zero(&t);
}

/* p = [h](x, y). The formulas meet an exception here only on a point of small order, and then
 * leave Z = 0 or, on an Edwards curve, X = 0. Both count as the identity and are never lost. */
INLINE void clear_cofactor(point *p, const fe *x, const fe *y) {
  point_from_affine(p, x, y);
#if COFACTOR == 10
  point_double_times(p, 2);
  point_add_affine(p, x, y);
  point_double_times(p, 1);
#elif COFACTOR == 4
  point_double_times(p, 2);
#elif COFACTOR != 1
#error "no chain for this cofactor"
#endif
}

INLINE int store_result(u8 *q, const point *p, u64 valid) {
  fe x, y;
  valid &= point_to_affine(&x, &y, p);
  coordinate_encode(q, &x, valid);
  coordinate_encode(q + COORDINATE_BYTES, &y, valid);
  clear_upper_halves();
  return (int)~valid;
}

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  u8 k[SCALAR_BYTES];
  fe x, y;
  point result;
  scalar_decode(k, n);
  u64 valid = coordinate_decode(&x, p);
  valid &= coordinate_decode(&y, p + COORDINATE_BYTES);
  valid &= on_curve(&x, &y);
  clear_cofactor(&result, &x, &y);
  point_multiply(&result, k);
  return store_result(q, &result, valid);
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
#ifdef FIXED_BASE
  u8 k[SCALAR_BYTES];
  point result;
  scalar_decode(k, n);
  FIXED_BASE(&result, k);
  return store_result(q, &result, ~(u64)0);
#else
  static const long_constant base[2] = {BASE_X, BASE_Y};
  u8 p[2 * COORDINATE_BYTES];
  FOR(i, 2 * FIELD_DEGREE)
    memcpy(p + i * P_BYTES, base[i / FIELD_DEGREE][i % FIELD_DEGREE], P_BYTES);
  return crypto_scalarmult(q, n, p);
#endif
}
