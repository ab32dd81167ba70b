/* What the ladder steps of two 8-way products share. 4-way ladders take three products in a row.
 *
 * The third is Z3 = x1 V^2. Here the state also holds x1 X3 and x1 Z3, so the first product gives
 * x1 V beside V, and Z3 = V (x1 V) joins the second. Only the sum needs these multiples, because
 * every addition has the previous sum as an operand, swap or not. A prime marks a multiple by x1.
 *
 * The state is an uncarried product (X2, Z2, X3, Z3, X3', Z3', any, any), with the bias below. */
#pragma once
#include "../../order.h"
#if VEC_LANES != 8
#error "define VEC_LANES as 8, and include an fv field on IFMA, first"
#endif
NEEDS(fv_add_product, "include an fv field on IFMA first");

/* A multiple of p in the even lanes, so that the difference in each pair is not negative. */
INLINE fv even_bias(void) { FV_EACH(vec_quad(fv_bias(i), 0, fv_bias(i), 0)); }

/* (x0 + x1, x0 - x1, x2 + x3, ...), of a product with the bias. */
INLINE fv hadamard(fv x) { FV_EACH(vec_add(vec_swap_pairs(x.v[i]), vec_negate_odds(x.v[i]))); }

INLINE fv pick(fv x, vec from) { FV_EACH(vec_pick(x.v[i], from)); }

/* In each lane, the product of the two lanes of x that `left` and `right` name, with the bias. */
INLINE fv multiply_lanes(fv x, vec left, vec right) {
  return fv_add_product(even_bias(), pick(x, left), pick(x, right));
}

/* The state for the identity (X : Z) and the point (x1 : 1). */
INLINE fv first_state(u32 x, u32 z, const number *x1) {
  fv values = fv_from_numbers((number[8]){{{1}}, *x1, {{x}}, {{z}}});
  return multiply_lanes(values, vec_eight(2, 3, 1, 0, 1, 1, 0, 0),
                        vec_eight(0, 0, 0, 0, 1, 0, 0, 0));
}
