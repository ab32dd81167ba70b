/* K683,18: the squared Kummer line with the identity (a^2 : b^2). */
#pragma once
#include "../prime/p2663.h"

#define KUMMER_A2 683
#define KUMMER_B2 18
#define CLEARED_BITS 3
#define BASE_X 6
