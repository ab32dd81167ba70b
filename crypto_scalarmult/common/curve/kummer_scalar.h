/* The ladder on a squared Kummer line (Gaudry and Lubicz), on a scalar field. */
#pragma once
#include "../order.h"
#ifndef KUMMER_A2
#error "include a Kummer line from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include a scalar field first"
#endif

enum { LADDER_X = KUMMER_A2, LADDER_Z = KUMMER_B2 };

/* With s = (a^2 - b^2) u1 u2 and t = (a^2 + b^2) v1 v2: x = (s + t)^2 and z = (s - t)^2. */
INLINE void kummer_combine(fe *x, fe *z, const fe *u1, const fe *v1, const fe *u2, const fe *v2) {
  fe s, t;
  fe_mul(&s, u1, u2);
  fe_mul(&t, v1, v2);
  fe_mul_small(&s, &s, KUMMER_A2 - KUMMER_B2);
  fe_mul_small(&t, &t, KUMMER_A2 + KUMMER_B2);
  fe_add(x, &s, &t);
  fe_sub(z, &s, &t);
  fe_square(x, x);
  fe_square(z, z);
}

INLINE void ladder_step(fe *x2, fe *z2, fe *x3, fe *z3, const fe *x1) {
  fe p, q, c, d;
  fe_add(&p, x2, z2);
  fe_sub(&q, x2, z2);
  fe_add(&c, x3, z3);
  fe_sub(&d, x3, z3);
  kummer_combine(x2, z2, &p, &q, &p, &q);
  kummer_combine(x3, z3, &c, &d, &p, &q);
  fe_mul_small(x2, x2, KUMMER_B2);
  fe_mul_small(z2, z2, KUMMER_A2);
  fe_mul(z3, z3, x1);
}

#include "parts/ladder_scalar.h"
