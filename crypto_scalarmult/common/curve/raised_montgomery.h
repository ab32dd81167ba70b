/* The step of split_montgomery.h on field/fv_fma_p448.h, whose sums are integers. With AA = P^2,
 * BB = Q^2, E = AA - BB and a24 = (A + 2) / 4, the double has
 *
 *   X + Z = BB^2 + a24 E^2 + 2 BB E,      X - Z = BB^2 - a24 E^2.
 *
 * Operands are raised once, after their carry, and then move between lanes. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
NEEDS(fv_raise, "include field/fv_fma_p448.h first");
NEEDS_SMALL_A(17);

/* Two elements <a0, a1>: in vector i, a pair of lanes has limbs i and i + 5 of one. The sums and
 * differences of neighbouring lanes are made in this form, where no lane is idle. */
typedef struct {
  vec v[FV_HALF];
} couple;

#define COUPLE_EACH(expression)                                                                    \
  couple r;                                                                                        \
  FOR(i, FV_HALF) r.v[i] = expression;                                                             \
  return r

/* <x0, x2> and <x1, x3> */
INLINE couple evens(fv x) { COUPLE_EACH(vec_evens(x.v[i], x.v[i + FV_HALF])); }
INLINE couple odds(fv x) { COUPLE_EACH(vec_odds(x.v[i], x.v[i + FV_HALF])); }
/* <a0, 0> and <0, a1> */
INLINE couple first(couple a) { COUPLE_EACH(vec_and(a.v[i], vec_quad(-1, -1, 0, 0))); }
INLINE couple second(couple a) { COUPLE_EACH(vec_and(a.v[i], vec_quad(0, 0, -1, -1))); }

INLINE couple plus(couple a, couple b) { COUPLE_EACH(vec_add(a.v[i], b.v[i])); }
/* b is at most a product. */
INLINE couple minus(couple a, couple b) {
  COUPLE_EACH(vec_sub(
      vec_add(a.v[i], vec_quad(fv_bias(i), fv_bias(i + FV_HALF), fv_bias(i), fv_bias(i + FV_HALF))),
      b.v[i]));
}

/* The raised operand (a0, b0, a1, b1), from sums. */
INLINE fv operand(couple a, couple b) {
  fv r;
  FOR(i, FV_HALF) {
    r.v[i] = vec_evens(a.v[i], b.v[i]);
    r.v[i + FV_HALF] = vec_odds(a.v[i], b.v[i]);
  }
  return fv_raise(fv_carry(r));
}

/* (x0 + x1, x0 - x1, x2 + x3, x2 - x3), as a raised operand. */
INLINE fv hadamard(fv x) { return operand(plus(evens(x), odds(x)), minus(evens(x), odds(x))); }

/* The index with which vec_permute32 takes lane n. */
INLINE u64 lane_index(int n) { return (u64)(2 * n + 1) << 32 | (u64)(2 * n); }

/* Lanes (a, b, c, d) of x, or where `swap` is all ones, of (x2, x3, x0, x1). */
INLINE fv shuffle(fv x, vec swap, int a, int b, int c, int d) {
  vec plain = vec_quad(lane_index(a), lane_index(b), lane_index(c), lane_index(d));
  vec from = vec_xor(plain, vec_and(swap, vec_all(lane_index(0) ^ lane_index(2))));
  FV_EACH(vec_permute32(x.v[i], from));
}

/* The state is (C, D, P, Q) = (X3 + Z3, X3 - Z3, X2 + Z2, X2 - Z2), and the constants are
 * (0, x1, 0, a24). Both are raised operands. */
INLINE fv ladder_step(fv state, vec swap, const fv *constants) {
  enum { C, D, P, Q };
  fv m = fv_mul_raised(shuffle(state, swap, C, D, P, Q), shuffle(state, swap, Q, P, P, Q));
  couple left = evens(m), right = odds(m);                      /* <CQ, AA> and <DP, BB> */
  fv u = operand(plus(first(left), right), minus(left, right)); /* (U, V, BB, E) */
  fv s = fv_square_raised(u);
  fv x = fv_raise(fv_carry(s)), y;
  FOR(i, FV_LIMBS) {
    x.v[i] = vec_blend(x.v[i], u.v[i], LANES_C); /* (U^2, V^2, BB, E^2) */
    y.v[i] = vec_odds(u.v[i], constants->v[i]);  /* (V, x1, E, a24) */
  }
  fv t = fv_mul_raised(x, y);
  couple squares = evens(s);       /* <U^2, BB^2> */
  couple multiples = odds(t);      /* <x1 V^2, a24 E^2> */
  couple mixed = second(evens(t)); /* <0, BB E> */
  return operand(plus(plus(squares, multiples), plus(mixed, mixed)), minus(squares, multiples));
}

INLINE fv ladder_start(fv *constants, const number *x1) {
  const number one = {{1}}, zero = {{0}};
  *constants = fv_raise(fv_from_numbers((number[]){zero, *x1, zero, {{(CURVE_A + 2) / 4}}}));
  return hadamard(fv_from_numbers((number[]){*x1, one, one, zero}));
}

/* (2 X2, 2 Z2) = (P + Q, P - Q) */
INLINE void ladder_finish(number *x, number *z, fv state) {
  fv p = fv_lower(state), q = fv_exchange(p, 1); /* in lane 2 */
  fv_to_number(x, fv_add(p, q), 2);
  fv_to_number(z, fv_sub(p, q), 2);
}
