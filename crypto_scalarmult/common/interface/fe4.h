/* Four field elements side by side, one in each lane of a quad: what the 4-way ladders run on.
 * field/parts/fe4.h adds the operations that are the same in every such field.
 *
 * There are two types, structs with an array `v` of vectors: `fe4`, which products take and give,
 * and `fe4_packed`, for linear operations. They may be one type. All works lane by lane.
 *
 * The parameter `size` bounds x, as contract.h defines it, but in multiples of the size of the
 * field's products, which is 1 where they are carried. A number counts as a product. A step keeps
 * every size at or below 7. The fields on 32-bit multipliers carry their products, and take
 * operands of this size:
 *
 *   fe4_p25519_karatsuba.h   1
 *   fe4_schoolbook.h         1 or 3, by the prime
 *   fe4_p261.h               8 */
#pragma once
#include "contract.h"

/* From canonical numbers, and to one. */
PROTOTYPE fe4_packed fe4_from_numbers(const number n[4]);
PROTOTYPE void fe4_to_number(number *n, fe4_packed x, int lane);

/* The first takes a product, and the second gives an operand of one. */
PROTOTYPE fe4_packed fe4_pack(fe4 x);
PROTOTYPE fe4 fe4_unpack(fe4_packed x);

/* The sizes add. */
PROTOTYPE fe4_packed fe4_add(fe4_packed x, fe4_packed y);
/* A multiple of p less x, of size + 1. */
PROTOTYPE fe4_packed fe4_negate(fe4_packed x, int size);
/* x, of a size up to 7, carried if a product cannot take that size. */
PROTOTYPE fe4_packed fe4_fit(fe4_packed x, int size);

/* x y and x^2, times FE4_FACTOR if the field defines it. A step passes as y the operand that is
 * ready first. */
PROTOTYPE fe4 fe4_mul(fe4 x, fe4 y);
PROTOTYPE fe4 fe4_square(fe4 x);
