/* NIST P-384: y^2 = x^3 - 3 x + b.
 * curve/parts/element.h explains the form of the constants. */
#pragma once
#include "../prime/p384.h"

#define SCALAR_BITS 384
#define SCALAR_BYTES 48
#define COFACTOR 1
#define CURVE_A {-3}
#define CURVE_B                                                                                    \
  {{0x2a85c8edd3ec2aef, 0xc656398d8a2ed19d, 0x0314088f5013875a, 0x181d9c6efe814112,                \
    0x988e056be3f82d19, 0xb3312fa7e23ee7e4}}
#define CURVE_ORDER                                                                                \
  {0xecec196accc52973, 0x581a0db248b0a77a, 0xc7634d81f4372ddf,                                     \
   0xffffffffffffffff, 0xffffffffffffffff, 0xffffffffffffffff}
#define BASE_X                                                                                     \
  {{0x3a545e3872760ab7, 0x5502f25dbf55296c, 0x59f741e082542a38, 0x6e1d3b628ba79b98,                \
    0x8eb1c71ef320ad74, 0xaa87ca22be8b0537}}
#define BASE_Y                                                                                     \
  {{0x7a431d7c90ea0e5f, 0x0a60b1ce1d7e819d, 0xe9da3113b5f0b8c0, 0xf8f41dbd289a147c,                \
    0x5d9e98bf9292dc29, 0x3617de4a96262c6f}}
