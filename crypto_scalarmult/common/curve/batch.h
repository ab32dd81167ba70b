/* Batches of exchanges on a Montgomery curve, after xonly.h, on an `fv` field:
 *
 *   int CRYPTO_NAMESPACE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count);
 *
 * The arrays hold `count` results, scalars and points end to end, and q may be n or p. Each result
 * is what crypto_scalarmult gives. Only the count is public. Each lane takes a whole ladder.
 *
 * A step header, batch_step.h or batch_radix52.h, gives a batch_state, batch_inputs with a mask
 * `swap`, and these. Lane by lane, (A, B) is (X + Z, X - Z) of the last double.
 *
 *   batch_start(&state, &inputs, x1)    for the identity and (x1 : 1), from canonical numbers
 *   batch_step(&next, &state, &inputs)  adds the two points, and doubles the one that `swap` names
 *   batch_finish(&a, &b, &state)        A and B, as operands */
#pragma once
#include "../order.h"
#include "parts/batch_xonly.h"
NEEDS(batch_step, "include a step, such as batch_step.h, first");

/* The carried (x : z) of a group. */
NOINLINE void batch_ladders(fv *x, fv *z, const u8 *n, const u8 *p, int group, int count) {
  u64 scalars[FV_WORDS][VEC_LANES];
  number points[VEC_LANES];
  for (int lane = 0; lane < VEC_LANES; lane++) {
    int offset = batch_input(group, lane, count) * P_BYTES;
    u64 k[FV_WORDS] = {0};
    clamp((u8 *)k, n + offset);
    FOR(w, FV_WORDS) scalars[w][lane] = k[w];
    number_load_reduced(&points[lane], p + offset);
  }

  /* Steps alternate between two buffers. */
  batch_state both[2];
  batch_inputs with;
  batch_start(&both[P_BITS % 2], &with, points);
  vec previous = vec_zero();
  for (int i = P_BITS - 1; i >= 0; i--) {
    vec bit = vec_and(vec_shr(vec_load(scalars[i / 64]), i % 64), vec_all(1));
    with.swap = vec_opaque(vec_sub(vec_zero(), vec_xor(bit, previous)));
    previous = bit;
    batch_step(&both[i % 2], &both[1 - i % 2], &with);
  }
  /* A clamped scalar is even, so the result is the last double. */
  fv a, b;
  batch_finish(&a, &b, &both[0]);
  *x = fv_carry(fv_add(a, b));
  *z = fv_carry(fv_sub(a, b));
}

NOINLINE int batch_exchanges(u8 *q, const u8 *n, const u8 *p, int count) {
  fv x[BATCH_GROUPS], z[BATCH_GROUPS];
  for (int g = 0; g < batch_groups(count); g++) batch_ladders(&x[g], &z[g], n, p, g, count);
  return batch_quotients(q, x, z, count);
}

int CRYPTO_NAMESPACE(batch)(unsigned char *q, const unsigned char *n, const unsigned char *p,
                            size_t count) {
  BATCH_LOOP(BATCH_LEAST, batch_exchanges, crypto_scalarmult, q + first * P_BYTES,
             n + first * P_BYTES, p + first * P_BYTES);
}
