/* A batch's field: one element in each of BATCH_LANES lanes, in the type `fb`. Throughput is all
 * that counts here, so a formula says where it needs a carry. An element is of these kinds:
 *
 *   a term       what a product gives;
 *   a sum        n terms, added or subtracted, with n at most 7;
 *   an operand   what a product takes: a term or a sum after fb_prepare. It keeps its n;
 *   carried      both a term and an operand.
 *
 * A result may be stored over an operand. Nothing branches on an element or a mask. The field also
 * defines FB_RUN(call), which is like FV_RUN; and BATCH_LEAST and BATCH_LEAST_KEYS, the fewest
 * inputs for which a group of lanes is faster than single calls on every CPU that we know. */
#pragma once
#include "contract.h"

enum { FB_WORDS = (P_BITS + 63) / 64 };

/* Carried, from canonical numbers; and those from an operand. */
PROTOTYPE void fb_from_numbers(fb *r, const number n[BATCH_LANES]);
PROTOTYPE void fb_to_numbers(number n[BATCH_LANES], const fb *a);
/* A sum of at most 2 terms, from the words of a coordinate as the curve's comb holds them. */
PROTOTYPE void fb_unpack(fb *r, const wide words[FB_WORDS]);

/* The operands' n multiply to at most 4. */
PROTOTYPE void fb_mul(fb *r, const fb *a, const fb *b);
PROTOTYPE void fb_prepare(fb *r);

/* `set` in the lanes where the mask is all ones, and `clear` where it is zero. */
PROTOTYPE void fb_choose(fb *r, wide mask, const fb *set, const fb *clear);
/* Exchanges the lanes that are `distance` apart, a power of two below BATCH_LANES. */
PROTOTYPE void fb_exchange(fb *r, const fb *a, int distance);

/* Only the formulas on whole points need the rest. There an `fb` is FB_LIMBS vectors `v`, of the
 * type `fb_limb`, and the macro fb_limb_choose(mask, set, clear) is fb_choose of one. */
#ifdef CURVE_B
/* j a + k b, for j from 0 to 4 and k from -4 to 4. If k is negative, b is a term or is from
 * fb_unpack; if it is not, j is not 0. */
PROTOTYPE void fb_sum(fb *r, int j, const fb *a, int k, const fb *b);
PROTOTYPE void fb_carry(fb *r);
/* n is at most 3. */
PROTOTYPE void fb_square(fb *r, const fb *a);
/* These share one reduction where the field can, and their results are carried:
 *
 *   a^2 - b        a is as for fb_square, and b is at most 4 terms, none of them subtracted;
 *   a b + c d      each pair is as for fb_mul;
 *   a b + 2 c^2    n is at most 3, 3 and 2. */
PROTOTYPE void fb_square_sub(fb *r, const fb *a, const fb *b);
PROTOTYPE void fb_mul_add(fb *r, const fb *a, const fb *b, const fb *c, const fb *d);
PROTOTYPE void fb_mul_add_squares(fb *r, const fb *a, const fb *b, const fb *c);
#endif
