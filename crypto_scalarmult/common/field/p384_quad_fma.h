/* P-384's quad field with AVX2 and FMA: eight doubles. With B = 2^48,
 *
 *   B^8 = (1 - 2^32) + (1 + 2^32) B^2    modulo p,
 *
 * so each high limb of a product comes down as two split products. docs/design/records-nist.md
 * derives the bounds. */
#pragma once
#ifndef PRIME_P384
#error "include prime/p384.h, or a curve on it, first: this field takes no other prime"
#endif
#include "parts/radix48_fma.h"
#include "parts/radix48_karatsuba.h"

INLINE double w_nominal_start(int m) {
  return m < 0 || m >= W_COLUMNS ? 0 : w_is_middle(m) ? -23 * 0x1p97 : 44 * 0x1p97;
}

/* Where the high part of column k starts, but for what it cancels. */
INLINE double nominal_start(int k, int kind) {
  return kind == SQUARE ? 21 * 0x1p97 : w_nominal_start(k) + w_nominal_start(k - 4);
}

/* A limb of the result is left with the start of the column below, which its own column cancels. */
INLINE double own_start(int k, int kind) {
  return nominal_start(k, kind) - (k > 0 && k < 8 ? nominal_start(k - 1, kind) / RADIX : 0);
}

/* So that the columns of a product up to 7 get their own_start. */
INLINE double w_start(int m) {
  if (m >= 8) return w_nominal_start(m);
  return own_start(m, PRODUCT) - (m >= 4 ? own_start(m - 4, PRODUCT) : 0);
}

/* Column k of x y. The sum of its two columns of w is the start for the third product. */
INLINE split karatsuba_column(int k, const dvec *x, const dvec *y, int kind) {
  int m = k < HALF ? k : k - HALF;
  split sum = w_column(m, w_start(m), x, y);
  if (k < HALF || k >= W_COLUMNS) return sum;
  split other = w_column(k, w_start(k), x, y);
  sum.low = dvec_add(sum.low, other.low);
  if (kind == PRODUCT && k == 7) /* the one sum that may reach 2^102, and round */
    sum.low = dvec_add(sum.low, split_absorb(&sum.high, other.high));
  else
    sum.high = dvec_add(sum.high, other.high);
  add_third_product(&sum, k, x, y);
  return sum;
}

/* A limb, less its carry, is high / RADIX + low + excess. The first two may not fit one double, but
 * their rounded sum picks the carry, and what stays is exact. */
INLINE dvec limb_excess(dvec high, dvec low) {
  return split_excess(dvec_fma(high, dvec_all(1 / RADIX), low), RADIX);
}
INLINE dvec limb_rest(dvec high, dvec excess) {
  return dvec_fma(high, dvec_all(1 / RADIX), excess);
}

/* The columns go from the highest down. High limb k is whole once the column below it is, and then
 * joins columns k - 8 and k - 6. A high part's magnitude stays in [2^100, 2^103). */
INLINE void split_product(quad *r, const dvec *x, const dvec *y, int kind) {
  split column[15];
  dvec high_limb[8], excess[8];
  quad z;
  FOR(n, 15) {
    int k = 14 - n;
    column[k] =
        kind == SQUARE ? square_column(k, own_start(k, kind), x) : karatsuba_column(k, x, y, kind);
    if (k < 8) split_add(&column[k], high_limb[k], dvec_all((double)limb_wrap(0)));
    if (k >= 2 && k < 10) split_add(&column[k], high_limb[k - 2], dvec_all((double)limb_wrap(2)));
    /* Limbs 8 and 9 get the most from below, and have no room for a whole low part. */
    if (kind == PRODUCT && (k == 8 || k == 9))
      column[k].low = split_absorb(&column[k].high, column[k].low);
    if (k >= 7) {
      double start =
          kind == SQUARE || k == 7 ? nominal_start(k, kind) : w_start(k) + w_start(k - 4);
      dvec carry = split_carry(column[k], start);
      high_limb[k - 7] = k == 14 ? carry : dvec_add(column[k + 1].low, carry);
    } else {
      excess[k + 1] = limb_excess(column[k].high, column[k + 1].low);
      z.v[k + 1] = dvec_add(limb_rest(column[k].high, excess[k + 1]), column[k + 1].low);
    }
  }
  excess[0] = split_excess(column[0].low, RADIX);
  z.v[0] = dvec_add(column[0].low, excess[0]);
  quad_wrap(&z, excess[7]);
  FOR(i, 8) r->v[i] = i ? limb_with_carry(z.v[i], excess[i - 1]) : z.v[0];
}
