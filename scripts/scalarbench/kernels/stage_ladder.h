/* RFC 7748's ladder up to Goetschmann et al.'s stage 3. Each STAGE adds to the one before:
 *
 *   0  nothing is vectorized by the source
 *   1  additions, subtractions and the product by 121665 take four limbs at a time
 *   2  products and squares go in twos, packed into tuples and unpacked again
 *   3  two pairs of products share a vector carry. The paper says only "some" carries; here it is
 *      all but those after the products by 121665 and x1, which have no partners
 */
#pragma once
#include "stage_scalar.h"

#if STAGE == 0
INLINE void fe_add(fe *r, const fe *a, const fe *b) {
  FOR(i, LIMBS) r->v[i] = limb_add(a->v[i], b->v[i]);
}
INLINE void fe_sub(fe *r, const fe *a, const fe *b) {
  FOR(i, LIMBS) r->v[i] = limb_sub(a->v[i], b->v[i], i);
}
INLINE columns fe_scale_add(const fe *a, u32 c, const fe *b) {
  columns t;
  FOR(i, LIMBS) t.v[i] = limb_mul_add(a->v[i], c, b->v[i]);
  return t;
}
#else
/* Four limbs of r at a time become `operation` of x and y, the same limbs of a and b. */
#define BY_FOURS(r, operation)                                                                     \
  FOR(i, LIMBS / 4) {                                                                              \
    dvec x = dvec_load(a->v + 4 * i), y = dvec_load(b->v + 4 * i);                                 \
    dvec_store((r)->v + 4 * i, operation);                                                         \
  }
INLINE void fe_add(fe *r, const fe *a, const fe *b) { BY_FOURS(r, dvec_add(x, y)); }
INLINE void fe_sub(fe *r, const fe *a, const fe *b) { BY_FOURS(r, dvec_sub(x, y)); }
INLINE columns fe_scale_add(const fe *a, u32 c, const fe *b) {
  columns t;
  BY_FOURS(&t, dvec_fma(x, dvec_all(c), y));
  return t;
}
#endif

/* r[0] = a[0]^2, r[1] = a[1]^2, r[2] = a[2] b[0] and r[3] = a[3] b[1], carried. */
#if STAGE < 2
INLINE void four_products(fe *const r[4], const fe *const a[4], const fe *const b[2]) {
  FOR(i, 2) fe_square(r[i], a[i]);
  FOR(i, 2) fe_mul(r[2 + i], a[2 + i], b[i]);
}
#else
INLINE tuple pack(const fe *a, const fe *b) {
  tuple r;
  FOR(k, PAIRS) r.v[k] = dvec_quad(a->v[2 * k], a->v[2 * k + 1], b->v[2 * k], b->v[2 * k + 1]);
  return r;
}

INLINE void unpack(double *a, double *b, tuple t) {
  FOR(k, PAIRS) {
    double lane[4];
    dvec_store(lane, t.v[k]);
    FOR(odd, 2) a[2 * k + odd] = lane[odd], b[2 * k + odd] = lane[2 + odd];
  }
}

NOINLINE void four_products(fe *const r[4], const fe *const a[4], const fe *const b[2]) {
  tuple squares = square2(pack(a[0], a[1])), products = mul2(pack(a[2], a[3]), pack(b[0], b[1]));
#if STAGE == 2
  columns t[4];
  unpack(t[0].v, t[1].v, squares);
  unpack(t[2].v, t[3].v, products);
  for (int i = 0; i < 4; i++) fe_carry(r[i], t[i]);
#else
  carry4(&squares, AS_THEY_ARE, &products, AS_THEY_ARE);
  unpack(r[0]->v, r[1]->v, squares);
  unpack(r[2]->v, r[3]->v, products);
#endif
}
#endif

enum { LADDER_X = 1, LADDER_Z = 0 };

INLINE void ladder_step(fe *x2, fe *z2, fe *x3, fe *z3, const fe *x1) {
  fe a, b, c, d, aa, bb, da, cb, e, f;
  fe_add(&a, x2, z2);
  fe_sub(&b, x2, z2);
  fe_add(&c, x3, z3);
  fe_sub(&d, x3, z3);
  four_products((fe *[]){&aa, &bb, &da, &cb}, (const fe *[]){&a, &b, &d, &c},
                (const fe *[]){&a, &b});
  fe_add(&c, &da, &cb);
  fe_sub(&d, &da, &cb);
  fe_sub(&e, &aa, &bb);
  fe_carry(&f, fe_scale_add(&e, (CURVE_A - 2) / 4, &aa));
  four_products((fe *[]){x3, z3, x2, z2}, (const fe *[]){&c, &d, &aa, &f}, (const fe *[]){&bb, &e});
  fe_mul(z3, z3, x1);
}

#include "common/curve/parts/ladder_scalar.h"
