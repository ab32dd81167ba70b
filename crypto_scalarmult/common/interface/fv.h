/* One field element in each of VEC_LANES lanes, with no work across lanes but fv_exchange: what the
 * record ladders, the comb and the batch run on.
 *
 * An `fv` is a struct of FV_LIMBS vectors `v`. It is one of three kinds:
 *
 *   an operand   what a product takes: a result of fv_carry, or a number just read in;
 *   a product    what a product gives, which is not carried;
 *   a sum        up to four operands or products, added or subtracted. One alone is a sum too.
 *
 * Their sizes, which contract.h defines, are below these:
 *
 *                          carried   other operand   product of carried   of any operands
 *   fv_split.h, 2^255 - 19   0.51        1.01                58                 160
 *   fv_split.h, p261         0.51        1.01                20                  42
 *   fv_fma_p448.h            1.01        1.01              2^14                2^14
 *   fv_ifma_p25519.h         1.01        1.01               250                 250
 *   fv_ifma_p261.h           1.01        1.01              2^11                2^11
 *   fv_ifma_p448.h           1.01        1.01              2^13                2^13
 *
 * The field also defines FV_RUN(call). That makes a call to a NOINLINE function in the
 * floating-point mode that the field needs, and all of the following must run inside one. */
#pragma once
#include "contract.h"

enum { FV_WORDS = (P_BITS + 63) / 64 };

/* An operand from a canonical number a lane, or from the 64-bit words of one. */
PROTOTYPE fv fv_from_numbers(const number n[VEC_LANES]);
PROTOTYPE fv fv_from_words(const vec words[FV_WORDS]);
/* One lane of a sum, as a canonical number. */
PROTOTYPE void fv_to_number(number *n, fv a, int lane);

/* Sums. What is subtracted is a single operand or product. */
PROTOTYPE fv fv_add(fv a, fv b);
PROTOTYPE fv fv_sub(fv a, fv b);
/* An operand from a sum. */
PROTOTYPE fv fv_carry(fv a);

/* The operands a - b and a + c x, for c below 2^17, with no more carries than the field needs.
 * a and b are results of fv_carry; so is x, or it is such a difference. */
PROTOTYPE fv fv_difference(fv a, fv b);
PROTOTYPE fv fv_add_multiple(fv a, u32 c, fv x);

/* Products of operands. */
PROTOTYPE fv fv_mul(fv a, fv b);
PROTOTYPE fv fv_square(fv a);
/* a b, where b is a result of fv_carry and a is the square of one. In fv_split.h, a has a size
 * below 40 and the result below 1700, or 211 for p261: add one product to it at most before the
 * carry. In the other fields it is a product like any other. */
PROTOTYPE fv fv_mul_uncarried(fv a, fv b);

/* `set` in the lanes where the mask is all ones, and `clear` where it is zero. It may be secret. */
PROTOTYPE fv fv_choose(vec mask, fv set, fv clear);
/* Exchanges the lanes that are `distance` apart, a power of two below VEC_LANES. */
PROTOTYPE fv fv_exchange(fv a, int distance);
