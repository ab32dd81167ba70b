/* `limb` of interface/quad.h as two quads of signed integers, which move alike. */
#pragma once
#define VEC_LANES 8
#include "select.h"

typedef vec limb;

INLINE limb limb_zero(void) { return vec_zero(); }
INLINE limb limb_add(limb x, limb y) { return vec_add(x, y); }
INLINE limb limb_sub(limb x, limb y) { return vec_sub(x, y); }

/* The masks here are constants. */
INLINE limb limb_add_scaled(limb x, limb y, int a, int b, int c, int d) {
#define LIMB_WHERE(test) (0x11 * ((a test) | (b test) << 1 | (c test) << 2 | (d test) << 3))
  FOR(i, 2) {
    if (LIMB_WHERE(> i) != 0) x = _mm512_mask_add_epi64(x, LIMB_WHERE(> i), x, y);
    if (LIMB_WHERE(< -i) != 0) x = _mm512_mask_sub_epi64(x, LIMB_WHERE(< -i), x, y);
  }
  return x;
#undef LIMB_WHERE
}

#define limb_blend vec_blend
#define limb_shuffle(x, ...)                                                                       \
  (STAYS_IN_PAIRS(__VA_ARGS__) ? _mm512_castpd_si512(_mm512_permute_pd(                            \
                                     VEC_AS_DOUBLES(x), 0x11 * IN_PAIRS_BITS(__VA_ARGS__)))        \
                               : vec_shuffle(x, __VA_ARGS__))

INLINE limb limb_shuffle_swapped(limb x, vec swap, int a, int b, int c, int d) {
  vec control = vec_xor(swap, vec_quad(a % 2 * 2, b % 2 * 2, c % 2 * 2, d % 2 * 2));
  return _mm512_castpd_si512(_mm512_permutevar_pd(VEC_AS_DOUBLES(x), control));
}

INLINE limb limb_swap_pairs_if(limb x, u64 mask) {
  return limb_shuffle_swapped(x, vec_all(mask), ABCD);
}

INLINE limb limb_choose(vec mask, limb if_set, limb if_clear) {
  return vec_choose(mask, if_set, if_clear);
}

/* Integers have no rounding mode. */
#define WITH_LIMB_ROUNDING(call) call

/* One value for each quad. */
INLINE vec vec_halves(u64 lower, u64 upper) {
  return vec_eight(lower, lower, lower, lower, upper, upper, upper, upper);
}

INLINE vec vec_load_halves(const u64 lower[4], const u64 upper[4]) {
  return _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)lower)),
                            _mm256_loadu_si256((const void *)upper), 1);
}
