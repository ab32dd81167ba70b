/* p = 2^261 - 2^131 - 1 */
#pragma once
#define PRIME_P261
#define P_BITS 261
#define P_MIDDLE 131
#define P_OFFSET 1
