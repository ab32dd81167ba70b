/* The operations of a scalar field that treat all limbs alike. The field has defined
 * `fe`, a struct of FE_LIMBS limbs `v`.
 *
 * Every scalar field then adds these, in which r may be an operand:
 *
 *   fe_from_number(fe *r, const number *n)     n is canonical
 *   fe_to_number(number *n, const fe *a)       n becomes canonical
 *   fe_add, fe_sub, fe_mul(fe *r, const fe *a, const fe *b)
 *   fe_square(fe *r, const fe *a)
 *   fe_mul_small(fe *r, const fe *a, u32 c)    c < 2^20
 *
 * A product is "carried". The least that a field allows is that a sum or difference of two carried
 * elements is an operand of a product. */
#pragma once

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
