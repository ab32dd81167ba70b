/* M4318: y^2 = x^3 + A x^2 + x. */
#pragma once
#include "../prime/p261.h"

#define CURVE_A 4318
#define CLEARED_BITS 2
#define BASE_X 12
