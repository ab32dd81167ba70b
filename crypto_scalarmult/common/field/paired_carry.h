/* Carries ten integer limbs where they lie in a tuple, all at once. It suits eight lanes, which
 * carry4 of paired_2x2.h would leave half idle. */
#pragma once

/* Carries out of every limb. Unless `wide`, the carry out of limb 9 must fit 32 bits. */
INLINE tuple tuple_carry_round(tuple a, int wide) {
  tuple carry;
  FOR(k, PAIRS) carry.v[k] = vec_shr_each(a.v[k], lanes_pair(26, 25));
  vec top = carry.v[PAIRS - 1];
  top = wide ? lanes_wrap_wide(top) : lanes_wrap(top, 1, 1);
  FOR(k, PAIRS) {
    vec low = vec_and(a.v[k], lanes_pair(LOW_BITS(26), LOW_BITS(25)));
    a.v[k] = vec_add(low, vec_straddle(k ? carry.v[k - 1] : top, carry.v[k]));
  }
  return a;
}

/* Any columns give limbs below 2^43.3 in one round, and less than 2^17.3 above their radix in two.
 */
INLINE tuple tuple_carry(tuple a) { return tuple_carry_round(tuple_carry_round(a, 1), 0); }
