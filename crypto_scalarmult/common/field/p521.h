/* 2^521 - 1 on nine signed limbs of 58 bits, modulo t^9 - 2 = 2p, without a multiplication.
 * With operands below 2^60.01, a column is below 17 * 2^120.02 < 2^124.2. */
#pragma once

enum { FE_LIMBS = 9, FE_RADIX = 58, FE_WRAP = 2 };
#define FE_PRODUCT NOINLINE
#include "signed_limbs.h"
