/* The fixed-base method of a Montgomery primitive, on an `fv` field, with a partial sum in each
 * lane. The curve's table, from tables/, comes first; scripts/generate/comb.py writes it.
 *
 * The work is on the equivalent twisted Edwards curve. With c = CLEARED_BITS, a clamped scalar is
 * 2^c times COMB_NIBBLES nibbles n_j and up to three more bits m. So for N = COMB_NIBBLES,
 *
 *   k = 2^(c - 1) (sum of (2 n_j - 15) 16^j) + 2^(c - 1) (16^N - 1 + 2 m 16^N).
 *
 * Each digit 2 n_j - 15 is odd, so there is no recoding and no zero. The second part is one more
 * term. It is looked up as if m were a nibble, in entries that are made for that. */
#pragma once
#include "../order.h"
#ifndef FV_RUN
#error "include an fv field first"
#endif
#ifdef HAVE_ENTRY_POINTS
#error "include this before xonly.h"
#endif
NEEDS(comb_table, "include the curve's comb from tables/ first");
#include "parts/comb_step.h"

enum {
  COMB_NIBBLES = (P_BITS - CLEARED_BITS) / 4,
  COMB_ROWS = COMB_NIBBLES / 8 + 1,
  COMB_STEPS = COMB_NIBBLES / VEC_LANES + 1
};
_Static_assert(sizeof comb_table == sizeof(u64[COMB_ROWS][8][COMB_WORDS][8]),
               "include this curve's comb from tables/ first");

/* The digits of the terms from `first` on, one a lane. */
INLINE comb_digits comb_digits_at(const u8 *nibbles, int first) {
  static const u64 shifts[8] = {0, 4, 8, 12, 16, 20, 24, 28};
  u32 eight;
  memcpy(&eight, nibbles + first / 8 * 4, 4);
  vec nibble = vec_shr_each(vec_all(eight), vec_load(shifts + first % 8));
  comb_digits digits;
  digits.negative = vec_mask_if_zero(vec_and(nibble, vec_all(8)));
  vec complement = vec_xor(nibble, vec_xor(digits.negative, vec_all(-1))); /* of the index */
  FOR(b, 3) digits.index_bits[b] = vec_mask_if_zero(vec_and(complement, vec_all(1 << b)));
  return digits;
}

INLINE const u64 *comb_row(int first) { return (const u64 *)&comb_table[first / 8] + first % 8; }

/* The terms from `first` on, with 2 d T for T. Returns the lanes in which T has the wrong sign. */
INLINE vec comb_lookup(comb_point *r, const u8 *nibbles, int first) {
  comb_digits digits = comb_digits_at(nibbles, first);
  *r = comb_term(comb_row(first), &digits);
  return digits.negative;
}

INLINE fv comb_constant(const u64 words[FV_WORDS]) {
  vec all[FV_WORDS];
  FOR(w, FV_WORDS) all[w] = vec_all(words[w]);
  return fv_from_words(all);
}

/* The lanes' sums are added by pairs of lanes, which share the products of one addition. Here
 * "(a, b)" is a in each even lane and b in each odd one. */
INLINE fv comb_pair(fv even, fv odd) { return fv_choose(vec_quad(0, -1, 0, -1), odd, even); }

/* (a + b, a - b), carried, from the products (a, b). */
INLINE fv comb_hadamard(fv x) {
  fv other = fv_exchange(x, 1);
  return fv_carry(comb_pair(fv_add(x, other), fv_sub(other, x)));
}

/* Not inlined: this code runs once, so its length costs more than its calls. */
NOINLINE void comb_multiply(fv *r, const fv *a, const fv *b) { *r = fv_mul(*a, *b); }

/* One point in a pair of lanes, as operands: (Y + X, Y - X) and (Z, T); or, as a comb_sum has it,
 * (H, E) and (G, F). */
typedef struct {
  fv first, second;
} comb_shared;

/* p + q, with the constants (2, 2 d). It gives the second form from the first. */
NOINLINE void comb_add_shared(comb_shared *p, const comb_shared *q, const fv *constants) {
  fv ba, dc;
  comb_multiply(&dc, &p->second, &q->second);
  comb_multiply(&ba, &p->first, &q->first);
  dc = fv_carry(dc);
  comb_multiply(&dc, &dc, constants);
  *p = (comb_shared){comb_hadamard(ba), comb_hadamard(dc)};
}

