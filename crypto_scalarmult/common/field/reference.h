/* Any prime of the suite, plainly: an element is a canonical number after every operation. */
#pragma once
#ifndef P_BITS
#error "include a header from params/ or prime/ first"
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
  /* t < 2^(P_BITS + 8), so it fits DIGITS digits. */
  FOR(i, DIGITS) {
    r->v[i] = (i64)t[i] & DIGIT_MASK;
    t[i + 1] += t[i] >> DIGIT_BITS;
  }
  number_reduce(r);
}

INLINE void fe_square(fe *r, const fe *a) { fe_mul(r, a, a); }
INLINE void fe_mul_small(fe *r, const fe *a, u32 c) { fe_mul(r, a, &(fe){{c}}); }
