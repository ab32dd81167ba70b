/* AVX-512 IFMA: products of the low 52 bits of each lane, added to a 64-bit accumulator. */
#pragma once
#if !defined(__AVX512IFMA__) || !defined(__AVX512VL__)
#error "needs AVX-512 IFMA"
#endif
#include "integer.h"

/* sum + (x y mod 2^52), and sum + floor(x y / 2^52). */
INLINE vec vec_add_low52(vec sum, vec x, vec y) { return VEC_OP(madd52lo_epu64)(sum, x, y); }
INLINE vec vec_add_high52(vec sum, vec x, vec y) { return VEC_OP(madd52hi_epu64)(sum, x, y); }
