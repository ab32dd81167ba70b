/* The step on a squared Kummer line in two 8-way products. All its small constants are applied at
 * once, between the two. */
#pragma once
#ifndef KUMMER_A2
#error "include a Kummer line from params/ first"
#endif
#include "parts/two_products.h"

INLINE fv ladder_step(fv state, vec swap, const fv *constants) {
  (void)constants;
  enum { P, Q, C, D, C1, D1 };
  /* The swap only chooses what is squared: (P, Q) or (C, D). */
  vec other = vec_and(swap, vec_eight(P ^ C, Q ^ D, P ^ C, Q ^ D, 0, 0, 0, 0));
  fv m =
      multiply_lanes(fv_carry(hadamard(state)), vec_xor(other, vec_eight(P, Q, P, Q, C, D, C1, D1)),
                     vec_xor(other, vec_eight(P, Q, P, Q, P, Q, P, Q)));

  /* Each pair (s, t) of m becomes (M s + N t, M s - N t), the second times (b^2, a^2). */
  enum { E, F, B2_E, A2_F, G, H, G1, H1 };
  enum { A2 = KUMMER_A2, B2 = KUMMER_B2, M = A2 - B2, N = A2 + B2 };
  fv terms[2];
  FOR(i, FV_LIMBS) {
    terms[0].v[i] = vec_swap_pairs(m.v[i]);
    terms[1].v[i] = vec_add(vec_negate_odds(m.v[i]), vec_quad(0, fv_bias(i), 0, fv_bias(i)));
  }
  vec factors[2] = {vec_eight(N, M, B2 * N, A2 * M, N, M, N, M),
                    vec_eight(M, N, B2 * M, A2 * N, M, N, M, N)};
  return multiply_lanes(fv_carry_multiples(fv_zero(), 2, terms, factors),
                        vec_eight(E, F, G, H, G, H1, G, G),
                        vec_eight(B2_E, A2_F, G, H1, G1, H1, G, G));
}

INLINE fv ladder_start(fv *constants, const number *x1) {
  *constants = fv_zero();
  return first_state(KUMMER_A2, KUMMER_B2, x1);
}

INLINE void ladder_finish(number *x, number *z, fv state) {
  fv_to_number(x, state, 0);
  fv_to_number(z, state, 1);
}
