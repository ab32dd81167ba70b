/* p = 2^251 - 9 */
#pragma once
#define P_BITS 251
#define P_OFFSET 9
