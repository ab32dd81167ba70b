/* p = 2^127 - 1 */
#pragma once
#define P_BITS 127
#define P_OFFSET 1
