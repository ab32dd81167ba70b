/* Edwards points in extended coordinates: all that does not depend on the choice of formulas. */
#pragma once
#ifndef CURVE_D
#error "include an Edwards curve from params/ first"
#endif
#include "element.h"

/* x = X / Z, y = Y / Z, x y = T / Z. Only an addition reads T. */
typedef struct {
  fe x, y, z, t;
} point;

INLINE void point_from_affine(point *r, const fe *x, const fe *y) {
  r->x = *x;
  r->y = *y;
  fe_set_one(&r->z);
  fe_mul(&r->t, x, y);
}

/* The identity is the one point of the subgroup with x = 0. Z = 0 gives x = 0 too. */
INLINE u64 point_to_affine(fe *x, fe *y, const point *p) {
  fe inverse;
  fe_invert(&inverse, &p->z);
  fe_mul(x, &p->x, &inverse);
  fe_mul(y, &p->y, &inverse);
  return ~fe_is_zero(x);
}

/* The point (E / G, H / F): 3 M, and one more for T. */
INLINE void point_finish(point *r, const fe *e, const fe *f, const fe *g, const fe *h, int with_t) {
  fe_mul(&r->x, e, f);
  fe_mul(&r->y, g, h);
  fe_mul(&r->z, f, g);
  if (with_t) fe_mul(&r->t, e, h);
}
