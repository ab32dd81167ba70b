/* interface/tuple.h on eight lanes. Both quads of an operand hold the same <A, B>.
 * Each quad takes half the terms of a product, so a column is the sum of the two quads.
 * paired_carry.h defines U, the size in which columns are given. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#define VEC_LANES 8
#include "paired_radix25.h"
#include "parts/paired_carry.h"
#include "parts/paired_linear.h"
#include "../interface/tuple.h"

INLINE tuple columns2(const number *a, const number *b) {
  return tuple_from_numbers((number[ELEMENTS]){*a, *b});
}

/* b's window in the lower quad, for the even rows, and moved up one limb in the upper. */
INLINE window window_by_quads(tuple b) {
  tuple r;
  FOR(k, PAIRS)
    r.v[k] = vec_straddle_upper(k ? b.v[k - 1] : lanes_wrap(b.v[PAIRS - 1], 1, 1), b.v[k]);
  return window_of(r);
}

/* b is carried. If a is from sub2, a column is below (41.01 * 20.01 + 123.5 * 5.01 * 2.01) U < 2070
 * U. */
INLINE tuple mul2(tuple a, tuple b) {
  vec excess = vec_eight(0, 0, 0, 0, 1, 0, 1, 0);
  FOR(i, PAIRS) a.v[i] = vec_opaque(vec_shl_each(vec_within_pairs(a.v[i], 0, 0, 1, 1), excess));
  window w = window_by_quads(b);
  return tuple_rows(a, &w);
}

/* As tuple_square, with the even columns in the lower quad and the odd ones in the upper. */
INLINE tuple square2(tuple a) {
  vec excess = vec_eight(0, 1, 0, 1, 0, 0, 0, 0);
  window w = window_of_square(a);
  tuple terms, r;
  FOR(i, PAIRS) {
    vec x = vec_opaque(vec_shl_each(vec_within_pairs(a.v[i], 0, 1, 1, 0), excess));
    vec last = vec_blend_lanes(a.v[PAIRS - 1 - i], w.v[PAIRS - 1 - i], 1 << 1 | 1 << 3);
    tuple_square_row(&terms, i, x, &w, last);
  }
  vec to_columns = vec_eight(0, 4, 2, 6, 8 + 1, 5, 8 + 3, 7);
  FOR(k, PAIRS) r.v[k] = vec_pick2(terms.v[k], terms.v[(k + PAIRS - 1) % PAIRS], to_columns);
  return r;
}

/* a - b + 3p, of carried elements. Limb 0 of 3p borrows 18 from limb 1, to exceed b's. */
INLINE tuple sub2(tuple a, tuple b) {
  FOR(k, PAIRS) {
    vec bias = vec_add(lanes_of_p(k, 3), k ? vec_zero() : lanes_pair((u64)18 << 26, -(u64)18));
    a.v[k] = vec_add(a.v[k], vec_sub(bias, b.v[k]));
  }
  return a;
}

/* The columns of a c + b, for c < 2^20. */
INLINE tuple scale_add2(tuple a, u32 c, tuple b) {
  vec factor = vec_eight(c, c, c, c, 1, 1, 1, 1);
  FOR(k, PAIRS) a.v[k] = vec_mul(vec_blend_pairs(a.v[k], b.v[k], LANES_CD), factor);
  return a;
}

/* One product takes all eight lanes, four rows at a time and one to a pair. */
INLINE window prepare_x1(const number *x1) {
  window w = window_by_quads(tuple_pack(x1, x1)), r;
  FOR(k, 2 * PAIRS) {
    vec rows = vec_pairs(w.v[k], w.v[k > 1 ? k - 1 : 1], ACAC);
    r.v[k] = vec_shl_each(rows, vec_quad(0, 0, 1, 0));
  }
  return r;
}

/* The columns of x1 times a's second element, as both elements. */
INLINE tuple mul_x1(const window *x1, tuple a) {
  tuple r;
  FOR(n, (PAIRS + 1) / 2) {
    int i = 2 * n;
    vec next = i + 1 < PAIRS ? a.v[i + 1] : vec_zero();
    vec rows = vec_pick2(a.v[i], next, vec_eight(2, 2, 3, 3, 8 + 2, 8 + 2, 8 + 3, 8 + 3));
    FOR(k, PAIRS) {
      vec b = x1->v[PAIRS + k - i];
      r.v[k] = i ? lanes_mul_add(rows, b, r.v[k]) : vec_mul(rows, b);
    }
  }
  FOR(k, PAIRS) r.v[k] = vec_add(r.v[k], vec_flip(r.v[k]));
  return r;
}

/* Adds and subtracts four elements' columns, and then carries them, with a in the lower quad and b
 * in the upper. A sum is below (900 + 2070) U and a difference below (900 + 2304) U. */
INLINE void carry4(tuple *a, outcome of_a, tuple *b, outcome of_b) {
  int in_a = of_a != AS_THEY_ARE, in_b = of_b != AS_THEY_ARE;
  tuple both;
  FOR(k, PAIRS) {
    vec own = vec_blend_pairs(a->v[k], b->v[k], LANES_CD);
    vec x = vec_add(own, vec_pairs(a->v[k], b->v[k], CDAB));
    vec signs = vec_blend_pairs(x, vec_sub(columns_of_p(k, 2304), x), 0, in_a, 0, in_b);
    both.v[k] = vec_blend_pairs(signs, vec_add(signs, vec_flip(x)), in_a, in_a, in_b, in_b);
  }
  both = tuple_carry(both);
  FOR(k, PAIRS) {
    vec x = both.v[k];
    a->v[k] = of_a == DIFFERENCE_SUM ? vec_pairs(x, x, BABA) : vec_pairs(x, x, ABAB);
    b->v[k] = of_b == DIFFERENCE_SUM ? vec_pairs(x, x, DCDC) : vec_pairs(x, x, CDCD);
  }
}
