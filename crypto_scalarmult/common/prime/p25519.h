/* p = 2^255 - 19 */
#pragma once
#define PRIME_P25519
#define P_BITS 255
#define P_OFFSET 19
