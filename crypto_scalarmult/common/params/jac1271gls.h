/* Jac1271gls: y^2 = x^3 - 3 mu^2 x + 44 mu^3 over Fp2, with mu = 2 + i.
 * curve/parts/element.h explains the form of the constants. */
#pragma once
#include "../prime/p1271.h"

#define FIELD_DEGREE 2
#define SCALAR_BITS 254
#define SCALAR_BYTES 32
#define COFACTOR 1
#define CURVE_A {-9, -12}
#define CURVE_B {{88}, {484}}
#define CURVE_ORDER {0x0e79156d8ba3caf5, 0x09c5f010948d9d93, 0xfffffffffffffffe, 0x3fffffffffffffff}
#define BASE_X {{1}, {0}}
#define BASE_Y {{0xa3379475f80c1da9, 0x0e55a72d57fceb03}, {0x6edbcec04b803e52, 0x4113b87dac9e9ec8}}
