/* The linear operations of ladder_2x2.h, on a tuple <A, B> in each quad of lanes. */
#pragma once

INLINE tuple tuple_pack(const number *a, const number *b) {
  number n[ELEMENTS];
  FOR(i, ELEMENTS) n[i] = i % 2 ? *b : *a;
  return tuple_from_numbers(n);
}

/* <B, A> */
INLINE tuple tuple_flip(tuple a) {
  FOR(k, PAIRS) a.v[k] = LANES(flip)(a.v[k]);
  return a;
}

/* The first element of a and the second of b. */
INLINE tuple tuple_blend(tuple a, tuple b) {
  FOR(k, PAIRS) a.v[k] = LANES(blend)(a.v[k], b.v[k], 0, 0, 1, 1);
  return a;
}

/* <A + B, A - B> of carried elements. */
INLINE tuple tuple_sum_difference(tuple a) {
  FOR(k, PAIRS) a.v[k] = lanes_add_or_sub(LANES(flip)(a.v[k]), a.v[k], k, 1);
  return a;
}

/* <A - B, A + B> of carried elements. */
INLINE tuple tuple_difference_sum(tuple a) {
  FOR(k, PAIRS) a.v[k] = lanes_add_or_sub(a.v[k], LANES(flip)(a.v[k]), k, 0);
  return a;
}

/* Of carried elements. */
INLINE tuple tuple_sub(tuple a, tuple b) {
  FOR(k, PAIRS) a.v[k] = lanes_difference(a.v[k], b.v[k], k);
  return a;
}

/* Exchanges a and b where the mask is all ones. */
INLINE void tuple_swap(tuple *a, tuple *b, u64 mask) {
  vec all = vec_opaque(vec_all(mask));
  FOR(k, PAIRS) {
    lanes difference = lanes_and_mask(LANES(xor)(a->v[k], b->v[k]), all);
    a->v[k] = LANES(xor)(a->v[k], difference);
    b->v[k] = LANES(xor)(b->v[k], difference);
  }
}
