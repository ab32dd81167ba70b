/* 2^255 - 19 on five limbs of 51 bits (Bernstein, Duif, Lange, Schwabe and Yang). */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif
#if defined(WORD_32) || !defined(__SIZEOF_INT128__)
#error "needs a 128-bit integer type"
#endif

#include "../word.h"

typedef u64 limb;
typedef u128 column;
enum { FE_LIMBS = 5, FE_WIDE_CARRIES = 4 };
#define FE_CARRY_ORDER 0, 1, 2, 3, 4, 0
#define FE_PRODUCT INLINE
#include "parts/p25519_scalar.h"
