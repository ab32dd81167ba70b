/* p = 2^266 - 3 */
#pragma once
#define PRIME_P2663
#define P_BITS 266
#define P_OFFSET 3
