/* The operations of interface/fe.h that treat all limbs alike. The field has defined `fe`, a struct
 * of FE_LIMBS limbs `v`. */
#pragma once
#include "../../order.h"
NEEDS(FE_LIMBS, "define FE_LIMBS and the type fe first");

INLINE void fe_set_small(fe *r, u32 c) { *r = (fe){{c}}; }

/* Exchanges a and b where the mask is all ones. */
INLINE void fe_swap(fe *a, fe *b, u64 mask) {
  FOR(i, FE_LIMBS) {
    __typeof__(a->v[0]) difference = (a->v[i] ^ b->v[i]) & mask;
    a->v[i] ^= difference;
    b->v[i] ^= difference;
  }
}

/* r = a where the mask is all ones. */
INLINE void fe_move(fe *r, const fe *a, u64 mask) {
  FOR(i, FE_LIMBS) r->v[i] = choose(mask, a->v[i], r->v[i]);
}
