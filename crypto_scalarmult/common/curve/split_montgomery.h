/* A 4-way Montgomery step on fv_split.h, in the shape of Hisil, Egrice and Yassi's: a product, a
 * square and a product. It goes from sums and differences to sums and differences. With AA and BB
 * the squares of those of the point to double, E = AA - BB and a24 = (A + 2) / 4, the double's are
 *
 *   X + Z = BB (BB + 2 E) + a24 E^2,      X - Z = BB^2 - a24 E^2.
 *
 * So one operation on each limb follows each product. It comes before the carries, and the square
 * has no carries at all. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
NEEDS(fv_scale_add, "include a field on doubles, such as fv_split.h, first");
NEEDS_SMALL_A(17);

/* (x0 + x1, x0 - x1, x2 + x3, x2 - x3) */
INLINE fv hadamard(fv x) { return fv_scale_add(dvec_quad(1, -1, 1, -1), x, fv_exchange(x, 1)); }

/* The state is (-D, C, P, -Q) = (Z3 - X3, Z3 + X3, Z2 + X2, Z2 - X2), carried. The constants are
 * (1, x1, 0, A). The sum's lanes are the other way round so that the first product needs no shuffle
 * within pairs. So a swap exchanges AA and BB, and changes the sign of E. */
INLINE fv ladder_step(fv state, vec swap, const fv *constants) {
  enum { A24 = (CURVE_A + 2) / 4 };
  fv flipped = fv_exchange(state, 2); /* all that crosses between the halves of a vector */
  fv m = fv_mul(fv_choose(swap, flipped, state),
                fv_choose(vec_xor(swap, vec_quad(-1, -1, 0, 0)), flipped, state));

  /* From (-DP, -CQ, AA, BB), or after a swap (-DP, -CQ, BB, AA). */
  vec odd_lane = vec_choose_lanes(swap, vec_quad(2, 0, 0, 0), vec_quad(2, 0, 2, 0));
  fv u = fv_carry(fv_scale_add(dvec_quad(1, -1, 0, -1), m, fv_within_pairs(m, odd_lane)));
  fv s = fv_square(u); /* of (-U, V, BB, +-E) */

  fv factors = *constants;
  factors.v[0] = dvec_blend(factors.v[0], dvec_all(-A24), LANES_D);
  dvec two = dvec_choose(swap, dvec_quad(0, 0, -2, 0), dvec_quad(0, 0, 2, 0));
  factors = fv_scale_add(two, fv_exchange(u, 1), fv_third_from(factors, u));
  fv t = fv_mul_uncarried(fv_third_from(s, u), factors); /* (X3, Z3, BB (BB + 2 E), -a24 E^2) */

  /* The double comes out negated, which is the same point. */
  return fv_carry(fv_scale_add(dvec_quad(-1, 1, -1, 1), t, fv_exchange(fv_third_from(t, s), 1)));
}

INLINE fv ladder_start(fv *constants, const number *x1) {
  const number one = {{1}}, zero = {{0}};
  *constants = fv_carry(fv_from_numbers((number[]){one, *x1, zero, {{CURVE_A}}}));
  fv points = hadamard(fv_from_numbers((number[]){*x1, one, one, zero})); /* (C, D, 1, 1) */
  return fv_carry(fv_scale(dvec_quad(-1, 1, 1, -1), fv_exchange(points, 1)));
}

INLINE void ladder_finish(number *x, number *z, fv state) {
  fv doubled = hadamard(state); /* (., ., 2 Z2, 2 X2) */
  fv_to_number(x, doubled, 3);
  fv_to_number(z, doubled, 2);
}
