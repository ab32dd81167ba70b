/* How a scalar field reads the combs of tables/. Those are laid out for vectors, with the same word
 * of several entries side by side. Every entry is read, so no address depends on an index. */
#pragma once
#include "element.h"
#include "scan.h"

enum { COMB_WORDS = (P_BYTES + 7) / 8, SCAN_WORDS = SCAN_BYTES / 8 };

/* All ones if an index below 2^63 is i. */
INLINE u64 comb_mask(u64 index, int i) {
  return mask_if_negative((i64)(opaque(index) ^ (u64)i) - 1);
}

/* Word w of chunk i is at first[i step + w stride]. Each lane of found[w] becomes that word of the
 * chunk whose mask, in masks[i SCAN_WORDS + lane], is all ones; or 0 if there is none. */
INLINE void comb_scan(u64 found[COMB_WORDS][SCAN_WORDS], const u64 *first, int step, int stride,
                      const u64 *masks, int count) {
  scan_chunk sums[COMB_WORDS];
  FOR(w, COMB_WORDS) sums[w] = (scan_chunk){0};
  for (int i = 0; i < count; i++) {
    scan_chunk mask, chunk;
    memcpy(&mask, masks + i * SCAN_WORDS, SCAN_BYTES);
    FOR(w, COMB_WORDS) {
      memcpy(&chunk, first + i * step + w * stride, SCAN_BYTES);
      sums[w] |= chunk & mask;
    }
  }
  FOR(w, COMB_WORDS) memcpy(found[w], &sums[w], SCAN_BYTES);
}

/* The element that a table holds as these words. */
INLINE void comb_element(fe *r, const u64 words[COMB_WORDS]) {
  number n;
  FOR(i, DIGITS) {
    int word = DIGIT_BITS * i / 64, shift = DIGIT_BITS * i % 64;
    u64 bits = words[word] >> shift;
    if (shift + DIGIT_BITS > 64 && word + 1 < COMB_WORDS) bits |= words[word + 1] << (64 - shift);
    n.v[i] = (i64)bits & DIGIT_MASK;
  }
#ifdef FE_MONTGOMERY
  fe_from_shifted(r, &n);
#else
  fe_from_number(r, &n);
#endif
}
