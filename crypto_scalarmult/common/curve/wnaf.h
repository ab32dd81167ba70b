/* Longa and Gebotys's scalar multiplication, in VARIABLE TIME: a NAF with odd digits up to 2L + 1,
 * for L = WNAF_POINTS from 1 to 15, recoded before it is evaluated. L = 7 is the width-5 NAF, and
 * an L + 1 that is no power of 2 gives Moeller's fractional window. After gls.h, two half scalars
 * are interleaved.
 *
 * Point code gives what window.h asks for, less point_add_complete, and
 *
 *   point_double_run(point *p, int count)                         p = 2^count p, before a doubling
 *   point_double_add_entry(point *p, const entry *e, int more)    p = 2p + e
 *
 * No addition is exceptional. The sum so far is [m0 + m1 lambda]P, where the m are the values of
 * the leading digits (m1 = 0 for one scalar), and a digit d is about to join m0, say. An exception
 * needs (m0, m1) to stand for the same multiple as (0, 0) or (+-d, 0), or (2 m0, 2 m1) as (+-d, 0).
 *   - As integers they differ: leading digits never sum to 0, d is odd, and m0 is even because the
 *     digit before d is 0.
 *   - Their difference is too short to stand for 0: one scalar is taken in [-r/2, r/2], and the
 *     halves are about half as long as the shortest vector of the lattice. */
#pragma once
#include "../order.h"
#ifndef WNAF_POINTS
#error "define WNAF_POINTS first"
#endif
NEEDS(table_build, "include point formulas, such as curve/longa_edwards.h, first");
#ifdef SPLIT_BITS
NEEDS(gls_split, "include curve/gls.h first");
#endif
#define HAVE_METHOD

#include "parts/recode.h"

#ifdef SPLIT_BITS
enum { WNAF_SCALARS = 2, WNAF_BITS = SPLIT_BITS - 1 };
#else
enum { WNAF_SCALARS = 1, WNAF_BITS = SCALAR_BITS };
#endif
#define WNAF_MAX_POINTS 15
#if WNAF_POINTS > WNAF_MAX_POINTS
#error "too many points"
#endif

/* digit 2^position. A list runs from a terminator at position -1 up to the leading term. */
typedef struct {
  int position, digit;
} term;

/* At least 57 bits of k, from `position` up. */
INLINE u64 scalar_bits_from(const signed_scalar *k, int position) {
  u64 bits;
  memcpy(&bits, (const u8 *)k->v + position / 8, sizeof bits);
  return bits >> position % 8;
}

/* Returns the leading term of k, for |k| < 2^WNAF_BITS. What is left to recode is always
 * floor(k / 2^position) + carry; for a negative k that comes to 0 in its leading ones. */
NOINLINE const term *wnaf_recode(term *list, const signed_scalar *k) {
  const int largest = 2 * WNAF_POINTS + 1, full_width = 33 - __builtin_clz(largest);
  *list = (term){-1, 0};
  for (int position = 0, carry = 0; position <= WNAF_BITS;) {
    u64 bits = scalar_bits_from(k, position) + carry;
    int zeros = __builtin_ctzll(bits | (u64)1 << 48);
    position += zeros;
    if (zeros == 48) continue;
    int width = full_width, digit = (i64)(bits >> zeros << (64 - width)) >> (64 - width);
    if (__builtin_abs(digit) > largest) digit += (digit < 0 ? 1 : -1) * (1 << --width);
    *++list = (term){position, digit};
    position += width;
    carry = digit < 0;
  }
  return list;
}

/* r = k modulo the order, in [-order / 2, order / 2]. */
INLINE void scalar_center(signed_scalar *r, const u8 *k) {
  static const u64 order[SCALAR_WORDS] = CURVE_ORDER;
  *r = (signed_scalar){{0}};
  memcpy(r->v, k, SCALAR_BYTES);
  for (;;) {
    signed_scalar less;
    i128 difference = 0, sum = 0; /* r - order and r + (r - order), a word at a time */
    FOR(i, SCALAR_WORDS) {
      difference = (difference >> 64) + r->v[i] - order[i];
      less.v[i] = (u64)difference;
      sum = (sum >> 64) + r->v[i] + less.v[i];
    }
    if ((i64)sum < 0) return;
    *r = less;
  }
}

/* Which list has the higher leading term. */
INLINE int wnaf_next(const term *const *leading) {
  return leading[WNAF_SCALARS - 1]->position > leading[0]->position;
}

NOINLINE void point_multiply(point *p, const u8 *k) {
  entry tables[WNAF_SCALARS][WNAF_MAX_POINTS + 1];
  signed_scalar scalars[WNAF_SCALARS];
  term lists[WNAF_SCALARS][WNAF_BITS / 2 + 2];
  const term *leading[WNAF_SCALARS];
  table_build(tables[0], WNAF_POINTS + 1, p);
#ifdef SPLIT_BITS
  for (int i = 0; i <= WNAF_POINTS; i++) entry_endomorphism(&tables[1][i], &tables[0][i]);
  gls_split(scalars, k, 0);
#else
  scalar_center(scalars, k);
#endif
  FOR(s, WNAF_SCALARS) leading[s] = wnaf_recode(lists[s], &scalars[s]);

  memset(p, 0, sizeof *p); /* counts as the identity, if there is no term */
  int position = -1;
  for (int s = wnaf_next(leading), next; leading[s]->position >= 0; s = next) {
    term t = *leading[s]--;
    next = wnaf_next(leading);
    int more = WNAF_SCALARS > 1 && leading[next]->position == t.position;
    int gap = position - t.position;
    const entry *e = &tables[s][__builtin_abs(t.digit) / 2];
    entry negative;
    if (t.digit < 0) {
      negative = *e;
      entry_negate_if(&negative, ~(u64)0);
      e = &negative;
    }
    if (position < 0) {
      point_from_entry(p, e);
    } else if (WNAF_SCALARS > 1 && !gap) {
      point_add_entry(p, e, 0);
    } else {
      if (gap > 1) point_double_run(p, gap - 1);
      point_double_add_entry(p, e, more);
    }
    position = t.position;
  }
  if (position > 0) point_double_run(p, position);
}
