/* 2^221 - 3 on four signed limbs of 56 bits, modulo t^4 - 24 = 8p, without a multiplication.
 * With operands below 2^58.01, a column is below 73 * 2^116.02 < 2^122.3. No curve of the suite
 * uses this field; it is here for the benchmarks of Granger and Scott's Algorithm 3. */
#pragma once

enum { FE_LIMBS = 4, FE_RADIX = 56, FE_WRAP = 24 };
#define FE_PRODUCT INLINE
#include "signed_limbs.h"
