/* A quad field: four elements of a prime field, one in each lane, for the 4-way formulas in curve/.
 * The type `quad` is a struct of QUAD_LIMBS vectors `v` of the type `limb`. field/parts/quad.h
 * builds the rest on these functions. Sizes are defined in contract.h.
 *
 * A lane has n "terms" if it is a sum or difference of n carried elements. No lane may have more
 * than 7, and in each lane the terms of a product's operands multiply to at most 12. A carried
 * element has a size below 0.51 on doubles, and below 1.01 on integers.
 *
 * A result may be stored over an operand. Nothing branches on an element or a mask. Products and
 * carries run only within WITH_LIMB_ROUNDING(call), where the call is NOINLINE.
 *
 * Limbs are signed, so the linear part of a formula is written for one limb and repeated. A header
 * vec/limb_*.h gives the first seven functions, and two macros that take names of lane_names.h:
 *
 *   limb_shuffle(x, AACC)         x in that order
 *   limb_blend(x, y, LANES_BD)    y in that set of lanes and x in the others */
#pragma once
#include "contract.h"

PROTOTYPE limb limb_zero(void);
PROTOTYPE limb limb_add(limb x, limb y);
PROTOTYPE limb limb_sub(limb x, limb y);
/* x + (a y0, b y1, c y2, d y3), for constants from -2 to 2. */
PROTOTYPE limb limb_add_scaled(limb x, limb y, int a, int b, int c, int d);
/* (x1, x0, x3, x2) if the secret mask is all ones, and x if it is zero. */
PROTOTYPE limb limb_swap_pairs_if(limb x, u64 mask);
/* For lanes that stay in their pairs: limb_shuffle of limb_swap_pairs_if, with a secret vector. */
PROTOTYPE limb limb_shuffle_swapped(limb x, vec swap, int a, int b, int c, int d);
/* Lane by lane, as the secret vector is all ones or zero. */
PROTOTYPE limb limb_choose(vec mask, limb if_set, limb if_clear);

/* Limb i plus that of a multiple of p, so that it is positive. If the field's QUAD_SIGNED is 1, its
 * products take either sign and this does nothing. */
PROTOTYPE limb limb_lift(limb x, int i);

/* The products, which are inlined into the steps. Each operand is a sum of carried elements,
 * without subtraction, or has been lifted once. The result is carried. */
PROTOTYPE void quad_mul_lifted(quad *r, const quad *a, const quad *b);
PROTOTYPE void quad_square_lifted(quad *r, const quad *a);
/* r is not lifted. */
PROTOTYPE void quad_carry(quad *r);

/* From integers below 2^P_BITS, with word i in words[4 i + lane]. The result has 2 terms. A field
 * in Montgomery's form defines QUAD_SHIFT, and there the integer is 2^QUAD_SHIFT times the element.
 */
PROTOTYPE void quad_unpack(quad *r, const u64 *words);
/* The element in one lane, which is not lifted. n becomes canonical. */
PROTOTYPE void quad_to_number(number *n, const quad *a, int lane);
