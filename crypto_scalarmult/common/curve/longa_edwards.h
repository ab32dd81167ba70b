/* Longa and Gebotys's twisted Edwards formulas (their Appendix A) for a = -1 and, over Fp2, a =
 * -mu: the doubling of Bernstein, Birkner, Joye, Lange and Peters, and the dedicated addition in
 * extended coordinates of Hisil, Wong, Carter and Dawson. On the subgroup of order r the doubling
 * never fails, and the addition fails only for equal points, where it gives all zeros.
 *
 * Points and entries are carried. Every incomplete result (a sum, or F) goes into a product. */
#pragma once
#include "../order.h"
#ifndef CURVE_ORDER
#error "include a curve from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include field/p256189_amd64.h or field/p1271_amd64.h first"
#endif

#include "parts/edwards_point.h"

/* E = 2 X Y, G = Y^2 + a X^2, H = Y^2 - a X^2 and F = 2 Z^2 - G: 4 M + 3 S without T. */
INLINE void edwards_double(point *p, int with_t) {
  fe xx, yy, zz, e, f, g, h;
  fe_mul2(&e, &p->x);
  fe_square(&xx, &p->x);
  fe_square(&yy, &p->y);
  fe_square(&zz, &p->z);
#if FIELD_DEGREE == 2
  fe_mul_mu(&xx, &xx);
  fe_mul(&e, &e, &p->y);
  fe_add_and_sub(&h, &g, &yy, &xx);
  fe_add_then_sub(&f, &zz, &zz, &g);
#else
  fe_mul(&e, &e, &p->y);
  fe_add(&h, &yy, &xx);
  fe_sub_sub_twice(&g, &f, &yy, &xx, &zz);
  fe_neg(&f, &f);
#endif
  fe_mul(&p->y, &g, &h);
  fe_mul(&p->x, &e, &f);
  fe_mul(&p->z, &f, &g);
  if (with_t) fe_mul(&p->t, &e, &h);
}

#if FIELD_DEGREE == 2
typedef point entry;

INLINE void entry_from_point(entry *r, const point *p) { *r = *p; }
INLINE void point_from_entry(point *r, const entry *e) { *r = *e; }

INLINE void entry_negate_if(entry *e, u64 mask) {
  fe_negate_if(&e->x, mask);
  fe_negate_if(&e->t, mask);
}

/* 8 M without T. */
INLINE void edwards_add(point *p, const entry *q, int with_t) {
  fe xx, yy, tz, zt, e, f, g, h;
  fe_add(&e, &q->x, &q->y);
  fe_mul(&xx, &p->x, &q->x);
  fe_sub(&f, &p->x, &p->y);
  fe_mul(&yy, &p->y, &q->y);
  fe_mul(&f, &f, &e);
  fe_mul(&zt, &p->z, &q->t);
  fe_mul(&tz, &p->t, &q->z);
  fe_add_then_sub(&f, &f, &yy, &xx); /* X1 Y2 - Y1 X2 */
  fe_mul_mu(&xx, &xx);
  fe_sub(&g, &yy, &xx);
  fe_add_and_sub(&e, &h, &tz, &zt);
  point_finish(p, &e, &f, &g, &h, with_t);
}

#ifdef GLS_PSI_X
/* psi(x, y) = (cx conj(x), conj(y)). */
NOINLINE void entry_endomorphism(entry *r, const entry *e) {
  fe_conjugate(&r->x, &e->x);
  fe_conjugate(&r->y, &e->y);
  fe_conjugate(&r->z, &e->z);
  fe_conjugate(&r->t, &e->t);
  fe_mul(&r->x, &r->x, &(const fe){GLS_PSI_X});
  fe_mul(&r->t, &r->t, &(const fe){GLS_PSI_X});
}
#endif

#else
/* Y + X, Y - X, 2 Z and 2 T. */
typedef struct {
  fe sum, difference, z2, t2;
} entry;

INLINE void fe_add_carried(fe *r, const fe *a, const fe *b) {
  fe_add(r, a, b);
  fe_carry(r);
}

INLINE void entry_from_point(entry *r, const point *p) {
  fe_add_carried(&r->sum, &p->y, &p->x);
  fe_sub(&r->difference, &p->y, &p->x);
  fe_add_carried(&r->z2, &p->z, &p->z);
  fe_add_carried(&r->t2, &p->t, &p->t);
}

INLINE void point_from_entry(point *r, const entry *e) {
  fe_sub(&r->x, &e->sum, &e->difference);
  fe_add_carried(&r->y, &e->sum, &e->difference);
  r->z = e->z2;
  r->t = e->t2;
}

INLINE void entry_negate_if(entry *e, u64 mask) {
  fe_swap(&e->sum, &e->difference, mask);
  fe_negate_if(&e->t2, mask);
}

/* 6 M without T, given tz = 2 T1 Z2. E, F, G and H all come out doubled. */
INLINE void edwards_add_given(point *p, const entry *q, const fe *tz, int with_t) {
  fe a, b, zt, e, f, g, h;
  fe_sub(&a, &p->y, &p->x);
  fe_add(&b, &p->y, &p->x);
  fe_mul(&a, &a, &q->sum);
  fe_mul(&b, &b, &q->difference);
  fe_mul(&zt, &p->z, &q->t2);
  fe_sub(&f, &b, &a);
  fe_add(&g, &b, &a);
  fe_add(&e, tz, &zt);
  fe_sub(&h, tz, &zt);
  point_finish(p, &e, &f, &g, &h, with_t);
}

INLINE void edwards_add(point *p, const entry *q, int with_t) {
  fe tz;
  fe_mul(&tz, &p->t, &q->z2);
  edwards_add_given(p, q, &tz, with_t);
}
#endif

NOINLINE void point_double_run_with(point *p, int count, int with_t) {
  while (count--) edwards_double(p, with_t && !count);
}

/* p = 2^count p: without T, for another doubling, and with it. */
INLINE void point_double_run(point *p, int count) { point_double_run_with(p, count, 0); }
INLINE void point_double_times(point *p, int count) { point_double_run_with(p, count, 1); }

NOINLINE void point_add_entry(point *p, const entry *e, int more) { edwards_add(p, e, more); }

NOINLINE void point_double_add_entry(point *p, const entry *e, int more) {
  edwards_double(p, 1);
  edwards_add(p, e, more);
}

/* Computes the sum and 2p, and keeps the one that is right. */
NOINLINE void point_add_complete(point *p, const entry *e) {
  point twice = *p;
  point_double_times(&twice, 1);
  point_add_entry(p, e, 1);
  u64 equal = fe_is_zero(&p->z);
  fe_move(&p->x, &twice.x, equal);
  fe_move(&p->y, &twice.y, equal);
  fe_move(&p->z, &twice.z, equal);
  fe_move(&p->t, &twice.t, equal);
}

/* p, p + 2p, p + 2p + 2p, ..., all left projective. */
INLINE void table_build(entry *table, int count, const point *p) {
  point multiple = *p;
  entry twice;
  point_double_times(&multiple, 1);
  entry_from_point(&twice, &multiple);
  multiple = *p;
  for (int i = 0; i < count; i++) {
    if (i) point_add_entry(&multiple, &twice, 1);
    entry_from_point(&table[i], &multiple);
  }
}
