/* p25519_radix51.h with Granger and Scott's Algorithm 4 as its multiplication: 15 limb products in
 * place of 25. The columns are the schoolbook method's, so the same bounds hold. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#define FE_OWN_MUL
#include "p25519_radix51.h"
enum { FE_RADIX = 51, FE_WRAP = 19 };
#include "crandall_gs.h"
