/* P-384's field for batches on IFMA: eight limbs of 48 bits. A product takes 128 IFMA instructions
 * and a square 72. With B = 2^48,
 *
 *   B^8 = (1 - 2^32) + (1 + 2^32) B^2    modulo p,
 *
 * so a high limb of a product comes down by shifts and sums, as in p384_quad_ifma.h. */
#pragma once
#ifndef PRIME_P384
#error "include prime/p384.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FB_LIMBS = 8, FB_COLUMNS = 15, BATCH_LEAST = 6, BATCH_LEAST_KEYS = 5 };
#define FB_POSITION(i) (48 * (i))
#include "parts/fb_ifma48.h"

/* Each limb lends to the one below. */
INLINE i64 fb_zero_limb(int i) {
  return p_limb(i, 48, FB_LIMBS) + (i < FB_LIMBS - 1 ? (i64)1 << 48 : 0) - (i > 0);
}

/* Carries limbs below 2^62. Limb 0 must be above the 2^46 that it may lose. */
INLINE void fb_wrap(fb *r, wide x[FB_LIMBS]) {
  wide excess = wide_shr(x[FB_LIMBS - 1], 48), shifted = wide_shl(excess, 32);
  x[0] = wide_sub(x[0], shifted);
  x[2] = wide_add(x[2], wide_add(excess, shifted));
  fb_carry_limbs(r, x, excess);
}

INLINE void fb_carry(fb *r) {
  FOR(i, FB_LIMBS) r->v[i] = wide_add(r->v[i], wide_all((u64)fb_zero_limb(i)));
  fb_wrap(r, r->v);
}

/* The upper limbs t go first. The others start from 16 (1 + B) p, which is more than they lose. */
INLINE void fb_product(fb *r, const fb_factors *f) {
  wide high[FB_COLUMNS], x[2 * FB_LIMBS], *t = x + FB_LIMBS, down[FB_LIMBS];
  FOR(k, FB_COLUMNS)
    high[k] = wide_all((u64)((k < 7 ? fb_zero_limb(k + 1) : 0) + (k < 8 ? fb_zero_limb(k) : 0)));
  fb_add_halves(high, FB_HIGH, 7, FB_COLUMNS, f);
  FOR_RANGE(k, 7, FB_COLUMNS) x[k + 1] = fb_raised(high[k], k);
  fb_add_halves(x, FB_LOW, 8, FB_COLUMNS, f);

  /* Limb k of t (1 - 2^32) joins limb k, and that of t (1 + 2^32) joins limb k + 2. */
  wide rest = wide_shr(t[7], 16);
  t[2] = wide_add(t[2], rest);
  t[0] = wide_sub(t[0], rest);
  FOR(n, FB_LIMBS) {
    int k = 7 - n;
    wide shifted = k ? wide_shr(t[k - 1], 16) : wide_all(0);
    shifted = wide_add_low52(shifted, wide_low_bits(t[k], 16), wide_all((u64)1 << 32));
    wide *above = k < 6 ? &down[k + 2] : &x[k + 2];
    *above = wide_add(*above, wide_add(t[k], shifted));
    down[k] = wide_sub(t[k], shifted);
  }

  fb_add_halves(high, FB_HIGH, 0, 7, f);
  FOR(k, FB_LIMBS)
    x[k] =
        wide_add(down[k], k ? fb_raised(high[k - 1], k - 1) : wide_all(16 * (u64)fb_zero_limb(0)));
  fb_add_halves(x, FB_LOW, 0, FB_LIMBS, f);
  fb_wrap(r, x);
}
