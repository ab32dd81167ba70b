/* Fixed base by signed combs (Hamburg, "Fast and compact elliptic-curve cryptography"), with a
 * quarter of the scalar in each lane of a quad.
 *
 * An odd scalar is a sum of terms +-2^j, one for each j. A comb covers COMB_TEETH * COMB_SPACING
 * terms in a row, and each lane has COMB_BLOCKS combs. An entry is the sum of COMB_TEETH terms that
 * are COMB_SPACING apart, the highest being positive. A table from tables/ comes first, then
 * `points`, four points with one quad for each coordinate, and
 *
 *   entries_negate_where(quad e[COMB_COORDINATES], vec mask)    e has size 2
 *   points_from_entries(points *r, const quad e[COMB_COORDINATES])
 *   points_add_entries(points *p, const quad e[COMB_COORDINATES])
 *   points_double(points *p)
 *
 * Within a lane no addition is exceptional: the two sides are signed sums of different powers of 2,
 * far below r, so neither they, their sum nor their difference is 0. */
#pragma once
#include "../vec/select.h"
#include "recode.h"

enum { COMB_ENTRIES = 1 << (COMB_TEETH - 1), COMB_BITS = COMB_TEETH * COMB_SPACING };
_Static_assert(4 * COMB_BLOCKS * COMB_BITS >= SCALAR_BITS, "the combs must cover the scalar");
_Static_assert(4 * COMB_BLOCKS * COMB_BITS < 64 * SCALAR_WORDS && COMB_BITS < 64,
               "beyond recode.h");

/* In each lane, the entry whose signs are bits 0, COMB_SPACING, ... of `signs`; 1 is plus. */
NOINLINE void comb_select(quad e[COMB_COORDINATES], int block, const u64 signs[4], int column) {
  enum { WORDS = 4 * QUAD_WORDS * COMB_COORDINATES, CHUNKS = (WORDS + VEC_LANES - 1) / VEC_LANES };
  const u64 teeth = LOW_BITS(COMB_BITS - COMB_SPACING) / LOW_BITS(COMB_SPACING);
  vec bits = vec_shr_each(vec_quad(signs[0], signs[1], signs[2], signs[3]), vec_all((u64)column));
  vec negative = vec_mask_if_zero(vec_and(bits, vec_all((u64)1 << (COMB_BITS - COMB_SPACING))));
  vec wanted = vec_and(vec_xor(bits, negative), vec_all(teeth)), masks[COMB_ENTRIES];
  u64 pattern = 0;
  FOR(i, COMB_ENTRIES) {
    masks[i] = vec_mask_if_zero(vec_xor(wanted, vec_all(pattern)));
    pattern = (pattern - teeth) & teeth; /* the next subset of the teeth */
  }

  /* Nine chunks at a time stay in registers. The last chunk may overlap the one before it. */
#define COMB_OFFSET(c) ((c) + 1 < CHUNKS ? (c) * VEC_LANES : WORDS - VEC_LANES)
  u64 words[WORDS] __attribute__((aligned(64)));
  FOR(group, (CHUNKS + 8) / 9) {
    vec found[9];
    FOR(c, 9) found[c] = vec_zero();
    _Pragma("GCC unroll 1") for (int i = 0; i < COMB_ENTRIES; i++) FOR(c, 9) {
      vec chunk = vec_load(comb_table[block][i] + COMB_OFFSET(9 * group + c));
      found[c] = vec_or(found[c], vec_and(chunk, masks[i]));
    }
    FOR(c, 9)
      if (9 * group + c < CHUNKS) vec_store(words + COMB_OFFSET(9 * group + c), found[c]);
  }
#undef COMB_OFFSET
  FOR(c, COMB_COORDINATES) quad_unpack(&e[c], words + 4 * QUAD_WORDS * c);
  entries_negate_where(e, negative);
}

/* Four points whose sum is [k] times the table's point. */
INLINE void comb_multiply(points *p, const u8 k[SCALAR_BYTES]) {
  signed_scalar odd;
  u64 signs[COMB_BLOCKS][4];
  scalar_make_odd(&odd, k);
  for (int i = 0; i < 4 * COMB_BLOCKS; i++) {
    signed_digit digit = scalar_digit(&odd, i, 4 * COMB_BLOCKS, COMB_BITS);
    signs[i % COMB_BLOCKS][i / COMB_BLOCKS] =
        (digit.index | (u64)1 << (COMB_BITS - 1)) ^ digit.negative;
  }
  for (int column = COMB_SPACING - 1; column >= 0; column--) {
    for (int block = 0; block < COMB_BLOCKS; block++) {
      quad e[COMB_COORDINATES];
      comb_select(e, block, signs[block], column);
      if (column == COMB_SPACING - 1 && block == 0)
        points_from_entries(p, e);
      else
        points_add_entries(p, e);
    }
    if (column) points_double(p);
  }
}
