/* What paired_2x2.h and paired_2x4.h share: a tuple <A, B> in each quad of lanes. */
#pragma once
#ifndef LANES
#error "include field/paired_radix21.h or field/paired_radix25.h first"
#endif

/* What carry4 makes of a tuple <A, B>: <A, B>, <A + B, A - B> or <A - B, A + B>. */
typedef enum { AS_THEY_ARE, SUM_DIFFERENCE, DIFFERENCE_SUM } outcome;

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
  FOR(k, PAIRS) a.v[k] = LANES(blend)(a.v[k], b.v[k], LANES_CD);
  return a;
}
