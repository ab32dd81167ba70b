/* The fixed-base method of curve/coz_quad.h, for a = -3, on a table of affine (x, y). A point is
 * (X, Y, ZZ, ZZZ), with x = X / ZZ, y = Y / ZZZ and ZZ^3 = ZZZ^2. With the operands brought to
 * common denominators, (U, S) for the first and (U + H, S + R) for the second, their sum is
 *
 *   X = R^2 - H^3 - 2 U H^2,    Y = R (U H^2 - X) - S H^3,
 *
 * and ZZ and ZZZ gain the factors H^2 and H^3. Opposite points give ZZ = 0, rightly; equal points
 * give X = ZZ = 0. */
#pragma once
#include "../order.h"
#ifdef HAVE_ENTRY_POINTS
#error "include this before whole.h"
#endif
NEEDS(ladder_step, "include curve/coz_quad.h first");
NEEDS(COMBS, "include the curve's comb from tables/ first");

/* A point in each lane. Y has 2 terms, and the others are carried. */
typedef struct {
  quad x, y, zz, zzz;
} points;

INLINE void entries_negate_where(quad e[2], vec mask) { quad_negate_where(&e[1], mask); }

/* ZZ and ZZZ are left for points_add_affine. */
INLINE void points_from_entries(points *r, const quad e[2]) {
  r->x = e[0];
  r->y = e[1];
  quad_carry(&r->x);
  quad_carry(&r->y);
}

/* X and Y of the sum of p and (u, s), which has p's denominators, and their factors. 4 M + 2 S. */
NOINLINE void points_chord(points *p, quad *hh, quad *hhh, const quad *u, const quad *s) {
  quad h, r, v;
  quad_sub(&h, u, &p->x);
  quad_square(hh, &h);
  quad_sub(&r, s, &p->y);
  quad_square(&v, &r);
  quad_mul_short(hhh, &h, hh);
  quad_mul_short(&h, &p->x, hh);
  quad_mul_short(&p->y, &p->y, hhh);
  FOR_LIMBS(i) p->x.v[i] = limb_add_scaled(limb_sub(v.v[i], hhh->v[i]), h.v[i], -2, -2, -2, -2);
  quad_carry(&p->x);
  quad_sub(&h, &h, &p->x);
  quad_mul(&r, &r, &h);
  quad_sub(&p->y, &r, &p->y);
}

/* p is fresh from points_from_entries. */
INLINE void points_add_affine(points *p, const quad e[2]) {
  points_chord(p, &p->zz, &p->zzz, &e[0], &e[1]);
}
#define COMB_FIRST_SUM points_add_affine

/* 8 M + 2 S. */
NOINLINE void points_add_entries(points *p, const quad e[2]) {
  quad u, s, hh, hhh;
  quad_mul_short(&u, &e[0], &p->zz);
  quad_mul_short(&s, &e[1], &p->zzz);
  points_chord(p, &hh, &hhh, &u, &s);
  quad_mul_short(&p->zz, &p->zz, &hh);
  quad_mul_short(&p->zzz, &p->zzz, &hhh);
}

#include "parts/comb_quad.h"

/* The four lanes are summed as two points, each in a pair of lanes: (X, Y) and (ZZ, ZZZ), carried.
 * The comments show one pair. */
typedef struct {
  quad xy, z;
} pairs;

/* From (U, S) in p->xy and (H, R), of 2 terms. A tangent has H = 2 Y, and no H^3 in X. */
NOINLINE void pairs_finish(pairs *p, const quad *hr, int is_chord) {
  quad squares, left, right, t;
  quad_square(&squares, hr);
  FOR_LIMBS(i) {
    left.v[i] = limb_blend(hr->v[i], limb_shuffle(p->xy.v[i], AACC), LANES_BD);
    right.v[i] = limb_shuffle(squares.v[i], AACC);
  }
  quad_mul_short(&t, &left, &right); /* (H^3, U H^2) */
  FOR_LIMBS(i) {
    limb cube = limb_shuffle(t.v[i], AACC);
    limb x = limb_add_scaled(squares.v[i], t.v[i], 0, -2, 0, -2); /* (H^2, X) */
    if (is_chord) x = limb_add_scaled(x, cube, 0, -1, 0, -1);
    squares.v[i] = limb_blend(x, cube, LANES_BD); /* (H^2, H^3) */
    left.v[i] = limb_blend(limb_shuffle(p->xy.v[i], BBDD), hr->v[i], LANES_BD);
    right.v[i] = limb_add_scaled(t.v[i], x, 0, -1, 0, -1); /* 1 and 5 terms */
    p->xy.v[i] = limb_shuffle(x, BBDD);
  }
  quad_mul(&t, &left, &right); /* (S H^3, R (U H^2 - X)) */
  quad_mul_short(&p->z, &p->z, &squares);
  FOR_LIMBS(i) {
    limb y = limb_sub(t.v[i], limb_shuffle(t.v[i], AACC));
    p->xy.v[i] = limb_blend(p->xy.v[i], y, LANES_BD);
  }
  quad_carry(&p->xy);
}

