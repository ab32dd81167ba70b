/* Jacobian points and affine table entries: all that does not depend on the choice of formulas. */
#pragma once
#ifndef CURVE_B
#error "include a Weierstrass curve from params/ first"
#endif
#include "element.h"

/* x = X / Z^2, y = Y / Z^3. Z = 0 is the identity, and doubling and point_add_affine keep it. */
typedef struct {
  fe x, y, z;
} point;

/* (0, 0), which is on none of the curves, stands for the identity. */
typedef struct {
  fe x, y;
} entry;

INLINE void point_from_affine(point *r, const fe *x, const fe *y) {
  r->x = *x;
  r->y = *y;
  fe_set_one(&r->z);
}

INLINE void point_from_entry(point *r, const entry *e) { point_from_affine(r, &e->x, &e->y); }
INLINE void entry_negate_if(entry *e, u64 mask) { fe_negate_if(&e->y, mask); }

/* (x, y) = (c^2 x, c^3 y). */
NOINLINE void rescale(fe *x, fe *y, const fe *c) {
  fe power;
  fe_square(&power, c);
  fe_mul(x, x, &power);
  fe_mul(&power, &power, c);
  fe_mul(y, y, &power);
}

INLINE u64 point_to_affine(fe *x, fe *y, const point *p) {
  fe inverse;
  fe_invert(&inverse, &p->z);
  *x = p->x;
  *y = p->y;
  rescale(x, y, &inverse);
  return ~fe_is_zero(&p->z);
}

/* The formulas. The addition gives Z = 0 for opposite points, and X = Z = 0 for equal ones. */
NOINLINE void point_double(point *p);
NOINLINE void point_add_affine(point *p, const fe *x, const fe *y);

INLINE void point_move(point *r, const point *p, u64 mask) {
  fe_move(&r->x, &p->x, mask);
  fe_move(&r->y, &p->y, mask);
  fe_move(&r->z, &p->z, mask);
}

/* Computes the sum, 2e and e, and keeps the one that is right. */
NOINLINE void point_add_complete(point *p, const entry *e) {
  point other;
  point_from_entry(&other, e);
  u64 was_identity = fe_is_zero(&p->z);
  point_add_affine(p, &e->x, &e->y);
  u64 equal = ~was_identity & fe_is_zero(&p->z) & fe_is_zero(&p->x);
  point_move(p, &other, was_identity & ~fe_is_zero(&e->y));
  point_double(&other);
  point_move(p, &other, equal);
}
