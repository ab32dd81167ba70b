/* 2^521 - 1 for batches on IFMA: eleven limbs of 47 or 48 bits. A product of limbs has the weight
 * of a limb or twice that, also where it wraps, so there are eleven columns and nothing to reduce.
 * A product takes 242 IFMA instructions and a square 132. */
#pragma once
#ifndef PRIME_P521
#error "include prime/p521.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FB_LIMBS = 11, FB_COLUMNS = 11, BATCH_LEAST = 5, BATCH_LEAST_KEYS = 6 };
#define FB_POSITION(i) ((521 * (i) + 10) / 11)
#include "parts/fb_ifma48.h"

INLINE i64 fb_zero_limb(int i) { return (i64)LOW_BITS(fb_width(i)); }

INLINE void fb_carry(fb *r) {
  fb_carry_limbs(r, r->v, wide_shr(r->v[FB_LIMBS - 1], fb_width(FB_LIMBS - 1)));
}

/* The columns start from 32 p. */
INLINE void fb_product(fb *r, const fb_factors *f) {
  wide high[FB_LIMBS], x[FB_LIMBS];
  FOR(k, FB_LIMBS) {
    u64 start = 32 * (u64)fb_zero_limb((k + 1) % FB_LIMBS) >> (52 - fb_width(k));
    high[k] = wide_all(f->kind == FB_SQUARE_SUB ? start : 0);
  }
  fb_add_halves(high, FB_HIGH, 0, FB_LIMBS, f);
  FOR(k, FB_LIMBS) x[(k + 1) % FB_LIMBS] = fb_raised(high[k], k);
  fb_add_halves(x, FB_LOW, 0, FB_LIMBS, f);
  fb_carry_limbs(r, x, wide_shr(x[FB_LIMBS - 1], fb_width(FB_LIMBS - 1)));
}
