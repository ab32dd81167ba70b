/* p = 2^127 - 1 */
#pragma once
#define PRIME_P1271
#define P_BITS 127
#define P_OFFSET 1
