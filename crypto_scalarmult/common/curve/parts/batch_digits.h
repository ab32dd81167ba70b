/* A group's scalars as signed digits. As in recode.h, an odd scalar is a sum of terms +-2^j, one
 * for each j below some total, and a digit is a few of those terms. The family of curves gives
 *
 *   batch_scalar(u8 k[SCALAR_BYTES], const u8 *n)    the scalar that the bytes n stand for */
#pragma once
#include "batch_core.h"
#include "recode.h"

/* Bit j + 1 is set where 2^j is added. */
typedef struct {
  wide v[SCALAR_WORDS];
} batch_terms;

NOINLINE void batch_recode(batch_terms *r, int total, const u8 *n, int group, int count) {
  u64 words[SCALAR_WORDS][BATCH_LANES];
  for (int lane = 0; lane < BATCH_LANES; lane++) {
    u8 k[SCALAR_BYTES];
    signed_scalar odd;
    batch_scalar(k, n + batch_input(group, lane, count) * SCALAR_BYTES);
    scalar_make_odd(&odd, k);
    FOR(w, SCALAR_WORDS) words[w][lane] = odd.v[w];
  }
  FOR(w, SCALAR_WORDS) r->v[w] = wide_load(words[w]);
  r->v[total / 64] ^= (u64)1 << total % 64;
}

/* Bit t of the index is set where term t has the sign of the highest, and `negative` is that sign
 * as a mask. */
typedef struct {
  wide index, negative;
} batch_digit;

/* Of `count` terms from `first` on, which are `stride` apart. */
INLINE batch_digit batch_digit_at(const batch_terms *k, int first, int stride, int count) {
  int highest = stride * (count - 1);
  wide bits = wide_bits(k->v, SCALAR_WORDS, first + 1, highest + 1);
  batch_digit digit = {wide_all(0), wide_mask_if_clear(bits, highest)};
  bits ^= digit.negative;
  FOR(t, count - 1) digit.index += (bits >> stride * t & 1) << t;
  return digit;
}

/* One coordinate of the entries that the indices name, from a comb's rows. */
INLINE void batch_lookup(fb *r, const u64 rows[FB_WORDS][32], wide index) {
  wide words[FB_WORDS];
  FOR(w, FB_WORDS) words[w] = wide_lookup32(rows[w], index);
  fb_unpack(r, words);
}