/* The first form from the second. */
NOINLINE void comb_complete_shared(comb_shared *p) {
  fv yx, zt, left = comb_pair(p->second, p->first);          /* (G, E) */
  fv right = fv_exchange(comb_pair(p->first, p->second), 1); /* (F, H) */
  comb_multiply(&yx, &p->first, &p->second);
  comb_multiply(&zt, &left, &right);
  *p = (comb_shared){comb_hadamard(yx), fv_carry(zt)};
}

/* The total of all lanes' sums, in the second form. */
NOINLINE void comb_total(comb_shared *total, const comb_sum *s) {
  fv x, y, z, t;
  comb_multiply(&x, &s->e, &s->f);
  comb_multiply(&y, &s->g, &s->h);
  comb_multiply(&z, &s->f, &s->g);
  comb_multiply(&t, &s->e, &s->h);
  fv plus = fv_carry(fv_add(y, x)), minus = fv_carry(fv_sub(y, x));
  z = fv_carry(z), t = fv_carry(t);

  /* Each product pairs a lane's own coordinate with the same one of its neighbour. */
  *total = (comb_shared){comb_pair(plus, minus), comb_pair(z, t)};
  comb_shared other = {fv_exchange(comb_pair(minus, plus), 1), fv_exchange(comb_pair(t, z), 1)};
  fv constants = comb_pair(comb_constant((u64[FV_WORDS]){2}), comb_constant(comb_twice_d));
  comb_add_shared(total, &other, &constants);

  for (int distance = 2; distance < VEC_LANES; distance *= 2) {
    comb_complete_shared(total);
    other =
        (comb_shared){fv_exchange(total->first, distance), fv_exchange(total->second, distance)};
    comb_add_shared(total, &other, &constants);
  }
}

/* The first term is (E : F, H : G) = (2 x : 2, 2 y : 2). */
NOINLINE void comb_first(comb_sum *sum, const u8 *nibbles) {
  comb_point first;
  comb_lookup(&first, nibbles, 0);
  sum->e = fv_carry(fv_sub(first.plus, first.minus));
  sum->h = fv_carry(fv_add(first.plus, first.minus));
  sum->f = sum->g = comb_constant((u64[FV_WORDS]){2});
}

/* The sum of each lane's terms. Steps alternate between two buffers. */
NOINLINE void comb_lanes(comb_sum *sum, const u8 *nibbles) {
  comb_state both[2];
  comb_first(&both[1].sum, nibbles);
  for (int step = 1; step < COMB_STEPS; step++) {
    both[step % 2].digits = comb_digits_at(nibbles, step * VEC_LANES);
    comb_step(&both[1 - step % 2].sum, &both[step % 2], comb_row(step * VEC_LANES));
  }
  *sum = both[COMB_STEPS % 2].sum;
}

/* u = (Z + Y) / (Z - Y) = (F + H) / (F - H), so the last addition needs no completion. */
NOINLINE void comb_finish(number *x, number *z, const comb_sum *sum) {
  comb_shared total;
  comb_total(&total, sum);
  fv f = fv_exchange(total.second, 1);
  fv_to_number(x, fv_add(f, total.first), 0);
  fv_to_number(z, fv_sub(f, total.first), 0);
}

/* The two stages are functions so that they share stack, which the library has to wipe. */
NOINLINE void comb_run(number *x, number *z, const u8 *k) {
  u8 nibbles[4 * COMB_ROWS] = {0};
  FOR(i, P_BYTES) {
    int above = i + 1 < P_BYTES ? k[(i + 1) % P_BYTES] : 0;
    nibbles[i] = (u8)(k[i] >> CLEARED_BITS | above << (8 - CLEARED_BITS));
  }

  comb_sum sum;
  comb_lanes(&sum, nibbles);
  comb_finish(x, z, &sum);
}

INLINE void comb(number *x, number *z, const u8 *k) { FV_RUN(comb_run(x, z, k)); }
#define FIXED_BASE comb
