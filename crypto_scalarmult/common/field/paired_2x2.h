/* Two elements on four lanes, for ladder_2x2.h. Include paired_radix21.h or paired_radix25.h first.
 */
#pragma once
#include "paired_linear.h"

INLINE tuple mul2(tuple a, tuple b) { return tuple_mul(a, b); }
INLINE tuple square2(tuple a) { return tuple_square(a); }

/* The columns of a c + b, for c < 2^20. */
INLINE tuple scale_add2(tuple a, u32 c, tuple b) {
  FOR(k, PAIRS) a.v[k] = lanes_mul_add(a.v[k], lanes_constant(c), b.v[k]);
  return a;
}

/* One product takes all four lanes: its even rows in the first pair, its odd rows in the second. */
INLINE window prepare_x1(const number *x1) {
  tuple b = tuple_pack(x1, x1);
  window w = window_of(b), moved = window_moved_up(b);
  FOR(k, 2 * PAIRS - 1) w.v[k] = LANES(blend)(w.v[k], lanes_excess(moved.v[k], 1, 0), 0, 0, 1, 1);
  return w;
}

/* The columns of x1 times a's second element, as the second element. */
INLINE tuple mul_x1(const window *x1, tuple a) {
  FOR(i, PAIRS) a.v[i] = LANES(shuffle)(a.v[i], 2, 2, 3, 3);
  tuple r = tuple_rows(NULL, a, x1);
  FOR(k, PAIRS) r.v[k] = LANES(add)(r.v[k], LANES(flip)(r.v[k]));
  return r;
}

/* Carries four elements, one to a lane. Each even limb starts a chain of three carries. */
INLINE void carry_limbs(lanes limb[LIMBS]) {
  FOR(round, 3)
    FOR(k, PAIRS) {
      int i = 2 * k + round % 2;
      lanes_carry(&limb[i], &limb[(i + 1) % LIMBS], i);
    }
}

/* From columns to carried limbs. */
INLINE void carry4(tuple *a, tuple *b) {
  lanes limb[LIMBS];
  FOR(k, PAIRS) {
    limb[2 * k] = LANES(evens)(a->v[k], b->v[k]);
    limb[2 * k + 1] = LANES(odds)(a->v[k], b->v[k]);
  }
  carry_limbs(limb);
  FOR(k, PAIRS) {
    a->v[k] = LANES(evens)(limb[2 * k], limb[2 * k + 1]);
    b->v[k] = LANES(odds)(limb[2 * k], limb[2 * k + 1]);
  }
}
