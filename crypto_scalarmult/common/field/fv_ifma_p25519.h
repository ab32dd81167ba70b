/* 2^255 - 19 on five limbs of 51 bits, with 50 IFMA instructions a product. A column is below
 * 7 * 2^52, and a limb of a product below 125 * 2^52. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FV_LIMBS = 5, FV_WIDTH = 51, FV_BIAS_SHIFT = 8 };
#include "parts/fv_ifma.h"

/* Column k is low[k] + 2 high[k], as products split at bit 52 and not 51. An operand has no room
 * to be multiplied by 19 beforehand, so the upper columns u are, as u + 16 u + 2 u. */
INLINE fv fv_fold(const vec low[10], const vec high[10]) {
  fv r;
  FOR(k, 5) {
    vec upper = vec_add(high[k + 5], high[k + 5]);
    if (k < 4) upper = vec_add(upper, low[k + 5]);
    upper = vec_opaque(upper);
    vec half = vec_opaque(k ? vec_add(upper, high[k]) : upper);
    vec most = vec_opaque(vec_add(vec_opaque(vec_add(upper, low[k])), vec_shl(upper, 4)));
    r.v[k] = vec_add(most, vec_opaque(vec_add(half, half)));
  }
  return r;
}

INLINE void fv_accumulate(vec low[10], vec high[10], int k, vec x, vec y) {
  high[k + 1] = vec_add_high52(high[k + 1], x, y);
  low[k] = vec_add_low52(low[k], x, y);
}

INLINE fv fv_add_product(fv start, fv a, fv b) {
  vec low[10], high[10];
  FOR(k, 10) low[k] = k < 5 ? start.v[k] : vec_zero(), high[k] = vec_zero();
  /* From the top down: the upper columns have furthest to go, and limb 0 is ready last. */
  FOR(m, 5)
    FOR(n, 9) {
      int i = 4 - (n % 2 ? n / 2 : m), j = 4 - (n % 2 ? m : n / 2);
      if (n <= 2 * m) fv_accumulate(low, high, i + j, a.v[i], b.v[j]);
    }
  return fv_fold(low, high);
}

/* An operand has no room to be doubled, so the mixed products are summed first, then doubled. */
INLINE fv fv_square(fv a) {
  vec low[10], high[10];
  FOR(k, 10) low[k] = high[k] = vec_zero();
  FOR(i, 5)
    FOR(j, 5)
      if (j < i) fv_accumulate(low, high, i + j, a.v[i], a.v[j]);
  FOR(k, 10) low[k] = vec_add(low[k], low[k]), high[k] = vec_add(high[k], high[k]);
  FOR(i, 5) fv_accumulate(low, high, 2 * i, a.v[i], a.v[i]);
  return fv_fold(low, high);
}
