/* K276,5: the squared Kummer line with the identity (a^2 : b^2). */
#pragma once
#include "../prime/p261.h"

#define KUMMER_A2 276
#define KUMMER_B2 5
#define CLEARED_BITS 4
#define BASE_X 2
