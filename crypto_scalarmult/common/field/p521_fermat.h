/* Inversion modulo 2^521 - 1 as a power, in 520 S + 13 M (Granger and Scott's chain). */
#pragma once
#include "parts/fermat.h"

/* r = z^(p - 2), where p - 2 = (2^519 - 1) 2^2 + 1. onesN is z^(2^N - 1). */
NOINLINE void fe_invert_fermat(fe *r, const fe *z) {
  fe ones7, t;
  fe_shift_exponent(&t, z, 1, z);
  fe_shift_exponent(&t, &t, 1, z);
  fe_shift_exponent(&t, &t, 3, &t); /* ones6 */
  fe_shift_exponent(&ones7, &t, 1, z);
  fe_shift_exponent(&t, &ones7, 1, z);
  for (int n = 8; n < 512; n *= 2) fe_shift_exponent(&t, &t, n, &t);
  fe_shift_exponent(&t, &t, 7, &ones7); /* ones519 */
  fe_shift_exponent(r, &t, 2, z);
}
