/* y from x on a Weierstrass curve, where p = 3 modulo 4. Include a header from params/ and a scalar
 * field first. */
#pragma once
#ifndef CURVE_B
#error "include a Weierstrass curve from params/ first"
#endif
#include "parts/element.h"

/* r = a^((p + 1) / 4), whose square is a if any element's is. The windows are the exponent's, so
 * they are public. a is any operand of a product. */
NOINLINE void fe_square_root(fe *r, const fe *a) {
  enum { WIDTH = 4 };
  fe powers[1 << WIDTH];
  fe_set_one(&powers[0]);
  for (int i = 1; i < 1 << WIDTH; i++) fe_mul(&powers[i], &powers[i - 1], a);

  number successor = {{1}};
  number_sub_p(&successor, -1);
  *r = powers[0];
  for (int low = 2 + (P_BITS - 2) / WIDTH * WIDTH; low >= 2; low -= WIDTH) {
    u64 window = number_bits(&successor, low, WIDTH);
    for (int i = 0; i < WIDTH; i++) fe_square(r, r);
    if (window) fe_mul(r, r, &powers[window]);
  }
}

/* The y whose lowest bit is `odd`; both coordinates are little-endian. This checks nothing: if x is
 * no point's, or is not below p, then (x, y) is a point that the entry points refuse. */
NOINLINE void decompress(u8 y_bytes[P_BYTES], const u8 x_bytes[P_BYTES], u64 odd) {
  number n;
  fe x, y, t, c;
  number_load_reduced(&n, x_bytes);
  fe_from_number(&x, &n);

  /* y^2 = x (x^2 + a) + b */
  fe_square(&t, &x);
  fe_set_signed(&c, (small_constant)CURVE_A);
  fe_add(&t, &t, &c);
  fe_mul(&t, &t, &x);
  fe_set_long(&c, (long_constant)CURVE_B);
  fe_add(&t, &t, &c);
  fe_square_root(&y, &t);

  fe_to_number(&n, &y);
  fe_negate_if(&y, mask_of_bit(((u64)n.v[0] ^ odd) & 1));
  fe_to_number(&n, &y);
  number_store(y_bytes, &n);
}
