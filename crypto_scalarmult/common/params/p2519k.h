/* K81,20: the squared Kummer line with the identity (a^2 : b^2). */
#pragma once
#include "../prime/p2519.h"

#define KUMMER_A2 81
#define KUMMER_B2 20
#define CLEARED_BITS 3
#define BASE_X 2
