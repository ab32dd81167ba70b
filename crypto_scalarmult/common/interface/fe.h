/* A scalar field: one element at a time, in the type `fe`. Sizes are defined in contract.h.
 *
 * A result may be stored over an operand. No function branches on an element or a mask, and a mask
 * is all ones or zero. An operand of a product may be a sum or difference of carried elements:
 *
 *                              size of a carried element   terms in an operand
 *   reference.h                         canonical                  any
 *   p25519_radix25.h, p25519_radix51.h     1.01              2 (size 3.3)
 *   p448_radix56.h                         1.01                     2
 *   p256.h, p384.h                         1.07                     6
 *   p521.h, p521_gs.h                      1.01                     6
 *   p2213.h                                1.01                     5
 *
 * The fields on full words bound an element's value instead, each at its top.
 *
 * Where FIELD_DEGREE is 2, an element is in Fp2 and n is two numbers, the real part first. Such a
 * field may declare its prime field here too, under another prefix, so this file has no guard. */
#include "contract.h"

/* From a canonical n. The result is carried. */
PROTOTYPE void fe_from_number(fe *r, const number *n);
/* n becomes canonical. a is any operand of a product. */
PROTOTYPE void fe_to_number(number *n, const fe *a);
/* r = c, for c < 2^20. The result is carried. */
PROTOTYPE void fe_set_small(fe *r, u32 c);

/* Of carried elements. The result is an operand of a product. */
PROTOTYPE void fe_add(fe *r, const fe *a, const fe *b);
PROTOTYPE void fe_sub(fe *r, const fe *a, const fe *b);

/* The products, whose results are carried. c < 2^20. */
#ifndef FE_OWN_MUL /* a later header brings it, and the guards must see if that one is missing */
PROTOTYPE void fe_mul(fe *r, const fe *a, const fe *b);
#endif
PROTOTYPE void fe_square(fe *r, const fe *a);
PROTOTYPE void fe_mul_small(fe *r, const fe *a, u32 c);

/* Where the mask is all ones, the first exchanges a and b, and the second sets r = a. */
PROTOTYPE void fe_swap(fe *a, fe *b, u64 mask);
PROTOTYPE void fe_move(fe *r, const fe *a, u64 mask);

#ifdef FE_LAZY
/* Carries a sum. Only the point formulas need this; curve/parts/element.h says which fields have
 * it. */
PROTOTYPE void fe_carry(fe *r);
#endif
