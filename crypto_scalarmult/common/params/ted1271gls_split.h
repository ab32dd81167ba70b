/* Ted1271gls's endomorphism psi(x, y) = (cx conj(x), conj(y)) and its lattice. On the
 * subgroup of order r, psi is [lambda] for lambda = (p - 1) / t, where t = -14241963124919847500 is
 * the trace of the untwisted curve over Fp. curve/gls.h explains the names. */
#pragma once
#include "ted1271gls.h"

/* cx = mu^((p - 1) / 2) */
#define GLS_PSI_X {0x96a54b277c21f476, 0x260cf396b12ccde7, 0x2d4a964ef843e8ec, 0x4c19e72d62599bcf}

/* A = (p - 1) / 2, B = |t| / 2, and the sign of t */
#define GLS_LONG {0xffffffffffffffff, 0x3fffffffffffffff}
#define GLS_SHORT {0x62d2cf00a287a526, 0x0000000000000000}
#define GLS_SIGN (-1)
/* round(2^320 A / r) */
#define GLS_LONG_RATIO                                                                             \
  {0x767afacfc8de0b0c, 0x0000000000000006, 0x0000000000000000, 0x0000000000000004}
/* round(2^320 B / r) */
#define GLS_SHORT_RATIO                                                                            \
  {0x0000000000000023, 0x2d2cf00a287a5260, 0x0000000000000006, 0x0000000000000000}
/* The length of A + B */
#define SPLIT_BITS 127
