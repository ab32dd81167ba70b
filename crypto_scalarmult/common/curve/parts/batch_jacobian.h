/* A point of y^2 = x^3 - 3 x + b in each lane, and the way from there to a chunk's results. */
#pragma once
#if !defined(CURVE_B) || COFACTOR != 1
#error "include a NIST curve from params/ first"
#endif
#include "batch_core.h"
#include "batch_formulas.h"

enum { BATCH_POINT_BYTES = 2 * P_BYTES };
INLINE void batch_scalar(u8 k[SCALAR_BYTES], const u8 *n) { scalar_decode(k, n); }

/* Negates a term that is an operand too, in the lanes of the mask. It stays an operand. */
INLINE void batch_negate_where(fb *a, wide mask) {
  fb negative;
  batch_operand(&negative, 0, a, -1, a);
  fb_choose(a, mask, &negative, a);
}

/* (c^2, c^3) */
NOINLINE void batch_powers(batch_pair *r, const fb *c) {
  fb_square(&r->x, c);
  fb_prepare(&r->x);
  batch_multiply(&r->y, &r->x, c);
}

/* batch_scale in place. */
INLINE void batch_rescale(batch_pair *a, const batch_pair *factors) {
  batch_pair before;
  FOR(i, FB_LIMBS) before.x.v[i] = a->x.v[i], before.y.v[i] = a->y.v[i];
  batch_scale(a, &before, factors);
}

/* batch_chord of p and an affine point, which is first brought to p's Z by p's powers. */
INLINE void batch_add(batch_point *r, const batch_point *p, const batch_pair *affine) {
  batch_pair scaled;
  batch_scale(&scaled, affine, &p->powers);
  batch_chord(r, &p->xy, &scaled);
}

/* p plus an affine point, in 8 M + 3 S. r is not p, whose powers are written. */
NOINLINE void batch_add_jacobian(batch_point *r, batch_point *p, const batch_pair *affine) {
  batch_powers(&p->powers, &p->z);
  batch_add(r, p, affine);
  batch_multiply(&r->z, &r->z, &p->z);
}

/* The points of a chunk. In the lanes that are not valid, Z is not 0 either. */
typedef struct {
  batch_pair xy[BATCH_GROUPS];
  fb z[BATCH_GROUPS];
  wide valid[BATCH_GROUPS];
} batch_results;

/* A group's result is p plus an affine point, which may be p itself or its opposite. */
NOINLINE void batch_last_add(batch_results *r, int group, batch_point *p,
                             const batch_pair *affine) {
  batch_point twice, sum;
  wide no_x, no_z;
  batch_double(&twice, p);
  batch_add_jacobian(&sum, p, affine);
  batch_zeros(&no_x, &sum.xy.x);
  batch_zeros(&no_z, &sum.z);
  wide exceptional = wide_opaque(no_z);
  fb_choose(&r->xy[group].x, exceptional, &twice.xy.x, &sum.xy.x);
  fb_choose(&r->xy[group].y, exceptional, &twice.xy.y, &sum.xy.y);
  fb_choose(&r->z[group], exceptional, &twice.z, &sum.z);
  r->valid[group] &= ~(no_z & ~no_x);
}

/* Writes `count` results. A lane that is not valid gets 0 for 1 / Z, and so gives zeros. */
NOINLINE int batch_encode(u8 *q, batch_results *r, int count) {
  int groups = batch_groups(count);
  u64 valid = ~(u64)0;
  batch_invert(r->z, groups);
  for (int g = 0; g < groups; g++) {
    batch_pair powers;
    memset(&powers.x, 0, sizeof powers.x);
    fb_choose(&r->z[g], wide_opaque(r->valid[g]), &r->z[g], &powers.x);
    batch_powers(&powers, &r->z[g]);
    batch_rescale(&r->xy[g], &powers);
    batch_store(q, BATCH_POINT_BYTES, &r->xy[g].x, g, count);
    batch_store(q + P_BYTES, BATCH_POINT_BYTES, &r->xy[g].y, g, count);
    FOR(lane, BATCH_LANES) valid &= r->valid[g][lane];
  }
  return (int)~valid;
}
