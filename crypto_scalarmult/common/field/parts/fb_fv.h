/* A batch's field from an `fv` field, for the Montgomery curves. Every result is carried. */
#pragma once
#ifndef FV_RUN
#error "include an fv field first"
#endif
#include "../../vec/wide.h"

enum { BATCH_LEAST = P_BITS == 255 ? 3 : 4, BATCH_LEAST_KEYS = VEC_LANES / 4 + 3 };
typedef fv fb;
#include "../../interface/fb.h"
#define FB_RUN FV_RUN

NOINLINE void fb_from_numbers(fb *r, const number n[BATCH_LANES]) {
  *r = fv_carry(fv_from_numbers(n));
}
NOINLINE void fb_to_numbers(number n[BATCH_LANES], const fb *a) {
  for (int lane = 0; lane < BATCH_LANES; lane++) fv_to_number(&n[lane], *a, lane);
}
INLINE void fb_unpack(fb *r, const wide words[FB_WORDS]) {
  vec same[FB_WORDS];
  FOR(w, FB_WORDS) same[w] = (vec)words[w];
  *r = fv_from_words(same);
}

INLINE void fb_mul(fb *r, const fb *a, const fb *b) { *r = fv_carry(fv_mul(*a, *b)); }
INLINE void fb_prepare(fb *r) { (void)r; }

INLINE void fb_choose(fb *r, wide mask, const fb *set, const fb *clear) {
  *r = fv_choose((vec)mask, *set, *clear);
}
INLINE void fb_exchange(fb *r, const fb *a, int distance) { *r = fv_exchange(*a, distance); }
