/* One of Goetschmann et al.'s stages as a kernel: STAGE 0 to 4 with DOUBLES, else 0 or 4.
 * Stage 4 is the code of fma-2x2-12limb or avx2-2x2-10limb. The block holds the scalar and x. */
#pragma once
#include "common/params/curve25519.h"
#include "common/divide.h"
#include "stage_tally.h"
#ifdef DOUBLES
#include "common/field/paired_radix21.h"
#else
#include "common/field/paired_radix25.h"
#endif
#include "common/field/paired_2x2.h"
#if STAGE == 4
#include "common/curve/ladder_2x2.h"
#else
#include "stage_ladder.h"
#endif

/* A repetition multiplies the last one's result. The last division happens with no repetitions too,
 * so a single repetition measures the ladder alone. */
KERNEL(NAME) {
  u8 k[P_BYTES];
  number x, z = {{1}};
  memcpy(k, in, P_BYTES);
  k[0] &= 0xfe;
  number_load_reduced(&x, in + P_BYTES);
  do {
    number x1 = x;
    if (count) ladder(&x, &z, k, &x1);
    number_divide(&x, &x, &z);
  } while (--count > 0);
  number_store(out, &x);
#ifdef COUNTING
  memcpy(out, &operations, sizeof operations);
#endif
}
