/* P-256's prime on five signed limbs of 56 bits, in Montgomery's form: the limbs hold 2^280 times
 * the element. As p = -1 modulo 2^56, a column's low limb is itself the multiple of p that clears
 * it. The 24 spare bits keep a product within 2^240 of [0, p), with no final subtraction. */
#pragma once
#ifndef PRIME_P256
#error "include prime/p256.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FE_LIMBS = 5, FE_RADIX = 56 };
#define FE_MONTGOMERY
#include "parts/solinas.h"

/* p + 1 */
INLINE i64 fe_fold(int i) { return fe_p(i) + (i == 0); }

INLINE void fe_product(fe *r, const i64 *x, const i64 *y, int square) {
  i64 limbs[2 * FE_LIMBS]; /* the multiple of p, then the result */
  i128 sum = 0;
  FOR(k, 2 * FE_LIMBS - 1) {
    fe_add_column(&sum, k, x, y, square);
    fe_add_folded(&sum, k, limbs, k);
    limbs[k] = fe_cut(&sum);
  }
  limbs[2 * FE_LIMBS - 1] = (i64)sum;
  FOR(i, FE_LIMBS) r->v[i] = limbs[FE_LIMBS + i];
}

INLINE void fe_from_number(fe *r, const number *n) {
  /* 2^560 modulo p */
  static const fe shift = {{0x3000000050000, 0, 0xfffffbfffffffa, 0xfffafffffffeff, 0x2ffff}};
  fe_unpack(r, n);
  fe_mul(r, r, &shift);
}

/* From a canonical n that is 2^288 times the element, as in tables/nistp256_comb.inc. The 8 bits
 * too many go by a short step of the reduction, with (p + 1) / 2^8 = 2^88 + 2^184 - 2^216 + 2^248.
 * The result is as large as a difference of two carried elements. */
INLINE void fe_from_shifted(fe *r, const number *n) {
  static const i64 fold[FE_LIMBS] = {0, 1LL << 32, 0, (1 << 16) - (1LL << 48), 1 << 24};
  i64 low = (i64)number_bits(n, 0, 8);
  FOR(i, FE_LIMBS) r->v[i] = (i64)number_bits(n, 8 + FE_RADIX * i, FE_RADIX) + low * fold[i];
}

NOINLINE void fe_to_number(number *n, const fe *a) {
  static const i64 one[FE_LIMBS] = {1};
  fe plain;
  fe_product(&plain, a->v, one, 0);
  fe_pack(n, &plain);
}

INLINE void fe_set_small(fe *r, u32 c) { fe_from_number(r, &(number){{c}}); }
