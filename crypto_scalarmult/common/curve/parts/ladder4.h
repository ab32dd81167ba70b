/* The loop of a 4-way ladder. A step header gives
 *
 *   fe4_packed ladder_step(fe4_packed state, u64 swap, fe4_packed constants);
 *
 * The state is (X3, Z3, X2, Z2). The step exchanges the two points where `swap` is all ones, then
 * doubles the second and adds it to the first. The constants are (1, x1) and two of the curve's. */
#pragma once
#include "../../order.h"
NEEDS(ladder_step, "include a step, such as curve/hisil4.h, first");

/* [k](x1 : 1), from the identity (X : Z). A clamped scalar is even, so no swap is left over. */
NOINLINE void ladder_loop(number *x, number *z, const u8 *k, const number *x1,
                          const number identity[2], const number curve[2]) {
  const number one = {{1}};
  fe4_packed state = fe4_from_numbers((number[]){*x1, one, identity[0], identity[1]});
  fe4_packed constants = fe4_from_numbers((number[]){one, *x1, curve[0], curve[1]});
  u64 previous = 0;
  for (int i = P_BITS - 1; i >= 0; i--) {
    state = ladder_step(state, mask_of_bit(previous ^ bit_of(k, i)), constants);
    previous = bit_of(k, i);
  }
  fe4_to_number(x, state, 2);
  fe4_to_number(z, state, 3);
}
