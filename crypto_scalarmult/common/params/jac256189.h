/* Jac256189: y^2 = x^3 - 3 x + b.
 * curve/parts/element.h explains the form of the constants. */
#pragma once
#include "../prime/p256189.h"

#define SCALAR_BITS 253
#define SCALAR_BYTES 32
#define COFACTOR 10
#define CURVE_A {-3}
#define CURVE_B {{0x8d91b1b3e0237064, 0x83dca6cc84df53ec, 0xe88e9328e96273c4, 0xfd63c3319814da55}}
#define CURVE_ORDER {0x50d2ffe01b869d35, 0xcc6bd10647eac1cb, 0x9999999999999999, 0x1999999999999999}
#define BASE_X {{55}}
#define BASE_Y {{0x3bb3b098882eb58e, 0x5807266efc6426e6, 0x8607bbc483e42647, 0x4c780bc580030104}}
