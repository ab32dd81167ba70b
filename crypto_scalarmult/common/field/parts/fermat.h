/* The step of an addition chain for z^(p - 2), on a scalar field. The variants invert with
 * divide.h, which is several times faster; the chains are here to be compared with it. */
#pragma once
#include "../../order.h"
#ifndef HAVE_FIELD
#error "include a scalar field first"
#endif

/* r = a^(2^n) b. */
NOINLINE void fe_shift_exponent(fe *r, const fe *a, int n, const fe *b) {
  fe t = *a;
  for (int i = 0; i < n; i++) fe_square(&t, &t);
  fe_mul(r, &t, b);
}
