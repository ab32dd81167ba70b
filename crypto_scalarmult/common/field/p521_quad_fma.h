/* A quad field modulo 2^521 - 1 with AVX2 and FMA, on the split doubles of
 * field/parts/p521_split.h. */
#pragma once
#ifndef PRIME_P521
#error "include prime/p521.h, or a curve on it, first: this field takes no other prime"
#endif
#include "../number.h"
#include "../vec/limb_double.h"
#include "parts/p521_split.h"
#include "../interface/quad.h"

/* That header's products, operation for operation, in a better order than compilers find. */
#ifdef UNSCHEDULED
INLINE void quad_mul_lifted(quad *r, const quad *a, const quad *b) { split_mul(r, a, b); }
INLINE void quad_square_lifted(quad *r, const quad *a) { split_square(r, a); }
#else
#include "parts/p521_split.inc"
#endif

/* Products take limbs of either sign. */
enum { QUAD_SIGNED = 1 };
INLINE limb limb_lift(limb x, int i) {
  (void)i;
  return x;
}

NOINLINE void quad_carry(quad *r) {
  dvec excess[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) excess[i] = limb_excess(r->v[i], i);
  FOR(i, QUAD_LIMBS)
    r->v[i] = limb_with_carry(dvec_add(r->v[i], excess[i]), excess[limb_below(i)], i);
}

NOINLINE void quad_unpack(quad *r, const u64 *words) {
  dvec shifter = dvec_all(0x1p52);
  FOR(i, QUAD_LIMBS) {
    int word = limb_position(i) / 64, shift = limb_position(i) % 64;
    vec x = vec_shr(vec_load(words + 4 * word), shift);
    if (shift + limb_bits(i) > 64)
      x = vec_or(x, vec_shl(vec_load(words + 4 * word + 4), 64 - shift));
    x = vec_and(x, vec_all(LOW_BITS(limb_bits(i))));
    r->v[i] = dvec_sub(dvec_or(dvec_from_bits(x), shifter), shifter);
  }
}

NOINLINE void quad_to_number(number *n, const quad *a, int lane) {
  *n = (number){{0}};
  FOR(i, QUAD_LIMBS) {
    double lanes[4];
    dvec_store(lanes, a->v[i]);
    number_add_limb(n, (i64)lanes[lane], limb_position(i));
  }
  number_reduce(n);
}

#include "parts/p521_quad.h"
