/* M4698: y^2 = x^3 + A x^2 + x. */
#pragma once
#include "../prime/p2519.h"

#define CURVE_A 4698
#define CLEARED_BITS 2
#define BASE_X 2
