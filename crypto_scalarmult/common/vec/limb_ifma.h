/* `limb` of interface/quad.h as four signed integers, with the masks of AVX-512VL. */
#pragma once
#include "ifma.h"
#include "lanes.h"
#include "select.h"
#if VEC_LANES != 4
#error "define no VEC_LANES: this field has four"
#endif

typedef vec limb;

INLINE limb limb_zero(void) { return vec_zero(); }
INLINE limb limb_add(limb x, limb y) { return vec_add(x, y); }
INLINE limb limb_sub(limb x, limb y) { return vec_sub(x, y); }

/* The masks here are constants. */
INLINE limb limb_add_scaled(limb x, limb y, int a, int b, int c, int d) {
#define LIMB_WHERE(test) ((a test) | (b test) << 1 | (c test) << 2 | (d test) << 3)
  FOR(i, 2) {
    if (LIMB_WHERE(> i) != 0) x = vec_add_where(x, y, LIMB_WHERE(> i));
    if (LIMB_WHERE(< -i) != 0) x = vec_sub_where(x, y, LIMB_WHERE(< -i));
  }
  return x;
#undef LIMB_WHERE
}

#define limb_blend(x, y, ...) vec_take_where(x, y, ONE_BIT_EACH(__VA_ARGS__))
/* Within pairs a shuffle is quicker. */
#define limb_shuffle(x, ...)                                                                       \
  (STAYS_IN_PAIRS(__VA_ARGS__) ? vec_in_pairs(x, __VA_ARGS__) : vec_shuffle(x, __VA_ARGS__))

INLINE limb limb_shuffle_swapped(limb x, vec swap, int a, int b, int c, int d) {
  vec control = vec_xor(swap, vec_quad(a % 2 * 2, b % 2 * 2, c % 2 * 2, d % 2 * 2));
  return vec_pick_in_pairs(x, control);
}

INLINE limb limb_swap_pairs_if(limb x, u64 mask) {
  return limb_shuffle_swapped(x, vec_all(mask), ABCD);
}

INLINE limb limb_choose(vec mask, limb if_set, limb if_clear) {
  return vec_choose(mask, if_set, if_clear);
}

/* Integers have no rounding mode. */
#define WITH_LIMB_ROUNDING(call) call
