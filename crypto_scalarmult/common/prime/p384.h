/* p = 2^384 - 2^128 - 2^96 + 2^32 - 1 */
#pragma once
#define PRIME_P384
#define P_BITS 384
#define P_TERMS {{-1, 128}, {-1, 96}, {1, 32}, {-1, 0}}
