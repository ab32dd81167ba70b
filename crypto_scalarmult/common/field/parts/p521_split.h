/* Products modulo 2^521 - 1 on eleven doubles in each of four lanes, split exactly by FMA. They
 * need rounding to nearest. docs/design/records-521.md derives the bounds.
 *
 * t = 2^379 has t^11 = 2 modulo p. Limb i is the integer coefficient of t^i = 2^(379 i mod 521), so
 * the one factor in a product is 2, where it wraps, although limbs have 47 or 48 bits. A carried
 * limb is at most 2^(bits - 1) + 2^10 in magnitude, and the operands are as in interface/quad.h.
 *
 * A column's high part stays in [2^100, 2^103). So it is a multiple of 2^48, each product leaves at
 * most 2^49 for the low part, and that has room for sixteen. */
#pragma once
#include "split.h"

enum { QUAD_LIMBS = 11 };
typedef struct {
  dvec v[QUAD_LIMBS];
} quad;

INLINE int limb_position(int i) { return 379 * i % 521; }
/* t^7 = 2^48, so limb i carries into limb i + 7, and has one bit less where that wraps. */
INLINE int limb_bits(int i) { return i < 4 ? 48 : 47; }
INLINE int limb_below(int i) { return (i + 4) % QUAD_LIMBS; }
INLINE double limb_radix(int i) { return (double)((u64)1 << limb_bits(i)); }

INLINE dvec limb_excess(dvec x, int i) { return split_excess(x, limb_radix(i)); }

INLINE dvec limb_with_carry(dvec rest, dvec excess_below, int i) {
  return dvec_fma(excess_below, dvec_all(-1 / limb_radix(limb_below(i))), rest);
}

/* Limb i is its column's low part plus the high part of the column below. That sum may not fit a
 * double, but its rounded value picks the carry, and what stays is exact. */
INLINE void split_settle(quad *r, const split column[QUAD_LIMBS]) {
  dvec rest[QUAD_LIMBS], excess[QUAD_LIMBS];
  FOR(n, QUAD_LIMBS) {
    int i = 7 * (n + 10) % QUAD_LIMBS, below = limb_below(i); /* the top limb, then upwards */
    dvec high = column[below].high, low = column[i].low, scale = dvec_all(1 / limb_radix(below));
    excess[i] = limb_excess(dvec_fma(high, scale, low), i);
    rest[i] = dvec_add(dvec_fma(high, scale, excess[i]), low);
    if (n) r->v[i] = limb_with_carry(rest[i], excess[below], i);
  }
  r->v[4] = limb_with_carry(rest[4], excess[limb_below(4)], 4);
}

/* 66 limb products, by the identity in Granger and Scott's "Faster ECC over F_{2^521 - 1}":
 *
 *   x_i y_j + x_j y_i = d_i + d_j + (x_i - x_j) (y_j - y_i),   d_i = x_i y_i.
 *
 * The d_i of column k, with the factor 2 where they wrap, add up to (all d_i) + (those with i > k).
 * Both are partial sums of one chain, which stays in the binade of its start. */
INLINE void split_mul(quad *r, const quad *a, const quad *b) {
  const double start = 41 * 0x1p97;
  const dvec *x = a->v, *y = b->v, two = dvec_all(2);
  split column[QUAD_LIMBS], diagonal = {dvec_all(start), dvec_zero()};
  FOR(group, 4) { /* three columns at a time, from the last */
    int top = 10 - 3 * group, count = group < 3 ? 3 : 2;
    FOR(n, count) {
      column[top - n] = diagonal;
      if (top - n == 10)
        diagonal = split_first(start, x[10], y[10]);
      else
        split_add(&diagonal, x[top - n], y[top - n]);
    }
    FOR(pair, 5)
      FOR(n, count) {
        int k = top - n, i = (k + 1) / 2 - 1 - pair, j = k - i, wraps = i < 0;
        if (i == -1) column[k].high = dvec_mul(column[k].high, dvec_all(0.5)); /* doubled below */
        if (wraps) i += QUAD_LIMBS;
        dvec dx = dvec_sub(x[i], x[j]), dy = dvec_sub(y[j], y[i]);
        dvec lost = split_lost(&column[k].high, dx, dy);
        column[k].low = wraps ? dvec_fma(lost, two, column[k].low) : dvec_add(column[k].low, lost);
      }
  }
  /* All d_i, less the start that each column has, and with a low part of at most 2^49. */
  dvec high = dvec_sub(diagonal.high, dvec_all(2 * start));
  dvec low = split_absorb(&high, diagonal.low);
  FOR(n, QUAD_LIMBS) {
    int k = 7 * (n + 9) % QUAD_LIMBS;
    column[k].high = k < 9 ? dvec_fma(column[k].high, two, high) : dvec_add(column[k].high, high);
    column[k].low = dvec_add(column[k].low, low);
  }
  split_settle(r, column);
}

/* Column k's start is carried on through the limb above, and the next column's start cancels it. */
INLINE void split_square(quad *r, const quad *a) {
  const double start = 0x5p100;
  const dvec *x = a->v;
  dvec twice[QUAD_LIMBS];
  split column[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) twice[i] = dvec_add(x[i], x[i]);
  FOR(group, 3)
    FOR(term, 6)
      FOR(n, group < 2 ? 4 : 3) { /* four columns at a time */
        int k = 7 * (4 * group + n + 9) % QUAD_LIMBS;
        int i = (6 * k + term) % QUAD_LIMBS,
            j = (k + QUAD_LIMBS - i) % QUAD_LIMBS; /* i = j first */
        dvec factor = i > k ? twice[j] : x[j];
        if (i == j)
          column[k] = split_first(start - start / limb_radix(limb_below(k)), x[i], factor);
        else
          split_add(&column[k], twice[i], factor);
      }
  split_settle(r, column);
}
