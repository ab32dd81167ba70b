/* The Montgomery ladder of Nath and Sarkar, "Efficient 4-way vectorizations of the Montgomery
 * ladder": two 4-way products and one square a step. The square has two idle lanes, so a small
 * multiple by (A + 2) / 4 shares its carries. The field is one of those on fe4_limbs.h. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include an fe4 field first"
#endif
NEEDS_SMALL_A(20);

#include "../field/parts/fe4.h"

/* The constants are (1, x1, 0, 0). The state has size 1. */
INLINE fe4_packed ladder_step(fe4_packed state, u64 swap, fe4_packed constants) {
  fe4_packed h = fe4_hadamard(state, 1); /* (C, D, P, Q) */
  fe4 cdpq = fe4_unpack(fe4_shuffle(h, swap, CDPQ));
  fe4 qppq = fe4_unpack(fe4_shuffle(h, swap, QPPQ));
  fe4 m = fe4_mul(cdpq, qppq);                 /* (CQ, DP, PP, QQ) */
  fe4_packed u = fe4_hadamard(fe4_pack(m), 1); /* (U, V, PP + QQ, E) */
  fe4_packed right = fe4_blend(constants, fe4_odds(fe4_pack(m), u), LANES_CD); /* (1, x1, QQ, E) */
  fe4_columns s = fe4_square_columns(fe4_unpack(u));
  fe4_columns f = fe4_add_multiple(m, fe4_unpack(u), vec_quad(0, 0, 0, (CURVE_A + 2) / 4));
  fe4 left = fe4_carry(fe4_blend(s, f, LANES_CD)); /* (UU, VV, PP, QQ + a24 E) */
  return fe4_pack(fe4_mul(left, fe4_unpack(right)));
}

#include "parts/ladder4.h"

INLINE void ladder(number *x, number *z, const u8 *k, const number *x1) {
  ladder_loop(x, z, k, x1, (number[]){{{1}}, {{0}}}, (number[]){{{0}}, {{0}}});
}
