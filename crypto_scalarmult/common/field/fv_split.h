/* 2^255 - 19 or 2^261 - 2^131 - 1 on six doubles, with each product of limbs split exactly by
 * fused multiply-add: an `fv` field (docs/records-25519.md). All of it needs rounding to nearest.
 *
 * Limb i is a signed multiple of its weight, 2^ceil(P_BITS i / 6). Its size is its magnitude over
 * half the next weight. A carried limb has size 1 + 2^-30, and a number's has size 2. For operands
 * of size 1, a column is below 2^47.3 times the next weight, where the limit is 2^53, and a limb of
 * the product has a size below 90. */
#pragma once
#include "../number.h"
#include "../vec/rounding.h"
#include "../vec/select.h"

enum { FV_LIMBS = 6 };
typedef struct {
  dvec v[FV_LIMBS];
} fv;
#include "fv.h"
#define FV_RUN ROUNDING_TO_NEAREST

INLINE int fv_position(int i) { return (P_BITS * i + 5) / 6; }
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

INLINE fv fv_from_words(const vec words[4]) {
  FV_EACH(fv_limb(i, fv_bits(words, fv_position(i), fv_width(i))));
}
INLINE fv fv_from_numbers(const number n[4]) {
  FV_EACH(fv_limb(i, fv_number_bits(n, fv_position(i), fv_width(i))));
}

INLINE void fv_to_number(number *n, fv a, int lane) {
  *n = (number){{0}};
  FOR(i, 6) {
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
/* (a0, a1, b2, a3) and (0, 0, a2, a3) */
INLINE fv fv_third_from(fv a, fv b) { FV_EACH(dvec_blend(a.v[i], b.v[i], 0, 0, 1, 0)); }
INLINE fv fv_upper_pair(fv a) { FV_EACH(dvec_blend(dvec_zero(), a.v[i], 0, 0, 1, 1)); }
INLINE fv fv_exchange(fv a, int distance) {
  FV_EACH(distance == 1 ? dvec_swap_pairs(a.v[i]) : dvec_flip(a.v[i]));
}

/* What a term of limb n, from 0 to 10, is multiplied by when it joins limb k. */
INLINE double fv_wrap(int n, int k) {
  double factor = (n == k) + (n - 6 == k) * P_OFFSET * two_to(-P_BITS);
#ifdef P_MIDDLE
  /* 2^P_MIDDLE is the weight of limb 3, so limbs 9 and 10 wrap twice. */
  double middle = two_to(P_MIDDLE - P_BITS);
  if (n >= 6 && n - 3 == k) factor = middle;
  if (n >= 9 && n - 9 == k) factor = middle * two_to(-P_BITS);
  if (n >= 9 && n - 6 == k) factor += middle * middle;
#endif
  return factor;
}

/* sum + all of from[] that belongs to limb k, where from[i] has the weight of limb i + 1. */
INLINE dvec fv_receive(int k, dvec sum, const dvec from[6]) {
  if (k) sum = dvec_add(sum, from[k - 1]);
  return fv_wrap(6, k) != 0 ? dvec_fma(from[5], dvec_all(fv_wrap(6, k)), sum) : sum;
}

/* x rounded to a multiple of the weight of limb k, of which it must be less than 2^51 times. */
INLINE dvec fv_round(dvec x, int k) {
  dvec magic = dvec_all(3 * two_to(fv_position(k) + 51));
  return dvec_sub(dvec_add(x, magic), magic);
}

/* Size 1 from limbs below 2^53 times their weights: all six carries at once. */
INLINE fv fv_carry(fv t) {
  dvec carry[6];
  FOR(k, 6) carry[k] = fv_round(t.v[k], k + 1);
  FV_EACH(fv_receive(i, dvec_sub(t.v[i], carry[i]), carry));
}

/* A column's high part starts at 3 * 2^53 times the next weight, so it keeps multiples of four
 * times that weight. What each product loses to that rounding is exact, and is summed as `low`. */
INLINE dvec fv_column_start(int k) { return dvec_all(3 * two_to(fv_position(k + 1) + 53)); }

enum { FV_PLAIN, FV_SQUARE, FV_UNCARRIED };

INLINE fv fv_columns(fv a, fv b, int kind) {
  dvec high[6], low[6], latest[6];
  int terms[6] = {0};
  FOR(k, 6) high[k] = fv_column_start(k), low[k] = latest[k] = dvec_zero();
  /* Terms go by their later limb, so that a product can start before its operands are whole. */
  FOR(m, 6)
    FOR(n, 11) {
      int i = n % 2 ? n / 2 : m, j = n % 2 ? m : n / 2, k = (i + j) % 6, opposite = (j + 3) % 6;
      /* All that multiplies a[i] in column k. A square takes each pair of limbs once. */
      double c = fv_wrap(i + j, k) * (kind == FV_SQUARE ? (j > i) + (j >= i) : 1);
      double d =
          fv_wrap(i + opposite, k) * (kind == FV_SQUARE ? (opposite > i) + (opposite >= i) : 1);
      if (n > 2 * m || c + d == 0) continue;
      dvec factor =
          c == 1 ? b.v[j] : dvec_mul(b.v[c != 0 ? j : opposite], dvec_all(c != 0 ? c : d));
      if (c != 0 && d != 0) factor = dvec_fma(b.v[opposite], dvec_all(d), factor);

      low[k] = terms[k]++ > 1 ? dvec_add(low[k], latest[k]) : latest[k];
      dvec rounded = dvec_fma(a.v[i], factor, high[k]);
      latest[k] = dvec_fma(a.v[i], factor, dvec_sub(high[k], rounded));
      high[k] = rounded;
    }
  FOR(k, 6) high[k] = dvec_sub(high[k], fv_column_start(k));
  if (kind == FV_UNCARRIED && P_OFFSET > 1) {
    /* 19 times the top column would be too long for limb 0, so its upper part goes to limb 1. */
    dvec upper = fv_round(high[5], 7);
    high[5] = dvec_sub(high[5], upper);
    high[0] = dvec_fma(upper, dvec_all(fv_wrap(7, 1)), high[0]);
  }
  /* The last term is ready last, so it is added last. */
  FV_EACH(dvec_add(fv_receive(i, low[i], high), latest[i]));
}

INLINE fv fv_mul(fv a, fv b) { return fv_columns(a, b, FV_PLAIN); }
INLINE fv fv_square(fv a) { return fv_columns(a, a, FV_SQUARE); }
/* a b, where a is itself a product of operands of size 1, and b has size 1. */
INLINE fv fv_mul_uncarried(fv a, fv b) { return fv_columns(a, b, FV_UNCARRIED); }
