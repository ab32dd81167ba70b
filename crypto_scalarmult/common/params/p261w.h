/* W16417: y^2 = x^3 - 3 x + b.
 * curve/parts/element.h explains the form of the constants. */
#pragma once
#include "../prime/p261.h"

#define SCALAR_BITS 261
#define SCALAR_BYTES 33
#define COFACTOR 1
#define CURVE_A {-3}
#define CURVE_B {{16417}}
#define CURVE_ORDER                                                                                \
  {0xe0e4b49e39d45597, 0x74a29d591c4954f6, 0xfffffffffffffff6, 0xffffffffffffffff,                 \
   0x000000000000001f}
#define BASE_X {{2}}
#define BASE_Y                                                                                     \
  {{0x92f18257a37a8ecf, 0x106c58498c65e3e4, 0xfe9a9b237a409783, 0x7228c02a3cdc8e33,                \
    0x0000000000000001}}
