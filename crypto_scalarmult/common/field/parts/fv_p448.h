/* The limbs that both `fv` fields of 2^448 - 2^224 - 1 use (docs/design/x448.md).
 *
 * An element is f0 + f1 phi, for phi = 2^224, and phi^2 = phi + 1. Each half is five limbs in the
 * radix t = 2^45, the last of 44 bits. So t^5 = 2 phi, and in a product of two halves by two,
 *
 *   a term of column k + 5 joins column k with 2 phi g = 2 g1 + 2 (g0 + g1) phi in place of g.
 *
 * The including header gives FV_BIAS_SHIFT. */
#pragma once
#ifndef PRIME_P448
#error "include prime/p448.h, or a curve on it, first: this field takes no other prime"
#endif

enum { FV_LIMBS = 10, FV_HALF = 5, FV_WIDTH = 45 };
#define FV_POSITION(i) (FV_WIDTH * (i) - (i) / FV_HALF)
#include "fv_integers.h"
