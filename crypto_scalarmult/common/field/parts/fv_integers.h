/* What the fields on unsigned 64-bit limbs share: all of interface/fv.h that multiplies nothing.
 *
 * The including header gives FV_LIMBS limbs of FV_WIDTH bits, and FV_BIAS_SHIFT, such that the size
 * of a product is a little below 2^FV_BIAS_SHIFT. If some limbs are narrower, it defines
 * FV_POSITION(i), limb i's weight as a power of 2, for i up to FV_LIMBS. It goes on to define
 * FV_RUN, fv_mul, fv_square and fv_add_multiple. A limb of an operand is less than 2^36
 * above its radix. */
#pragma once
#include "../../number.h"
#include "../../vec/select.h"
#if P_OFFSET > 1
#include "../../vec/ifma.h"
#endif

typedef struct {
  vec v[FV_LIMBS];
} fv;
#include "fv.h"

#ifndef FV_POSITION
#define FV_POSITION(i) (FV_WIDTH * (i))
#endif
INLINE int fv_width(int i) { return FV_POSITION(i + 1) - FV_POSITION(i); }

INLINE fv fv_zero(void) { FV_EACH(vec_zero()); }

/* Limb i of what a carry out of the top limb comes back as. */
INLINE u64 fv_wrap(int i) {
  enum { EXCESS = FV_POSITION(FV_LIMBS) - P_BITS };
#ifdef P_MIDDLE
  int shift = P_MIDDLE + EXCESS - FV_POSITION(i);
  if (shift >= 0 && shift < fv_width(i)) return (u64)1 << shift;
#endif
  return i ? 0 : P_OFFSET << EXCESS;
}

/* Limb i of a multiple of p that is above any product's. */
INLINE u64 fv_bias(int i) { return (LOW_BITS(fv_width(i)) + !i - fv_wrap(i)) << FV_BIAS_SHIFT; }

INLINE fv fv_from_words(const vec words[FV_WORDS]) {
  FV_EACH(fv_bits(words, FV_POSITION(i), fv_width(i)));
}
INLINE fv fv_from_numbers(const number n[VEC_LANES]) {
  FV_EACH(fv_number_bits(n, FV_POSITION(i), fv_width(i)));
}

INLINE fv fv_add(fv a, fv b) { FV_EACH(vec_add(a.v[i], b.v[i])); }
/* b is at most a product. */
INLINE fv fv_sub(fv a, fv b) { FV_EACH(vec_sub(vec_add(a.v[i], vec_all(fv_bias(i))), b.v[i])); }
INLINE fv fv_choose(vec mask, fv set, fv clear) {
  FV_EACH(vec_choose_lanes(mask, set.v[i], clear.v[i]));
}
INLINE fv fv_exchange(fv a, int distance) { FV_EACH(vec_exchange(a.v[i], distance)); }

/* sum + all of from[] that belongs to limb k, where from[i] has the weight of limb i + 1 and the
 * last, wrapped, is below 2^52. */
INLINE vec fv_receive(int k, vec sum, const vec from[FV_LIMBS]) {
  u64 wrap = fv_wrap(k);
  vec top = from[FV_LIMBS - 1];
  if (k) sum = vec_add(sum, from[k - 1]);
#if P_OFFSET > 1
  if (wrap) return vec_add_low52(sum, top, vec_all(wrap));
#endif
  if (wrap == 1) return vec_add(sum, top);
  return wrap ? vec_add(sum, vec_shl(top, __builtin_ctzll(wrap))) : sum;
}

/* The low bits of a limb of full width. */
INLINE vec fv_low_bits(vec x) { return vec_and(x, vec_all(LOW_BITS(FV_WIDTH))); }
/* What limb i keeps in a carry. */
INLINE vec fv_kept(fv a, int i) {
  return fv_width(i) == FV_WIDTH ? fv_low_bits(a.v[i])
                                 : vec_and(a.v[i], vec_all(LOW_BITS(fv_width(i))));
}

/* An operand from any limbs: all carries at once. */
INLINE fv fv_carry(fv a) {
  vec carry[FV_LIMBS];
  FOR(i, FV_LIMBS) carry[i] = vec_shr(a.v[i], fv_width(i));
  FV_EACH(fv_receive(i, fv_kept(a, i), carry));
}

INLINE fv fv_difference(fv a, fv b) { return fv_carry(fv_sub(a, b)); }
INLINE fv fv_mul_uncarried(fv a, fv b) { return fv_mul(fv_carry(a), b); }

INLINE void fv_to_number(number *n, fv a, int lane) {
  *n = (number){{0}};
  a = fv_carry(a);
  FOR(i, FV_LIMBS) {
    u64 lanes[VEC_LANES];
    vec_store(lanes, a.v[i]);
    number_add_limb(n, (i64)lanes[lane], FV_POSITION(i));
  }
  number_reduce(n);
}
