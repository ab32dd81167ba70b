/* `limb` of interface/quad.h as four doubles. Sums are exact, as limbs are small integers. */
#pragma once
#include "lanes.h"
#include "rounding.h"
#include "select.h"

typedef dvec limb;

INLINE limb limb_zero(void) { return dvec_zero(); }
INLINE limb limb_add(limb x, limb y) { return dvec_add(x, y); }
INLINE limb limb_sub(limb x, limb y) { return dvec_sub(x, y); }
INLINE limb limb_add_scaled(limb x, limb y, int a, int b, int c, int d) {
  return dvec_fma(y, dvec_quad(a, b, c, d), x);
}

#define limb_blend dvec_blend
/* Before Zen 4, AMD's cores are slow at the general shuffle, so it is the last resort. */
#define limb_shuffle(x, ...)                                                                       \
  (STAYS_IN_PAIRS(__VA_ARGS__) ? dvec_from_bits(vec_in_pairs(dvec_bits(x), __VA_ARGS__))           \
   : TWO_BITS_EACH(__VA_ARGS__) == TWO_BITS_EACH(2, 3, 0, 1) ? dvec_flip(x)                        \
                                                             : dvec_shuffle(x, __VA_ARGS__))

INLINE limb limb_shuffle_swapped(limb x, vec swap, int a, int b, int c, int d) {
  vec control = vec_xor(swap, vec_quad(a % 2 * 2, b % 2 * 2, c % 2 * 2, d % 2 * 2));
  return dvec_from_bits(vec_pick_in_pairs(dvec_bits(x), control));
}

INLINE limb limb_swap_pairs_if(limb x, u64 mask) {
  return limb_shuffle_swapped(x, vec_all(mask), ABCD);
}

INLINE limb limb_choose(vec mask, limb if_set, limb if_clear) {
  return dvec_choose(mask, if_set, if_clear);
}

#define WITH_LIMB_ROUNDING ROUNDING_TO_NEAREST
