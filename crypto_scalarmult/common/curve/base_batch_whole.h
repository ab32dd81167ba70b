/* Batches of keys on a NIST curve, after its comb from tables/, whole.h and a field of
 * interface/fb.h:
 *
 *   int CRYPTO_NAMESPACE(base_batch)(u8 *q, const u8 *n, size_t count);
 *
 * The arrays hold `count` results and scalars end to end. Each result is what
 * crypto_scalarmult_base gives, and the return value is -1 if that refuses any. Only the count is
 * public. */
#pragma once
#include "../order.h"
#include "parts/batch_jacobian.h"
#include "parts/batch_digits.h"
NEEDS(comb_table, "include the curve's comb from tables/ first");

typedef batch_pair batch_entry;

/* With the powers of Z in place of Z, which saves a square in each addition. */
typedef batch_point batch_sum;

NOINLINE void batch_entry_at(batch_entry *e, int comb, const batch_digit *digit) {
  batch_lookup(&e->x, comb_table[comb][0], digit->index);
  batch_lookup(&e->y, comb_table[comb][1], digit->index);
  fb_prepare(&e->x);
  fb_prepare(&e->y);
  batch_negate_where(&e->y, digit->negative);
}

NOINLINE void batch_sum_start(batch_sum *s, const batch_entry *e) {
  s->xy = *e;
  fb_carry(&s->xy.x);
  fb_carry(&s->xy.y);
  batch_spread(&s->powers.x, &(number){{1}});
  s->powers.y = s->powers.x;
}

/* 8 M + 2 S. */
INLINE void batch_sum_add(batch_sum *r, const batch_sum *s, const batch_entry *e) {
  batch_add(r, s, e);
  batch_rescale(&r->powers, &s->powers);
}

/* The same point, on Z^2 as its Z. */
NOINLINE void batch_sum_to_point(batch_point *r, const batch_sum *s) {
  batch_scale(&r->xy, &s->xy, &s->powers);
  fb_carry(&r->xy.x);
  fb_carry(&r->xy.y);
  r->z = s->powers.x;
}

NOINLINE void batch_sum_double(batch_sum *s) {
  batch_point p;
  batch_sum_to_point(&p, s);
  batch_double(s, &p);
  batch_powers(&s->powers, &s->z);
}

#include "parts/batch_comb.h"

NOINLINE int batch_keys(u8 *q, const u8 *n, int count) {
  batch_results results;
  for (int g = 0; g < batch_groups(count); g++) {
    batch_sum both[2];
    batch_entry last;
    batch_comb(both, &last, n, g, count);
    batch_sum_to_point(&both[0], &both[1]);
    results.valid[g] = wide_all(~(u64)0);
    batch_last_add(&results, g, &both[0], &last);
  }
  return batch_encode(q, &results, count);
}

int CRYPTO_NAMESPACE(base_batch)(unsigned char *q, const unsigned char *n, size_t count) {
  BATCH_LOOP(BATCH_LEAST_KEYS, batch_keys, crypto_scalarmult_base, q + first * BATCH_POINT_BYTES,
             n + first * SCALAR_BYTES);
}
