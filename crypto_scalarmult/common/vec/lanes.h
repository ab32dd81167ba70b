/* What the limbs of quad fields need beyond integer.h, on four lanes. Each is one instruction. */
#pragma once
#include "integer.h"

/* vec_shuffle for an order that stays within the pairs. */
#define vec_in_pairs(x, ...)                                                                       \
  _mm256_castpd_si256(_mm256_permute_pd(_mm256_castsi256_pd(x), IN_PAIRS_BITS(__VA_ARGS__)))

/* Each lane takes the lane of its pair that bit 1 of `from` names. */
INLINE vec vec_pick_in_pairs(vec x, vec from) {
  return _mm256_castpd_si256(_mm256_permutevar_pd(_mm256_castsi256_pd(x), from));
}

#ifdef __AVX512VL__
/* x + y, x - y or y in the lanes whose bit of `which` is set, and x in the others. The choice must
 * not be secret. */
INLINE vec vec_add_where(vec x, vec y, int which) {
  return _mm256_mask_add_epi64(x, (__mmask8)which, x, y);
}
INLINE vec vec_sub_where(vec x, vec y, int which) {
  return _mm256_mask_sub_epi64(x, (__mmask8)which, x, y);
}
INLINE vec vec_take_where(vec x, vec y, int which) {
  return _mm256_mask_blend_epi64((__mmask8)which, x, y);
}
#endif
