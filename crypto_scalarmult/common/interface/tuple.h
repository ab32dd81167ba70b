/* Two field elements <A, B> in the type `tuple`: what curve/ladder_2x2.h runs on. The names are
 * those of Goetschmann et al.'s Algorithm 3. Sizes are defined in contract.h.
 *
 * A product leaves columns, which only carry4 takes. Its operands are what carry4 leaves. The type
 * `window` holds a factor that is prepared for many products. A field of doubles also defines
 * TUPLE_RUN(call), which makes a call in the floating-point mode that it needs.
 *
 *                      size of a carried limb   of an operand   a column over its weight
 *   paired_radix21.h           1.001                2.002               2^52.97
 *   paired_radix25.h           1.01                 3.3                 2^62.5
 *   paired_2x4.h        2.01; 20.01 in limb 0      see field/parts/paired_carry.h */
#pragma once
#include "contract.h"

/* <a, b> as columns, from canonical numbers. */
PROTOTYPE tuple columns2(const number *a, const number *b);
/* Element 0 or 1 of a carried tuple, as a canonical number. */
PROTOTYPE void tuple_to_number(number *n, const tuple *a, int element);

/* These three take columns too. <B, A>; the first element of a with the second of b; and an
 * exchange of a and b where the mask is all ones. */
PROTOTYPE tuple tuple_flip(tuple a);
PROTOTYPE tuple tuple_blend(tuple a, tuple b);
PROTOTYPE void tuple_swap(tuple *a, tuple *b, u64 mask);

/* a - b, of carried tuples. The result may be the first operand of mul2 or scale_add2. */
PROTOTYPE tuple sub2(tuple a, tuple b);

/* The columns of a b, of a^2, and of a c + b for c < 2^20. */
PROTOTYPE tuple mul2(tuple a, tuple b);
PROTOTYPE tuple square2(tuple a);
PROTOTYPE tuple scale_add2(tuple a, u32 c, tuple b);

/* Prepares a canonical x1; then the columns of x1 times a's second element, as both elements. */
PROTOTYPE window prepare_x1(const number *x1);
PROTOTYPE tuple mul_x1(const window *x1, tuple a);

/* Carries the columns of two tuples, and makes of each <A, B>, <A + B, A - B> or <A - B, A + B>. */
PROTOTYPE void carry4(tuple *a, outcome of_a, tuple *b, outcome of_b);
