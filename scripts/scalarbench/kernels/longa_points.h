/* Kernels that repeat a point operation on p, which starts as 8B for the base point B. The entry
 * `general` is 2B and has Z != 1; `affine` is B. The result is p's affine coordinates. */
#pragma once

#ifdef CURVE_D
INLINE void entry_set(entry *r, const point *p) { entry_from_point(r, p); }

INLINE void edwards_add_affine(point *p, const entry *q, int with_t) {
  fe t2;
  fe_add_carried(&t2, &p->t, &p->t);
  edwards_add_given(p, q, &t2, with_t);
}

NOINLINE void mixed_add(point *p, const entry *q) { edwards_add_affine(p, q, 1); }
NOINLINE void mixed_double_add(point *p, const entry *q) {
  edwards_double(p, 1);
  edwards_add_affine(p, q, 0);
}
#else
INLINE void entry_set(entry *r, const point *p) {
  *r = (entry){p->x, p->y, {.z = p->z}};
  fe_square(&r->z.zz, &p->z);
  fe_mul(&r->z.zzz, &r->z.zz, &p->z);
}

INLINE void mixed_add(point *p, const entry *q) { point_add_affine(p, &q->x, &q->y); }
NOINLINE void mixed_double_add(point *p, const entry *q) {
  jacobian_double_add(p, &q->x, &q->y, NULL);
}

/* The doubling of longa_jacobian.h in the order of its formula, with nothing merged. Ten
 * operations, marked *, need the result of the one before. */
NOINLINE void unscheduled_double(point *p) {
  fe a, b, yy, t;
  fe_square(&t, &p->z);
  fe_add(&a, &p->x, &t); /* * */
  fe_sub(&t, &p->x, &t);
  fe_mul3(&t, &t);    /* * */
  fe_mul(&a, &a, &t); /* * */
  fe_div2(&a, &a);    /* * */
  fe_square(&t, &a);  /* * */
  fe_square(&yy, &p->y);
  fe_mul(&p->z, &p->y, &p->z);
  fe_mul(&b, &p->x, &yy);
  fe_sub(&t, &t, &b);    /* * */
  fe_sub(&p->x, &t, &b); /* * */
  fe_sub(&t, &b, &p->x); /* * */
  fe_mul(&t, &a, &t);    /* * */
  fe_square(&yy, &yy);
  fe_sub(&p->y, &t, &yy); /* * */
}
#endif

NOINLINE void points_start(point *p, entry *affine, entry *general) {
  fe x, y;
  fe_set_long(&x, (long_constant)BASE_X);
  fe_set_long(&y, (long_constant)BASE_Y);
  point_from_affine(p, &x, &y);
  entry_set(affine, p);
  point_double_times(p, 1);
  entry_set(general, p);
  point_double_times(p, 2);
}

NOINLINE void points_finish(u8 *out, const point *p) {
  fe coordinates[2];
  point_to_affine(&coordinates[0], &coordinates[1], p);
  FOR(i, 2) {
    number n;
    fe_to_number(&n, &coordinates[i]);
    number_store(out + i * P_BYTES, &n);
  }
}

#define POINT_KERNEL(name, ...)                                                                    \
  KERNEL(name) {                                                                                   \
    point p;                                                                                       \
    entry affine, general;                                                                         \
    (void)in;                                                                                      \
    points_start(&p, &affine, &general);                                                           \
    while (count--) __VA_ARGS__;                                                                   \
    points_finish(out, &p);                                                                        \
  }
