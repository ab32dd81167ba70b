/* p = 2^256 - 189 */
#pragma once
#define PRIME_P256189
#define P_BITS 256
#define P_OFFSET 189
