/* p = 2^P_BITS - P_OFFSET, four elements at a time, with schoolbook products (Bernstein,
 * "Curve25519"). It takes the fewest limbs of at most 28 bits, and limb i has the weight
 * 2^ceil(P_BITS i / FE4_LIMBS). A term that wraps round owes a factor P_OFFSET. It takes that
 * early, on a limb of y, where the multiple fits 32 bits; or else late, on its column. Operands
 * have size 3 where the bounds below allow it, which spares a step some carries, and otherwise 1:
 *
 *   p             limbs   widths   factor   size of an operand
 *   2^251 - 9       9     28, 27   early            1
 *   2^255 - 19     10     26, 25   early            3
 *   2^266 - 3      10     27, 26   early            3
 *   2^255 - 765    10     26, 25   late             3
 *   2^383 - 187    14     28, 27   late             3
 */
#pragma once
#ifndef P_BITS
#error "include a header from params/ or prime/ first"
#elif defined(P_TERMS) || defined(P_MIDDLE) || P_OFFSET >= 1 << 12 || P_BITS > 28 * 20
#error "this field needs a prime 2^k - c with k up to 560 and c below 4096"
#endif

#define FE4_LIMBS ((P_BITS + 27) / 28)
#define FE4_WIDEST ((P_BITS + FE4_LIMBS - 1) / FE4_LIMBS)

/* The bounds for operands of that size, in which a carried limb may be 1/16 above its radix. Over
 * its column's weight, a product of two carried limbs has FE4_TERM_BITS bits. Where FE4_LIMBS is at
 * most 20, 20 * (17/16)^2 * 2^57 < 2^62: size 1 with a late factor always fits. */
#define FE4_TERM_BITS ((2 * P_BITS + 2 * FE4_LIMBS - 2) / FE4_LIMBS)
#define FE4_COLUMN_FITS(size, terms)                                                               \
  ((size) * (size) * (terms) * 17 * 17 < 15 * 16 << (64 - FE4_TERM_BITS))
#define FE4_EARLY_FITS(size)                                                                       \
  ((size) * P_OFFSET * 17 < 16 << (32 - FE4_WIDEST) &&                                             \
   FE4_COLUMN_FITS(size, 1 + (FE4_LIMBS - 1) * P_OFFSET))

#if FE4_EARLY_FITS(1)
#define FE4_OPERAND_SIZE (FE4_EARLY_FITS(3) ? 3 : 1)
#else
#define FE4_LATE
#define FE4_OPERAND_SIZE (FE4_COLUMN_FITS(3, FE4_LIMBS) ? 3 : 1)
#endif

/* These orders have three rounds, and fewer carries than the general one. */
#if !defined(FE4_LATE) && FE4_LIMBS == 9
#define FE4_CARRY_ORDER 0, 3, 6, 1, 4, 7, 8, 2, 5, 0, 3, 6
#elif !defined(FE4_LATE) && FE4_LIMBS == 10
#define FE4_CARRY_ORDER 8, 0, 2, 4, 6, 9, 1, 3, 5, 7, 2, 4, 6, 8, 0
#endif
#include "parts/fe4_limbs.h"

/* The term x_i y_j 2^doublings takes this for x_i. Where the product of the two limbs has twice the
 * column's weight, x_i is doubled once more. */
INLINE vec fe4_doubled(int i, vec x, int j, int doublings) {
  doublings += FE4_POSITION(i) + FE4_POSITION(j) - FE4_POSITION(i + j);
  if (doublings > 0) x = vec_add32(x, x);
  if (doublings > 1) x = vec_add32(x, x);
  return x;
}

#ifdef FE4_LATE
/* Column k of x y, or of x's square if y is null. */
INLINE vec fe4_column(int k, const fe4 *x, const fe4 *y) {
  vec sum = vec_zero();
  int terms = 0;
  FOR(i, FE4_LIMBS) {
    int j = k - i;
    if (j < (y ? 0 : i) || j > FE4_TOP) continue;
    vec a = fe4_doubled(i, x->v[i], j, !y && i != j), b = (y ? y : x)->v[j];
    sum = terms++ ? fe4_accumulate(sum, a, b) : vec_mul(a, b);
  }
  return sum;
}

/* Each upper column comes down by halves. That adds less than 2^54 to a lower one. */
INLINE fe4_columns fe4_product(const fe4 *x, const fe4 *y) {
  fe4_columns w;
  FOR(k, FE4_LIMBS) w.v[k] = fe4_column(k, x, y);
  FOR(k, FE4_TOP) fe4_add_wrapped(w.v, k, fe4_column(FE4_LIMBS + k, x, y));
  return w;
}

INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y) { return fe4_product(&x, &y); }
INLINE fe4_columns fe4_square_columns(fe4 x) { return fe4_product(&x, NULL); }
#else
/* Adds a term to its column, which row 0 starts. */
INLINE void fe4_add_term(fe4_columns *w, int i, vec x, int j, vec y, int doublings) {
  x = fe4_doubled(i, x, j, doublings);
  vec *column = &w->v[(i + j) % FE4_LIMBS];
  *column = i ? fe4_accumulate(*column, x, y) : vec_mul(x, y);
}

/* Row by row, so that neighbouring sums do not wait for each other. */
INLINE fe4_columns fe4_mul_columns(fe4 x, fe4 y) {
  fe4_columns w = {{vec_zero()}};
  fe4 wrapped;
  FOR(j, FE4_LIMBS) wrapped.v[j] = fe4_short_times(y.v[j], P_OFFSET);
  FOR(i, FE4_LIMBS)
    FOR(column, FE4_LIMBS) {
      int j = (column - i + FE4_LIMBS) % FE4_LIMBS;
      fe4_add_term(&w, i, x.v[i], j, column < i ? wrapped.v[j] : y.v[j], 0);
    }
  return w;
}

INLINE fe4_columns fe4_square_columns(fe4 x) {
  fe4_columns w = {{vec_zero()}};
  fe4 wrapped;
  FOR(j, FE4_LIMBS) wrapped.v[j] = fe4_short_times(x.v[j], P_OFFSET);
  FOR(i, FE4_LIMBS)
    FOR(j, FE4_LIMBS)
      if (j >= i) fe4_add_term(&w, i, x.v[i], j, i + j < FE4_LIMBS ? x.v[j] : wrapped.v[j], i != j);
  return w;
}
#endif
