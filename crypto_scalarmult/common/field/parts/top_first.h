/* Granger and Scott's carry chain modulo t^n - c, which takes the columns of a product as they are
 * formed. It starts and ends at the top column, so that the second carry round the end is tiny:
 *
 *   FOR_COLUMNS(k) carry = fe_settle(&z, k, column k, carry);
 *   fe_wrap(r, &z, carry);
 */
#pragma once
#include "../../order.h"
#if defined(WORD_32) || !defined(__SIZEOF_INT128__)
#error "needs a 128-bit integer type"
#endif
NEEDS(FE_RADIX, "define FE_LIMBS, FE_RADIX and FE_WRAP first");

enum { FE_TOP = FE_LIMBS - 1 };
#define FE_MASK ((i64)LOW_BITS(FE_RADIX))

/* k = n - 1, 0, 1, ..., n - 2. */
#define FOR_COLUMNS(k) UNROLL for (int step = 0, k = FE_TOP; step < FE_LIMBS; k = step++)

INLINE i128 product(i64 a, i64 b) { return (i128)a * b; }

/* The j for which x_i y_j belongs to column k. The term wraps round, times c, if i > k. */
INLINE int fe_partner(int k, int i) { return (k - i + FE_LIMBS) % FE_LIMBS; }

/* Sets limb k and returns the next carry. */
INLINE i128 fe_settle(fe *z, int k, i128 column, i128 carry) {
  column += k ? carry : FE_WRAP * carry;
  z->v[k] = (i64)column & FE_MASK;
  return column >> FE_RADIX;
}

INLINE void fe_wrap(fe *r, fe *z, i128 carry) {
  i64 last = (i64)fe_settle(z, FE_TOP, z->v[FE_TOP], carry);
  z->v[0] += FE_WRAP * last;
  FOR(i, FE_LIMBS) r->v[i] = z->v[i];
}
