/* The loop of a ladder on a scalar field. A step header gives the starting point (LADDER_X,
 * LADDER_Z) and ladder_step, which doubles (x2 : z2) and adds it to (x3 : z3). */
#pragma once
#include "../../order.h"
NEEDS(ladder_step, "include a step, such as curve/rfc7748.h, first");

/* A clamped scalar is even, so no swap is left over at the end. */
NOINLINE void ladder(number *x, number *z, const u8 *k, const number *point) {
  fe x1, x2, z2, x3, z3;
  fe_from_number(&x1, point);
  fe_set_small(&x2, LADDER_X);
  fe_set_small(&z2, LADDER_Z);
  x3 = x1;
  fe_set_small(&z3, 1);
  u64 previous = 0;
  for (int i = P_BITS - 1; i >= 0; i--) {
    u64 swap = mask_of_bit(previous ^ bit_of(k, i));
    previous = bit_of(k, i);
    fe_swap(&x2, &x3, swap);
    fe_swap(&z2, &z3, swap);
    ladder_step(&x2, &z2, &x3, &z3, &x1);
  }
  fe_to_number(x, &x2);
  fe_to_number(z, &z2);
}
