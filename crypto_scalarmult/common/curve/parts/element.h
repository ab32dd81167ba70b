/* What point code needs of a coordinate beyond the scalar field interface (field/parts/limbwise.h).
 *
 * A params header that defines FIELD_DEGREE as 2 has coordinates in Fp2 = Fp(i), i^2 = -1. There
 * fe_from_number and fe_to_number take two numbers, the real part first.
 *
 * A field whose sums grow defines FE_LAZY and gives fe_carry(fe *r). In any other, such as
 * field/reference.h, a sum must be as good an operand as a product is. */
#pragma once
#include "../../order.h"
#ifndef HAVE_FIELD
#error "include a scalar field first"
#endif
NEEDS(fe_mul, "include a scalar field first");

#include "../../divide.h"

#ifndef FIELD_DEGREE
#define FIELD_DEGREE 1
#endif
#ifndef FE_LAZY
INLINE void fe_carry(fe *r) { (void)r; }
#endif

/* The two kinds of constant in params/: canonical parts in 64-bit words, the lowest first, and
 * signed parts below 2^20. */
typedef u64 long_constant[FIELD_DEGREE][(P_BYTES + 7) / 8];
typedef i32 small_constant[2];

INLINE void fe_set_long(fe *r, const long_constant c) {
  number n[FIELD_DEGREE];
  FOR(i, FIELD_DEGREE) number_load(&n[i], (const u8 *)c[i]);
  fe_from_number(r, n);
}

INLINE void fe_set_signed(fe *r, const small_constant c) {
  number n[FIELD_DEGREE];
  FOR(i, FIELD_DEGREE) {
    n[i] = (number){{c[i]}};
    if (c[i] < 0) number_sub_p(&n[i], -1);
  }
  fe_from_number(r, n);
}

INLINE void fe_set_one(fe *r) { fe_set_signed(r, (small_constant){1}); }

INLINE void fe_negate(fe *r, const fe *a) {
  fe zero;
  fe_set_signed(&zero, (small_constant){0});
  fe_sub(r, &zero, a);
}

/* r = -r where the mask is all ones. */
INLINE void fe_negate_if(fe *r, u64 mask) {
  fe negative;
  fe_negate(&negative, r);
  fe_move(r, &negative, mask);
}

/* r = c a, for a public c. The result is carried, unless c is 1 or -1. */
INLINE void fe_scale(fe *r, const fe *a, const small_constant c) {
  if (FIELD_DEGREE == 2 && c[1]) {
    fe factor;
    fe_set_signed(&factor, c);
    fe_mul(r, a, &factor);
    return;
  }
  if (c[0] == 1 || c[0] == -1)
    *r = *a;
  else
    fe_mul_small(r, a, (u32)(c[0] < 0 ? -c[0] : c[0]));
  if (c[0] < 0) fe_negate(r, r);
}

/* All ones if a is 0. */
NOINLINE u64 fe_is_zero(const fe *a) {
  number n[FIELD_DEGREE];
  fe_to_number(n, a);
  return number_is_zero(&n[0]) & number_is_zero(&n[FIELD_DEGREE - 1]);
}

/* r = 1 / a, or 0 if a is 0. In Fp2 that is conj(a) / (a conj(a)), whose denominator is real. */
NOINLINE void fe_invert(fe *r, const fe *a) {
  number n[FIELD_DEGREE];
  fe_to_number(n, a);
#if FIELD_DEGREE == 1
  number_divide(n, &(number){{1}}, n);
  fe_from_number(r, n);
#else
  fe conjugate, t;
  FOR(i, DIGITS) n[1].v[i] = -n[1].v[i];
  number_reduce(&n[1]);
  fe_from_number(&conjugate, n);
  fe_mul(&t, a, &conjugate);
  fe_to_number(n, &t);
  number_divide(n, &(number){{1}}, n);
  fe_from_number(&t, n);
  fe_mul(r, &conjugate, &t);
#endif
}
