/* 2^521 - 1 on nine signed limbs of 58 bits, modulo t^9 - 2 = 2p, without a multiplication.
 * An operand may hold six carried elements: a column is then below 17 * 2^121.2 < 2^125.3. */
#pragma once
#ifndef PRIME_P521
#error "include prime/p521.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FE_LIMBS = 9, FE_RADIX = 58, FE_WRAP = 2 };
#define FE_PRODUCT NOINLINE
#include "parts/signed_limbs.h"
