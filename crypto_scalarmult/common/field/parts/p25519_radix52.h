/* 2^255 - 19 on five limbs of 52 bits for IFMA, an element in each lane. It takes fewer operations
 * than fv_ifma_p25519.h, but its carries are serial: it suits the batch, which has work to overlap.
 *
 * A product of limbs splits exactly at the next limb, so nothing is doubled. The multiplier reads
 * only 52 bits, so a carry need not clear the bits that it takes: limbs 0 to 3 of an *operand*
 * count modulo 2^52, and only the multiplier may read them. Limb 4 of an operand is below
 * 2^47 + 2^7. A product adds less than size 11 to its start. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif
#include "../fv_ifma_p25519.h"

typedef struct {
  vec v[5];
} r52;

enum { R52_WRAP = 19 << 5 }; /* 2^260 */

/* The body of a function that returns `expression` for each limb i. */
#define R52_EACH(expression)                                                                       \
  r52 r;                                                                                           \
  FOR(i, 5) r.v[i] = expression;                                                                   \
  return r

/* 2^8 m p, of size 8 m. A product that starts from m = 2 can have another subtracted from it. */
INLINE r52 r52_bias(u64 m) { R52_EACH(vec_all((m << 55) - m * (i ? 8 : 19 << 8))); }

INLINE r52 r52_from_numbers(const number n[VEC_LANES]) { R52_EACH(fv_number_bits(n, 52 * i, 52)); }

/* From limbs below 2^59 that count in full. */
INLINE fv r52_to_fv(r52 a) {
  fv r;
  FOR(i, 5) r.v[i] = vec_shl(a.v[i], i);
  return fv_carry(r);
}

INLINE r52 r52_add(r52 a, r52 b) { R52_EACH(vec_add(a.v[i], b.v[i])); }
/* No limb of b may be above a's. */
INLINE r52 r52_sub(r52 a, r52 b) { R52_EACH(vec_sub(a.v[i], b.v[i])); }
INLINE r52 r52_choose(vec mask, r52 set, r52 clear) {
  R52_EACH(vec_choose_lanes(mask, set.v[i], clear.v[i]));
}

/* An operand from limbs below 2^59. The top goes first, so that it has room for the last carry. */
INLINE r52 r52_carry(r52 a) {
  a.v[0] = vec_add_low52(a.v[0], vec_shr(a.v[4], 47), vec_all(19));
  a.v[4] = vec_and(a.v[4], vec_all(LOW_BITS(47)));
  FOR(i, 4) a.v[i + 1] = vec_add(a.v[i + 1], vec_shr(a.v[i], 52));
  return a;
}

/* sum + column k of a b, which is the low halves of its own terms and the high halves of those
 * below. Only the terms a[i] b[j] for which `wanted` has bit 5 i + j. */
INLINE vec r52_column(vec sum, int k, r52 a, r52 b, u32 wanted) {
  FOR(i, 5) {
    int j = k - i;
    if (j >= 1 && j <= 5 && wanted >> (5 * i + j - 1) & 1)
      sum = vec_add_high52(sum, a.v[i], b.v[j - 1]);
    if (j >= 0 && j <= 4 && wanted >> (5 * i + j) & 1) sum = vec_add_low52(sum, a.v[i], b.v[j]);
  }
  return sum;
}

/* Adds 2^260 times the columns 5 to 9, each modulo 2^52. The last is below 2^42 + 2^5. */
INLINE r52 r52_fold(r52 r, const vec upper[5]) {
  FOR(k, 5) {
    r.v[k] = vec_add_low52(r.v[k], upper[k], vec_all(R52_WRAP));
    if (k < 4) r.v[k + 1] = vec_add_high52(r.v[k + 1], upper[k], vec_all(R52_WRAP));
  }
  return r;
}

/* start + a b, of operands. An upper column starts from the carry out of the one before, which
 * saves an addition. But the two longest run side by side. */
INLINE r52 r52_mul(r52 start, r52 a, r52 b) {
  vec upper[5];
  FOR(k, 5) {
    vec carry = k ? vec_shr(upper[k - 1], 52) : vec_zero();
    upper[k] = r52_column(k == 1 ? vec_zero() : carry, 5 + k, a, b, ~0u);
    if (k == 1) upper[k] = vec_add(upper[k], carry);
    start.v[k] = r52_column(start.v[k], k, a, b, ~0u);
  }
  return r52_fold(start, upper);
}

/* r52_bias(2 m) + a^2, of an operand. Only limb 4 has room to be doubled, so the mixed terms of the
 * others are summed first, and their columns doubled. Column 6 has one such term, taken twice. */
INLINE r52 r52_square(u64 m, r52 a) {
  enum { MIXED = 0x0e | 0x0c << 5 | 0x08 << 10, WITH_TOP = 0x84210, DIAGONAL = 0x1041041 };
  r52 twice_top = a, r;
  twice_top.v[4] = vec_add(a.v[4], a.v[4]);
  vec columns[10];
  FOR(n, 10) {
    int k = n / 2 + (n % 2 ? 0 : 5);
    vec sum = k > 5    ? vec_shr(columns[k - 1], 52)
              : k == 5 ? vec_zero()
                       : r52_bias(k ? m : 2 * m).v[k];
    sum = r52_column(sum, k, a, a, MIXED);
    sum = k >= 1 && k <= 5 ? vec_add(sum, sum) : r52_column(sum, k, a, a, MIXED);
    columns[k] = r52_column(r52_column(sum, k, a, a, DIAGONAL), k, a, twice_top, WITH_TOP);
  }
  FOR(k, 5) r.v[k] = columns[k];
  return r52_fold(r, columns + 5);
}

/* start + a[0] rows[0] + ... + a[count - 1] rows[count - 1], for limbs a and operands `rows`. */
INLINE r52 r52_combine(r52 start, int count, const vec a[], const r52 rows[]) {
  vec top = vec_zero(); /* column 5, below 2^50 */
  FOR(i, 5)
    if (i < count) top = vec_add_high52(top, a[i], rows[i].v[4]);
  FOR(n, 5) {
    int k = (n + 4) % 5;
    FOR(i, 5) {
      if (i < count && k) start.v[k] = vec_add_high52(start.v[k], a[i], rows[i].v[k - 1]);
      if (i < count) start.v[k] = vec_add_low52(start.v[k], a[i], rows[i].v[k]);
    }
  }
  start.v[0] = vec_add_low52(start.v[0], top, vec_all(R52_WRAP));
  if (count > 1) start.v[1] = vec_add_high52(start.v[1], top, vec_all(R52_WRAP));
  return start;
}
