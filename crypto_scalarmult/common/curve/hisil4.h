/* The Montgomery ladder of Hisil, Egrice and Yassi, "Fast 4 way vectorized ladder for the complete
 * set of Montgomery curves": two 4-way products and one 4-way square a step, whatever A is. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include an fe4 field first"
#endif

#include "../field/parts/fe4.h"

/* The constants are (1, x1, 0, A). The state has size 3. */
INLINE fe4_packed ladder_step(fe4_packed state, u64 swap, fe4_packed constants) {
  fe4_packed h = fe4_hadamard(state, 3); /* (C, D, P, Q) */
  fe4 cdpq = fe4_unpack(fe4_shuffle(h, swap, CDPQ));
  fe4 qppq = fe4_unpack(fe4_shuffle(h, swap, QPPQ));
  fe4_packed u = fe4_hadamard(fe4_pack(fe4_mul(cdpq, qppq)), 1);       /* (U, V, S, E) */
  fe4 s = fe4_square(fe4_unpack(u));                                   /* (UU, VV, SS, EE) */
  fe4 left = fe4_blend(s, fe4_unpack(u), LANES_C);                     /* (UU, VV, S, EE) */
  fe4_packed right = fe4_blend(constants, fe4_swap_pairs(u), LANES_C); /* (1, x1, E, A) */
  fe4_packed ss = fe4_pack(s);
  fe4_packed x4 = fe4_add(ss, fe4_swap_pairs(fe4_negate(ss, 1))); /* SS - EE in the third lane */
  fe4_packed t = fe4_pack(fe4_mul(left, fe4_unpack(right)));      /* (X5, Z5, SE, A EE) */
  fe4_packed se = fe4_swap_pairs(t);
  fe4_packed z4 = fe4_add(fe4_add(t, se), se); /* 2 SE + A EE in the last */
  return fe4_blend(fe4_blend(t, x4, LANES_C), z4, LANES_D);
}

#include "parts/ladder4.h"

/* The ladder on y^2 = x^3 + a x^2 + x, for any canonical a, in the same time. */
INLINE void ladder_on_curve(number *x, number *z, const u8 *k, const number *x1, const number *a) {
  number curve[2] = {{{0}}, *a};
#if FE4_FACTOR == 2
  /* A EE passes through one more product than the terms beside it, so its constant is a / 2. */
  number *half = &curve[1];
  number_sub_p(half, -(a->v[0] & 1));
  FOR(i, DIGITS - 1) half->v[i] = half->v[i] >> 1 | (half->v[i + 1] & 1) << (DIGIT_BITS - 1);
  half->v[DIGITS - 1] >>= 1;
#endif
  ladder_loop(x, z, k, x1, (number[]){{{1}}, {{0}}}, curve);
}

_Static_assert(CURVE_A > 0 && CURVE_A <= DIGIT_MASK, "this step needs a positive A of one digit");

INLINE void ladder(number *x, number *z, const u8 *k, const number *x1) {
  ladder_on_curve(x, z, k, x1, &(number){{CURVE_A}});
}
