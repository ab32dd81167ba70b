/* Four elements on eight lanes, for curve/hisil4.h: the 4x2 form of Hisil, Egrice and Yassi.
 *
 * Each fe4_mul of that step is followed by sums and then by fe4_fit. So fe4_mul leaves its columns,
 * the sums take whole lanes, and fe4_fit is the carry: with the square's, three a step.
 *
 * With the U of paired_carry.h, a product has a size below 900 U, and one by a canonical constant
 * below 330 U. A negative takes 576 U (size + 1): 1152 U covers a product, and 2304 U covers Z4 =
 * 2 SE + A EE. The largest column is X4 - Z4, below (1153 + 2304) U. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#define VEC_LANES 8
#include "paired_radix25.h"
#include "parts/paired_carry.h"

typedef tuple fe4;
typedef tuple fe4_packed;
#include "../interface/fe4.h"

/* The moves of fe4.h, where an element is a pair of lanes. */
#define FE4_MOVE(name) pairs_##name
#define pairs_blend vec_blend_pairs
INLINE vec pairs_swap_pairs(vec x) { return vec_flip(x); }
INLINE vec pairs_odds(vec x, vec y) {
  return vec_pick2(x, y, vec_eight(2, 3, 10, 11, 6, 7, 14, 15));
}
INLINE vec pairs_shuffle_swapped(vec x, u64 swap, int a, int b, int c, int d) {
  vec from =
      vec_add(vec_eight(2 * a, 2 * a, 2 * b, 2 * b, 2 * c, 2 * c, 2 * d, 2 * d), lanes_pair(0, 1));
  return vec_pick(x, vec_xor(from, vec_all(swap & 4)));
}

INLINE fe4 fe4_from_numbers(const number n[4]) { return tuple_from_numbers(n); }
INLINE void fe4_to_number(number *n, fe4 x, int lane) {
  x = tuple_carry(x);
  tuple_to_number(n, &x, lane);
}

INLINE fe4 fe4_pack(fe4 x) { return x; }
INLINE fe4 fe4_unpack(fe4 x) { return x; }

INLINE fe4 fe4_add(fe4 x, fe4 y) {
  FOR(k, PAIRS) x.v[k] = vec_add(x.v[k], y.v[k]);
  return x;
}

INLINE fe4 fe4_negate(fe4 x, int size) {
  FOR(k, PAIRS) x.v[k] = vec_sub(columns_of_p(k, 576 * (u64)(size + 1)), x.v[k]);
  return x;
}

INLINE fe4 fe4_fit(fe4 x, int size) {
  (void)size;
  return tuple_carry(x);
}

INLINE fe4 fe4_mul(fe4 x, fe4 y) { return tuple_mul(x, y); }
INLINE fe4 fe4_square(fe4 x) { return tuple_carry(tuple_square(x)); }
