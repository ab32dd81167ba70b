/* A scalar field on signed limbs for the NIST primes, which are sums of a few powers of two: all
 * but the reduction of a product. The including header gives FE_LIMBS and FE_RADIX, the bits of a
 * limb, and then defines fe_fold and fe_product.
 *
 * A carried element has size 1 + 2^-4, and its top limb is about as long as p's. An operand of a
 * product may add or subtract six carried elements. */
#pragma once
#include "../../order.h"
NEEDS(FE_RADIX, "include field/p256.h or field/p384.h instead");

#include "../../number.h"

#define FE_LAZY
typedef struct {
  i64 v[FE_LIMBS];
} fe;
#include "../../interface/fe.h"
#ifdef FE_MONTGOMERY
#define fe_set_small fe_set_limb /* which is not the element of that value */
#endif
#include "limbwise.h"
#undef fe_set_small

enum { FE_TOP = FE_LIMBS - 1, FE_TOP_BITS = P_BITS - FE_RADIX * FE_TOP };
#define FE_MASK ((i64)LOW_BITS(FE_RADIX))

/* Limb i of p, signed so that most are zero. */
INLINE i64 fe_p(int i) { return p_limb(i, FE_RADIX, FE_LIMBS); }

INLINE void fe_unpack(fe *r, const number *n) {
  FOR(i, FE_LIMBS) r->v[i] = (i64)number_bits(n, FE_RADIX * i, FE_RADIX);
}

INLINE void fe_pack(number *n, const fe *a) {
  *n = (number){{0}};
  FOR(i, FE_LIMBS) number_add_limb(n, a->v[i], FE_RADIX * i);
  number_reduce(n);
}

INLINE void fe_add(fe *r, const fe *a, const fe *b) {
  FOR(i, FE_LIMBS) r->v[i] = a->v[i] + b->v[i];
}

INLINE void fe_sub(fe *r, const fe *a, const fe *b) {
  FOR(i, FE_LIMBS) r->v[i] = a->v[i] - b->v[i];
}

/* Returns the sum's low limb, and leaves the carry. */
INLINE i64 fe_cut(i128 *sum) {
  i64 limb = (i64)*sum & FE_MASK;
  *sum >>= FE_RADIX;
  return limb;
}

/* The top limb goes first, and says how many times p to take off. */
NOINLINE void fe_mul_small(fe *r, const fe *a, u32 c) {
  i128 top = (i128)a->v[FE_TOP] * c, sum = 0;
  i64 excess = (i64)(top >> FE_TOP_BITS);
  FOR(i, FE_TOP) {
    sum += (i128)a->v[i] * c - (i128)excess * fe_p(i);
    r->v[i] = fe_cut(&sum);
  }
  i64 rest = (i64)top & (i64)LOW_BITS(FE_TOP_BITS);
  r->v[FE_TOP] = rest + (i64)sum - excess * (fe_p(FE_TOP) - ((i64)1 << FE_TOP_BITS));
}

INLINE void fe_carry(fe *r) { fe_mul_small(r, r, 1); }

/* Adds column k of x y to the sum. A square takes each pair of limbs once. */
INLINE void fe_add_column(i128 *sum, int k, const i64 *x, const i64 *y, int square) {
  FOR(i, FE_LIMBS) {
    int j = k - i;
    if (j < 0 || j > FE_TOP || (square && i > j)) continue;
    *sum += (i128)(square && i < j ? 2 * x[i] : x[i]) * y[j];
  }
}

/* Limb i of the constant by which the reduction multiplies. */
INLINE i64 fe_fold(int i);

/* Adds column k of that constant times the first `count` digits. The constant is hidden, as
 * compilers would turn a product by a power of two into slower two-word shifts. */
INLINE void fe_add_folded(i128 *sum, int k, const i64 *digits, int count) {
  FOR(i, FE_LIMBS)
    if (i < count && k - i >= 0 && k - i <= FE_TOP && fe_fold(k - i))
      *sum += (i128)digits[i] * (i64)opaque((u64)fe_fold(k - i));
}

INLINE void fe_product(fe *r, const i64 *x, const i64 *y, int square);
NOINLINE void fe_mul(fe *r, const fe *a, const fe *b) { fe_product(r, a->v, b->v, 0); }
NOINLINE void fe_square(fe *r, const fe *a) { fe_product(r, a->v, a->v, 1); }
