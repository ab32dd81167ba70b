/* P-256's field for batches on IFMA: five limbs of 52 bits, which hold 2^260 times the element.
 * A product takes 80 IFMA instructions and a square 60, of which 30 reduce.
 *
 * The limbs of a term or a sum are signed and below 2^60, and only its value is kept from being
 * negative. An operand has limbs in [0, 2^52), so its value is below 16 p. The product of values
 * a p and b p is below (1 + a b / 16) p, and a carried value is below (1 + 2^-27) p. */
#pragma once
#ifndef PRIME_P256
#error "include prime/p256.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FB_LIMBS = 5, BATCH_LEAST = 5, BATCH_LEAST_KEYS = 5 };
#define FB_POSITION(i) (52 * (i))
#include "parts/fb_ifma.h"

INLINE i64 fb_zero_limb(int i) { return p_limb(i, 52, FB_LIMBS); }

INLINE void fb_prepare(fb *r) {
  FOR(i, FB_LIMBS - 1) {
    r->v[i + 1] = wide_add(r->v[i + 1], wide_shr_signed(r->v[i], 52));
    r->v[i] = wide_low_bits(r->v[i], 52);
  }
}

/* Takes off the multiple of p that the top limb shows. What stays there is at least `floor`, which
 * the carry from below cannot make negative. */
INLINE void fb_carry(fb *r) {
  wide floor = wide_all(1 << 17), top = wide_sub(r->v[4], floor), times = wide_shr_signed(top, 48);
  r->v[0] = wide_add(r->v[0], times);
  r->v[1] = wide_sub(r->v[1], wide_shl(times, 44));
  r->v[3] = wide_sub(r->v[3], wide_shl(times, 36));
  r->v[4] = wide_add(wide_add(wide_low_bits(top, 48), floor), wide_shl(times, 16));
  fb_prepare(r);
}

/* Montgomery's reduction. As p = -1 modulo 2^52, the digit that clears a column is its own low 52
 * bits, and they are cleared by adding digit (p + 1) in their place. */
INLINE void fb_clear_column(wide column[FB_LIMBS + 1]) {
  wide digit = column[0];
  column[1] = wide_add(column[1], wide_shr(digit, 52));
  FOR_RANGE(i, 1, FB_LIMBS) {
    if (!fb_zero_limb(i)) continue;
    column[i] = wide_add_low52(column[i], digit, wide_all((u64)fb_zero_limb(i)));
    column[i + 1] = wide_add_high52(column[i + 1], digit, wide_all((u64)fb_zero_limb(i)));
  }
}

INLINE void fb_reduce(fb *r, wide column[2 * FB_LIMBS]) {
  FOR(k, FB_LIMBS) fb_clear_column(column + k);
  FOR(i, FB_LIMBS) r->v[i] = column[FB_LIMBS + i];
}

INLINE void fb_add_limbs(wide column[2], wide x, wide y) {
  column[0] = wide_add_low52(column[0], x, y);
  column[1] = wide_add_high52(column[1], x, y);
}

INLINE void fb_add_product(wide column[2 * FB_LIMBS], const fb *a, const fb *b) {
  FOR(i, FB_LIMBS)
    FOR(j, FB_LIMBS) fb_add_limbs(column + i + j, a->v[i], b->v[j]);
}

/* From zeros. An operand has no room to be doubled, so the sum of the mixed terms is. */
INLINE void fb_add_square(wide column[2 * FB_LIMBS], const fb *a) {
  FOR(i, FB_LIMBS)
    FOR(j, FB_LIMBS)
      if (i < j) fb_add_limbs(column + i + j, a->v[i], a->v[j]);
  FOR_RANGE(k, 1, 2 * FB_LIMBS - 1) column[k] = fb_doubled(column[k], 1);
  FOR(i, FB_LIMBS) fb_add_limbs(column + 2 * i, a->v[i], a->v[i]);
}

#define FB_ZEROS(column)                                                                           \
  wide column[2 * FB_LIMBS];                                                                       \
  FOR(k, 2 * FB_LIMBS) column[k] = wide_all(0)

INLINE void fb_mul(fb *r, const fb *a, const fb *b) {
  FB_ZEROS(column);
  fb_add_product(column, a, b);
  fb_reduce(r, column);
}

INLINE void fb_square(fb *r, const fb *a) {
  FB_ZEROS(column);
  fb_add_square(column, a);
  fb_reduce(r, column);
}

INLINE void fb_square_sub(fb *r, const fb *a, const fb *b) {
  fb square;
  fb_square(&square, a);
  FOR(i, FB_LIMBS)
    r->v[i] = wide_add(square.v[i], wide_sub(wide_all((u64)(8 * fb_zero_limb(i))), b->v[i]));
  fb_carry(r);
}

INLINE void fb_mul_add(fb *r, const fb *a, const fb *b, const fb *c, const fb *d) {
  FB_ZEROS(column);
  fb_add_product(column, c, d);
  fb_add_product(column, a, b);
  fb_reduce(r, column);
  fb_carry(r);
}

INLINE void fb_mul_add_squares(fb *r, const fb *a, const fb *b, const fb *c) {
  FB_ZEROS(column);
  fb_add_square(column, c);
  FOR(k, 2 * FB_LIMBS) column[k] = fb_doubled(column[k], 1);
  fb_add_product(column, a, b);
  fb_reduce(r, column);
  fb_carry(r);
}

NOINLINE void fb_from_numbers(fb *r, const number n[BATCH_LANES]) {
  static const u64 shift_squared[FB_LIMBS] = {0x300, 0xffffffff00000, 0xffffefffffffb,
                                              0xfdfffffffffff, 0x4ffffff}; /* 2^520 modulo p */
  fb factor;
  FOR(i, FB_LIMBS) factor.v[i] = wide_all(shift_squared[i]);
  fb_split(r, n);
  fb_mul(r, r, &factor);
  fb_carry(r);
}

NOINLINE void fb_to_numbers(number n[BATCH_LANES], const fb *a) {
  fb plain;
  FB_ZEROS(column);
  FOR(i, FB_LIMBS) column[i] = a->v[i];
  fb_reduce(&plain, column);
  fb_join(n, &plain);
}

/* The comb holds 2^288 times a coordinate. That times 2^24, with one column cleared, is ours. */
INLINE void fb_unpack(fb *r, const wide words[FB_WORDS]) {
  wide column[FB_LIMBS + 1];
  column[0] = wide_shl(wide_low_bits(words[0], 28), 24);
  FOR(i, FB_LIMBS) column[i + 1] = wide_bits(words, FB_WORDS, 28 + 52 * i, 52);
  fb_clear_column(column);
  FOR(i, FB_LIMBS) r->v[i] = column[i + 1];
}
