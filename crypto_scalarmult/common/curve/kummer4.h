/* The ladder on a squared Kummer line as Karati and Sarkar vectorize it in "Kummer for genus one
 * over prime order fields": two 4-way products, one square and one small multiple a step. The
 * field is one of those on fe4_limbs.h. */
#pragma once
#include "../order.h"
#ifndef KUMMER_A2
#error "include a Kummer line from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include an fe4 field first"
#endif
#if !(defined(PRIME_P2519) || defined(PRIME_P25519) || defined(PRIME_P261) || defined(PRIME_P2663))
#error "needs one of the four primes for which the bounds of fe4_hadamard_scaled are proved"
#endif

#include "../field/parts/fe4.h"

/* The constants are (1, x1, b^2, a^2). The state has size 1. */
INLINE fe4_packed ladder_step(fe4_packed state, u64 swap, fe4_packed constants) {
  enum { MINUS = KUMMER_A2 - KUMMER_B2, PLUS = KUMMER_A2 + KUMMER_B2 };
  _Static_assert(MINUS > 0 && PLUS - FE4_SCALE_LIMIT <= 0, "the constants must be small");
  fe4_packed h = fe4_hadamard(state, 1); /* (C, D, P, Q) */
  fe4 cdpq = fe4_unpack(fe4_shuffle(h, swap, CDPQ));
  fe4 pqpq = fe4_unpack(fe4_shuffle(h, swap, PQPQ));
  fe4_columns m = fe4_scale(fe4_mul_columns(cdpq, pqpq), MINUS, PLUS);
  fe4 s = fe4_square(fe4_hadamard_scaled(m));
  return fe4_pack(fe4_mul(s, fe4_unpack(constants)));
}

#include "parts/ladder4.h"

INLINE void ladder(number *x, number *z, const u8 *k, const number *x1) {
  const number a2 = {{KUMMER_A2}}, b2 = {{KUMMER_B2}};
  ladder_loop(x, z, k, x1, (number[]){a2, b2}, (number[]){b2, a2});
}
