/* field/p521_quad.h on AVX-512 IFMA: twelve limbs of 44 and 43 bits in turn, modulo 2^522 - 2. */
#pragma once
#include "../number.h"
#include "../vec/limb_integer.h"
#include "../vec/ifma.h"

enum { QUAD_LIMBS = 6, QUAD_WORDS = 9 };
typedef struct {
  limb v[QUAD_LIMBS];
} quad;

INLINE int limb_position(int i) { return (87 * i + 1) / 2; }
INLINE int limb_bits(int i) { return 44 - i % 2; }

INLINE vec lower_twice(vec x) { return vec_pairs(x, x, 0, 1, 0, 1); }
INLINE vec upper_twice(vec x) { return vec_pairs(x, x, 2, 3, 2, 3); }
/* 2^n t x. */
INLINE vec times_t(vec x, int n) {
  return vec_shl_each(vec_pairs(x, x, 2, 3, 0, 1), vec_halves(n + 1, n));
}

INLINE vec positive(limb x, int i) {
  u64 ones = LOW_BITS(limb_bits(i));
  return vec_add(x, vec_halves(16 * (ones - (i == 0)), 16 * ones));
}

INLINE void carry_once(quad *r, const vec x[QUAD_LIMBS]) {
  FOR(i, QUAD_LIMBS) {
    vec carry = i ? vec_shr(x[i - 1], limb_bits(i - 1)) : times_t(vec_shr(x[5], limb_bits(5)), 0);
    r->v[i] = vec_add(vec_and(x[i], vec_all(LOW_BITS(limb_bits(i)))), carry);
  }
}

NOINLINE void quad_carry(quad *r) {
  vec x[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) x[i] = positive(r->v[i], i);
  carry_once(r, x);
}

typedef struct {
  vec low, high;
} split;

INLINE void split_add(split *sum, vec x, vec y) {
  sum->low = vec_add_low52(sum->low, x, y);
  sum->high = vec_add_high52(sum->high, x, y);
}

INLINE void settle_all(quad *r, const split column[QUAD_LIMBS]) {
  vec x[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) {
    vec high = i ? vec_shl(column[i - 1].high, 52 - limb_bits(i - 1))
                 : times_t(column[5].high, 52 - limb_bits(5));
    x[i] = vec_add(column[i].low, high);
  }
  carry_once(r, x);
}

/* columns += 2^doublings (u + v t) (y at limb i + j) */
INLINE void add_term(split *column, int i, int j, vec x, vec y, vec ty, int twice) {
  vec u = lower_twice(x), v = upper_twice(x);
  int n = twice + (i & j & 1), wraps = i + j >= 6;
  if (n) u = vec_shl(u, n);
  if (n + wraps) v = vec_shl(v, n + wraps);
  split_add(&column[(i + j) % 6], u, wraps ? ty : y);
  split_add(&column[(i + j) % 6], v, wraps ? y : ty);
}

INLINE void quad_mul_inline(quad *r, const quad *a, const quad *b) {
  vec y[6], ty[6];
  split column[QUAD_LIMBS];
  FOR(i, 6) {
    y[i] = positive(b->v[i], i);
    ty[i] = times_t(y[i], 0);
    column[i] = (split){vec_zero(), vec_zero()};
  }
  FOR(i, 6) {
    vec x = positive(a->v[i], i);
    FOR(j, 6) add_term(column, i, j, x, y[j], ty[j], 0);
  }
  settle_all(r, column);
}

INLINE void quad_square_inline(quad *r, const quad *a) {
  vec y[6], ty[6];
  split column[QUAD_LIMBS];
  FOR(i, 6) {
    y[i] = positive(a->v[i], i);
    ty[i] = times_t(y[i], 0);
    column[i] = (split){vec_zero(), vec_zero()};
  }
  FOR(i, 6)
    FOR_RANGE(j, i, 6) add_term(column, i, j, y[i], y[j], ty[j], i != j);
  settle_all(r, column);
}

/* Word i of each lane's integer, which is below 2^521, is in words[4 i + lane]. */
NOINLINE void quad_unpack(quad *r, const u64 words[4 * QUAD_WORDS]) {
  FOR(i, QUAD_LIMBS) {
    int lower = limb_position(i), upper = limb_position(i + 6);
    vec x = vec_load_halves(&words[4 * (lower / 64)], &words[4 * (upper / 64)]);
    vec y = vec_load_halves(&words[4 * (lower / 64 + 1)], &words[4 * (upper / 64 + 1)]);
    x = vec_or(vec_shr_each(x, vec_halves(lower % 64, upper % 64)),
               vec_shl_each(y, vec_halves(64 - lower % 64, 64 - upper % 64)));
    r->v[i] = vec_and(x, vec_all(LOW_BITS(limb_bits(i))));
  }
}

NOINLINE void quad_to_number(number *n, const quad *a, int lane) {
  *n = (number){{0}};
  FOR(i, QUAD_LIMBS) {
    u64 lanes[8];
    vec_store(lanes, a->v[i]);
    FOR(half, 2) number_add_limb(n, (i64)lanes[4 * half + lane], limb_position(i + 6 * half));
  }
  number_reduce(n);
}

#include "p521_quad.h"
