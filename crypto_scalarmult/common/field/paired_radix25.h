/* Limbs of 2^255 - 19 for paired.h: ten unsigned integers of 26 and 25 bits.
 *
 * A carried limb has a size below 1.01, and an operand of a product
 * may reach 3.3: 19 times it must fit 32 bits. A column is below 125 * 3.3^2 * 2^52 < 2^62.5.
 * The eight-lane fields carry less tightly; their bounds are in paired_carry.h. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#include "../number.h"
#include "../vec/pairs.h"

enum { LIMBS = 10 };
typedef vec lanes;
#define LANES(operation) vec_##operation

INLINE int limb_position(int i) { return (51 * i + 1) / 2; }
INLINE int limb_width(int i) { return 26 - i % 2; }
/* Limb i of p. */
INLINE u64 limb_of_p(int i) { return LOW_BITS(limb_width(i)) - (i ? 0 : 18); }

INLINE lanes lanes_pair(u64 even, u64 odd) { return vec_quad(even, odd, even, odd); }
/* Vector k of m p, as every element. */
INLINE lanes lanes_of_p(int k, u64 m) {
  return lanes_pair(m * limb_of_p(2 * k), m * limb_of_p(2 * k + 1));
}

/* Limbs 2k and 2k + 1, from and to integers. */
INLINE lanes lanes_from_integers(const u64 limbs[VEC_LANES], int k) {
  (void)k;
  return vec_load(limbs);
}
INLINE void lanes_to_integers(u64 limbs[VEC_LANES], lanes x, int k) {
  (void)k;
  vec_store(limbs, x);
}

INLINE lanes lanes_mul_add(lanes x, lanes y, lanes sum) {
  return vec_opaque(vec_add(sum, vec_mul(x, y)));
}
INLINE lanes lanes_constant(u64 c) { return vec_all(c); }

/* 2^255 = 19, in the chosen lanes of each pair. */
INLINE lanes lanes_wrap(lanes x, int even, int odd) {
  return vec_opaque(vec_mul(x, lanes_pair(even ? 19 : 1, odd ? 19 : 1)));
}

/* Two odd limbs have one bit more between them than the even limb where their product lands. This
 * doubles the chosen lanes of each pair. */
INLINE lanes lanes_excess(lanes x, int even, int odd) {
  return vec_opaque(vec_shl_each(x, lanes_pair((u64)even, (u64)odd)));
}

/* x - y + 2p, for vector k of a carried y. */
INLINE lanes lanes_difference(lanes x, lanes y, int k) {
  return vec_add(x, vec_opaque(vec_sub(lanes_of_p(k, 2), y)));
}
/* x + y in one element of each quad and x - y + 2p in the other, for vector k of a carried y. */
INLINE lanes lanes_add_or_sub(lanes x, lanes y, int k, int subtract_upper) {
  lanes minus = vec_sub(lanes_of_p(k, 2), y);
  return vec_add(x, subtract_upper ? vec_blend(y, minus, LANES_CD) : vec_blend(minus, y, LANES_CD));
}

/* Carries out of limb i, where each lane is another element. */
INLINE void lanes_carry(lanes *limb, lanes *next, int i) {
  lanes carry = vec_shr(*limb, limb_width(i));
  *limb = vec_and(*limb, vec_all(LOW_BITS(limb_width(i))));
  *next = vec_add(*next, carry);
  if (i < LIMBS - 1) return;
  /* 19 = 1 + 2 + 16, as this carry may exceed the 32 bits that vec_mul reads. */
  *next = vec_add(*next, vec_opaque(vec_add(vec_shl(carry, 1), vec_opaque(vec_shl(carry, 4)))));
}

INLINE lanes lanes_and_mask(lanes x, vec mask) { return vec_and(x, mask); }

#include "parts/paired.h"
