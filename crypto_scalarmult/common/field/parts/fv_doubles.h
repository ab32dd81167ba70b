/* What the fields on four lanes of doubles share: all of interface/fv.h but the products. The
 * including header gives FV_LIMBS, and goes on to define fv_mul, fv_square and fv_mul_uncarried.
 * All of it needs rounding to nearest.
 *
 * Limb i is a signed multiple of its weight, 2^ceil(P_BITS i / FV_LIMBS). A carried limb has size
 * 1/2 and a trifle, and a number's has size 1. */
#pragma once
#include "../../number.h"
#include "../../vec/rounding.h"
#include "../../vec/select.h"

typedef struct {
  dvec v[FV_LIMBS];
} fv;
#include "fv.h"
#define FV_RUN ROUNDING_TO_NEAREST

INLINE int fv_position(int i) { return (P_BITS * i + FV_LIMBS - 1) / FV_LIMBS; }
INLINE int fv_width(int i) { return fv_position(i + 1) - fv_position(i); }

INLINE double two_to(int exponent) {
  u64 bits = (u64)(1023 + exponent) << 52;
  double power;
  memcpy(&power, &bits, sizeof power);
  return power;
}

/* Limb i from an integer below 2^52, which becomes the fraction of 2^52 times the weight. */
INLINE dvec fv_limb(int i, vec integer) {
  dvec lead = dvec_all(two_to(52 + fv_position(i)));
  return dvec_sub(dvec_or(lead, dvec_from_bits(integer)), lead);
}

INLINE fv fv_from_words(const vec words[FV_WORDS]) {
  FV_EACH(fv_limb(i, fv_bits(words, fv_position(i), fv_width(i))));
}
INLINE fv fv_from_numbers(const number n[VEC_LANES]) {
  FV_EACH(fv_limb(i, fv_number_bits(n, fv_position(i), fv_width(i))));
}

INLINE void fv_to_number(number *n, fv a, int lane) {
  *n = (number){{0}};
  FOR(i, FV_LIMBS) {
    double lanes[4];
    dvec_store(lanes, a.v[i]);
    number_add_limb(n, (i64)(lanes[lane] * two_to(-fv_position(i))), fv_position(i));
  }
  number_reduce(n);
}

INLINE fv fv_add(fv a, fv b) { FV_EACH(dvec_add(a.v[i], b.v[i])); }
INLINE fv fv_sub(fv a, fv b) { FV_EACH(dvec_sub(a.v[i], b.v[i])); }
/* c a and c a + b, for small integers c. */
INLINE fv fv_scale(dvec c, fv a) { FV_EACH(dvec_mul(c, a.v[i])); }
INLINE fv fv_scale_add(dvec c, fv a, fv b) { FV_EACH(dvec_fma(c, a.v[i], b.v[i])); }
INLINE fv fv_choose(vec mask, fv set, fv clear) {
  FV_EACH(dvec_choose(mask, set.v[i], clear.v[i]));
}
/* (a0, a1, b2, a3) */
INLINE fv fv_third_from(fv a, fv b) { FV_EACH(dvec_blend(a.v[i], b.v[i], LANES_C)); }
INLINE fv fv_within_pairs(fv a, vec odd) { FV_EACH(dvec_within_pairs(a.v[i], odd)); }
INLINE fv fv_exchange(fv a, int distance) {
  FV_EACH(distance == 1 ? dvec_swap_pairs(a.v[i]) : dvec_flip(a.v[i]));
}

/* What a term of limb n, below 2 FV_LIMBS, is multiplied by when it joins limb k. */
INLINE double fv_wrap(int n, int k) {
  double factor = (n == k) + (n - FV_LIMBS == k) * P_OFFSET * two_to(-P_BITS);
#ifdef P_MIDDLE
  /* 2^P_MIDDLE is the weight of limb HALF, so the limbs from 3 HALF up wrap twice. */
  enum { HALF = FV_LIMBS / 2 };
  double middle = two_to(P_MIDDLE - P_BITS);
  if (n >= 2 * HALF && n - HALF == k) factor = middle;
  if (n >= 3 * HALF && n - 3 * HALF == k) factor = middle * two_to(-P_BITS);
  if (n >= 3 * HALF && n - 2 * HALF == k) factor += middle * middle;
#endif
  return factor;
}

/* sum + all of from[] that belongs to limb k, where from[i] has the weight of limb i + 1. */
INLINE dvec fv_receive(int k, dvec sum, const dvec from[FV_LIMBS]) {
  if (k) sum = dvec_add(sum, from[k - 1]);
  double wrap = fv_wrap(FV_LIMBS, k);
  return wrap != 0 ? dvec_fma(from[FV_LIMBS - 1], dvec_all(wrap), sum) : sum;
}

/* x rounded to a multiple of the weight of limb k, of which it must be less than 2^51 times. */
INLINE dvec fv_round(dvec x, int k) {
  dvec magic = dvec_all(3 * two_to(fv_position(k) + 51));
  return dvec_sub(dvec_add(x, magic), magic);
}

/* Size 1/2 from limbs below 2^53 times their weights: all carries at once. */
INLINE fv fv_carry(fv t) {
  dvec carry[FV_LIMBS];
  FOR(k, FV_LIMBS) carry[k] = fv_round(t.v[k], k + 1);
  FV_EACH(fv_receive(i, dvec_sub(t.v[i], carry[i]), carry));
}

/* Of size 1. */
INLINE fv fv_difference(fv a, fv b) { return fv_sub(a, b); }

/* Of size 1 too: c x is split at each next weight, and so arrives carried. */
INLINE fv fv_add_multiple(fv a, u32 c, fv x) {
  dvec carry[FV_LIMBS];
  FOR(k, FV_LIMBS) {
    dvec magic = dvec_all(3 * two_to(fv_position(k + 1) + 51));
    carry[k] = dvec_sub(dvec_fma(x.v[k], dvec_all(c), magic), magic);
    a.v[k] = dvec_add(a.v[k], dvec_fms(x.v[k], dvec_all(c), carry[k]));
  }
  FV_EACH(fv_receive(i, a.v[i], carry));
}

/* A column's high part starts at 3 * 2^53 times the next weight, so it keeps multiples of four
 * times that weight. What each product loses to that rounding is exact, and is summed as `low`. */
INLINE dvec fv_column_start(int k) { return dvec_all(3 * two_to(fv_position(k + 1) + 53)); }

/* A sum of limb products: exactly (high - its start) + low + latest. The latest remainder is kept
 * apart because it is ready last. A copy goes on as a second sum with the same first terms. */
typedef struct {
  dvec high, low, latest;
  int terms;
} fv_column;

INLINE fv_column fv_column_from(dvec start) {
  return (fv_column){start, dvec_zero(), dvec_zero(), 0};
}

/* Adds x y, in four operations. */
INLINE void fv_column_add(fv_column *c, dvec x, dvec y) {
  dvec rounded = dvec_fma(x, y, c->high);
  c->low = c->terms++ > 1 ? dvec_add(c->low, c->latest) : c->latest;
  c->latest = dvec_fma(x, y, dvec_sub(c->high, rounded));
  c->high = rounded;
}
