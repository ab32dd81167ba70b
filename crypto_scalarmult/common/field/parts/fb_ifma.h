/* What the batches' fields on eight lanes of IFMA share: all of interface/fb.h that neither
 * multiplies nor carries. The including header gives FB_LIMBS; FB_POSITION(i), limb i's weight as a
 * power of 2, for i up to FB_LIMBS; and fb_zero_limb. */
#pragma once
#define BATCH_LANES 8
#include "../../number.h"
#include "../../vec/ifma.h"
#include "../../vec/wide.h"

typedef wide fb_limb;
typedef struct {
  fb_limb v[FB_LIMBS];
} fb;
#include "../../interface/fb.h"
#define FB_RUN(call) call

INLINE int fb_width(int i) { return FB_POSITION(i + 1) - FB_POSITION(i); }

/* Limb i of p, in a form such that 3 p / 2 less a term is not negative where that matters. */
INLINE i64 fb_zero_limb(int i);

/* 2^n x, for n up to 2. More pipes can add than shift. */
INLINE wide fb_doubled(wide x, int n) {
  return n < 1 ? x : n == 1 ? wide_add(x, x) : wide_shl(x, n);
}

/* c x, for c from 1 to 4. */
INLINE wide fb_multiple(wide x, int c) {
  return c == 3 ? wide_add(x, wide_opaque(wide_add(x, x))) : fb_doubled(x, c / 2);
}

INLINE void fb_sum(fb *r, int j, const fb *a, int k, const fb *b) {
  FOR(i, FB_LIMBS) {
    i64 bias = k < 0 ? (1 - 3 * k) / 2 * fb_zero_limb(i) : 0;
    wide sum = j ? fb_multiple(a->v[i], j) : wide_all((u64)bias);
    if (j && bias) sum = wide_add(sum, wide_all((u64)bias));
    if (k > 0) sum = wide_add(sum, fb_multiple(b->v[i], k));
    r->v[i] = k < 0 ? wide_sub(sum, fb_multiple(b->v[i], -k)) : sum;
  }
}

#define fb_limb_choose wide_choose
INLINE void fb_choose(fb *r, wide mask, const fb *set, const fb *clear) {
  FOR(i, FB_LIMBS) r->v[i] = wide_choose(mask, set->v[i], clear->v[i]);
}

INLINE void fb_exchange(fb *r, const fb *a, int distance) {
  FOR(i, FB_LIMBS) r->v[i] = wide_exchange(a->v[i], distance);
}

/* The limbs of canonical numbers. */
INLINE void fb_split(fb *r, const number n[BATCH_LANES]) {
  u64 limbs[FB_LIMBS][BATCH_LANES];
  for (int lane = 0; lane < BATCH_LANES; lane++)
    FOR(i, FB_LIMBS) limbs[i][lane] = number_bits(&n[lane], FB_POSITION(i), fb_width(i));
  FOR(i, FB_LIMBS) r->v[i] = wide_load(limbs[i]);
}

/* The canonical numbers that have these limbs. */
INLINE void fb_join(number n[BATCH_LANES], const fb *a) {
  u64 limbs[FB_LIMBS][BATCH_LANES];
  memcpy(limbs, a, sizeof limbs);
  for (int lane = 0; lane < BATCH_LANES; lane++) {
    number sum = {{0}};
    FOR(i, FB_LIMBS) number_add_limb(&sum, (i64)limbs[i][lane], FB_POSITION(i));
    n[lane] = sum;
    number_reduce(&n[lane]);
  }
}
