/* Counts the products and inversions of all code that follows. See counting.py. */
#pragma once
#include "common/divide.h"

static u32 counted[3];
#define fe_mul(...) (counted[0]++, fe_mul(__VA_ARGS__))
#define fe_square(...) (counted[1]++, fe_square(__VA_ARGS__))
#define number_divide(...) (counted[2]++, number_divide(__VA_ARGS__))

#define COUNTING_KERNEL(name, ...)                                                                 \
  KERNEL(name) {                                                                                   \
    (void)in;                                                                                      \
    while (count--) {                                                                              \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    memcpy(out, counted, sizeof counted);                                                          \
  }
