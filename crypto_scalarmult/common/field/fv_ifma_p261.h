/* 2^261 - 2^131 - 1 on six limbs of 44 bits, with 72 IFMA instructions a product: five limbs would
 * be one bit short. It works modulo 8 p, where 2^264 = 4 * 2^132 + 8.
 *
 * The eight spare bits let b wrap before it is multiplied. Its limbs then reach 40 * 2^44, the low
 * halves of a column 6 * 2^52, and the high halves, shifted and wrapped, 2^52. */
#pragma once
#ifndef PRIME_P261
#error "include prime/p261.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FV_LIMBS = 6, FV_WIDTH = 44, FV_BIAS_SHIFT = 11 };
#include "parts/fv_ifma.h"

/* 2^44 b, without carries. */
INLINE fv fv_next_row(fv b) {
  FV_EACH(i == 0   ? vec_shl(b.v[5], 3)
          : i == 3 ? vec_add(b.v[2], vec_shl(b.v[5], 2))
                   : b.v[(i + 5) % 6]);
}

INLINE fv fv_add_product(fv start, fv a, fv b) {
  fv high = fv_zero();
  FOR(i, 6) {
    FOR(k, 6) {
      high.v[k] = vec_add_high52(high.v[k], a.v[i], b.v[k]);
      start.v[k] = vec_add_low52(start.v[k], a.v[i], b.v[k]);
    }
    b = fv_next_row(b);
  }
  /* A product splits at bit 52, eight bits above the next limb's weight. */
  FOR(k, 6) high.v[k] = vec_shl(high.v[k], 52 - FV_WIDTH);
  return fv_add(start, fv_next_row(high));
}

/* Wrapping b row by row leaves no two terms alike, so a square costs what a product does. */
INLINE fv fv_square(fv a) { return fv_mul(a, a); }
