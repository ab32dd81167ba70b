/* Two elements on eight lanes, for ladder_2x2.h (the layout of Faz-Hernandez, Lopez and Dahab).
 * Both quads of an operand hold the same <A, B>. Each quad takes half the terms of a product, so a
 * column is the sum of the two quads. */
#pragma once
#define VEC_LANES 8
#include "paired_radix25.h"
#include "paired_carry.h"
#include "paired_linear.h"

/* b's window in the lower quad, for the even rows, and moved up one limb in the upper. */
INLINE window window_by_quads(tuple b) {
  tuple r;
  FOR(k, PAIRS)
    r.v[k] = vec_straddle_upper(k ? b.v[k - 1] : lanes_wrap(b.v[PAIRS - 1], 1, 1), b.v[k]);
  return window_of(r);
}

INLINE tuple mul2(tuple a, tuple b) {
  vec excess = vec_eight(0, 0, 0, 0, 1, 0, 1, 0);
  FOR(i, PAIRS) a.v[i] = vec_opaque(vec_shl_each(vec_within_pairs(a.v[i], 0, 0, 1, 1), excess));
  window w = window_by_quads(b);
  return tuple_rows(NULL, a, &w);
}

/* As tuple_square, with the even columns' terms in the lower quad and the odd ones' in the upper.
 */
INLINE tuple square2(tuple a) {
  vec excess = vec_eight(0, 1, 0, 1, 0, 0, 0, 0);
  vec wrap = vec_opaque(vec_eight(1, 19, 1, 19, 1, 1, 1, 1));
  tuple b, last, r;
  FOR(j, PAIRS) {
    b.v[j] = vec_opaque(vec_shl_each(vec_within_pairs(a.v[j], 0, 1, 1, 0), excess));
    last.v[j] = vec_mul(b.v[j], wrap);
  }
  tuple terms = tuple_triangle(a, b, last);
  vec to_columns = vec_eight(0, 4, 2, 6, 8 + 1, 5, 8 + 3, 7);
  FOR(k, PAIRS) r.v[k] = vec_pick2(terms.v[k], terms.v[(k + PAIRS - 1) % PAIRS], to_columns);
  return r;
}

/* The columns of a c + b, for c < 2^20. */
INLINE tuple scale_add2(tuple a, u32 c, tuple b) {
  vec factor = vec_opaque(vec_eight(c, c, c, c, 1, 1, 1, 1));
  FOR(k, PAIRS) a.v[k] = vec_mul(vec_blend_pairs(a.v[k], b.v[k], 0, 0, 1, 1), factor);
  return a;
}

/* One product takes all eight lanes, four rows at a time and one to a pair. */
INLINE window prepare_x1(const number *x1) {
  window w = window_by_quads(tuple_pack(x1, x1)), r;
  FOR(k, 2 * PAIRS - 1) {
    vec rows = vec_pairs(w.v[k], w.v[k ? k - 1 : 0], 0, 2, 0, 2);
    r.v[k] = vec_shl_each(rows, vec_quad(0, 0, 1, 0));
  }
  return r;
}

/* The columns of x1 times a's second element, as the second element. */
INLINE tuple mul_x1(const window *x1, tuple a) {
  tuple r;
  FOR(n, (PAIRS + 1) / 2) {
    int i = 2 * n;
    vec next = i + 1 < PAIRS ? a.v[i + 1] : vec_zero();
    vec rows = vec_pick2(a.v[i], next, vec_eight(2, 2, 3, 3, 8 + 2, 8 + 2, 8 + 3, 8 + 3));
    FOR(k, PAIRS) {
      vec b = x1->v[PAIRS - 1 + k - i];
      r.v[k] = i ? lanes_mul_add(rows, b, r.v[k]) : vec_mul(rows, b);
    }
  }
  FOR(k, PAIRS) r.v[k] = vec_add(r.v[k], vec_flip(r.v[k]));
  return r;
}

/* From columns to carried limbs, with a in the lower quad and b in the upper meanwhile. */
INLINE void carry4(tuple *a, tuple *b) {
  tuple both;
  FOR(k, PAIRS) {
    vec own = vec_blend_pairs(a->v[k], b->v[k], 0, 0, 1, 1);
    both.v[k] = vec_add(own, vec_pairs(a->v[k], b->v[k], 2, 3, 0, 1));
  }
  both = tuple_carry(both);
  FOR(k, PAIRS) {
    a->v[k] = vec_pairs(both.v[k], both.v[k], 0, 1, 0, 1);
    b->v[k] = vec_pairs(both.v[k], both.v[k], 2, 3, 2, 3);
  }
}
