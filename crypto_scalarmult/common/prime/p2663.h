/* p = 2^266 - 3 */
#pragma once
#define P_BITS 266
#define P_OFFSET 3
