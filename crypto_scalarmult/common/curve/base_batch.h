/* Batches of keys on a Montgomery curve, after xonly.h and the curve's tables/CURVE_batch.inc, on
 * an `fv` field:
 *
 *   int CRYPTO_NAMESPACE(base_batch)(u8 *q, const u8 *n, size_t count);
 *
 * The arrays hold `count` results and scalars end to end, and q may be n. Each result is what
 * crypto_scalarmult_base gives. Only the count is public. The work is on the Edwards curve of
 * comb_round.h, whose formulas have no exception here. */
#pragma once
#include "../order.h"
#include "parts/batch_xonly.h"
#include "parts/batch_edwards.h"
NEEDS(batch_comb_table, "include the curve's CURVE_batch.inc from tables/ first");

INLINE void batch_scalar(u8 k[SCALAR_BYTES], const u8 *n) { clamp(k, n); }
#include "parts/batch_digits.h"

NOINLINE void batch_entry_at(batch_entry *e, int comb, const batch_digit *digit) {
  fv plus, minus;
  batch_lookup(&plus, batch_comb_table[comb][0], digit->index);
  batch_lookup(&minus, batch_comb_table[comb][1], digit->index);
  batch_lookup(&e->term.t, batch_comb_table[comb][2], digit->index);
  fb_choose(&e->term.plus, digit->negative, &minus, &plus);
  fb_choose(&e->term.minus, digit->negative, &plus, &minus);
  e->negative = (vec)digit->negative;
}

/* (E : F, H : G) = (2 x : 2, 2 y : 2) */
NOINLINE void batch_sum_start(batch_sum *s, const batch_entry *e) {
  s->e = fv_carry(fv_sub(e->term.plus, e->term.minus));
  s->h = fv_carry(fv_add(e->term.plus, e->term.minus));
  batch_spread(&s->f, &(number){{2}});
  s->g = s->f;
}

/* (E, F, G, H) = (2 X Y, 2 Z^2 - G, Y^2 - X^2, X^2 + Y^2), for x = E / G and y = H / F. */
NOINLINE void batch_sum_double(batch_sum *s) {
  fv x, y, z, xy;
  batch_multiply(&x, &s->e, &s->f);
  batch_multiply(&y, &s->g, &s->h);
  batch_multiply(&z, &s->f, &s->g);
  batch_multiply(&xy, &x, &y);
  batch_multiply(&x, &x, &x);
  batch_multiply(&y, &y, &y);
  batch_multiply(&z, &z, &z);
  s->e = fv_carry(fv_add(xy, xy));
  s->g = fv_carry(fv_sub(y, x));
  s->f = fv_carry(fv_sub(fv_add(z, z), s->g));
  s->h = fv_carry(fv_add(x, y));
}

#include "parts/batch_comb.h"

/* u = (1 + y) / (1 - y) = (F + H) / (F - H) */
NOINLINE int batch_keys(u8 *q, const u8 *n, int count) {
  fv x[BATCH_GROUPS], z[BATCH_GROUPS];
  for (int g = 0; g < batch_groups(count); g++) {
    batch_sum both[2], *sum = &both[0];
    batch_entry last;
    batch_comb(both, &last, n, g, count);
    batch_sum_add(sum, &both[1], &last);
    x[g] = fv_carry(fv_add(sum->f, sum->h));
    z[g] = fv_carry(fv_sub(sum->f, sum->h));
  }
  return batch_quotients(q, x, z, count);
}

int CRYPTO_NAMESPACE(base_batch)(unsigned char *q, const unsigned char *n, size_t count) {
  BATCH_LOOP(BATCH_LEAST_KEYS, batch_keys, crypto_scalarmult_base, q + first * P_BYTES,
             n + first * P_BYTES);
}
