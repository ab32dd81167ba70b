/* The fixed-base method of curve/coz_quad.h, in Jacobian coordinates with a = -3. The table holds
 * affine (x, y). It is for P-521 alone, and xyzz_comb.h is faster. */
#pragma once
#ifdef HAVE_ENTRY_POINTS
#error "include this before whole.h"
#endif
#include "coz_quad.h"
#include "../tables/nistp521_comb.inc"

/* Of sizes 1, 2 and 1. */
typedef struct {
  quad x, y, z;
} points;

INLINE void entries_negate_where(quad e[2], vec mask) { quad_negate_where(&e[1], mask); }

INLINE void points_from_entries(points *r, const quad e[2]) {
  r->x = e[0];
  r->y = e[1];
  quad_carry(&r->x);
  quad_from_small(&r->z, 1, 1, 1, 1);
}

/* r = (c^2 x, c^3 y), of size 1. */
NOINLINE void quads_rescale(quad *rx, quad *ry, const quad *x, const quad *y, const quad *c) {
  quad square;
  quad_square(&square, c);
  quad_mul(ry, y, c);
  quad_mul(rx, x, &square);
  quad_mul(ry, ry, &square);
}

/* 8 M + 3 S. Opposite points give Z = 0, rightly; equal points give (0 : 0 : 0). */
NOINLINE void points_add_entries(points *p, const quad e[2]) {
  quad h, r, hh, v;
  quads_rescale(&h, &r, &e[0], &e[1], &p->z);
  quad_sub(&h, &h, &p->x); /* size 2 */
  quad_square(&hh, &h);
  quad_sub(&r, &r, &p->y); /* size 3 */
  quad_mul(&p->z, &p->z, &h);
  quad_mul(&h, &h, &hh);
  quad_mul(&v, &p->x, &hh);
  quad_square(&p->x, &r);
  quad_mul(&p->y, &p->y, &h);
  FOR_LIMBS(i) p->x.v[i] = limb_add_scaled(limb_sub(p->x.v[i], h.v[i]), v.v[i], -2, -2, -2, -2);
  quad_carry(&p->x); /* R^2 - H^3 - 2 V */
  quad_sub(&v, &v, &p->x);
  quad_mul(&r, &r, &v);
  quad_sub(&p->y, &r, &p->y);
}

/* 6 M + 2 S. */
NOINLINE void points_double(points *p) {
  quad alpha, beta, yy, t;
  quad_square(&t, &p->z);
  quad_add(&yy, &p->y, &p->y); /* size 4 */
  quad_mul(&p->z, &p->z, &yy);
  quad_mul(&yy, &yy, &p->y); /* 2 Y^2 */
  FOR_LIMBS(i) {
    limb sum = limb_add(p->x.v[i], t.v[i]);
    alpha.v[i] = limb_add_scaled(sum, sum, 2, 2, 2, 2); /* size 6 */
    t.v[i] = limb_sub(p->x.v[i], t.v[i]);
  }
  quad_mul(&alpha, &alpha, &t); /* 3 (X + Z^2) (X - Z^2) */
  quad_add(&t, &yy, &yy);
  quad_mul(&beta, &p->x, &t); /* 4 X Y^2 */
  quad_square(&p->x, &alpha);
  quad_mul(&yy, &yy, &t); /* 8 Y^4 */
  FOR_LIMBS(i) p->x.v[i] = limb_add_scaled(p->x.v[i], beta.v[i], -2, -2, -2, -2);
  quad_carry(&p->x);
  quad_sub(&t, &beta, &p->x);
  quad_mul(&t, &t, &alpha);
  quad_sub(&p->y, &t, &yy);
}

/* Lanes 0 and 1 become 2^n p[0] + p[1] and 2^n p[2] + p[3]. Scaled by the other point's Z, the
 * addition is a mixed one. */
NOINLINE void points_add_neighbours(points *p, int n) {
  quad other[3];
  const quad *coordinates[3] = {&p->x, &p->y, &p->z};
  for (int c = 0; c < 3; c++)
    FOR_LIMBS(i) other[c].v[i] = limb_shuffle(coordinates[c]->v[i], 1, 0, 3, 2);
  for (int i = 0; i < n; i++) points_double(p);
  quads_rescale(&p->x, &p->y, &p->x, &p->y, &other[2]);
  points_add_entries(p, other);
  quad_mul(&p->z, &p->z, &other[2]);
  FOR_LIMBS(i) {
    p->x.v[i] = limb_shuffle(p->x.v[i], 0, 2, 0, 2);
    p->y.v[i] = limb_shuffle(p->y.v[i], 0, 2, 0, 2);
    p->z.v[i] = limb_shuffle(p->z.v[i], 0, 2, 0, 2);
  }
}

#include "comb_quad.h"

/* No scalar makes an addition meet equal points, and only a multiple of r makes the last one meet
 * opposite points. docs/design/records-nist.md says why. */
NOINLINE void comb_sum(point *r, const u8 *k) {
  points p;
  comb_multiply(&p, k);
  points_add_neighbours(&p, 1);
  points_add_neighbours(&p, 2);
  quad_to_element(&r->x, &p.x, 0);
  quad_to_element(&r->y, &p.y, 0);
  quad_to_element(&r->z, &p.z, 0);
}

#define FIXED_BASE(r, k) WITH_LIMB_ROUNDING(comb_sum(r, k))
