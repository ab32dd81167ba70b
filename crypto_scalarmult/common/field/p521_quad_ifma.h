/* A quad field with AVX-512 IFMA: twelve limbs of 44 and 43 bits in turn, modulo 2^522 - 2.
 *
 * With t = 2^261, so that t^2 = 2, an element is a polynomial of six terms in 2^43.5 whose
 * coefficients are u + v t. A vector holds u in its lower quad and v in its upper, so four products
 * fill eight lanes. A carried limb is in [0, 2^bits + 2^18]. */
#pragma once
#ifndef PRIME_P521
#error "include prime/p521.h, or a curve on it, first: this field takes no other prime"
#endif
#include "../number.h"
#include "../vec/limb_integer.h"
#include "../vec/ifma.h"

enum { QUAD_LIMBS = 6, QUAD_SIGNED = 0 };
typedef struct {
  limb v[QUAD_LIMBS];
} quad;
#include "../interface/quad.h"

INLINE int limb_position(int i) { return (87 * i + 1) / 2; }
INLINE int limb_bits(int i) { return 44 - i % 2; }

/* 2^n t (u + v t) = 2^n (2 v + u t) */
INLINE vec times_t(vec x, int n) { return vec_shl_each(vec_exchange(x, 4), vec_halves(n + 1, n)); }

/* Limb i of 2^n (2^522 - 2). */
INLINE vec limb_of_zero(int i, int n) {
  u64 ones = LOW_BITS(limb_bits(i));
  return vec_halves((ones - (i == 0)) << n, ones << n);
}

/* A limb of at most 7 terms lands in (0, 2^(bits + 4)). */
INLINE limb limb_lift(limb x, int i) { return vec_add(x, limb_of_zero(i, 3)); }

/* For limbs in [0, 2^60). */
INLINE void carry_once(quad *r, const vec x[QUAD_LIMBS]) {
  FOR(i, QUAD_LIMBS) {
    vec carry = i ? vec_shr(x[i - 1], limb_bits(i - 1)) : times_t(vec_shr(x[5], limb_bits(5)), 0);
    r->v[i] = vec_add(vec_and(x[i], vec_all(LOW_BITS(limb_bits(i)))), carry);
  }
}

NOINLINE void quad_carry(quad *r) {
  vec x[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) x[i] = limb_lift(r->v[i], i);
  carry_once(r, x);
}

/* low + 2^52 high. */
typedef struct {
  vec low, high;
} split;

INLINE void split_add(split *sum, vec x, vec y) {
  sum->low = vec_add_low52(sum->low, x, y);
  sum->high = vec_add_high52(sum->high, x, y);
}

/* For columns with low in [0, 2^58) and high in [0, 2^50). */
INLINE void split_settle(quad *r, const split column[QUAD_LIMBS]) {
  vec x[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) {
    vec high = i ? vec_shl(column[i - 1].high, 52 - limb_bits(i - 1))
                 : times_t(column[5].high, 52 - limb_bits(5));
    x[i] = vec_add(column[i].low, high);
  }
  carry_once(r, x);
}

INLINE vec doubled(vec x, int times) { return times ? vec_shl(x, times) : x; }

/* Adds 2^n x y, or t times that where it wraps. With x = u + v t that is u y + v (t y), or
 * u (t y) + 2 v y. No factor reaches 2^51. */
INLINE void add_term(split *sum, int n, int wraps, vec x, vec y, vec ty) {
  vec u = vec_pairs(x, x, ABAB), v = vec_pairs(x, x, CDCD);
  split_add(sum, doubled(u, n), wraps ? ty : y);
  split_add(sum, doubled(v, n + wraps), wraps ? y : ty);
}

/* Karatsuba's method on the even and the odd limbs, which are each three terms in s = 2^87:
 *
 *   (e + 2^44 o) (e' + 2^44 o') = e e' + 2 s o o' + 2^44 ((e + o) (e' + o') - e e' - o o').
 *
 * The high parts of the difference are not negative, and the low parts start from a multiple of p
 * that is more than they can lose. */
INLINE void quad_mul_lifted(quad *r, const quad *a, const quad *b) {
  enum { ODD, EVEN, BOTH };
  vec x[3][3], y[3][3], ty[3][3];
  split sum[3][3], column[QUAD_LIMBS];
  FOR(i, 3) {
    FOR(half, 2) {
      x[half][i] = a->v[2 * i + (half == ODD)];
      y[half][i] = b->v[2 * i + (half == ODD)];
      ty[half][i] = times_t(y[half][i], 0);
    }
    x[BOTH][i] = vec_add(x[EVEN][i], x[ODD][i]);
    y[BOTH][i] = vec_add(y[EVEN][i], y[ODD][i]);
    ty[BOTH][i] = vec_add(ty[EVEN][i], ty[ODD][i]);
    sum[ODD][i] = (split){vec_zero(), vec_zero()};
    sum[EVEN][i] = (split){limb_of_zero(2 * i, 13), vec_zero()};
    sum[BOTH][i] = (split){vec_add(sum[EVEN][i].low, limb_of_zero(2 * i + 1, 13)), vec_zero()};
  }
  FOR(part, 3)
    FOR(i, 3)
      FOR(n, 3) {
        int k = (n + 2) % 3, j = (k + 3 - i) % 3;
        add_term(&sum[part][k], 0, i > k, x[part][i], y[part][j], ty[part][j]);
      }
  FOR(i, 3) {
    split e = sum[EVEN][i], o = sum[ODD][i], both = sum[BOTH][i], below = sum[ODD][(i + 2) % 3];
    column[2 * i] = (split){vec_add(e.low, i ? doubled(below.low, 1) : times_t(below.low, 1)),
                            vec_add(e.high, i ? doubled(below.high, 1) : times_t(below.high, 1))};
    column[2 * i + 1] = (split){vec_sub(both.low, vec_add(e.low, o.low)),
                                vec_sub(both.high, vec_add(e.high, o.high))};
  }
  split_settle(r, column);
}

/* Two odd limbs lie half a bit high each, which doubles their product. The columns that wrap round
 * in split_settle come first. */
INLINE void quad_square_lifted(quad *r, const quad *a) {
  const vec *x = a->v;
  vec tx[QUAD_LIMBS];
  split column[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) {
    tx[i] = times_t(x[i], 0);
    column[i] = (split){vec_zero(), vec_zero()};
  }
  FOR(group, 2)
    FOR(i, QUAD_LIMBS)
      FOR(n, 3) {
        int k = (4 + 3 * group + n) % QUAD_LIMBS, j = (k + QUAD_LIMBS - i) % QUAD_LIMBS;
        if (i <= j) add_term(&column[k], (i < j) + (i & j & 1), i > k, x[i], x[j], tx[j]);
      }
  split_settle(r, column);
}

NOINLINE void quad_unpack(quad *r, const u64 *words) {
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

#include "parts/p521_quad.h"
