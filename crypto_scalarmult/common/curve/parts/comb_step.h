/* A step of comb.h: each lane looks up a term, and adds it to its sum. */
#pragma once
#include "comb_round.h"

/* An entry of the table is y + x, y - x and 2 d x y. A row is [8 entries][COMB_WORDS][8 terms]. */
enum { COMB_WORDS = 3 * FV_WORDS };

/* A signed odd digit in each lane, as masks: 2 i + 1 for the index i, or its negative. */
typedef struct {
  vec index_bits[3], negative;
} comb_digits;

typedef struct {
  comb_sum sum;
  comb_digits digits;
} comb_state;

/* One word of each lane's entry. All eight entries are read. */
INLINE vec comb_word(const u64 *row, const comb_digits *digits, int word) {
  vec found[3]; /* at each level of a tree, the choice among the entries with that bit clear */
  vec chosen = vec_zero();
  FOR(i, 8) {
    chosen = vec_load(row + 8 * (COMB_WORDS * i + word));
    FOR(level, 3) {
      int below = (1 << level) - 1;
      if ((i & below) != below) continue;
      if (i >> level & 1)
        chosen = vec_choose_lanes(digits->index_bits[level], chosen, found[level]);
      if (!(i >> level & 1)) found[level] = chosen;
    }
  }
  return chosen;
}

/* The digits' terms, except that T is not negated. `row` points at the first lane's term. */
INLINE comb_point comb_term(const u64 *row, const comb_digits *digits) {
  vec plus[FV_WORDS], minus[FV_WORDS], t[FV_WORDS];
  FOR(w, FV_WORDS) t[w] = comb_word(row, digits, 2 * FV_WORDS + w);
  FOR(w, FV_WORDS) {
    vec sum = comb_word(row, digits, w), difference = comb_word(row, digits, FV_WORDS + w);
    plus[w] = vec_choose_lanes(digits->negative, difference, sum);
    minus[w] = vec_choose_lanes(digits->negative, sum, difference);
  }
  return (comb_point){fv_from_words(plus), fv_from_words(minus), fv_from_words(t)};
}

/* The sum plus the digits' terms, in seven products. `out` lies outside `in`. A directory that
 * defines SCHEDULED_COMB_STEP has this as comb.S, so that the look-up fills pipes that the products
 * leave idle. */
#if defined(SCHEDULED_COMB_STEP) && !defined(UNSCHEDULED)
#define comb_step CRYPTO_NAMESPACE(comb_step)
void comb_step(comb_sum *out, const comb_state *in, const u64 *row);
#else
INLINE void comb_step(comb_sum *out, const comb_state *in, const u64 *row) {
  fv z;
  comb_point p = comb_complete(&in->sum, &z), term = comb_term(row, &in->digits);
  *out = comb_add(&p, &term, z, in->digits.negative);
}
#endif
