/* NIST P-256: y^2 = x^3 - 3 x + b.
 * curve/parts/element.h explains the form of the constants. */
#pragma once
#include "../prime/p256.h"

#define SCALAR_BITS 256
#define SCALAR_BYTES 32
#define COFACTOR 1
#define CURVE_A {-3}
#define CURVE_B {{0x3bce3c3e27d2604b, 0x651d06b0cc53b0f6, 0xb3ebbd55769886bc, 0x5ac635d8aa3a93e7}}
#define CURVE_ORDER {0xf3b9cac2fc632551, 0xbce6faada7179e84, 0xffffffffffffffff, 0xffffffff00000000}
#define BASE_X {{0xf4a13945d898c296, 0x77037d812deb33a0, 0xf8bce6e563a440f2, 0x6b17d1f2e12c4247}}
#define BASE_Y {{0xcbb6406837bf51f5, 0x2bce33576b315ece, 0x8ee7eb4a7c0f9e16, 0x4fe342e2fe1a7f9b}}
