/* The fixed-base method of a NIST curve on a scalar field, on the signed combs of
 * curve/parts/comb_quad.h. What the four lanes do there is four passes here, with a doubling
 * between one and the next. The curve's table, from tables/, comes first.
 *
 * Each pass starts from the highest comb. Then only the very last addition can meet equal or
 * opposite points: docs/design/records-nist.md. */
#pragma once
#include "../order.h"
#ifdef HAVE_ENTRY_POINTS
#error "include this before whole.h"
#endif
NEEDS(point_add_complete, "include curve/jacobian.h first");
NEEDS(COMBS, "include the curve's comb from tables/ first");
#include "parts/comb_scan.h"
#include "parts/recode.h"

enum { COMB_TEETH = 6, COMB_BITS = 4 * COMB_TEETH, COMB_ENTRIES = 1 << (COMB_TEETH - 1) };
_Static_assert(sizeof comb_table == sizeof(u64[COMBS][2][COMB_WORDS][COMB_ENTRIES]),
               "include this curve's comb from tables/ first");

/* The sum of that comb's terms +-2^j with j = `pass` modulo 4, over 2^pass. By recode.h, the term
 * 2^j is added if bit j + 1 of k is set; but the highest term if that bit, the sign, is clear. */
NOINLINE void comb_select(entry *e, const signed_scalar *k, int comb, int pass) {
  u64 teeth = 0, masks[COMB_ENTRIES];
  FOR(t, COMB_TEETH) {
    int above = COMB_BITS * comb + 4 * t + pass + 1;
    teeth |= (k->v[above / 64] >> above % 64 & 1) << t;
  }
  teeth ^= (u64)(comb == COMBS - 1 && pass == 3) << (COMB_TEETH - 1);
  u64 negative = ~mask_of_bit(teeth >> (COMB_TEETH - 1));
  u64 index = (teeth ^ negative) & (COMB_ENTRIES - 1), lanes[SCAN_WORDS];
  FOR(i, COMB_ENTRIES) masks[i] = comb_mask(index & -SCAN_WORDS, i & -SCAN_WORDS);
  FOR(lane, SCAN_WORDS) lanes[lane] = comb_mask(index & (SCAN_WORDS - 1), lane);
  FOR(c, 2) {
    u64 found[COMB_WORDS][SCAN_WORDS], words[COMB_WORDS] = {0};
    comb_scan(found, (const u64 *)&comb_table[comb][c], SCAN_WORDS, COMB_ENTRIES, masks,
              COMB_ENTRIES / SCAN_WORDS);
    FOR(w, COMB_WORDS)
      FOR(lane, SCAN_WORDS) words[w] |= found[w][lane] & lanes[lane];
    comb_element(c ? &e->y : &e->x, words);
  }
  entry_negate_if(e, negative);
}

NOINLINE void comb_passes(point *r, const u8 *k) {
  signed_scalar odd;
  entry e;
  scalar_make_odd(&odd, k);
  for (int pass = 3; pass >= 0; pass--) {
    for (int comb = COMBS - 1; comb >= 0; comb--) {
      comb_select(&e, &odd, comb, pass);
      if (pass == 3 && comb == COMBS - 1)
        point_from_entry(r, &e);
      else if (pass || comb)
        point_add_affine(r, &e.x, &e.y);
      else
        point_add_complete(r, &e);
    }
    if (pass) point_double(r);
  }
}
#define FIXED_BASE comb_passes
