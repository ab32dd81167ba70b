/* p = 2^521 - 1 */
#pragma once
#define PRIME_P521
#define P_BITS 521
#define P_OFFSET 1
