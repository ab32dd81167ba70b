/* Jac1271gls's endomorphism psi(x, y) = (cx conj(x), cy conj(y)) and its lattice. On the
 * subgroup of order r, psi is [lambda] for lambda = (p - 1) / t, where t = 3604275729619761575 is
 * the trace of the untwisted curve over Fp. curve/gls.h explains the names. */
#pragma once
#include "jac1271gls.h"

/* cx = mu^(1 - p) = (3 + 4i) / 5 */
#define GLS_PSI_X {0x999999999999999a, 0x1999999999999999, 0xcccccccccccccccd, 0x4ccccccccccccccc}
/* cy = mu^(3 (1 - p) / 2) */
#define GLS_PSI_Y {0x1afac10f88821962, 0x12b04e814703d49c, 0x6f755142fe73fb62, 0x426b94a2ad451f29}

/* A = p - 1, B = |t|, and the sign of t */
#define GLS_LONG {0xfffffffffffffffe, 0x7fffffffffffffff}
#define GLS_SHORT {0x3204f5ae088c39a7, 0x0000000000000000}
#define GLS_SIGN 1
/* round(2^320 A / r) */
#define GLS_LONG_RATIO                                                                             \
  {0xb1d07f7b5b931368, 0x0000000000000007, 0x0000000000000000, 0x0000000000000002}
/* round(2^320 B / r) */
#define GLS_SHORT_RATIO                                                                            \
  {0x0000000000000006, 0xc813d6b82230e69c, 0x0000000000000000, 0x0000000000000000}
/* The length of A + B */
#define SPLIT_BITS 128
