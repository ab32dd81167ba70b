/* Choosing and negating lanes, for the code of our own design. */
#pragma once
#include "pairs.h"

/* A mask that is all ones in the lanes where x, which must be below 2^63, is zero. It is hidden, so
 * that the compiler cannot turn its uses into masked loads, whose addresses would be secret. */
INLINE vec vec_mask_if_zero(vec x) {
  return vec_opaque(vec_sub(vec_zero(), vec_shr(vec_sub(x, vec_all(1)), 63)));
}

INLINE vec vec_choose(vec mask, vec if_set, vec if_clear) {
  return vec_xor(if_clear, vec_and(mask, vec_xor(if_set, if_clear)));
}

/* Exchanges the lanes that are `distance` apart: 1, 2 or 4. */
INLINE vec vec_exchange(vec x, int distance) {
#if VEC_LANES == 8
  if (distance == 4) return vec_pairs(x, x, CDAB);
#endif
  return distance == 2 ? vec_flip(x) : vec_swap_pairs(x);
}

#if VEC_LANES == 8
/* (x0, -x1, x2, -x3, ...) */
INLINE vec vec_negate_odds(vec x) { return _mm512_mask_sub_epi64(x, 0xaa, vec_zero(), x); }
#elif defined(__FMA__)
#include "double.h"
/* vec_choose in one instruction. With AVX-512, compilers would make the blend a masked load. */
INLINE dvec dvec_choose(vec mask, dvec if_set, dvec if_clear) {
#ifdef __AVX512VL__
  return dvec_from_bits(vec_choose(mask, dvec_bits(if_set), dvec_bits(if_clear)));
#else
  return _mm256_blendv_pd(if_clear, if_set, dvec_from_bits(mask));
#endif
}
#endif

/* vec_choose for a mask that is all ones or zero in each lane, in one instruction. */
INLINE vec vec_choose_lanes(vec mask, vec if_set, vec if_clear) {
#if VEC_LANES == 4 && defined(__FMA__)
  return dvec_bits(dvec_choose(mask, dvec_from_bits(if_set), dvec_from_bits(if_clear)));
#else
  return vec_choose(mask, if_set, if_clear);
#endif
}
