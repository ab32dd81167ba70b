/* The Montgomery step in two 8-way products. Its state holds -Z2 for Z2. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
NEEDS_SMALL_A(17);
#include "parts/two_products.h"

INLINE fv ladder_step(fv state, vec swap, const fv *constants) {
  (void)constants;
  enum { B, A, C, D, C1, D1 };
  /* The swap only chooses what is squared: (B, A) or (D, C). */
  vec other = vec_and(swap, vec_eight(B ^ D, A ^ C, A ^ C, B ^ D, 0, 0, 0, 0));
  fv m =
      multiply_lanes(fv_carry(hadamard(state)), vec_xor(other, vec_eight(B, A, A, B, D, C, D1, C1)),
                     vec_xor(other, vec_eight(B, A, A, B, A, B, A, B)));

  /* m is (BB, AA, AA, BB, DA, CB, DA', CB'), so its Hadamard is (., -E, ., E, U, V, U', V'). */
  enum { BB, MINUS_E, AA, F, U, V, U1, V1, A24 = (CURVE_A + 2) / 4 };
  fv kept, h = hadamard(m);
  FOR(i, FV_LIMBS) kept.v[i] = vec_and(m.v[i], vec_eight(-1, 0, -1, -1, 0, 0, 0, 0));
  vec factor = vec_eight(0, 1, 0, A24, 1, 1, 1, 1); /* F = BB + A24 E */
  return multiply_lanes(fv_carry_multiples(kept, 1, &h, &factor),
                        vec_eight(AA, MINUS_E, U, V, U, V1, U, U),
                        vec_eight(BB, F, U, V1, U1, V1, U, U));
}

INLINE fv ladder_start(fv *constants, const number *x1) {
  *constants = fv_zero();
  return first_state(1, 0, x1);
}

INLINE void ladder_finish(number *x, number *z, fv state) {
  fv_to_number(x, state, 0);
  fv_to_number(z, state, 1);
  FOR(i, DIGITS) z->v[i] = -z->v[i];
  number_reduce(z);
}
