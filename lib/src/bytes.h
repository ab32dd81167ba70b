/* Integers as bytes, without a branch on their values. */
#pragma once
#include "common/word.h"

/* Copies `length` bytes in reverse order, or zeros if the mask is clear. No overlap. */
INLINE void reverse(u8 *to, const u8 *from, int length, u64 mask) {
  FOR(i, length / 8) {
    u64 word;
    memcpy(&word, from + length - 8 * (i + 1), 8);
    word = __builtin_bswap64(word) & mask;
    memcpy(to + 8 * i, &word, 8);
  }
  FOR_RANGE(i, length / 8 * 8, length) to[i] = from[length - 1 - i] & mask;
}

/* The same for each of two coordinates. */
INLINE void reverse_point(u8 *to, const u8 *from, int coordinate_bytes, u64 mask) {
  reverse(to, from, coordinate_bytes, mask);
  reverse(to + coordinate_bytes, from + coordinate_bytes, coordinate_bytes, mask);
}

/* difference = a - b, on little-endian words. Returns all ones if a is below b. */
INLINE u64 subtract(u64 *difference, const u64 *a, const u64 *b, int words) {
  u64 borrow = 0;
  FOR(i, words) {
    difference[i] = a[i] - b[i] - borrow;
    borrow = ((~a[i] & b[i]) | (~(a[i] ^ b[i]) & difference[i])) >> 63;
  }
  return mask_of_bit(borrow);
}

/* All ones if `length` bytes, a multiple of 4, are zeros. */
INLINE u64 mask_if_all_zero(const u8 *bytes, int length) {
  u32 any = 0;
  FOR(i, length / 4) {
    u32 word;
    memcpy(&word, bytes + 4 * i, 4);
    any |= word;
  }
  return mask_if_zero(any);
}
