/* Limbs of 2^255 - 19 for paired.h: twelve signed doubles in radix 2^21.25 (Goetschmann, Moser,
 * Streun and Tobler, "Fast implementations of Curve25519 on Intel Skylake", section 4).
 *
 * A limb holds its weight: limb i is a multiple of 2^limb_position(i). Only the first addition of a
 * carry rounds. All else is exact, so fusing a product with a sum changes nothing.
 *
 * In any rounding mode, a carried limb has a size of at most 1.001 (half that, rounding to
 * nearest), and an operand of a product is a sum or difference of two. The
 * terms of a column then total less than 2^52.97 times its weight, so every partial sum is exact.
 * There is no room for a third summand. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#include "../number.h"
#include "../vec/rounding.h"

enum { LIMBS = 12 };
typedef dvec lanes;
#define LANES(operation) dvec_##operation
/* A carry is inexact on purpose, which would trap where the caller has unmasked that exception. */
#define TUPLE_RUN ROUNDING_TO_NEAREST

INLINE int limb_position(int i) { return (85 * i + 3) / 4; }
INLINE int limb_width(int i) { return limb_position(i + 1) - limb_position(i); }

INLINE double two_to(int exponent) {
  union {
    u64 bits;
    double value;
  } power = {(u64)(1023 + exponent) << 52};
  return power.value;
}
#define LIMB_WRAP 0x13p-255 /* 19 * 2^-255, which is 1 modulo p */

/* Doubles within a third of this are the multiples of 2^limb_position(i), and their bits count up
 * by one. */
INLINE double limb_rounder(int i) { return 3 * two_to(limb_position(i) + 51); }

INLINE lanes lanes_pair(double even, double odd) { return dvec_quad(even, odd, even, odd); }

/* Limbs 2k and 2k + 1, from and to signed integers. */
INLINE lanes lanes_from_integers(const u64 limbs[VEC_LANES], int k) {
  lanes rounder = lanes_pair(limb_rounder(2 * k), limb_rounder(2 * k + 1));
  return dvec_sub(dvec_from_bits(vec_add(vec_load(limbs), dvec_bits(rounder))), rounder);
}
INLINE void lanes_to_integers(u64 limbs[VEC_LANES], lanes x, int k) {
  lanes rounder = lanes_pair(limb_rounder(2 * k), limb_rounder(2 * k + 1));
  vec_store(limbs, vec_sub(dvec_bits(dvec_add(x, rounder)), dvec_bits(rounder)));
}

INLINE lanes lanes_mul_add(lanes x, lanes y, lanes sum) { return dvec_fma(x, y, sum); }
INLINE lanes lanes_constant(u64 c) { return dvec_all((double)c); }

/* Reduces the chosen lanes of each pair by 255 bits. */
INLINE lanes lanes_wrap(lanes x, int even, int odd) {
  return dvec_mul(x, lanes_pair(even ? LIMB_WRAP : 1, odd ? LIMB_WRAP : 1));
}

/* Limbs that hold their weight need no doubling. */
INLINE lanes lanes_excess(lanes x, int even, int odd) {
  (void)even, (void)odd;
  return x;
}

INLINE lanes lanes_difference(lanes x, lanes y, int k) {
  (void)k;
  return dvec_sub(x, y);
}
/* x + y in one element and x - y in the other. */
INLINE lanes lanes_add_or_sub(lanes x, lanes y, int k, int subtract_upper) {
  (void)k;
  dvec signs = subtract_upper ? dvec_quad(0.0, 0.0, -0.0, -0.0) : dvec_quad(-0.0, -0.0, 0.0, 0.0);
  return dvec_add(x, dvec_xor(y, signs));
}

/* Carries out of limb i, where each lane is another element. One subtraction is a product by 1,
 * since most cores have separate units for products, which would stand idle. */
INLINE void lanes_carry(lanes *limb, lanes *next, int i) {
  lanes rounder = dvec_all(limb_rounder(i + 1));
  lanes carry = dvec_sub(dvec_add(*limb, rounder), rounder);
  *next = i < LIMBS - 1 ? dvec_add(*next, carry) : dvec_fma(carry, dvec_all(LIMB_WRAP), *next);
  *limb = dvec_fnma(carry, dvec_opaque(dvec_all(1)), *limb);
}

INLINE lanes lanes_and_mask(lanes x, vec mask) { return dvec_and(x, dvec_from_bits(mask)); }

#include "parts/paired.h"
