/* y^2 = x^3 + a x + b in Jacobian coordinates with an affine table, on a scalar field. The doubling
 * is Bernstein's and the mixed addition Bernstein and Lange's, as Granger and Scott use them.
 *
 * Neither formula carries outside its products. In units of a carried limb, X stays in (-3, 1), Y
 * and Z in (-2, 1), an entry in (-1, 1), and an operand of a product in (-6, 6). */
#pragma once
#ifndef WINDOW_WIDTH
#error "define WINDOW_WIDTH first"
#endif
#include "parts/jacobian_point.h"

/* r = 2^count a, not carried. */
INLINE void fe_shift(fe *r, const fe *a, int count) {
  fe_add(r, a, a);
  FOR(i, count - 1) fe_add(r, r, r);
}

/* r = 3 X^2 + a Z^4, not carried. With a = -3 that is 3 (X - Z^2) (X + Z^2). */
INLINE void tangent(fe *r, const fe *x, const fe *zz) {
  const small_constant a = CURVE_A;
  fe s, t;
  if (a[0] == -3 && !a[1]) {
    fe_sub(&s, x, zz);
    fe_add(&t, x, zz);
    fe_mul(&s, &s, &t);
    t = s;
  } else {
    fe_square(&s, x);
    fe_square(&t, zz);
    fe_scale(&t, &t, a);
    fe_add(&t, &t, &s);
  }
  fe_shift(&s, &s, 1);
  fe_add(r, &s, &t);
}

/* 3 M + 5 S where a = -3. */
NOINLINE void point_double(point *p) {
  fe zz, yy, alpha, beta, t;
  fe_add(&t, &p->y, &p->z);
  fe_square(&zz, &p->z);
  fe_square(&yy, &p->y);
  fe_square(&t, &t);
  tangent(&alpha, &p->x, &zz);
  fe_sub(&t, &t, &yy);
  fe_sub(&p->z, &t, &zz); /* 2 Y Z */
  fe_shift(&yy, &yy, 1);
  fe_shift(&beta, &p->x, 1);
  fe_mul(&beta, &beta, &yy); /* 4 X Y^2 */
  fe_square(&t, &alpha);
  fe_square(&yy, &yy); /* 4 Y^4 */
  fe_sub(&t, &t, &beta);
  fe_sub(&p->x, &t, &beta);
  fe_sub(&t, &beta, &p->x);
  fe_mul(&t, &t, &alpha);
  fe_shift(&yy, &yy, 1);
  fe_sub(&p->y, &t, &yy);
}

INLINE void point_double_times(point *p, int count) {
  for (int i = 0; i < count; i++) point_double(p);
}

/* 7 M + 4 S. Opposite points give Z = 0, rightly; equal points give (0 : 0 : 0). */
NOINLINE void point_add_affine(point *p, const fe *x, const fe *y) {
  fe zz, h, hh, r, j, v, t;
  fe_square(&zz, &p->z);
  fe_mul(&r, y, &p->z);
  fe_mul(&h, x, &zz);
  fe_mul(&r, &r, &zz);
  fe_sub(&h, &h, &p->x);
  fe_sub(&r, &r, &p->y);
  fe_add(&t, &p->z, &h);
  fe_square(&hh, &h);
  fe_square(&t, &t);
  fe_sub(&t, &t, &zz);
  fe_sub(&p->z, &t, &hh); /* 2 Z H */
  fe_shift(&hh, &hh, 2);
  fe_shift(&r, &r, 1);
  fe_mul(&j, &h, &hh);
  fe_mul(&v, &p->x, &hh);
  fe_square(&t, &r);
  fe_sub(&t, &t, &j);
  fe_sub(&t, &t, &v);
  fe_sub(&p->x, &t, &v);
  fe_sub(&t, &v, &p->x);
  fe_mul(&j, &j, &p->y);
  fe_mul(&t, &t, &r);
  fe_sub(&t, &t, &j);
  fe_sub(&p->y, &t, &j);
}

INLINE void point_add_entry(point *p, const entry *e, int more) {
  (void)more;
  point_add_affine(p, &e->x, &e->y);
}

/* Meloni's addition of two points with one Z: sum = d + e, and d is rescaled to the sum's Z, which
 * is `ratio` times the old. 4 M + 2 S. */
INLINE void add_same_z(entry *sum, fe *ratio, entry *d, const entry *e) {
  fe hh, r, w, t;
  fe_sub(ratio, &d->x, &e->x);
  fe_sub(&r, &d->y, &e->y);
  fe_square(&hh, ratio);
  fe_square(&t, &r);
  fe_mul(&d->x, &d->x, &hh);
  fe_mul(&w, &e->x, &hh);
  fe_sub(&t, &t, &w);
  fe_sub(&sum->x, &t, &d->x);
  fe_carry(&sum->x);
  fe_sub(&w, &d->x, &w);
  fe_sub(&t, &d->x, &sum->x);
  fe_mul(&d->y, &d->y, &w);
  fe_mul(&t, &t, &r);
  fe_sub(&sum->y, &t, &d->y);
  fe_carry(&sum->y);
}

/* Each multiple's Z is a known multiple of the one before, so one inversion makes all affine. The
 * identity gives a table of zeros, which any doubling sends back to Z = 0. */
INLINE void table_build(entry *table, int count, const point *p) {
  fe ratios[1 << (WINDOW_WIDTH - 1)], z;
  point twice = *p;
  point_double(&twice);
  entry step = {twice.x, twice.y};
  table[0] = (entry){p->x, p->y};
  fe_shift(&z, &p->y, 1);
  rescale(&table[0].x, &table[0].y, &z); /* to the Z of 2p */
  z = twice.z;
  for (int i = 1; i < count; i++) {
    add_same_z(&table[i], &ratios[i], &step, &table[i - 1]);
    fe_mul(&z, &z, &ratios[i]);
  }
  fe_invert(&z, &z);
  for (int i = count - 1; i >= 0; i--) {
    rescale(&table[i].x, &table[i].y, &z);
    if (i) fe_mul(&z, &z, &ratios[i]);
  }
}
