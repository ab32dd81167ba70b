/* p = 2^448 - 2^224 - 1 */
#pragma once
#define PRIME_P448
#define P_BITS 448
#define P_MIDDLE 224
#define P_OFFSET 1
