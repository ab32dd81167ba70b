/* The Montgomery ladder of RFC 7748 on a scalar field: 5 M + 4 S and one small multiple a step. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include a scalar field first"
#endif
NEEDS_SMALL_A(20);

enum { LADDER_X = 1, LADDER_Z = 0 };

/* Takes and leaves carried elements. Independent products stand next to each other. */
INLINE void ladder_step(fe *x2, fe *z2, fe *x3, fe *z3, const fe *x1) {
  fe a, b, c, d, aa, bb, e, da, cb, t;
  fe_add(&a, x2, z2);
  fe_sub(&b, x2, z2);
  fe_add(&c, x3, z3);
  fe_sub(&d, x3, z3);
  fe_mul(&da, &d, &a);
  fe_mul(&cb, &c, &b);
  fe_square(&aa, &a);
  fe_square(&bb, &b);
  fe_sub(z3, &da, &cb);
  fe_add(x3, &da, &cb);
  fe_square(z3, z3);
  fe_sub(&e, &aa, &bb);
  fe_mul_small(&t, &e, (CURVE_A - 2) / 4);
  fe_square(x3, x3);
  fe_add(&t, &t, &aa);
  fe_mul(x2, &aa, &bb);
  fe_mul(z2, &t, &e);
  fe_mul(z3, z3, x1);
}

#include "parts/ladder_scalar.h"
