/* K838,831: the squared Kummer line with the identity (a^2 : b^2). */
#pragma once
#include "../prime/p25519.h"

#define KUMMER_A2 838
#define KUMMER_B2 831
#define CLEARED_BITS 3
#define BASE_X 2
