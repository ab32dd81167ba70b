/* What all fields of interface/fv.h share. A field includes this after its type. */
#pragma once
#include "../../order.h"
#ifndef HAVE_FIELD
#error "include an fv field, which includes this header"
#endif
#include "../../interface/fv.h"

/* The body of a function that returns `expression` for each limb i. */
#define FV_EACH(expression)                                                                        \
  fv r;                                                                                            \
  FOR(i, FV_LIMBS) r.v[i] = expression;                                                            \
  return r

/* `count` bits from `position` up, of FV_WORDS words a lane. */
INLINE vec fv_bits(const vec words[FV_WORDS], int position, int count) {
  int word = position / 64, shift = position % 64;
  vec bits = vec_shr(words[word], shift);
  if (shift + count > 64 && word < FV_WORDS - 1)
    bits = vec_or(bits, vec_shl(words[word + 1], 64 - shift));
  return vec_and(bits, vec_all(LOW_BITS(count)));
}

/* The same of a canonical number a lane. */
INLINE vec fv_number_bits(const number n[VEC_LANES], int position, int count) {
  u64 lanes[VEC_LANES];
  FOR(j, VEC_LANES) lanes[j] = number_bits(&n[j], position, count);
  return vec_load(lanes);
}
