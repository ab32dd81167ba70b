/* a x^2 + y^2 = 1 + d x^2 y^2 in extended coordinates (Hisil, Wong, Carter and Dawson, "Twisted
 * Edwards curves revisited"), on a scalar field. The addition is unified: it has no exception on
 * the subgroup of order r, and none at all on E-521.
 *
 * Points and entries are carried. An operand of a product is a sum of at most four carried
 * elements. */
#pragma once
#include "parts/edwards_point.h"

/* A point with d T in place of T. */
typedef struct {
  fe x, y, z, dt;
} entry;

/* 3 M + 4 S without T. */
NOINLINE void point_double(point *p, int with_t) {
  fe xx, yy, zz, e, f, g, h;
  fe_add(&e, &p->x, &p->y);
  fe_square(&xx, &p->x);
  fe_square(&yy, &p->y);
  fe_square(&zz, &p->z);
  fe_square(&e, &e);
  fe_add(&g, &xx, &yy);
  fe_sub(&e, &e, &g); /* 2 X Y */
  fe_scale(&xx, &xx, (small_constant)CURVE_A);
  fe_add(&g, &xx, &yy);
  fe_sub(&h, &xx, &yy);
  fe_add(&zz, &zz, &zz);
  fe_sub(&f, &g, &zz);
  point_finish(p, &e, &f, &g, &h, with_t);
}

INLINE void point_double_times(point *p, int count) {
  for (int i = 1; i <= count; i++) point_double(p, i == count);
}

/* 8 M without T. */
NOINLINE void point_add_entry(point *p, const entry *q, int with_t) {
  fe xx, yy, zz, tt, e, f, g, h;
  fe_add(&e, &p->x, &p->y);
  fe_add(&f, &q->x, &q->y);
  fe_mul(&xx, &p->x, &q->x);
  fe_mul(&yy, &p->y, &q->y);
  fe_mul(&zz, &p->z, &q->z);
  fe_mul(&tt, &p->t, &q->dt);
  fe_mul(&e, &e, &f);
  fe_add(&h, &xx, &yy);
  fe_sub(&e, &e, &h); /* X1 Y2 + Y1 X2 */
  fe_sub(&f, &zz, &tt);
  fe_add(&g, &zz, &tt);
  fe_scale(&xx, &xx, (small_constant)CURVE_A);
  fe_sub(&h, &yy, &xx);
  point_finish(p, &e, &f, &g, &h, with_t);
}

INLINE void point_add_complete(point *p, const entry *q) { point_add_entry(p, q, 1); }

INLINE void entry_from_point(entry *r, const point *p) {
  r->x = p->x;
  r->y = p->y;
  r->z = p->z;
  fe_scale(&r->dt, &p->t, (small_constant)CURVE_D);
}

/* An entry has no T, so this scales the others by d: (d X : d Y : d Z : d T). */
INLINE void point_from_entry(point *r, const entry *e) {
  fe_scale(&r->x, &e->x, (small_constant)CURVE_D);
  fe_scale(&r->y, &e->y, (small_constant)CURVE_D);
  fe_scale(&r->z, &e->z, (small_constant)CURVE_D);
  r->t = e->dt;
}

INLINE void entry_negate_if(entry *e, u64 mask) {
  fe_negate_if(&e->x, mask);
  fe_negate_if(&e->dt, mask);
}

INLINE void table_build(entry *table, int count, const point *p) {
  point multiple = *p;
  entry twice;
  point_double(&multiple, 1);
  entry_from_point(&twice, &multiple);
  multiple = *p;
  for (int i = 0; i < count; i++) {
    if (i) point_add_entry(&multiple, &twice, 1);
    entry_from_point(&table[i], &multiple);
  }
}
