/* Ted1271gls: -mu x^2 + y^2 = 1 + 109 mu x^2 y^2 over Fp2, with mu = 2 + i.
 * curve/parts/element.h explains the form of the constants. */
#pragma once
#include "../prime/p1271.h"

#define FIELD_DEGREE 2
#define SCALAR_BITS 252
#define SCALAR_BYTES 32
#define COFACTOR 4
#define CURVE_A {-2, -1}
#define CURVE_D {218, 109}
#define CURVE_ORDER {0xce9b68e3b09e01a5, 0xa6261414c0dc87d3, 0xffffffffffffffff, 0x0fffffffffffffff}
#define BASE_X {{2}, {0}}
#define BASE_Y {{0xc19841a004eaf3f1, 0x58073d88c4297366}, {0x91ee24901bf9aba4, 0x01ce57e6fcb66e96}}
