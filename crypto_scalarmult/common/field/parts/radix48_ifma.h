/* field/parts/radix48.h with AVX-512 IFMA on four lanes: all but the reduction of a product, which
 * the including header defines as split_product. A carried limb is in [0, 2^48 + 2^12], and a
 * lifted one fills the multiplier's 52 bits. */
#pragma once
#include "../../vec/limb_ifma.h"
#include "radix48.h"

enum { QUAD_SIGNED = 0 };

/* Limb i of 2^n p, with each limb lending to the one below, so that all are of size 2^n. */
INLINE u64 limb_of_zero(int i, int n) {
  u64 radix = (u64)1 << (i < QUAD_TOP ? LIMB_BITS : QUAD_TOP_BITS);
  return (radix - (u64)limb_wrap(i) - (i > 0)) << n;
}

INLINE limb limb_lift(limb x, int i) { return vec_add(x, vec_all(limb_of_zero(i, 3))); }

INLINE vec limb_low(vec x) { return vec_and(x, vec_all(LOW_BITS(LIMB_BITS))); }

/* low + 2^52 high. */
typedef struct {
  vec low, high;
} split;

INLINE void split_add(split *sum, vec x, vec y) {
  sum->low = vec_add_low52(sum->low, x, y);
  sum->high = vec_add_high52(sum->high, x, y);
}

/* Column k of x y, added to `start`. An operand has no room to be doubled, so a square doubles the
 * sum of its pairs of limbs. */
INLINE split split_column(int k, u64 start, const vec *x, const vec *y, int square) {
  split sum = {vec_all(square ? start / 2 : start), vec_zero()};
  FOR(n, QUAD_LIMBS) {
    int i = column_term(k, n, square);
    if (i >= 0 && !(square && 2 * i == k)) split_add(&sum, x[i], y[k - i]);
  }
  if (square) {
    sum = (split){vec_add(sum.low, sum.low), vec_add(sum.high, sum.high)};
    if (k % 2 == 0) split_add(&sum, x[k / 2], x[k / 2]);
  }
  return sum;
}

/* What a column's high part gives to the limb above. */
INLINE vec split_carry(split column) { return vec_shl(column.high, 52 - LIMB_BITS); }

/* All carries at once, but none out of the top limb. The limbs are in [0, 2^60). */
INLINE void carry_once(quad *r, const vec x[QUAD_LIMBS]) {
  FOR(i, QUAD_LIMBS) {
    vec rest = i < QUAD_TOP ? limb_low(x[i]) : x[i];
    r->v[i] = i ? vec_add(rest, vec_shr(x[i - 1], LIMB_BITS)) : rest;
  }
}

/* Moves the top limb's bits from 2^P_BITS up to the limbs that they wrap to, which must be larger
 * than what some of them lose. */
INLINE void wrap_top(vec x[QUAD_LIMBS]) {
  vec excess = vec_shr(x[QUAD_TOP], QUAD_TOP_BITS);
  x[QUAD_TOP] = vec_and(x[QUAD_TOP], vec_all(LOW_BITS(QUAD_TOP_BITS)));
  FOR(i, QUAD_TOP) {
    if (limb_wrap(i) > 0) x[i] = vec_add_low52(x[i], excess, vec_all((u64)limb_wrap(i)));
    if (limb_wrap(i) < 0) x[i] = vec_sub(x[i], vec_mul(excess, vec_all((u64)-limb_wrap(i))));
  }
}

INLINE void split_product(quad *r, const vec *x, const vec *y, int square);
INLINE void quad_mul_lifted(quad *r, const quad *a, const quad *b) {
  split_product(r, a->v, b->v, 0);
}
INLINE void quad_square_lifted(quad *r, const quad *a) { split_product(r, a->v, a->v, 1); }

NOINLINE void quad_carry(quad *r) {
  vec x[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) x[i] = limb_lift(r->v[i], i);
  wrap_top(x);
  carry_once(r, x);
}

NOINLINE void quad_unpack(quad *r, const u64 *words) {
  FOR(i, QUAD_LIMBS) r->v[i] = limb_from_words(words, i);
}

NOINLINE void quad_to_number(number *n, const quad *a, int lane) {
  i64 limbs[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) {
    u64 lanes[4];
    vec_store(lanes, a->v[i]);
    limbs[i] = (i64)lanes[lane];
  }
  limbs_to_number(n, limbs);
}

#include "quad.h"
