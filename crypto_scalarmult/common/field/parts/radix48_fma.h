/* field/parts/radix48.h on doubles, with AVX2 and FMA: all but the reduction of a product, which
 * the including header defines as split_product. A carried limb has size 1/2 + 2^-7. */
#pragma once
#include "../../vec/limb_double.h"
#include "radix48.h"
#include "split.h"

#define RADIX 0x1p48

/* Products take limbs of either sign. */
enum { QUAD_SIGNED = 1 };
INLINE limb limb_lift(limb x, int i) {
  (void)i;
  return x;
}

/* Column k of the square of x, added to `start`. */
INLINE split square_column(int k, double start, const dvec *x) {
  split sum;
  FOR(n, QUAD_LIMBS) {
    int i = column_term(k, n, 1), j = k - i;
    if (i < 0) continue;
    dvec factor = i < j ? dvec_add(x[i], x[i]) : x[i];
    if (n)
      split_add(&sum, factor, x[j]);
    else
      sum = split_first(start, factor, x[j]);
  }
  return sum;
}

/* What a column's high part, less `start`, gives to the limb above. */
INLINE dvec split_carry(split column, double start) {
  return dvec_fma(column.high, dvec_all(1 / RADIX), dvec_all(-start / RADIX));
}

INLINE dvec limb_with_carry(dvec x, dvec excess_below) {
  return dvec_fma(excess_below, dvec_all(-1 / RADIX), x);
}

/* Adds the carry out of the top limb to the limbs that it wraps to. */
INLINE void quad_wrap(quad *r, dvec excess) {
  const double radix = (double)((u64)1 << QUAD_TOP_BITS);
  FOR(i, QUAD_TOP)
    if (limb_wrap(i)) r->v[i] = dvec_fma(excess, dvec_all((double)-limb_wrap(i) / radix), r->v[i]);
}

enum { PRODUCT, SHORT_PRODUCT, SQUARE };
INLINE void split_product(quad *r, const dvec *x, const dvec *y, int kind);

INLINE void quad_mul_lifted(quad *r, const quad *a, const quad *b) {
  split_product(r, a->v, b->v, PRODUCT);
}
INLINE void quad_square_lifted(quad *r, const quad *a) { split_product(r, a->v, a->v, SQUARE); }

#define HAVE_SHORT_PRODUCT
INLINE void quad_mul_short_lifted(quad *r, const quad *a, const quad *b) {
  split_product(r, a->v, b->v, SHORT_PRODUCT);
}

NOINLINE void quad_carry(quad *r) {
  dvec excess[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) {
    excess[i] = split_excess(r->v[i], i < QUAD_TOP ? RADIX : (double)((u64)1 << QUAD_TOP_BITS));
    r->v[i] = dvec_add(r->v[i], excess[i]);
    if (i) r->v[i] = limb_with_carry(r->v[i], excess[i - 1]);
  }
  quad_wrap(r, excess[QUAD_TOP]);
}

NOINLINE void quad_unpack(quad *r, const u64 *words) {
  dvec shifter = dvec_all(0x1p52);
  FOR(i, QUAD_LIMBS)
    r->v[i] = dvec_sub(dvec_or(dvec_from_bits(limb_from_words(words, i)), shifter), shifter);
}

NOINLINE void quad_to_number(number *n, const quad *a, int lane) {
  i64 limbs[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) {
    double lanes[4];
    dvec_store(lanes, a->v[i]);
    limbs[i] = (i64)lanes[lane];
  }
  limbs_to_number(n, limbs);
}

#include "quad.h"
