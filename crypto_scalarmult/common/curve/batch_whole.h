/* Batches of exchanges on a NIST curve, after whole.h and a field of interface/fb.h:
 *
 *   int CRYPTO_NAMESPACE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count);
 *
 * The arrays hold `count` results, scalars and points end to end, and q may be p. Each result is
 * what crypto_scalarmult gives, and the return value is -1 if that refuses any. Only the count is
 * public. Each lane takes signed windows of five bits, on an affine table of odd multiples. */
#pragma once
#include "parts/batch_jacobian.h"
#include "parts/batch_digits.h"

enum {
  BATCH_WIDTH = 5, /* odd */
  BATCH_WINDOWS = (SCALAR_BITS + BATCH_WIDTH - 1) / BATCH_WIDTH,
  BATCH_MULTIPLES = 1 << (BATCH_WIDTH - 1)
};

INLINE void batch_constant(fb *r, const long_constant c) {
  number n;
  number_load(&n, (const u8 *)c[0]);
  batch_spread(r, &n);
}

/* Clears `valid` in the lanes whose coordinate is not below p. Those get 0. */
NOINLINE void batch_load(fb *r, wide *valid, const u8 *p, int group, int count) {
  number n[BATCH_LANES];
  u64 below[BATCH_LANES];
  for (int lane = 0; lane < BATCH_LANES; lane++) {
    number_load(&n[lane], p + batch_input(group, lane, count) * BATCH_POINT_BYTES);
    below[lane] = number_below_p(&n[lane]);
    FOR(i, DIGITS) n[lane].v[i] &= (i64)below[lane];
  }
  *valid &= wide_load(below);
  fb_from_numbers(r, n);
}

/* The operand x^3 - 3 x + b - y^2, of carried x and y. */
NOINLINE void batch_equation(fb *r, const batch_pair *p) {
  batch_pair powers;
  fb b;
  batch_constant(&b, (long_constant)CURVE_B);
  batch_powers(&powers, &p->x);
  batch_multiply(r, &p->y, &p->y);
  fb_sum(r, 1, &b, -1, r);
  fb_sum(&b, 1, &powers.y, -3, &p->x);
  fb_sum(r, 1, r, 1, &b);
  fb_carry(r);
}

/* A group's points, carried. The base stands in for one that is not valid, so that every lane has
 * a point of prime order and none can spoil a shared division. */
NOINLINE void batch_decode(batch_pair *r, wide *valid, const u8 *p, int group, int count) {
  fb t;
  wide on_curve;
  *valid = wide_all(~(u64)0);
  batch_load(&r->x, valid, p, group, count);
  batch_load(&r->y, valid, p + P_BYTES, group, count);
  batch_equation(&t, r);
  batch_zeros(&on_curve, &t);
  *valid &= on_curve;
  batch_constant(&t, (long_constant)BASE_X);
  fb_choose(&r->x, wide_opaque(*valid), &r->x, &t);
  batch_constant(&t, (long_constant)BASE_Y);
  fb_choose(&r->y, wide_opaque(*valid), &r->y, &t);
}

/* table[i] = (2 i + 1) P, affine, for the P in both[0]; `both` is lost. Each sum leaves 2 P on its
 * own Z (Meloni, "New point addition formulae for ECC applications"), so the last Z and the factors
 * h give every 1 / Z. */
NOINLINE void batch_table(batch_pair table[BATCH_MULTIPLES], batch_point both[2]) {
  batch_point *sum = &both[0], *twice = &both[1];
  fb h[BATCH_MULTIPLES - 1];
  batch_double(twice, sum);
  batch_powers(&sum->powers, &twice->z);
  batch_scale(&table[0], &sum->xy, &sum->powers);
  for (int i = 1; i < BATCH_MULTIPLES; i++) {
    batch_chord(sum, &table[i - 1], &twice->xy);
    table[i] = sum->xy;
    h[i - 1] = sum->z;
    batch_multiply(&twice->z, &twice->z, &sum->z);
    batch_rescale(&twice->xy, &sum->powers);
  }
  batch_invert_lanes(&twice->z);
  for (int i = BATCH_MULTIPLES - 1; i >= 0; i--) {
    batch_powers(&sum->powers, &twice->z);
    if (i) batch_multiply(&twice->z, &twice->z, &h[i - 1]);
    batch_rescale(&table[i], &sum->powers);
  }
}

/* The digit's multiple in each lane, as operands. Every entry is read, and a tree of choices takes
 * one bit of the index at each level. */
NOINLINE void batch_select(batch_pair *r, const batch_pair table[BATCH_MULTIPLES],
                           const batch_digit *digit) {
  wide clear[BATCH_WIDTH - 1];
  FOR(level, BATCH_WIDTH - 1) clear[level] = wide_mask_if_clear(digit->index, level);
  FOR(c, 2) {
    for (int i = 0; i < FB_LIMBS; i++) {
      fb_limb found[BATCH_MULTIPLES];
      FOR(e, BATCH_MULTIPLES) found[e] = (c ? &table[e].y : &table[e].x)->v[i];
      FOR(level, BATCH_WIDTH - 1)
        FOR(e, BATCH_MULTIPLES / 2)
          if (e < BATCH_MULTIPLES / 2 >> level)
            found[e] = fb_limb_choose(clear[level], found[2 * e], found[2 * e + 1]);
      (c ? &r->y : &r->x)->v[i] = found[0];
    }
  }
  batch_negate_where(&r->y, digit->negative);
}

/* From an affine point in both[0]; formulas alternate between the two. Its multiple by k is then
 * both[1] plus the entry. Before that last addition, a sum is a multiple that is at least 32 and
 * far below the order, so it meets neither an entry nor its opposite. */
NOINLINE void batch_windows(batch_point both[2], batch_pair *entry, const batch_terms *k) {
  batch_pair table[BATCH_MULTIPLES];
  batch_spread(&both[0].z, &(number){{1}});
  batch_table(table, both);

  batch_spread(&both[0].z, &(number){{1}});
  batch_digit digit = batch_digit_at(k, BATCH_WIDTH * (BATCH_WINDOWS - 1), 1, BATCH_WIDTH);
  batch_select(&both[0].xy, table, &digit);
  fb_carry(&both[0].xy.x);
  fb_carry(&both[0].xy.y);
  for (int w = BATCH_WINDOWS - 2; w >= 0; w--) {
    for (int i = 0; i < BATCH_WIDTH; i++) batch_double(&both[1 - i % 2], &both[i % 2]);
    digit = batch_digit_at(k, BATCH_WIDTH * w, 1, BATCH_WIDTH);
    batch_select(entry, table, &digit);
    if (w) batch_add_jacobian(&both[0], &both[1], entry);
  }
}

NOINLINE int batch_exchanges(u8 *q, const u8 *n, const u8 *p, int count) {
  batch_results results;
  for (int g = 0; g < batch_groups(count); g++) {
    batch_point both[2];
    batch_pair last;
    batch_terms k;
    batch_recode(&k, BATCH_WIDTH * BATCH_WINDOWS, n, g, count);
    batch_decode(&both[0].xy, &results.valid[g], p, g, count);
    batch_windows(both, &last, &k);
    batch_last_add(&results, g, &both[1], &last);
  }
  return batch_encode(q, &results, count);
}

int CRYPTO_NAMESPACE(batch)(unsigned char *q, const unsigned char *n, const unsigned char *p,
                            size_t count) {
  BATCH_LOOP(BATCH_LEAST, batch_exchanges, crypto_scalarmult, q + first * BATCH_POINT_BYTES,
             n + first * SCALAR_BYTES, p + first * BATCH_POINT_BYTES);
}
