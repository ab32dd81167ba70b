/* Splits a scalar as k = k0 + k1 lambda modulo r, without a branch (Gallant, Lambert and Vanstone;
 * Galbraith, Lin and Scott).
 *
 * With A = GLS_LONG and B = GLS_SHORT, r = A^2 + B^2, and (A, -sB) and (B, sA), for s = GLS_SIGN,
 * are an orthogonal basis of the pairs that stand for 0. In it (k, 0) has the coordinates k A / r
 * and k B / r. Taking off the lattice point with integer coordinates (c0, c1) near those leaves
 *
 *   k0 = k - c0 A - c1 B,    k1 = s (c0 B - c1 A).
 *
 * The quotients are computed to within 2^-66. The nearest integers give |k0|, |k1| <= (1/2 + 2^-66)
 * (A + B), and the nearest of a wanted parity give at most twice that. */
#pragma once
#ifndef GLS_LONG
#error "include a header from params/ that ends in _split first"
#endif
#ifdef HAVE_METHOD
#error "include this before window.h or wnaf.h"
#endif
#if defined(WORD_32) || !defined(__SIZEOF_INT128__)
#error "needs a 128-bit integer type"
#endif

#include "parts/recode.h"

/* The ratios are A / r and B / r in units of 2^-320. */
enum { GLS_POINT_WORDS = 5 };
_Static_assert(SCALAR_BYTES == 32, "a scalar is four words here");

/* r += a b modulo 2^(64 size). Sizes count words. */
INLINE void words_mul_add(u64 *r, int size, const u64 *a, int a_size, const u64 *b, int b_size) {
  FOR(i, a_size) {
    u128 t = 0;
    FOR_RANGE(j, i, size) {
      t += (j - i < b_size ? (u128)a[i] * b[j - i] : 0) + r[j];
      r[j] = (u64)t;
      t >>= 64;
    }
  }
}

/* Rounds k ratio / 2^320, which is below 2^128 - 1: to the nearest integer or, if `fixed`, to the
 * nearest one whose lowest bit is that of `parity`. */
NOINLINE void lattice_coordinate(u64 c[2], const u64 k[4], const u64 ratio[4], int fixed,
                                 u64 parity) {
  u64 t[GLS_POINT_WORDS + 2] = {0}, *whole = t + GLS_POINT_WORDS;
  words_mul_add(t, GLS_POINT_WORDS + 2, k, 4, ratio, 4);
  u128 rounded =
      ((u128)whole[1] << 64 | whole[0]) + (fixed ? (whole[0] ^ parity) & 1 : whole[-1] >> 63);
  c[0] = (u64)rounded;
  c[1] = (u64)(rounded >> 64);
}

INLINE void scalar_complement(signed_scalar *k) {
  FOR(i, SCALAR_WORDS) k->v[i] = ~k->v[i];
}

/* r += c entry, or r -= c entry, since ~(~r + x) = r - x. */
NOINLINE void lattice_step(signed_scalar *r, int sign, const u64 c[2], const u64 entry[2]) {
  if (sign < 0) scalar_complement(r);
  words_mul_add(r->v, SCALAR_WORDS, c, 2, entry, 2);
  if (sign < 0) scalar_complement(r);
}

/* If `odd`, both halves are odd. One of A and B is odd, so modulo 2 the basis is its own inverse,
 * and (c0, c1) must be that matrix times (k + 1, 1). */
INLINE void gls_split(signed_scalar halves[2], const u8 *bytes, int odd) {
  static const u64 a[2] = GLS_LONG, b[2] = GLS_SHORT;
  static const u64 ratios[2][4] = {GLS_LONG_RATIO, GLS_SHORT_RATIO};
  u64 c[2][2], *k = halves[0].v;
  halves[0] = halves[1] = (signed_scalar){{0}};
  memcpy(k, bytes, SCALAR_BYTES);
  lattice_coordinate(c[0], k, ratios[0], odd, (a[0] & ~k[0]) ^ b[0]);
  lattice_coordinate(c[1], k, ratios[1], odd, (b[0] & ~k[0]) ^ a[0]);
  lattice_step(&halves[0], -1, c[0], a);
  lattice_step(&halves[0], -1, c[1], b);
  lattice_step(&halves[1], GLS_SIGN, c[0], b);
  lattice_step(&halves[1], -GLS_SIGN, c[1], a);
}

/* For window.h. Every non-zero pair that stands for 0 has a coordinate of at least A, far above the
 * 2^(SPLIT_BITS - WINDOW_WIDTH) + 2^(WINDOW_WIDTH + 1) that it asks for. */
INLINE void scalar_split(signed_scalar halves[2], const u8 *k) { gls_split(halves, k, 1); }
