/* E-521: x^2 + y^2 = 1 + d x^2 y^2 (Aranha, Barreto, Pereira and Ricardini).
 * curve/parts/element.h explains the form of the constants. */
#pragma once
#include "../prime/p521.h"

#define SCALAR_BITS 519
#define SCALAR_BYTES 65
#define COFACTOR 4
#define CURVE_A {1}
#define CURVE_D {-376014}
#define CURVE_ORDER                                                                                \
  {0x40ea2435f5180d6b, 0xfbd8c4569a8f1f45, 0x36b8af5e7ec53f04,                                     \
   0x15b6c64746fc85f7, 0xfffffffffffffffd, 0xffffffffffffffff,                                     \
   0xffffffffffffffff, 0xffffffffffffffff, 0x000000000000007f}
#define BASE_X                                                                                     \
  {{0x302a940a2f19ba6c, 0x59d0fb13364838aa, 0xae949d568fc99c60, 0xf6ecc5ccc72434b1,                \
    0x8bf3c9c0c6203913, 0xbfd9f42fc6c818ec, 0xf90cb2296b2878a3, 0x2cb45c48648b189d,                \
    0x0000000000000075}}
#define BASE_Y {{12}}
