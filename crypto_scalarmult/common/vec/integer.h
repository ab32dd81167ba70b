/* Vectors of 64-bit integer lanes: four with AVX2, or eight with AVX-512 if VEC_LANES is 8.
 * Each function is one instruction. A quad is four lanes, so eight lanes are two quads. */
#pragma once
#include "../lane_names.h"
#include "../word.h"

#ifndef VEC_LANES
#define VEC_LANES 4
#endif
#if VEC_LANES == 4 && !defined(__AVX2__)
#error "needs AVX2"
#elif VEC_LANES == 8 && !defined(__AVX512F__)
#error "needs AVX-512"
#endif
#include <immintrin.h>

#if VEC_LANES == 4
typedef __m256i vec;
#define VEC_OP(name) _mm256_##name
#define VEC_BITWISE(name) _mm256_##name##_si256
INLINE vec vec_all(u64 x) { return _mm256_set1_epi64x((i64)x); }
INLINE vec vec_quad(u64 a, u64 b, u64 c, u64 d) { return _mm256_setr_epi64x(a, b, c, d); }
/* Each quad of x in that order. */
#define vec_shuffle(x, ...) _mm256_permute4x64_epi64(x, TWO_BITS_EACH(__VA_ARGS__))
/* In each quad, y in that set of lanes and x in the others. */
#define vec_blend(x, y, ...) _mm256_blend_epi32(x, y, 3 * TWO_BITS_EACH(__VA_ARGS__))
/* Half-lane i of the result is the half-lane of x that half-lane i of `from` names. */
INLINE vec vec_permute32(vec x, vec from) { return _mm256_permutevar8x32_epi32(x, from); }
#else
typedef __m512i vec;
#define VEC_OP(name) _mm512_##name
#define VEC_BITWISE(name) _mm512_##name##_si512
INLINE vec vec_all(u64 x) { return _mm512_set1_epi64((i64)x); }
INLINE vec vec_quad(u64 a, u64 b, u64 c, u64 d) { return _mm512_set4_epi64(d, c, b, a); }
#define vec_shuffle(x, ...) _mm512_permutex_epi64(x, TWO_BITS_EACH(__VA_ARGS__))
#define vec_blend(x, y, ...) _mm512_mask_blend_epi64(0x11 * ONE_BIT_EACH(__VA_ARGS__), x, y)
INLINE vec vec_permute32(vec x, vec from) { return _mm512_permutexvar_epi32(from, x); }
#endif

INLINE vec vec_zero(void) { return VEC_BITWISE(setzero)(); }
INLINE vec vec_load(const u64 lanes[VEC_LANES]) { return VEC_BITWISE(loadu)((const void *)lanes); }
INLINE void vec_store(u64 lanes[VEC_LANES], vec x) { VEC_BITWISE(storeu)((void *)lanes, x); }

INLINE vec vec_add(vec x, vec y) { return VEC_OP(add_epi64)(x, y); }
INLINE vec vec_sub(vec x, vec y) { return VEC_OP(sub_epi64)(x, y); }
/* The product of the low 32 bits of each lane. */
INLINE vec vec_mul(vec x, vec y) { return VEC_OP(mul_epu32)(x, y); }
INLINE vec vec_shl(vec x, int n) { return VEC_OP(slli_epi64)(x, n); }
INLINE vec vec_shr(vec x, int n) { return VEC_OP(srli_epi64)(x, n); }
INLINE vec vec_shl_each(vec x, vec n) { return VEC_OP(sllv_epi64)(x, n); }
INLINE vec vec_shr_each(vec x, vec n) { return VEC_OP(srlv_epi64)(x, n); }
INLINE vec vec_and(vec x, vec y) { return VEC_BITWISE (and)(x, y); }
INLINE vec vec_or(vec x, vec y) { return VEC_BITWISE(or)(x, y); }
INLINE vec vec_xor(vec x, vec y) { return VEC_BITWISE(xor)(x, y); }

/* On the two 32-bit halves of each lane, separately. */
INLINE vec vec_add32(vec x, vec y) { return VEC_OP(add_epi32)(x, y); }
INLINE vec vec_sub32(vec x, vec y) { return VEC_OP(sub_epi32)(x, y); }
INLINE vec vec_shr32_each(vec x, vec n) { return VEC_OP(srlv_epi32)(x, n); }

/* Within each pair of lanes, which is faster than vec_shuffle: (x1, x0), (x0, y0), (x1, y1). */
INLINE vec vec_swap_pairs(vec x) { return VEC_OP(shuffle_epi32)(x, 0x4e); }
INLINE vec vec_evens(vec x, vec y) { return VEC_OP(unpacklo_epi64)(x, y); }
INLINE vec vec_odds(vec x, vec y) { return VEC_OP(unpackhi_epi64)(x, y); }

/* No instruction. It hides x from the compiler, which then cannot re-associate a sum, turn a
 * product by a constant into shifts, or fold a load into the next instruction. */
INLINE vec vec_opaque(vec x) {
  __asm__("" : "+v"(x));
  return x;
}

/* vec_shuffle of x, or where `swap` is all ones, of x with the two pairs of each quad exchanged.
 * One instruction, once its index is made. */
INLINE vec vec_shuffle_swapped(vec x, u64 swap, int a, int b, int c, int d) {
  const u64 both = ((u64)1 << 32) + 1;
  const int lanes[4] = {a, b, c, d};
  u64 from[VEC_LANES];
  FOR(i, VEC_LANES) from[i] = 2 * (i / 4 * 4 + lanes[i % 4]) * both + ((u64)1 << 32);
  return vec_permute32(x, vec_xor(vec_load(from), vec_all(swap & 4 * both)));
}
