/* Ted256189: -x^2 + y^2 = 1 + d x^2 y^2.
 * curve/parts/element.h explains the form of the constants. */
#pragma once
#include "../prime/p256189.h"

#define SCALAR_BITS 255
#define SCALAR_BYTES 32
#define COFACTOR 4
#define CURVE_A {-1}
#define CURVE_D {358}
#define CURVE_ORDER {0x9da0c73c6565e08d, 0x304447e4b9c528a5, 0x0000000000000000, 0x4000000000000000}
#define BASE_X {{0xb3c494f82a81fd78, 0x28ed9d1d310cf433, 0x0cb526ab85463c2a, 0x37614619d51b0708}}
#define BASE_Y {{3}}
