/* The way from (x : z) to a chunk's results, on a Montgomery curve. */
#pragma once
#include "../../field/parts/fb_fv.h"
#include "batch_core.h"

/* Writes `count` quotients of carried x and z. (x : 0) becomes (0 : 1) first, which has the same
 * result and does not spoil the shared division. */
NOINLINE int batch_quotients(u8 *q, fb x[BATCH_GROUPS], fb z[BATCH_GROUPS], int count) {
  int groups = batch_groups(count);
  fb one;
  batch_spread(&one, &(number){{1}});
  for (int g = 0; g < groups; g++) {
    wide no_z;
    batch_zeros(&no_z, &z[g]);
    fb_choose(&x[g], wide_opaque(no_z), &z[g], &x[g]);
    fb_choose(&z[g], wide_opaque(no_z), &one, &z[g]);
  }
  batch_invert(z, groups);
  for (int g = 0; g < groups; g++) {
    batch_multiply(&x[g], &x[g], &z[g]);
    batch_store(q, P_BYTES, &x[g], g, count);
  }
  return 0;
}
