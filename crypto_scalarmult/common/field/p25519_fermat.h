/* Inversion modulo 2^255 - 19 as a power, in 254 S + 11 M (Bernstein's chain). */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#include "parts/fermat.h"

/* r = z^(p - 2), where p - 2 = (2^250 - 1) 2^5 + 11. onesN is z^(2^N - 1). */
NOINLINE void fe_invert_fermat(fe *r, const fe *z) {
  fe z2, z9, z11, ones10, ones50, t;
  fe_square(&z2, z);
  fe_shift_exponent(&z9, &z2, 2, z);
  fe_shift_exponent(&z11, &z9, 0, &z2);
  fe_shift_exponent(&t, &z11, 1, &z9); /* ones5 */
  fe_shift_exponent(&ones10, &t, 5, &t);
  fe_shift_exponent(&t, &ones10, 10, &ones10);
  fe_shift_exponent(&t, &t, 20, &t);
  fe_shift_exponent(&ones50, &t, 10, &ones10);
  fe_shift_exponent(&t, &ones50, 50, &ones50);
  fe_shift_exponent(&t, &t, 100, &t);
  fe_shift_exponent(&t, &t, 50, &ones50);
  fe_shift_exponent(r, &t, 5, &z11);
}
