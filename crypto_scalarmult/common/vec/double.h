/* Vectors of VEC_LANES doubles, with fused multiply-add. Each function is at most one instruction,
 * and lanes move as in integer.h.
 *
 * Field code rounds on purpose, as in (a + c) - c, so the compiler must not re-associate. It may
 * still fuse dvec_mul with a later dvec_add or dvec_sub: where a product is meant to round, pass it
 * through dvec_opaque. */
#pragma once
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
#error "needs exact floating point: build without -ffast-math and -fassociative-math"
#elif defined(__clang__)
/* clang has no macro for re-association, but rejects this pragma when it is on. */
#pragma float_control(except, on, push) /* build without -fassociative-math */
#pragma float_control(pop)
#endif
#include "integer.h"
_Static_assert(sizeof 1.0 == 8,
               "needs double constants: build without -fsingle-precision-constant");
#if VEC_LANES == 4 && !defined(__FMA__)
#error "needs FMA"
#endif

#if VEC_LANES == 4
typedef __m256d dvec;
INLINE dvec dvec_from_bits(vec x) { return _mm256_castsi256_pd(x); }
INLINE vec dvec_bits(dvec x) { return _mm256_castpd_si256(x); }
INLINE dvec dvec_quad(double a, double b, double c, double d) { return _mm256_setr_pd(a, b, c, d); }
#define dvec_blend(x, y, ...) _mm256_blend_pd(x, y, ONE_BIT_EACH(__VA_ARGS__))
#define dvec_shuffle(x, ...) _mm256_permute4x64_pd(x, TWO_BITS_EACH(__VA_ARGS__))
/* (x2, x3, x0, x1). Before Zen 4, AMD's cores do this faster than dvec_shuffle. */
INLINE dvec dvec_flip(dvec x) { return _mm256_permute2f128_pd(x, x, 1); }
#else
typedef __m512d dvec;
INLINE dvec dvec_from_bits(vec x) { return _mm512_castsi512_pd(x); }
INLINE vec dvec_bits(dvec x) { return _mm512_castpd_si512(x); }
INLINE dvec dvec_quad(double a, double b, double c, double d) { return _mm512_set4_pd(d, c, b, a); }
#define dvec_blend(x, y, ...) _mm512_mask_blend_pd(0x11 * ONE_BIT_EACH(__VA_ARGS__), x, y)
#define dvec_shuffle(x, ...) _mm512_permutex_pd(x, TWO_BITS_EACH(__VA_ARGS__))
INLINE dvec dvec_flip(dvec x) { return dvec_shuffle(x, CDAB); }
#endif

INLINE dvec dvec_zero(void) { return VEC_OP(setzero_pd)(); }
INLINE dvec dvec_all(double x) { return VEC_OP(set1_pd)(x); }
INLINE dvec dvec_load(const double lanes[VEC_LANES]) { return VEC_OP(loadu_pd)(lanes); }
INLINE void dvec_store(double lanes[VEC_LANES], dvec x) { VEC_OP(storeu_pd)(lanes, x); }

INLINE dvec dvec_add(dvec x, dvec y) { return VEC_OP(add_pd)(x, y); }
INLINE dvec dvec_sub(dvec x, dvec y) { return VEC_OP(sub_pd)(x, y); }
INLINE dvec dvec_mul(dvec x, dvec y) { return VEC_OP(mul_pd)(x, y); }
/* With one rounding: x y + z, x y - z and z - x y. */
INLINE dvec dvec_fma(dvec x, dvec y, dvec z) { return VEC_OP(fmadd_pd)(x, y, z); }
INLINE dvec dvec_fms(dvec x, dvec y, dvec z) { return VEC_OP(fmsub_pd)(x, y, z); }
INLINE dvec dvec_fnma(dvec x, dvec y, dvec z) { return VEC_OP(fnmadd_pd)(x, y, z); }

/* AVX-512F has bitwise operations only for integers. */
INLINE dvec dvec_and(dvec x, dvec y) { return dvec_from_bits(vec_and(dvec_bits(x), dvec_bits(y))); }
INLINE dvec dvec_or(dvec x, dvec y) { return dvec_from_bits(vec_or(dvec_bits(x), dvec_bits(y))); }
INLINE dvec dvec_xor(dvec x, dvec y) { return dvec_from_bits(vec_xor(dvec_bits(x), dvec_bits(y))); }

/* Within each pair of lanes, which is faster than dvec_shuffle: (x1, x0), (x0, y0), (x1, y1). */
INLINE dvec dvec_swap_pairs(dvec x) { return VEC_OP(permute_pd)(x, VEC_LANES == 4 ? 0x5 : 0x55); }
INLINE dvec dvec_evens(dvec x, dvec y) { return VEC_OP(unpacklo_pd)(x, y); }
INLINE dvec dvec_odds(dvec x, dvec y) { return VEC_OP(unpackhi_pd)(x, y); }
/* In each lane, the odd lane of its pair where `odd` is 2, and the even one where it is 0. */
INLINE dvec dvec_within_pairs(dvec x, vec odd) { return VEC_OP(permutevar_pd)(x, odd); }
/* Within each pair, (x1, y0). */
INLINE dvec dvec_straddle(dvec x, dvec y) {
  return VEC_OP(shuffle_pd)(x, y, VEC_LANES == 4 ? 0x5 : 0x55);
}

/* No instruction. It hides x from the compiler, as vec_opaque does. */
INLINE dvec dvec_opaque(dvec x) {
  __asm__("" : "+v"(x));
  return x;
}
