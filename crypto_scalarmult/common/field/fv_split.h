/* 2^255 - 19 or 2^261 - 2^131 - 1 on six doubles, with each product of limbs split exactly by
 * fused multiply-add (docs/design/records-25519.md).
 *
 * For carried operands, a column is below 2^47.3 times the next weight, where the limit is 2^53,
 * and a product has a size below 58. */
#pragma once
#if !defined(PRIME_P25519) && !defined(PRIME_P261)
#error "include prime/p25519.h or prime/p261.h, or a curve on one, first: this field takes no other"
#endif

enum { FV_LIMBS = 6 };
#include "parts/fv_doubles.h"

#if P_BITS == 255
#include "parts/fv_split_p25519.h"
#else
#include "parts/fv_split_p261.h"
#endif
