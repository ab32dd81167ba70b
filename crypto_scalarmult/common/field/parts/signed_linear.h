/* Elements of FE_LIMBS signed limbs in the radix 2^FE_RADIX, and all of interface/fe.h that needs
 * no carry. Signed limbs subtract without a multiple of p. */
#pragma once
#include "../../order.h"
NEEDS(FE_RADIX, "define FE_LIMBS and FE_RADIX first");

#include "../../number.h"

typedef struct {
  i64 v[FE_LIMBS];
} fe;
#include "../../interface/fe.h"
#include "limbwise.h"

INLINE void fe_from_number(fe *r, const number *n) {
  FOR(i, FE_LIMBS) r->v[i] = (i64)number_bits(n, FE_RADIX * i, FE_RADIX);
}

INLINE void fe_to_number(number *n, const fe *a) {
  *n = (number){{0}};
  FOR(i, FE_LIMBS) number_add_limb(n, a->v[i], FE_RADIX * i);
  number_reduce(n);
}

INLINE void fe_add(fe *r, const fe *a, const fe *b) {
  FOR(i, FE_LIMBS) r->v[i] = a->v[i] + b->v[i];
}

INLINE void fe_sub(fe *r, const fe *a, const fe *b) {
  FOR(i, FE_LIMBS) r->v[i] = a->v[i] - b->v[i];
}
