/* 2^448 - 2^224 - 1 on the limbs of fv_p448.h, for AVX2 and FMA. Sums and carries work on integers,
 * and only products on doubles, which need rounding to nearest. docs/design/x448.md explains the
 * design.
 *
 * A product takes three products of halves, in the form that adds only operands:
 *
 *   f g = (S + f0 (g0 - g1)) + (S + f1 g0) phi,   S = (f0 + f1) g1.
 *
 * A double holds an integer times 2^-511, and a product of two holds one times 2^-1022. The
 * comments leave these factors out. Nothing is subnormal. */
#pragma once

enum { FV_BIAS_SHIFT = 15 };
#include "parts/fv_p448.h"
#include "../vec/rounding.h"
#define FV_RUN ROUNDING_TO_NEAREST

/* Limb i of a multiple of p whose halves have limbs of nearly the sizes `lower` and `upper`. */
INLINE i64 fv_offset(int i, i64 lower, i64 upper) {
  i64 own = i < FV_HALF ? lower : upper;
  i64 from_below = i == 0 ? 2 * upper : i == FV_HALF ? 2 * (lower + upper) : own;
  return own * ((i64)1 << FV_WIDTH) - from_below;
}

/* An operand is raised if each limb x is held as the bits of the double 2^52 + x. */
INLINE vec fv_raised_zero(void) { return vec_all((u64)(1075 - 511) << 52); }
INLINE fv fv_raise(fv a) { FV_EACH(vec_xor(a.v[i], fv_raised_zero())); }
INLINE fv fv_lower(fv a) { FV_EACH(vec_sub(a.v[i], fv_raised_zero())); }

/* The magnitude of limb i of a raised operand plus fv_offset. */
INLINE dvec fv_factor(fv a, int i, int lower, int upper) {
  i64 offset = fv_offset(i, lower, upper);
  dvec raised = dvec_from_bits(a.v[i]), origin = dvec_all((0x1p52 - (double)offset) * 0x1p-511);
  return offset < 0 ? dvec_sub(origin, raised) : dvec_sub(raised, origin);
}

INLINE dvec fv_twice(dvec x) { return dvec_add(x, x); }

/* A sum of limb products, which is 2^45 high + low, less low's start. */
typedef struct {
  vec high;
  dvec low;
  int is_empty;
} fv_column;

/* The low parts are summed onto a double near 3 * 2^51, whose bits then count in ones. With the
 * exponent field 53, those bits are a limb of a multiple of p, of size FV_LIFT. That is what keeps
 * the limbs of a product positive. */
enum { FV_LIFT = (53 << 7) + (1 << 6) };
INLINE dvec fv_low_start(int k) { return dvec_from_bits(vec_all(fv_offset(k, FV_LIFT, FV_LIFT))); }

/* The nth column to be finished. In this order the low limbs are whole early, so that their sums
 * and carries overlap the last multiplications. */
INLINE int fv_column_order(int n) { return (n + 3) % FV_HALF; }

/* The product, from columns whose high parts are within 5 * 2^52 of zero. Columns k and k + 5 have
 * had the same start. Its size is below 2^14. */
INLINE fv fv_settle(const fv_column column[FV_LIMBS]) {
  fv low, high;
  FOR(k, FV_LIMBS) {
    low.v[k] = dvec_bits(column[k].low);
    high.v[k] = fv_width(k) < FV_WIDTH ? vec_add(column[k].high, column[k].high) : column[k].high;
  }
  i64 owed = fv_offset(0, FV_LIFT, FV_LIFT) - fv_offset(FV_HALF, FV_LIFT, FV_LIFT);
  low.v[FV_HALF] = vec_sub(low.v[FV_HALF], vec_all(owed));
  FV_EACH(fv_receive(i, low.v[i], high.v));
}

#include "parts/fv_fma_p448_mul.h"
#include "parts/fv_fma_p448_square.h"

INLINE fv fv_mul(fv a, fv b) { return fv_mul_raised(fv_raise(a), fv_raise(b)); }
INLINE fv fv_square(fv a) { return fv_square_raised(fv_raise(a)); }

/* c x is below 2^62.1, and is made from the halves of a lane. */
INLINE fv fv_add_multiple(fv a, u32 c, fv x) {
  FOR(i, FV_LIMBS) {
    vec lower = vec_mul(vec_and(x.v[i], vec_all(LOW_BITS(32))), vec_all(c));
    vec upper = vec_mul(vec_shr(x.v[i], 32), vec_all(c));
    a.v[i] = vec_add(vec_add(a.v[i], lower), vec_shl(upper, 32));
  }
  return fv_carry(a);
}
