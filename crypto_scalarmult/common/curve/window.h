/* Constant-time fixed windows of WINDOW_WIDTH bits, on a table of the 2^(WINDOW_WIDTH - 1) odd
 * multiples of the point. docs/design/windows.md shows why only the last window can be exceptional.
 * Point code gives the types `point` and `entry`, point_double_times (see whole.h) and
 *
 *   table_build(entry *table, int count, const point *p)    p, 3p, 5p, ...
 *   entry_negate_if(entry *e, u64 mask)
 *   point_from_entry(point *r, const entry *e)
 *   point_add_entry(point *p, const entry *e, int more)     p is not e, -e or the identity;
 *                                                           `more` is 0 if a doubling comes next
 *   point_add_complete(point *p, const entry *e)            p is any point of the subgroup
 *
 * To interleave two scalars, define SPLIT_BITS and give
 *
 *   scalar_split(signed_scalar halves[2], const u8 *k)      k = halves[0] + lambda halves[1] mod r,
 *                                                           both odd and below 2^SPLIT_BITS in size
 *   entry_endomorphism(entry *r, const entry *e)            r = [lambda]e
 *
 * 2^(SPLIT_BITS - WINDOW_WIDTH) + 2^(WINDOW_WIDTH + 1) must be below the larger coordinate of every
 * non-zero (u, v) with u + lambda v = 0 mod r. */
#pragma once
#include "../order.h"
#ifndef WINDOW_WIDTH
#error "define WINDOW_WIDTH first"
#endif
NEEDS(table_build, "include point formulas, such as curve/jacobian.h, first");
#ifdef SPLIT_BITS
NEEDS(scalar_split, "include curve/gls.h first");
#endif
#define HAVE_METHOD

#include "parts/recode.h"
#include "parts/scan.h"

#ifdef SPLIT_BITS
enum { WINDOW_SCALARS = 2, WINDOW_BITS = SPLIT_BITS };
#else
enum { WINDOW_SCALARS = 1, WINDOW_BITS = SCALAR_BITS };
#endif
enum {
  WINDOW_ENTRIES = 1 << (WINDOW_WIDTH - 1),
  WINDOWS = (WINDOW_BITS + WINDOW_WIDTH - 1) / WINDOW_WIDTH
};
_Static_assert(WINDOW_WIDTH >= 2 && WINDOW_WIDTH <= 8, "recode.h has no room for this width");
_Static_assert(sizeof(entry) >= 64 && sizeof(entry) <= SCAN_MAX_BYTES, "beyond table_scan");

/* e = digit i of k, times the table's point. */
INLINE void window_select(entry *e, const entry *table, const signed_scalar *k, int i) {
  signed_digit digit = scalar_digit(k, i, WINDOWS, WINDOW_WIDTH);
  table_scan(e, table, sizeof *e, WINDOW_ENTRIES, digit.index);
  entry_negate_if(e, digit.negative);
}

NOINLINE void point_multiply(point *p, const u8 *k) {
  entry tables[WINDOW_SCALARS][WINDOW_ENTRIES], e[WINDOW_SCALARS];
  signed_scalar scalars[WINDOW_SCALARS];
  table_build(tables[0], WINDOW_ENTRIES, p);
#ifdef SPLIT_BITS
  for (int i = 0; i < WINDOW_ENTRIES; i++) entry_endomorphism(&tables[1][i], &tables[0][i]);
  scalar_split(scalars, k);
#else
  scalar_make_odd(scalars, k);
#endif
  for (int i = WINDOWS - 1; i >= 0; i--) {
    /* The scans come first: they can overlap the doublings, which do not wait for them. */
    FOR(s, WINDOW_SCALARS) window_select(&e[s], tables[s], &scalars[s], i);
    int first = i == WINDOWS - 1;
    if (first)
      point_from_entry(p, &e[0]);
    else
      point_double_times(p, WINDOW_WIDTH);
    for (int s = first; s < WINDOW_SCALARS; s++) {
      if (i)
        point_add_entry(p, &e[s], s + 1 < WINDOW_SCALARS);
      else
        point_add_complete(p, &e[s]);
    }
  }
}
