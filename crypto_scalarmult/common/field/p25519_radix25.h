/* 2^255 - 19 on ten limbs of 26 and 25 bits, for machines that multiply 32 by 32 bits. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#include "../word.h"

typedef u32 limb;
typedef u64 column;
enum { FE_LIMBS = 10, FE_WIDE_CARRIES = 0 };
#define FE_CARRY_ORDER 0, 4, 1, 5, 2, 6, 3, 7, 4, 8, 9, 0
#define FE_PRODUCT NOINLINE
#include "parts/p25519_scalar.h"
