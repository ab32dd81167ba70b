/* The fixed-base method of curve/edwards_quad.h. The table holds multiples of the base's image on
 * the isogenous curve, as ((y - x) / 2, (y + x) / 2, (d - 1) x y). */
#pragma once
#ifdef HAVE_ENTRY_POINTS
#error "include this before whole.h"
#endif
#include "edwards_quad.h"
#include "../tables/e521_comb.inc"

/* Carried. */
typedef struct {
  quad x, y, z, t;
} points;

INLINE void entries_negate_where(quad e[3], vec mask) {
  FOR_LIMBS(i) {
    limb difference = e[0].v[i], sum = e[1].v[i];
    e[0].v[i] = limb_choose(mask, sum, difference);
    e[1].v[i] = limb_choose(mask, difference, sum);
  }
  quad_negate_where(&e[2], mask);
}

/* (sum, difference) = (sum + difference, sum - difference) */
INLINE void quad_hadamard(quad *sum, quad *difference) {
  FOR_LIMBS(i) {
    limb a = sum->v[i], b = difference->v[i];
    sum->v[i] = limb_add(a, b);
    difference->v[i] = limb_sub(a, b);
  }
}

INLINE void points_from_entries(points *r, const quad e[3]) {
  r->y = e[1];
  r->x = e[0];
  quad_hadamard(&r->y, &r->x);
  quad_carry(&r->x);
  quad_carry(&r->y);
  quad_from_small(&r->z, 1, 1, 1, 1);
  quad_mul(&r->t, &r->x, &r->y);
}

/* 7 M. */
NOINLINE void points_add_entries(points *p, const quad entries[3]) {
  quad e, f, h;
  quad_hadamard(&p->y, &p->x);
  quad_mul(&e, &p->x, &entries[0]);
  quad_mul(&h, &p->y, &entries[1]);
  quad_mul(&f, &p->t, &entries[2]);
  quad_hadamard(&h, &e);
  quad_hadamard(&p->z, &f); /* G in place of Z */
  quad_mul(&p->x, &e, &f);
  quad_mul(&p->y, &p->z, &h);
  quad_mul(&p->t, &e, &h);
  quad_mul(&p->z, &p->z, &f);
}

/* Takes out the point in lane 0, and moves the others down. */
NOINLINE void points_pop(point *r, points *p) {
  quad *coordinates[4] = {&p->x, &p->t, &p->y, &p->z};
  for (int c = 0; c < 4; c++)
    FOR_LIMBS(i) {
      limb x = coordinates[c]->v[i] = limb_shuffle(coordinates[c]->v[i], BCDA);
      r->v[i] = c ? limb_blend(limb_shuffle(r->v[i], BCDA), x, LANES_D) : x;
    }
}

#include "parts/comb_quad.h"

NOINLINE void comb_sum(point *r, const u8 *k) {
  points quarters;
  quad factors, next;
  entry_factors(&factors);
  comb_multiply(&quarters, k);
  points_pop(r, &quarters);
  for (int lane = 1; lane < 4; lane++) {
    points_pop(&next, &quarters);
    entry_from_point(&next, &next, &factors);
    point_double_times(r, 1);
    point_add_complete(r, &next);
  }
}

#define FIXED_BASE(r, k) WITH_LIMB_ROUNDING(comb_sum(r, k))
