/* Fixed base by signed combs (Hamburg, "Fast and compact elliptic-curve cryptography") whose teeth
 * are four bits apart, so that the four lanes of a quad share each comb and nothing is doubled
 * until they are summed.
 *
 * An odd scalar is a sum of terms +-2^j, one for each j, and lane l takes those with j = 3 - l
 * modulo 4. Comb b holds 2^(24 b) (16^5 +- 16^4 +- ... +- 1) times the base, with bit t of the
 * index set where 16^t is added. A table from tables/ comes first, then `points`, four points with
 * one quad for each coordinate, and
 *
 *   entries_negate_where(quad e[COMB_COORDINATES], vec mask)    e has 2 terms
 *   points_from_entries(points *r, const quad e[COMB_COORDINATES])
 *   points_add_entries(points *p, const quad e[COMB_COORDINATES])
 *
 * COMB_FIRST_SUM may name a cheaper addition for the points that points_from_entries gives. */
#pragma once
#include "../../order.h"
NEEDS(points_add_entries, "include curve/xyzz_comb.h or curve/edwards_comb.h instead");

#include "../../vec/lookup.h"
#include "recode.h"

#ifndef COMB_FIRST_SUM
#define COMB_FIRST_SUM points_add_entries
#endif

enum { COMB_TEETH = 6, COMB_BITS = 4 * COMB_TEETH };
_Static_assert(COMBS *COMB_BITS >= SCALAR_BITS, "the combs must cover the scalar");
_Static_assert(COMBS *COMB_BITS < 64 * SCALAR_WORDS, "beyond recode.h");

NOINLINE void comb_select(quad e[COMB_COORDINATES], const signed_scalar *k, int comb) {
  signed_digit digit = scalar_digit(k, comb, COMBS, COMB_BITS);
  u64 plus = (digit.index | 1 << (COMB_BITS - 1)) ^ digit.negative; /* a bit for each term */
  vec teeth = vec_shr_each(vec_all(plus), vec_quad(3, 2, 1, 0)), index = vec_zero();
  vec negative = vec_mask_if_zero(vec_and(teeth, vec_all(1 << 4 * (COMB_TEETH - 1))));
  teeth = vec_xor(teeth, negative);
  FOR(t, COMB_TEETH - 1) index = vec_or(index, vec_and(vec_shr(teeth, 3 * t), vec_all(1 << t)));

  u64 words[COMB_COORDINATES][4 * QUAD_WORDS] __attribute__((aligned(32)));
  FOR(c, COMB_COORDINATES)
    FOR(i, QUAD_WORDS) vec_lookup32(&words[c][4 * i], comb_table[comb][c][i], index);
  FOR(c, COMB_COORDINATES) quad_unpack(&e[c], words[c]);
  entries_negate_where(e, negative);
}

/* Four points with 8 p[0] + 4 p[1] + 2 p[2] + p[3] = [k] times the base. */
INLINE void comb_multiply(points *p, const u8 k[SCALAR_BYTES]) {
  signed_scalar odd;
  quad e[COMB_COORDINATES];
  scalar_make_odd(&odd, k);
  comb_select(e, &odd, 0);
  points_from_entries(p, e);
  comb_select(e, &odd, 1);
  COMB_FIRST_SUM(p, e);
  for (int comb = 2; comb < COMBS; comb++) {
    comb_select(e, &odd, comb);
    points_add_entries(p, e);
  }
}
