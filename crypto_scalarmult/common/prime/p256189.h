/* p = 2^256 - 189 */
#pragma once
#define P_BITS 256
#define P_OFFSET 189
