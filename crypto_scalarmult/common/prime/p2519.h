/* p = 2^251 - 9 */
#pragma once
#define PRIME_P2519
#define P_BITS 251
#define P_OFFSET 9
