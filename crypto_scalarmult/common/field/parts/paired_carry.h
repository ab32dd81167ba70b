/* The carry of the eight-lane fields: ten integer limbs, where they lie, in a single round.
 *
 * Each column splits in three: its own limb, the next one, and the bits from 51 up. Whatever the
 * columns, limb 0 then has a size below 20.01 and the others below 2.01. A product
 * can take such limbs, since limb 0 never wraps, but not a sum of them. So these fields add and
 * subtract before they carry.
 *
 * The size of a column is given in multiples of U = 2^26, so 64 bits hold 4096 U in an even limb.
 * Carried times carried is below 900 U: 20.01^2 + 123.5 * 2.01^2 in column 0, the largest. */
#pragma once
#ifndef LANES
#error "include field/paired_radix25.h first"
#endif

/* Vector k of a multiple of p whose columns have the size `units` U, less one part in 2^21. */
INLINE vec columns_of_p(int k, u64 units) { return lanes_of_p(k, units << 26); }

INLINE tuple tuple_carry(tuple a) {
  vec own = lanes_pair(LOW_BITS(26), LOW_BITS(25)), next = lanes_pair(LOW_BITS(25), LOW_BITS(26));
  tuple middle, high;
  FOR(k, PAIRS) {
    middle.v[k] = vec_and(vec_shr_each(a.v[k], lanes_pair(26, 25)), next);
    high.v[k] = vec_shr(a.v[k], 51);
  }
  FOR(k, PAIRS) {
    vec from_middle = k ? middle.v[k - 1] : lanes_wrap(middle.v[PAIRS - 1], 1, 1);
    vec from_high = k ? high.v[k - 1] : lanes_wrap(high.v[PAIRS - 1], 1, 1);
    vec early = vec_opaque(vec_add(vec_and(a.v[k], own), from_high));
    a.v[k] = vec_add(early, vec_straddle(from_middle, middle.v[k]));
  }
  return a;
}
