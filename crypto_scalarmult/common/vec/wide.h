/* A batch's vectors: BATCH_LANES lanes of 64 bits, one for each input. They have a type of their
 * own because a batch may take eight lanes where VEC_LANES is 4. C's operators work on them, but
 * code that the scheduler records has only the functions. */
#pragma once
#include "lookup.h"

#ifndef BATCH_LANES
#define BATCH_LANES VEC_LANES
#endif
typedef u64 wide __attribute__((vector_size(8 * BATCH_LANES)));

INLINE wide wide_all(u64 x) { return (wide){0} + x; }
INLINE wide wide_add(wide x, wide y) { return x + y; }
INLINE wide wide_sub(wide x, wide y) { return x - y; }
INLINE wide wide_shl(wide x, int n) { return x << n; }
INLINE wide wide_shr(wide x, int n) { return x >> n; }
INLINE wide wide_low_bits(wide x, int count) { return x & LOW_BITS(count); }

#if BATCH_LANES == 8 && defined(__AVX512IFMA__)
/* As in ifma.h. */
INLINE wide wide_add_low52(wide sum, wide x, wide y) {
  return (wide)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)x, (__m512i)y);
}
INLINE wide wide_add_high52(wide sum, wide x, wide y) {
  return (wide)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)x, (__m512i)y);
}
INLINE wide wide_shr_signed(wide x, int n) { return (wide)((__m512i)x >> n); }

/* Exchanges the lanes that are `distance` apart: 1, 2 or 4. */
INLINE wide wide_exchange(wide x, int distance) {
  wide from = (wide){0, 1, 2, 3, 4, 5, 6, 7} ^ (u64)distance;
  return (wide)_mm512_permutexvar_epi64((__m512i)from, (__m512i)x);
}
#endif

INLINE wide wide_load(const u64 lanes[BATCH_LANES]) {
  wide x;
  memcpy(&x, lanes, sizeof x);
  return x;
}

/* No instruction. It hides x from the compiler, as vec_opaque does. */
INLINE wide wide_opaque(wide x) {
  __asm__("" : "+v"(x));
  return x;
}

/* All ones in the lanes where bit n of x is clear. */
INLINE wide wide_mask_if_clear(wide x, int n) { return wide_opaque(((x & (u64)1 << n) >> n) - 1); }

INLINE wide wide_choose(wide mask, wide if_set, wide if_clear) {
  return if_clear ^ (mask & (if_set ^ if_clear));
}

/* `count` < 64 bits from `position` up, of integers of `length` words. */
INLINE wide wide_bits(const wide *words, int length, int position, int count) {
  int word = position / 64, shift = position % 64;
  wide bits = words[word] >> shift;
  if (shift + count > 64 && word + 1 < length) bits |= words[word + 1] << (64 - shift);
  return bits & LOW_BITS(count);
}

/* row[index] in each lane, for indices below 32. The whole row is loaded. */
INLINE wide wide_lookup32(const u64 row[32], wide index) {
#if BATCH_LANES == 8
  wide half[2];
  FOR(i, 2)
    half[i] = (wide)_mm512_permutex2var_epi64((__m512i)wide_load(row + 16 * i), (__m512i)index,
                                              (__m512i)wide_load(row + 16 * i + 8));
  return wide_choose(wide_mask_if_clear(index, 4), half[0], half[1]);
#else
  u64 found[4];
  vec_lookup32(found, row, (vec)index);
  return wide_load(found);
#endif
}
