/* interface/tuple.h on four lanes, with the limbs of paired_radix21.h or paired_radix25.h.
 * Every operand of a product is carried, or is a sum or difference of two elements that are. */
#pragma once
#ifndef LANES
#error "include field/paired_radix21.h or field/paired_radix25.h first"
#endif

#include "parts/paired_linear.h"
#include "../interface/tuple.h"

INLINE tuple columns2(const number *a, const number *b) { return tuple_pack(a, b); }
INLINE tuple mul2(tuple a, tuple b) { return tuple_mul(a, b); }
INLINE tuple square2(tuple a) { return tuple_square(a); }

/* Of carried elements. */
INLINE tuple sub2(tuple a, tuple b) {
  FOR(k, PAIRS) a.v[k] = lanes_difference(a.v[k], b.v[k], k);
  return a;
}

/* The columns of a c + b, for c < 2^20. */
INLINE tuple scale_add2(tuple a, u32 c, tuple b) {
  FOR(k, PAIRS) a.v[k] = lanes_mul_add(a.v[k], lanes_constant(c), b.v[k]);
  return a;
}

/* One product takes all four lanes: its even rows in the first pair, its odd rows in the second. */
INLINE window prepare_x1(const number *x1) {
  window w = window_of(tuple_pack(x1, x1)), moved = window_moved_up(w);
  FOR(k, 2 * PAIRS) w.v[k] = LANES(blend)(w.v[k], lanes_excess(moved.v[k], 1, 0), LANES_CD);
  return w;
}

/* The columns of x1 times a's second element, as both elements. */
INLINE tuple mul_x1(const window *x1, tuple a) {
  FOR(i, PAIRS) a.v[i] = LANES(shuffle)(a.v[i], CCDD);
  tuple r = tuple_rows(a, x1);
  FOR(k, PAIRS) r.v[k] = LANES(add)(r.v[k], LANES(flip)(r.v[k]));
  return r;
}

INLINE lanes lanes_outcome(lanes x, int k, outcome wanted) {
  if (wanted == SUM_DIFFERENCE) return lanes_add_or_sub(LANES(flip)(x), x, k, 1);
  if (wanted == DIFFERENCE_SUM) return lanes_add_or_sub(x, LANES(flip)(x), k, 0);
  return x;
}

/* Carries four elements' columns, one element to a lane, and then adds and subtracts. Each even
 * limb starts a chain of three carries, and the chains run side by side. */
INLINE void carry4(tuple *a, outcome of_a, tuple *b, outcome of_b) {
  lanes limb[LIMBS];
  FOR(k, PAIRS) {
    limb[2 * k] = LANES(evens)(a->v[k], b->v[k]);
    limb[2 * k + 1] = LANES(odds)(a->v[k], b->v[k]);
  }
  FOR(round, 3)
    FOR(k, PAIRS) {
      int i = 2 * k + round % 2;
      lanes_carry(&limb[i], &limb[(i + 1) % LIMBS], i);
    }
  FOR(k, PAIRS) {
    a->v[k] = lanes_outcome(LANES(evens)(limb[2 * k], limb[2 * k + 1]), k, of_a);
    b->v[k] = lanes_outcome(LANES(odds)(limb[2 * k], limb[2 * k + 1]), k, of_b);
  }
}
