/* Integers modulo p in the one form that all fields share. Bytes are read into it, results leave
 * through it, and division works on it. Include a header from prime/ first; it gives one of
 *
 *   p = 2^P_BITS - 2^P_MIDDLE - P_OFFSET,   without the middle term if P_MIDDLE is undefined;
 *   p = 2^P_BITS + the sum of c 2^e over the pairs {c, e} of P_TERMS, from the highest e down.
 *
 * A number is canonical if it is in [0, p) and every digit is in [0, 2^DIGIT_BITS). */
#pragma once
#ifndef P_BITS
#error "include a header from prime/ or params/ before number.h"
#elif P_BITS < 127 || P_BITS > 1024 || (!defined(P_TERMS) && (P_OFFSET < 1 || P_OFFSET >= 1 << 20))
#error "needs a prime of 127 to 1024 bits, with a P_OFFSET from 1 to 2^20 - 1"
#endif
#include "word.h"

#ifdef WORD_32
enum { DIGIT_BITS = 30 };
typedef i64 digit_product;
#define DIGIT_MUL(a, b) ((i64)(i32)(a) * (i32)(b))
#else
enum { DIGIT_BITS = 60 };
typedef i128 digit_product;
#define DIGIT_MUL(a, b) ((i128)(a) * (b))
#endif
#define DIGIT_MASK ((i64)LOW_BITS(DIGIT_BITS))

enum {
  P_BYTES = (P_BITS + 7) / 8,
  DIGITS = P_BITS / DIGIT_BITS + 1,
  TOP_BITS = P_BITS % DIGIT_BITS /* of p's top digit */
};

typedef struct {
  i64 v[DIGITS];
} number;

/* The terms of p below 2^P_BITS. */
static const struct {
  int factor, position;
} p_terms[] =
#if defined(P_TERMS)
    P_TERMS;
#elif defined(P_MIDDLE)
    {{-1, P_MIDDLE}, {-P_OFFSET, 0}};
#else
    {{-P_OFFSET, 0}};
#endif
enum { P_TERM_COUNT = sizeof p_terms / sizeof *p_terms };

/* Limb i of p, in `count` limbs of `bits` bits. They are signed so that most are zero. */
INLINE i64 p_limb(int i, int bits, int count) {
  i64 limb = i == count - 1 ? (i64)1 << (P_BITS - bits * (count - 1)) : 0;
  FOR(t, P_TERM_COUNT) {
    int position = p_terms[t].position;
    if (i == position / bits) limb += p_terms[t].factor * ((i64)1 << position % bits);
  }
  return limb;
}

INLINE i64 p_digit(int i) { return p_limb(i, DIGIT_BITS, DIGITS); }

/* n += value * 2^position. This is how a field hands over its limbs, carried or not. At most six
 * limbs may start in one digit, and one that starts in the top digit must fit there. */
INLINE void number_add_limb(number *n, i64 value, int position) {
  int i = position / DIGIT_BITS, shift = position % DIGIT_BITS;
  i64 shifted = (i64)((u64)value << shift);
  if (i == DIGITS - 1) {
    n->v[i] += shifted;
  } else {
    n->v[i] += shifted & DIGIT_MASK;
    n->v[i + 1] += value >> (DIGIT_BITS - shift);
  }
}

/* `count` < 64 bits from `position` up, of a carried, non-negative number. */
INLINE u64 number_bits(const number *n, int position, int count) {
  u64 bits = 0;
  FOR(i, DIGITS) {
    int offset = i * DIGIT_BITS - position;
    if (offset > -DIGIT_BITS && offset <= 0) bits |= (u64)n->v[i] >> (-offset & 63);
    if (offset > 0 && offset < count) bits |= (u64)n->v[i] << (offset & 63);
  }
  return bits & LOW_BITS(count);
}

/* n -= multiple * p, leaving all digits but the signed top one in [0, 2^DIGIT_BITS). The multiple
 * is at most 2^41 in magnitude, so its product with a long digit of p is spread over two. */
INLINE void number_sub_p(number *n, i64 multiple) {
  FOR(i, DIGITS) {
    i64 digit = p_digit(i);
    if (i == DIGITS - 1 || (-(1 << 20) < digit && digit < 1 << 20)) {
      n->v[i] -= multiple * digit;
    } else {
      FOR(t, P_TERM_COUNT) {
        int position = p_terms[t].position;
        if (i == position / DIGIT_BITS) number_add_limb(n, -multiple * p_terms[t].factor, position);
      }
    }
  }
  FOR(i, DIGITS - 1) {
    n->v[i + 1] += n->v[i] >> DIGIT_BITS;
    n->v[i] &= DIGIT_MASK;
  }
}

/* All ones if a carried n is below p. */
INLINE u64 number_below_p(const number *n) {
  number difference = *n;
  number_sub_p(&difference, 1);
  return mask_if_negative(difference.v[DIGITS - 1]);
}

/* Makes n canonical. Its magnitude must be below 2^(P_BITS + 40), and its top digit below 2^62. */
NOINLINE void number_reduce(number *n) {
  number r = *n;
  number_sub_p(&r, 0);
  number_sub_p(&r, r.v[DIGITS - 1] >> TOP_BITS); /* within 2^41 (2^P_BITS - p) of [0, 2^P_BITS) */
  if (P_BITS - p_terms[0].position < 43)         /* P-256, where that takes off only 31 bits */
    number_sub_p(&r, r.v[DIGITS - 1] >> TOP_BITS);
  number_sub_p(&r, r.v[DIGITS - 1] >> TOP_BITS); /* in [0, 2^P_BITS) */
  number_sub_p(&r, (i64)(~number_below_p(&r) & 1));
  *n = r;
}

/* All ones if a canonical n is 0. */
INLINE u64 number_is_zero(const number *n) {
  u64 any = 0;
  FOR(i, DIGITS) any |= (u64)n->v[i];
  return mask_if_zero(any);
}

enum { NUMBER_WORDS = (P_BYTES + 3) / 4 };

/* The P_BYTES bytes as they are: carried, but not reduced. */
INLINE void number_load(number *n, const u8 *bytes) {
  u32 words[NUMBER_WORDS] = {0};
  memcpy(words, bytes, P_BYTES);
  *n = (number){{0}};
  FOR(i, NUMBER_WORDS) number_add_limb(n, words[i], 32 * i);
  number_sub_p(n, 0);
}

/* RFC 7748's rule: drop the bits from P_BITS up, then reduce. */
INLINE void number_load_reduced(number *n, const u8 *bytes) {
  number_load(n, bytes);
  n->v[DIGITS - 1] &= (i64)LOW_BITS(TOP_BITS);
  number_sub_p(n, (i64)(~number_below_p(n) & 1));
}

/* P_BYTES bytes of a canonical n. */
INLINE void number_store(u8 *bytes, const number *n) {
  u32 words[NUMBER_WORDS];
  FOR(i, NUMBER_WORDS) words[i] = (u32)number_bits(n, 32 * i, 32);
  memcpy(bytes, words, P_BYTES);
}
