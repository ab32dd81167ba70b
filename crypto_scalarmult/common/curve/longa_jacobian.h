/* Longa and Gebotys's Jacobian formulas (their Appendix A) for a = -3 and, over Fp2, a = -3 mu^2.
 * Operations are ordered so that few take the result of the one just before.
 *
 * Points are carried. Every incomplete result (a sum or a small multiple) goes into a product or is
 * added to a carried element. */
#pragma once
#include "../order.h"
#ifndef CURVE_ORDER
#error "include a curve from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include field/p256189_amd64.h or field/p1271_amd64.h first"
#endif

#include "parts/jacobian_point.h"

/* The Z of a point that is added again and again, with its square and cube. Where a formula gets
 * NULL for these, the point is affine. */
typedef struct {
  fe z, zz, zzz;
} powers;

/* p = 2^count p, for count > 0, in 4 M + 4 S each. With A = 3 (X + mu Z^2) (X - mu Z^2) / 2 and
 * B = X Y^2, a doubling is (A^2 - 2B : A (B - X') - Y^4 : Y Z). The doublings are merged as in the
 * paper's 4DBL: each squares its Z for the next.
 *
 * (B : Y^4 : Y Z) is the point before the last doubling, on the Z after it. */
NOINLINE void point_double_run_keeping(point *p, int count, fe *b, fe *y4) {
  fe zz, yy, a, t;
  fe_square(&zz, &p->z);
  do {
#if FIELD_DEGREE == 2
    fe_square(&yy, &p->y);
    fe_mul_mu(&zz, &zz);
    fe_add_and_sub(&a, &t, &p->x, &zz);
    fe_mul(&p->z, &p->y, &p->z);
    fe_mul(&a, &a, &t);
    fe_mul(b, &p->x, &yy);
    fe_mul3_div2(&a, &a);
    fe_square(y4, &yy);
    fe_square(&t, &a);
#else
    fe_sub(&t, &p->x, &zz);
    fe_add(&a, &p->x, &zz);
    fe_mul3(&t, &t);
    fe_square(&yy, &p->y);
    fe_mul(&a, &a, &t);
    fe_mul(b, &p->x, &yy);
    fe_div2(&a, &a);
    fe_mul(&p->z, &p->y, &p->z);
    fe_square(&t, &a);
    fe_square(y4, &yy);
#endif
    fe_sub_twice(&p->x, &t, b);
    fe_sub(&t, b, &p->x);
    if (--count) fe_square(&zz, &p->z);
    fe_mul(&t, &a, &t);
    fe_sub(&p->y, &t, y4);
  } while (count);
}

INLINE void point_double_run(point *p, int count) {
  fe b, y4;
  point_double_run_keeping(p, count, &b, &y4);
}

INLINE void point_double_times(point *p, int count) { point_double_run(p, count); }
NOINLINE void point_double(point *p) { point_double_run(p, 1); }

/* The line through p and q, on the Z of their sum: its slope is rise / Z, and p is (x1 : y1 : Z).
 */
typedef struct {
  fe rise, x1, y1;
} chord;

/* Leaves X and Z of the sum in p. 7 M + 3 S, and 3 M more unless q is affine. */
INLINE void chord_through(chord *c, point *p, const fe *x, const fe *y, const powers *q) {
  fe zz, u1, s1, u2, s2, run, run2, run3;
  fe_square(&zz, &p->z);
  if (q) fe_mul(&u1, &p->x, &q->zz);
  fe_mul(&s2, y, &p->z);
  fe_mul(&u2, x, &zz);
  if (q) fe_mul(&s1, &p->y, &q->zzz);
  fe_mul(&s2, &s2, &zz);
  fe_sub(&run, &u2, q ? &u1 : &p->x);
  fe_square(&run2, &run);
  fe_sub(&c->rise, &s2, q ? &s1 : &p->y);
  fe_mul(&p->z, &p->z, &run);
  fe_mul(&run3, &run, &run2);
  fe_mul(&c->x1, q ? &u1 : &p->x, &run2);
  fe_square(&p->x, &c->rise);
  fe_mul(&c->y1, q ? &s1 : &p->y, &run3);
  fe_sub(&p->x, &p->x, &run3);
  fe_sub_twice(&p->x, &p->x, &c->x1);
  if (q) fe_mul(&p->z, &p->z, &q->z);
}

/* p += (x : y : q). Opposite points give Z = 0, rightly; equal points give (0 : 0 : 0). */
INLINE void jacobian_add(point *p, const fe *x, const fe *y, const powers *q) {
  chord c;
  fe t;
  chord_through(&c, p, x, y, q);
  fe_sub(&t, &c.x1, &p->x);
  fe_mul(&t, &t, &c.rise);
  fe_sub(&p->y, &t, &c.y1);
}

