/* A whole comb in each lane, on a table of COMBS combs as comb_quad.h describes them. The four
 * lanes of that method are four passes here, with a doubling between them. The family of curves
 * gives the types `batch_entry` and `batch_sum`, and
 *
 *   batch_entry_at(batch_entry *e, int comb, const batch_digit *digit)
 *   batch_sum_start(batch_sum *s, const batch_entry *e)
 *   batch_sum_add(batch_sum *r, const batch_sum *s, const batch_entry *e)    r is not s
 *   batch_sum_double(batch_sum *s) */
#pragma once
#include "batch_digits.h"

enum { BATCH_TEETH = 6, BATCH_PASSES = 4, BATCH_COMB_BITS = BATCH_TEETH * BATCH_PASSES };
_Static_assert(COMBS *BATCH_COMB_BITS >= SCALAR_BITS, "the combs must cover the scalar");
_Static_assert(COMBS *BATCH_COMB_BITS < 64 * SCALAR_WORDS, "beyond recode.h");

/* k times the base is both[1] plus the entry e. That last addition is the caller's:
 * as each pass goes from the highest comb down, no other can meet equal or opposite points. */
NOINLINE void batch_passes(batch_sum both[2], batch_entry *e, const batch_terms *k) {
  for (int left = BATCH_PASSES * COMBS - 1; left >= 0; left--) {
    int pass = left / COMBS, comb = left % COMBS;
    batch_digit digit = batch_digit_at(k, BATCH_COMB_BITS * comb + pass, BATCH_PASSES, BATCH_TEETH);
    batch_entry_at(e, comb, &digit);
    if (left == BATCH_PASSES * COMBS - 1)
      batch_sum_start(&both[left % 2], e);
    else if (left)
      batch_sum_add(&both[left % 2], &both[1 - left % 2], e);
    if (left && !comb) batch_sum_double(&both[left % 2]);
  }
}

/* The same for a group's scalars. */
INLINE void batch_comb(batch_sum both[2], batch_entry *e, const u8 *n, int group, int count) {
  batch_terms k;
  batch_recode(&k, COMBS * BATCH_COMB_BITS, n, group, count);
  batch_passes(both, e, &k);
}
