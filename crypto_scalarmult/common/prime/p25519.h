/* p = 2^255 - 19 */
#pragma once
#define P_BITS 255
#define P_OFFSET 19
