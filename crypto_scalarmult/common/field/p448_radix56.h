/* 2^448 - 2^224 - 1 on eight signed limbs of 56 bits. With phi = 2^224, phi^2 = phi + 1, so a
 * product of two halves by two takes three products (Hamburg, "Ed448-Goldilocks, a new elliptic
 * curve"):
 *
 *   (f0 + f1 phi) (g0 + g1 phi) = (S + f0 (g0 - g1)) + (S + f1 g0) phi,   S = (f0 + f1) g1.
 *
 * In this form all additions fall on the operands, and S starts both columns. It is applied to each
 * pair of limbs i and i + 4. A term that wraps takes g phi = g1 + (g0 + g1) phi for g.
 *
 * A carried limb has a size below 1.01, and an operand may have size 2.02. A column then stays
 * below 2^119, and the two carries into limb 4 below 2^63 together. */
#pragma once
#ifndef PRIME_P448
#error "include prime/p448.h, or a curve on it, first: this field takes no other prime"
#endif
#if defined(WORD_32) || !defined(__SIZEOF_INT128__)
#error "needs a 128-bit integer type"
#endif

enum { FE_LIMBS = 8, FE_RADIX = 56, FE_HALF = 4 };
#include "parts/signed_linear.h"

/* Sets limb k from its column, which becomes the carry. */
INLINE void fe_take_limb(fe *z, int k, i128 *column) {
  z->v[k] = (i64)*column & (i64)LOW_BITS(FE_RADIX);
  *column >>= FE_RADIX;
}

/* Each half has had a chain of carries. They leave low phi + high phi^2, which comes back here. */
INLINE void fe_close(fe *r, fe *z, i64 low, i64 high) {
  FOR(half, 2) {
    i64 *limb = &z->v[FE_HALF * half], sum = limb[0] + high + half * low;
    limb[0] = sum & (i64)LOW_BITS(FE_RADIX);
    limb[1] += sum >> FE_RADIX;
  }
  FOR(i, FE_LIMBS) r->v[i] = z->v[i];
}

/* 48 limb products, or 28 in a square, which takes each pair of limbs once. */
INLINE void fe_product(fe *r, const fe *a, const fe *b, int is_square) {
  fe z;
  i128 low = 0, high = 0;
  FOR(k, FE_HALF) {
    i128 shared = 0;
    FOR(i, FE_HALF) {
      int j = (k - i + FE_HALF) % FE_HALF, wraps = i > k;
      if (is_square && i > j) continue;
      i64 times = is_square && i < j ? 2 : 1;
      i64 f0 = times * a->v[i], f1 = times * a->v[i + FE_HALF];
      i64 g0 = b->v[j + wraps * FE_HALF], g1 = b->v[j + FE_HALF] + wraps * b->v[j];
      if (is_square && i == j && !wraps) { /* f^2 = (S + f0 (f0 - 2 f1)) + S phi */
        shared += (i128)(2 * f0 + f1) * f1;
        low += (i128)f0 * (f0 - 2 * f1);
      } else {
        shared += (i128)(f0 + f1) * g1;
        low += (i128)f0 * (g0 - g1);
        high += (i128)f1 * g0;
      }
    }
    low += shared;
    high += shared;
    fe_take_limb(&z, k, &low);
    fe_take_limb(&z, k + FE_HALF, &high);
  }
  fe_close(r, &z, (i64)low, (i64)high);
}

NOINLINE void fe_mul(fe *r, const fe *a, const fe *b) { fe_product(r, a, b, 0); }
NOINLINE void fe_square(fe *r, const fe *a) { fe_product(r, a, a, 1); }

INLINE void fe_mul_small(fe *r, const fe *a, u32 c) {
  fe z;
  i128 columns[2] = {0};
  FOR(k, FE_LIMBS) {
    columns[k / FE_HALF] += (i128)a->v[k] * c;
    fe_take_limb(&z, k, &columns[k / FE_HALF]);
  }
  fe_close(r, &z, (i64)columns[0], (i64)columns[1]);
}
