/* 2^221 - 3 on four signed limbs of 56 bits, modulo t^4 - 24 = 8p, without a multiplication.
 * An operand may hold five carried elements: 24 times a limb then fits a word, and a column is
 * below 73 * 25.01 * 2^112 < 2^123. No curve of the suite uses this field; it is here for the
 * benchmarks of Granger and Scott's Algorithm 3. */
#pragma once
#ifndef PRIME_P2213
#error "include prime/p2213.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FE_LIMBS = 4, FE_RADIX = 56, FE_WRAP = 24 };
#define FE_PRODUCT INLINE
#include "parts/signed_limbs.h"
