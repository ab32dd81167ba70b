/* E-521 with one point's extended coordinates in the lanes of a quad: a doubling is a square and a
 * product, and an addition is two products (Hisil, Wong, Carter and Dawson, "Twisted Edwards curves
 * revisited").
 *
 * That addition needs a = -1, so the work is done on -x^2 + y^2 = 1 + (d - 1) x^2 y^2, which is
 * 4-isogenous (Hamburg, "Twisting Edwards curves with isogenies"). The way there sends every point
 * into the subgroup of order r, where no addition is exceptional. The way there and back
 * multiplies by 4, which is the cofactor, so curve/whole.h has none left to clear. */
#pragma once
#ifndef CURVE_D
#error "include an Edwards curve from params/ first"
#endif
#include "parts/quad_scalar.h"

#undef COFACTOR
#define COFACTOR 1

/* (X, T, Y, Z), carried, with x = X / Z, y = Y / Z and x y = T / Z. */
typedef quad point;
/* (Y - X, Y + X, 2 Z, 2 (d - 1) T), carried. */
typedef quad entry;

/* The isogeny: (x, y) -> (2 x y / (y^2 - x^2), (y^2 + x^2) / (2 - y^2 - x^2)). */
NOINLINE void isogeny(point *r, const fe *x, const fe *y) {
  fe e, f, g, h;
  fe_square(&e, x);
  fe_square(&f, y);
  fe_sub(&g, &f, &e);
  fe_add(&h, &f, &e);
  fe_set_signed(&f, (small_constant){2});
  fe_sub(&f, &f, &h);
  fe_mul(&e, x, y);
  fe_add(&e, &e, &e);
  quad left, right;
  quad_from_elements(&left, &e, &h, &g, &f);
  FOR_LIMBS(i) right.v[i] = limb_shuffle(left.v[i], DABC);
  quad_mul(r, &left, &right);
}

INLINE void point_from_affine(point *r, const fe *x, const fe *y) {
  WITH_LIMB_ROUNDING(isogeny(r, x, y));
}

/* The dual: (x, y) -> (2 x y / (y^2 + x^2), (y^2 - x^2) / (2 - y^2 + x^2)). Only the identity gives
 * x = 0. */
NOINLINE u64 point_to_affine(fe *x, fe *y, const point *p) {
  fe e, f, g, h, t;
  quad_to_element(x, p, 0);
  quad_to_element(y, p, 2);
  quad_to_element(&f, p, 3);
  fe_mul(&e, x, y);
  fe_add(&e, &e, &e);
  fe_square(x, x);
  fe_square(y, y);
  fe_square(&f, &f);
  fe_add(&g, y, x);
  fe_sub(&h, y, x);
  fe_add(&f, &f, &f);
  fe_sub(&f, &f, &h);
  fe_mul(&t, &f, &g);
  fe_mul(&e, &e, &f);
  fe_mul(&h, &h, &g);
  fe_invert(&t, &t);
  fe_mul(x, &e, &t);
  fe_mul(y, &h, &t);
  return ~fe_is_zero(x);
}

/* From (E, H, G, F), lifted, to the point (E / G, H / F): (E F, H E, G H, F G). */
INLINE void point_finish(point *r, const quad *w) {
  quad rotated;
  FOR_LIMBS(i) rotated.v[i] = limb_shuffle(w->v[i], DABC);
  quad_mul_lifted(r, w, &rotated);
}

INLINE void point_double(point *p) {
  quad w;
  FOR_LIMBS(i) {
    limb x = limb_shuffle(p->v[i], AACD), y = limb_shuffle(p->v[i], CDAB);
    w.v[i] = limb_add_scaled(x, y, 1, 0, 0, 0); /* (X + Y, X, Y, Z) */
  }
  quad_square_lifted(&w, &w); /* (S, XX, YY, ZZ) */
  FOR_LIMBS(i) {
    /* (S, H = XX + YY, G = YY - XX, 2 ZZ),
     * then (E = S - H, H, G, F = 2 ZZ - G), of 3, 2, 2 and 4 terms */
    limb u = limb_add_scaled(w.v[i], limb_shuffle(w.v[i], ACBD), 0, 1, -1, 1);
    w.v[i] = limb_add_scaled(limb_lift(u, i), limb_shuffle(u, BADC), -1, 0, 0, -1);
  }
  point_finish(p, &w);
}

NOINLINE void point_double_times(point *p, int count) {
  point q = *p;
  for (int i = 0; i < count; i++) point_double(&q);
  *p = q;
}

/* (Y - X, Y + X, Z, T) */
INLINE void point_spread(quad *r, const point *p) {
  FOR_LIMBS(i) {
    limb x = limb_shuffle(p->v[i], AACC);
    r->v[i] = limb_add_scaled(limb_shuffle(p->v[i], CCDB), x, -1, 1, 0, 0);
  }
}

NOINLINE void point_add_complete(point *p, const entry *e) {
  quad w;
  point_spread(&w, p);
  FOR_LIMBS(i) w.v[i] = limb_lift(w.v[i], i);
  quad_mul_lifted(&w, &w, e); /* (A, B, D, C) */
  /* (E = B - A, H = A + B, G = C + D, F = D - C), of 2 terms */
  FOR_LIMBS(i)
    w.v[i] = limb_lift(limb_add_scaled(limb_shuffle(w.v[i], BADC), w.v[i], -1, 1, 1, -1), i);
  point_finish(p, &w);
}

INLINE void point_add_entry(point *p, const entry *e, int more) {
  (void)more;
  point_add_complete(p, e);
}

INLINE void point_from_entry(point *r, const entry *e) {
  quad_from_small(r, 0, 0, 1, 1);
  point_add_complete(r, e);
}

INLINE void entry_factors(quad *r) {
  quad_from_small(r, 1, 1, 2, 2 * ((small_constant)CURVE_D[0] - 1));
}

NOINLINE void entry_from_point(entry *r, const point *p, const quad *factors) {
  point_spread(r, p);
  quad_mul(r, r, factors);
}

/* The negative is (Y + X, Y - X, 2 Z, -2 (d - 1) T). The result is lifted. */
INLINE void entry_negate_if(entry *e, u64 mask) {
  vec lanes = vec_opaque(vec_all(mask));
  FOR_LIMBS(i) {
    limb x = limb_shuffle(e->v[i], BACD);
    e->v[i] = limb_lift(limb_choose(lanes, limb_add_scaled(x, x, 0, 0, 0, -2), e->v[i]), i);
  }
}

INLINE void table_build(entry *table, int count, const point *p) {
  quad factors;
  point multiple = *p;
  entry twice;
  entry_factors(&factors);
  point_double_times(&multiple, 1);
  entry_from_point(&twice, &multiple, &factors);
  multiple = *p;
  for (int i = 0; i < count; i++) {
    if (i) point_add_complete(&multiple, &twice);
    entry_from_point(&table[i], &multiple, &factors);
  }
}

#define point_multiply window_multiply
#include "window.h"
#undef point_multiply

INLINE void point_multiply(point *p, const u8 *k) { WITH_LIMB_ROUNDING(window_multiply(p, k)); }
