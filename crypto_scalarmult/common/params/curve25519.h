/* Curve25519: y^2 = x^3 + A x^2 + x. */
#pragma once
#include "../prime/p25519.h"

#define CURVE_A 486662
#define CLEARED_BITS 3
#define BASE_X 9
