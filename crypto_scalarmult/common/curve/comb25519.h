/* Fixed-base X25519 on an `fv` field, with a partial sum in each lane.
 *
 * The work is on edwards25519, -x^2 + y^2 = 1 + d x^2 y^2, whose addition (Hisil, Wong, Carter and
 * Dawson) is complete. A clamped scalar is 8 times 63 nibbles n_j, so
 *
 *   k = 4 (2^252 - 1) + sum of (2 n_j - 15) 4 * 16^j.
 *
 * Each digit is odd, so there is no recoding and no zero. The constant is a 64th term. */
#pragma once
#include "../tables/comb25519.inc"

/* A point before the last products of its addition: (X, Y, Z, T) = (E F, G H, F G, E H). */
typedef struct {
  fv e, f, g, h;
} comb_sum;

/* (Y + X, Y - X, T, Z) of a point. The first three are operands. */
typedef struct {
  fv plus, minus, t, z;
} comb_point;

/* The terms from `first` on, one a lane, with 2 d T for T. Returns the lanes in which T has the
 * wrong sign. */
INLINE vec comb_lookup(comb_point *r, const u8 *nibbles, int first) {
  static const u64 shifts[8] = {0, 4, 8, 12, 16, 20, 24, 28};
  u32 eight;
  memcpy(&eight, nibbles + first / 8 * 4, 4);
  vec nibble = vec_shr_each(vec_all(eight), vec_load(shifts + first % 8));
  vec negative = vec_mask_if_zero(vec_and(nibble, vec_all(8)));
  vec index = vec_and(vec_xor(nibble, negative), vec_all(7)), words[12];
  FOR(w, 12) words[w] = vec_zero();
  for (int i = 0; i < 8; i++) {
    vec wanted = vec_mask_if_zero(vec_xor(index, vec_all(i)));
    FOR(w, 12) {
      vec word = vec_load(comb_table[first / 8][i][w] + first % 8);
      words[w] = vec_or(words[w], vec_and(wanted, word));
    }
  }
  FOR(w, 4) {
    vec plus = words[w], minus = words[4 + w];
    words[w] = vec_choose(negative, minus, plus);
    words[4 + w] = vec_choose(negative, plus, minus);
  }
  r->plus = fv_from_words(words);
  r->minus = fv_from_words(words + 4);
  r->t = fv_from_words(words + 8);
  return negative;
}

/* p + q, where q has 2 d T for T, up to the sign that `negative` gives, and zz is Z1 Z2. */
INLINE comb_sum comb_add(const comb_point *p, const comb_point *q, fv zz, vec negative) {
  fv a = fv_mul(p->minus, q->minus), b = fv_mul(p->plus, q->plus), c = fv_mul(p->t, q->t);
  fv d = fv_add(zz, zz), f = fv_carry(fv_sub(d, c)), g = fv_carry(fv_add(d, c));
  return (comb_sum){fv_carry(fv_sub(b, a)), fv_choose(negative, g, f), fv_choose(negative, f, g),
                    fv_carry(fv_add(b, a))};
}

NOINLINE void comb_complete(comb_point *r, const comb_sum *s) {
  fv x = fv_mul(s->e, s->f), y = fv_mul(s->g, s->h);
  r->t = fv_carry(fv_mul(s->e, s->h));
  r->z = fv_mul(s->f, s->g);
  r->plus = fv_carry(fv_add(y, x));
  r->minus = fv_carry(fv_sub(y, x));
}

INLINE fv comb_constant(u64 w0, u64 w1, u64 w2, u64 w3) {
  return fv_from_words((vec[]){vec_all(w0), vec_all(w1), vec_all(w2), vec_all(w3)});
}

NOINLINE void comb_run(number *x, number *z, const u8 *k) {
  u8 nibbles[32];
  FOR(i, 32) nibbles[i] = (u8)(k[i] >> 3 | (i < 31 ? k[(i + 1) % 32] << 5 : 0));

  comb_point p, q;
  comb_lookup(&q, nibbles, 0);
  fv two = comb_constant(2, 0, 0, 0);
  comb_sum sum = {fv_carry(fv_sub(q.plus, q.minus)), two, two, fv_carry(fv_add(q.plus, q.minus))};
  for (int first = VEC_LANES; first < 64; first += VEC_LANES) {
    vec negative = comb_lookup(&q, nibbles, first);
    comb_complete(&p, &sum);
    sum = comb_add(&p, &q, p.z, negative);
  }

  /* Every lane adds another's sum, until each has the total. */
  fv twice_d = comb_constant(comb_twice_d[0], comb_twice_d[1], comb_twice_d[2], comb_twice_d[3]);
  for (int distance = 1; distance < VEC_LANES; distance *= 2) {
    comb_complete(&p, &sum);
    q.plus = fv_exchange(p.plus, distance);
    q.minus = fv_exchange(p.minus, distance);
    q.t = fv_carry(fv_mul(fv_exchange(p.t, distance), twice_d));
    fv own = fv_carry(p.z);
    sum = comb_add(&p, &q, fv_mul(own, fv_exchange(own, distance)), vec_zero());
  }
  /* u = (Z + Y) / (Z - Y) = (F + H) / (F - H) */
  fv_to_number(x, fv_add(sum.f, sum.h), 0);
  fv_to_number(z, fv_sub(sum.f, sum.h), 0);
}

INLINE void comb(number *x, number *z, const u8 *k) { FV_RUN(comb_run(x, z, k)); }
#define FIXED_BASE comb
