/* The Montgomery ladder of RFC 7748, rearranged for field/p25519_mulx.h.
 *
 * The sum of two points does not depend on their order, so no step swaps them: it only selects the
 * one to double. After clamping, the first step and the last three need only double. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include field/p25519_mulx.h first"
#endif
NEEDS_SMALL_A(20);

/* (x : z) = 2^count (x : z). */
NOINLINE void ladder_double(fe *x, fe *z, int count) {
  while (count--) {
    fe aa, bb, e, t;
    fe_add(&aa, x, z);
    fe_sub(&bb, x, z);
    fe_square(&aa, &aa);
    fe_square(&bb, &bb);
    fe_sub(&e, &aa, &bb);
    fe_add_multiple(&t, &aa, (CURVE_A - 2) / 4, &e);
    fe_mul(x, &aa, &bb);
    fe_mul(z, &t, &e);
  }
}

/* (x3 : z3) becomes the sum, and (x2 : z2) the double of (x3 : z3) where the mask is all ones, else
 * of itself. Takes and leaves carried elements. */
INLINE void ladder_step(fe *x2, fe *z2, fe *x3, fe *z3, const fe *x1, u64 mask) {
  fe a, b, c, d, aa, bb, da, cb, e, t;
  fe_add(&a, x2, z2);
  fe_sub(&b, x2, z2);
  fe_add(&c, x3, z3);
  fe_sub(&d, x3, z3);
  fe_select(&aa, &a, &c, mask);
  fe_select(&bb, &b, &d, mask);
  fe_square(&aa, &aa);
  fe_square(&bb, &bb);
  fe_mul(&da, &d, &a);
  fe_mul(&cb, &c, &b);
  fe_sub(&e, &aa, &bb);
  fe_add_multiple(&t, &aa, (CURVE_A - 2) / 4, &e);
  fe_sub(z3, &da, &cb);
  fe_add(x3, &da, &cb);
  fe_mul(x2, &aa, &bb);
  fe_square(z3, z3);
  fe_mul(z2, &t, &e);
  fe_square(x3, x3);
  fe_mul(z3, x1, z3);
}

NOINLINE void ladder(number *x, number *z, const u8 *k, const number *point) {
  fe x1, x2, z2, x3, z3;
  fe_from_number(&x1, point);
  x2 = x3 = x1;
  fe_set_small(&z2, 1);
  z3 = z2;
  ladder_double(&x2, &z2, 1); /* the top bit is 1 */
  for (int i = P_BITS - 2; i >= CLEARED_BITS; i--)
    ladder_step(&x2, &z2, &x3, &z3, &x1, mask_of_bit(bit_of(k, i + 1) ^ bit_of(k, i)));
  u64 last = mask_of_bit(bit_of(k, CLEARED_BITS));
  fe_move(&x2, &x3, last);
  fe_move(&z2, &z3, last);
  ladder_double(&x2, &z2, CLEARED_BITS);
  fe_to_number(x, &x2);
  fe_to_number(z, &z2);
}
