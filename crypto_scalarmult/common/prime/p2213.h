/* p = 2^221 - 3 */
#pragma once
#define PRIME_P2213
#define P_BITS 221
#define P_OFFSET 3