/* p = (p + q) + p, where q is not p or -p. The second addition is of points with one Z, and never
 * needs the Y of p + q by itself (Longa's doubling-addition): 6 M + 2 S after the chord. */
INLINE void jacobian_double_add(point *p, const fe *x, const fe *y, const powers *q) {
  chord c;
  fe run, run2, run3, fall, t;
  chord_through(&c, p, x, y, q);
  fe_sub(&run, &p->x, &c.x1);
  fe_mul2(&fall, &c.y1);
  fe_mul(&t, &c.rise, &run);
  fe_square(&run2, &run);
  fe_mul(&p->z, &p->z, &run);
  fe_add(&fall, &fall, &t); /* Y of p less Y of p + q */
  fe_mul(&run3, &run2, &run);
  fe_mul(&c.x1, &c.x1, &run2);
  fe_square(&t, &fall);
  fe_sub(&t, &t, &run3);
  fe_sub_twice(&p->x, &t, &c.x1);
  fe_sub(&t, &p->x, &c.x1);
  fe_mul(&c.y1, &c.y1, &run3);
  fe_mul(&t, &t, &fall);
  fe_sub(&p->y, &t, &c.y1);
}

NOINLINE void point_add_affine(point *p, const fe *x, const fe *y) { jacobian_add(p, x, y, NULL); }

/* A step of Longa and Miri's precomputation, in 4 M + 2 S. (x, y) is an odd multiple on the Z of
 * `twice`, and (next_x, next_y) becomes their sum. `twice` moves to the sum's Z, which is ratio->z
 * times the old; the caller keeps track of Z. */
NOINLINE void next_multiple(fe *next_x, fe *next_y, powers *ratio, point *twice, const fe *x,
                            const fe *y) {
  fe rise, t;
  fe_sub(&ratio->z, x, &twice->x);
  fe_sub(&rise, y, &twice->y);
  fe_square(&ratio->zz, &ratio->z);
  fe_square(&t, &rise);
  fe_mul(&ratio->zzz, &ratio->zz, &ratio->z);
  fe_mul(&twice->x, &twice->x, &ratio->zz);
  fe_sub(&t, &t, &ratio->zzz);
  fe_sub_twice(next_x, &t, &twice->x);
  fe_sub(&t, &twice->x, next_x);
  fe_mul(&twice->y, &twice->y, &ratio->zzz);
  fe_mul(&t, &t, &rise);
  fe_sub(next_y, &t, &twice->y);
}

#if WINDOW_WIDTH > 5
#error "the table is too large"
#endif

/* An affine table of at most 16 entries, in one inversion and 9 M + 2 S an entry: the inverse
 * powers of each Z follow from those of the next. The identity gives a table of zeros. */
INLINE void table_build(entry *table, int count, const point *p) {
  point twice = *p;
  powers ratios[16], inverse;
  point_double_run_keeping(&twice, 1, &table->x, &table->y);
  for (int i = 1; i < count; i++) {
    next_multiple(&table[i].x, &table[i].y, &ratios[i], &twice, &table[i - 1].x, &table[i - 1].y);
    fe_mul(&twice.z, &twice.z, &ratios[i].z);
  }
  fe_invert(&inverse.z, &twice.z);
  fe_square(&inverse.zz, &inverse.z);
  fe_mul(&inverse.zzz, &inverse.zz, &inverse.z);
  for (int i = count - 1;; i--) {
    fe_mul(&table[i].x, &table[i].x, &inverse.zz);
    fe_mul(&table[i].y, &table[i].y, &inverse.zzz);
    if (!i) break;
    fe_mul(&inverse.zz, &inverse.zz, &ratios[i].zz);
    fe_mul(&inverse.zzz, &inverse.zzz, &ratios[i].zzz);
  }
}

INLINE void point_add_entry(point *p, const entry *e, int more) {
  (void)more;
  point_add_affine(p, &e->x, &e->y);
}

NOINLINE void point_double_add_entry(point *p, const entry *e, int more) {
  (void)more;
  jacobian_double_add(p, &e->x, &e->y, NULL);
}

#ifdef GLS_PSI_X
/* psi(x, y) = (cx conj(x), cy conj(y)). */
NOINLINE void entry_endomorphism(entry *r, const entry *e) {
  fe_conjugate(&r->x, &e->x);
  fe_conjugate(&r->y, &e->y);
  fe_mul(&r->x, &r->x, &(const fe){GLS_PSI_X});
  fe_mul(&r->y, &r->y, &(const fe){GLS_PSI_Y});
}
#endif
