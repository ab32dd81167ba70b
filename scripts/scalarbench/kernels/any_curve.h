/* Hisil et al.'s ladder with A read at run time. The block holds the scalar, x and A. */
#pragma once
#include "common/curve/hisil4.h"
#include "common/divide.h"

/* A repetition multiplies the last one's result. The last division happens with no repetitions too,
 * so a single repetition measures the ladder alone. */
NOINLINE void repeat_ladder(u8 *out, const u8 *in, long count, const number *a) {
  u8 k[P_BYTES];
  number x1, x, z = {{1}};
  memcpy(k, in, P_BYTES);
  k[0] &= 0xfe;
  number_load_reduced(&x, in + P_BYTES);
  x1 = x;
  do {
    if (count) ladder_on_curve(&x, &z, k, &x1, a);
    number_divide(&x1, &x, &z);
  } while (--count > 0);
  number_store(out, &x1);
}

KERNEL(small_a) { repeat_ladder(out, in, count, &(number){{CURVE_A}}); }

KERNEL(full_size_a) {
  number a;
  number_load_reduced(&a, in + 2 * P_BYTES);
  repeat_ladder(out, in, count, &a);
}
