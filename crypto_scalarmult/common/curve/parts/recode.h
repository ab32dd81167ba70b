/* Regular signed recoding (Joye and Tunstall, "Exponent recoding and regular exponentiation
 * algorithms"): an odd k with |k| < 2^(w n) is a sum of n terms d_i 2^(w i), each d_i odd and
 * |d_i| < 2^w. No digit is 0, so every window costs the same.
 *
 * No carries are needed: d_i = 2 u_i - (2^w - 1), where u_i is digit i in base 2^w of
 * u = (k - 1) / 2 + 2^(w n - 1). */
#pragma once
#ifndef CURVE_ORDER
#error "include a Weierstrass or Edwards curve from params/ first"
#endif

#include "../../word.h"

/* In two's complement, the lowest word first, with room for a last window of up to eight bits. */
enum { SCALAR_WORDS = (SCALAR_BITS + 8) / 64 + 1 };
typedef struct {
  u64 v[SCALAR_WORDS];
} signed_scalar;

/* (2 index + 1), negated where the mask `negative` is all ones. */
typedef struct {
  u64 index, negative;
} signed_digit;

/* r = k if k is odd, else k minus the prime order. Either way |r| < 2^SCALAR_BITS. */
INLINE void scalar_make_odd(signed_scalar *r, const u8 k[SCALAR_BYTES]) {
  static const u64 order[SCALAR_WORDS] = CURVE_ORDER;
  *r = (signed_scalar){{0}};
  memcpy(r->v, k, SCALAR_BYTES);
  u64 even = ~mask_of_bit(k[0] & 1), borrow = 0;
  FOR(i, SCALAR_WORDS) {
    u64 a = r->v[i], b = order[i] & even;
    r->v[i] = a - b - borrow;
    borrow = ((~a & b) | (~(a ^ b) & r->v[i])) >> 63;
  }
}

/* Digit i of the `count` digits of an odd k. Only k is secret. */
INLINE signed_digit scalar_digit(const signed_scalar *k, int i, int count, int width) {
  int word = (width * i + 1) / 64, shift = (width * i + 1) % 64;
  u64 u = k->v[word] >> shift;
  if (shift + width > 64) u |= k->v[word + 1] << (64 - shift);
  u64 negative = mask_of_bit((u >> (width - 1) & 1) ^ (i < count - 1));
  return (signed_digit){(u ^ negative) & LOW_BITS(width - 1), negative};
}
