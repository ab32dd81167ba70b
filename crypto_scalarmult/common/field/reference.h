/* 2^k - c or 2^k - 2^m - c, plainly: an element is a canonical number after every operation. */
#pragma once
#ifndef P_BITS
#error "include a header from params/ or prime/ first"
#endif
#if defined(P_TERMS) || (defined(P_MIDDLE) && (P_MIDDLE < 20 || P_MIDDLE > P_BITS / 2 + 1))
#error "this field needs a prime 2^k - c, or 2^k - 2^m - c with m from 20 to k / 2 + 1"
#endif
#if defined(WORD_32) || !defined(__SIZEOF_INT128__)
#error "needs a 128-bit integer type"
#endif

#include "../number.h"

typedef number fe;
enum { FE_LIMBS = DIGITS };
#include "../interface/fe.h"
#include "parts/limbwise.h"

INLINE void fe_from_number(fe *r, const number *n) { *r = *n; }
INLINE void fe_to_number(number *n, const fe *a) { *n = *a; }

NOINLINE void fe_add(fe *r, const fe *a, const fe *b) {
  for (int i = 0; i < DIGITS; i++) r->v[i] = a->v[i] + b->v[i];
  number_reduce(r);
}

NOINLINE void fe_sub(fe *r, const fe *a, const fe *b) {
  for (int i = 0; i < DIGITS; i++) r->v[i] = a->v[i] - b->v[i];
  number_reduce(r);
}

/* t -= floor(t / 2^P_BITS) p, for 0 <= t < 2^(2 P_BITS) in columns of any size. */
INLINE void fe_fold(i128 t[2 * DIGITS]) {
  i64 high[DIGITS];
  FOR(i, 2 * DIGITS - 1) {
    t[i + 1] += t[i] >> DIGIT_BITS;
    t[i] &= DIGIT_MASK;
  }
  FOR(i, DIGITS) {
    u64 low = (u64)t[DIGITS - 1 + i], next = (u64)t[DIGITS + i];
    high[i] = (i64)(low >> TOP_BITS | next << (DIGIT_BITS - TOP_BITS)) & DIGIT_MASK;
  }
  FOR_RANGE(i, DIGITS, 2 * DIGITS) t[i] = 0;
  t[DIGITS - 1] &= LOW_BITS(TOP_BITS);
  FOR(i, DIGITS)
    FOR(j, DIGITS - 1) t[i + j] -= (i128)high[i] * p_digit(j);
}

NOINLINE void fe_mul(fe *r, const fe *a, const fe *b) {
  i128 t[2 * DIGITS] = {0};
  FOR(i, DIGITS)
    FOR(j, DIGITS) t[i + j] += (i128)a->v[i] * b->v[j];
  fe_fold(t);
#ifdef P_MIDDLE
  fe_fold(t); /* a fold takes off P_BITS - P_MIDDLE bits, about half of them */
#endif
#if P_BITS % 60 > 38
  fe_fold(t); /* the top digit has no room for what is left */
#endif
  /* t < 2^(P_BITS + 21), or after the last fold 2^(P_BITS + 1), so it fits DIGITS digits. */
  FOR(i, DIGITS) {
    r->v[i] = (i64)t[i] & DIGIT_MASK;
    t[i + 1] += t[i] >> DIGIT_BITS;
  }
  number_reduce(r);
}

INLINE void fe_square(fe *r, const fe *a) { fe_mul(r, a, a); }
INLINE void fe_mul_small(fe *r, const fe *a, u32 c) { fe_mul(r, a, &(fe){{c}}); }