/* Five products. */
NOINLINE void pairs_double(pairs *p) {
  quad sum, difference, hr;
  FOR_LIMBS(i) {
    limb x = limb_shuffle(p->xy.v[i], AACC), zz = limb_shuffle(p->z.v[i], AACC);
    sum.v[i] = limb_add_scaled(limb_add(x, zz), limb_add(x, zz), 2, 2, 2, 2);
    difference.v[i] = limb_sub(x, zz);
  }
  quad_mul(&hr, &sum, &difference); /* R = 3 (X + ZZ) (X - ZZ) */
  FOR_LIMBS(i) {
    limb y = limb_shuffle(p->xy.v[i], BBDD);
    hr.v[i] = limb_blend(limb_add(y, y), hr.v[i], LANES_BD);
  }
  pairs_finish(p, &hr, 0);
}

/* Seven products. */
NOINLINE void pairs_add(pairs *p, const pairs *q) {
  quad hr;
  quad_mul_short(&hr, &q->xy, &p->z);
  quad_mul_short(&p->xy, &p->xy, &q->z);
  quad_mul_short(&p->z, &p->z, &q->z);
  quad_sub(&hr, &hr, &p->xy);
  pairs_finish(p, &hr, 1);
}

/* The points of lanes 0 and 2, and those of lanes 1 and 3. */
INLINE void pairs_from_points(pairs *even, pairs *odd, points *p) {
  quad_carry(&p->y);
  FOR_LIMBS(i) {
    even->xy.v[i] = limb_blend(p->x.v[i], limb_shuffle(p->y.v[i], AACC), LANES_BD);
    even->z.v[i] = limb_blend(p->zz.v[i], limb_shuffle(p->zzz.v[i], AACC), LANES_BD);
    odd->xy.v[i] = limb_blend(limb_shuffle(p->x.v[i], BBDD), p->y.v[i], LANES_BD);
    odd->z.v[i] = limb_blend(limb_shuffle(p->zz.v[i], BBDD), p->zzz.v[i], LANES_BD);
  }
}

/* Exchanges the two points. */
INLINE void pairs_flip(pairs *r, const pairs *p) {
  FOR_LIMBS(i) {
    r->xy.v[i] = limb_shuffle(p->xy.v[i], CDAB);
    r->z.v[i] = limb_shuffle(p->z.v[i], CDAB);
  }
}

/* The first point becomes 4 times itself plus the second. These may be equal, and then the answer
 * is twice the second, which the first doubling has made on the side. */
INLINE void pairs_last_sum(pairs *p) {
  pairs second, twice;
  number x, zz;
  pairs_flip(&second, p);
  pairs_double(p);
  pairs_flip(&twice, p);
  pairs_double(p);
  pairs_add(p, &second);
  quad_to_number(&x, &p->xy, 0);
  quad_to_number(&zz, &p->z, 0);
  vec equal = vec_opaque(vec_all(number_is_zero(&x) & number_is_zero(&zz)));
  FOR_LIMBS(i) {
    p->xy.v[i] = limb_choose(equal, twice.xy.v[i], p->xy.v[i]);
    p->z.v[i] = limb_choose(equal, twice.z.v[i], p->z.v[i]);
  }
}

/* No scalar makes a sum before the last meet equal or opposite points: docs/design/records-nist.md.
 */
NOINLINE void comb_sum(point *r, const u8 *k) {
  points quarters;
  pairs sum, odd;
  comb_multiply(&quarters, k);
  pairs_from_points(&sum, &odd, &quarters);
  pairs_double(&sum);
  pairs_add(&sum, &odd);
  pairs_last_sum(&sum);
  quad_mul_short(&sum.xy, &sum.xy, &sum.z); /* Jacobian coordinates, with Z = ZZ */
  quad_to_element(&r->x, &sum.xy, 0);
  quad_to_element(&r->y, &sum.xy, 1);
  quad_to_element(&r->z, &sum.z, 0);
}

#define FIXED_BASE(r, k) WITH_LIMB_ROUNDING(comb_sum(r, k))
