/* More ways to move the pairs of lanes of an integer vector. Each is one instruction. */
#pragma once
#include "integer.h"

#if VEC_LANES == 4
/* Within each pair, (x1, y0). */
INLINE vec vec_straddle(vec x, vec y) { return _mm256_alignr_epi8(y, x, 8); }
/* (x2, x3, x0, x1). Before Zen 4, AMD's cores do this faster than vec_shuffle. */
INLINE vec vec_flip(vec x) { return _mm256_permute2x128_si256(x, x, 1); }
#else
/* AVX-512F has these shuffles only for doubles. */
#define VEC_AS_DOUBLES(x) _mm512_castsi512_pd(x)
INLINE vec vec_straddle(vec x, vec y) {
  return _mm512_castpd_si512(_mm512_shuffle_pd(VEC_AS_DOUBLES(x), VEC_AS_DOUBLES(y), 0x55));
}
/* y's lower quad, and the upper quad of vec_straddle(x, y). */
INLINE vec vec_straddle_upper(vec x, vec y) {
  __m512d d = VEC_AS_DOUBLES(y);
  return _mm512_castpd_si512(_mm512_mask_shuffle_pd(d, 0xf0, VEC_AS_DOUBLES(x), d, 0x55));
}
/* Lanes (a, b) of each pair in the lower quad, and lanes (c, d) of each in the upper. */
#define vec_within_pairs(x, a, b, c, d)                                                            \
  _mm512_castpd_si512(                                                                             \
      _mm512_permute_pd(VEC_AS_DOUBLES(x), 5 * ((a) | (b) << 1 | (c) << 4 | (d) << 5)))
INLINE vec vec_flip(vec x) { return vec_shuffle(x, CDAB); }

/* The first two pairs of that order from x, and the last two from y. */
#define vec_pairs(x, y, ...) _mm512_shuffle_i64x2(x, y, TWO_BITS_EACH(__VA_ARGS__))
/* x's lane where that bit of `which` is 0 and y's where it is 1; and the same by pairs. The choice
 * must not be secret. */
INLINE vec vec_blend_lanes(vec x, vec y, int which) {
  return _mm512_mask_blend_epi64((__mmask8)which, x, y);
}
INLINE vec vec_blend_pairs(vec x, vec y, int a, int b, int c, int d) {
  return vec_blend_lanes(x, y, 3 * (a | b << 2 | c << 4 | d << 6));
}

INLINE vec vec_eight(u64 a, u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, u64 h) {
  return _mm512_set_epi64(h, g, f, e, d, c, b, a);
}
/* Lane i is lane from[i] of x. With two sources, y's lanes count from 8. */
INLINE vec vec_pick(vec x, vec from) { return _mm512_permutexvar_epi64(from, x); }
INLINE vec vec_pick2(vec x, vec y, vec from) { return _mm512_permutex2var_epi64(x, from, y); }
#endif
