/* p = 2^256 - 2^224 + 2^192 + 2^96 - 1 */
#pragma once
#define PRIME_P256
#define P_BITS 256
#define P_TERMS {{-1, 224}, {1, 192}, {1, 96}, {-1, 0}}
