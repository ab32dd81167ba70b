/* What the 4-way ladders add to interface/fe4.h: operations that are the same in every field. */
#pragma once
#include "../../order.h"
#ifndef HAVE_FIELD
#error "include an fe4 field first"
#endif

#include "../../vec/integer.h"

#ifndef FE4_FACTOR
#define FE4_FACTOR 1
#endif
/* A field whose elements take more than one lane names its own four moves. */
#ifndef FE4_MOVE
#define FE4_MOVE(name) vec_##name
#endif

/* `operation` of each vector u_ of x and w_ of y, which have any one of the field's types. These
 * are macros because the instructions take their lanes as immediates. */
#define FE4_EACH(x, y, operation)                                                                  \
  ({                                                                                               \
    __typeof__(x) both_[2] = {x, y};                                                               \
    FOR(i_, (int)(sizeof both_[0].v / sizeof(vec))) {                                              \
      __attribute__((unused)) vec u_ = both_[0].v[i_], w_ = both_[1].v[i_];                        \
      both_[0].v[i_] = operation;                                                                  \
    }                                                                                              \
    both_[0];                                                                                      \
  })
/* y in that set of lanes and x in the others. */
#define fe4_blend(x, y, ...) FE4_EACH(x, y, FE4_MOVE(blend)(u_, w_, __VA_ARGS__))

/* (x1, x0, x3, x2) */
INLINE fe4_packed fe4_swap_pairs(fe4_packed x) { return FE4_EACH(x, x, FE4_MOVE(swap_pairs)(u_)); }

/* (x1, y1, x3, y3) */
INLINE fe4_packed fe4_odds(fe4_packed x, fe4_packed y) {
  return FE4_EACH(x, y, FE4_MOVE(odds)(u_, w_));
}

/* Lanes (a, b, c, d) of x, or where `swap` is all ones, of (x2, x3, x0, x1). */
INLINE fe4_packed fe4_shuffle(fe4_packed x, u64 swap, int a, int b, int c, int d) {
  return FE4_EACH(x, x, FE4_MOVE(shuffle_swapped)(u_, swap, a, b, c, d));
}

/* Its orders, for the lanes (C, D, P, Q) that every step makes first. */
#define CDPQ ABCD
#define QPPQ DCCD
#define PQPQ CDCD

/* (x0 + x1, x0 - x1, x2 + x3, x2 - x3), fit for a product. */
INLINE fe4_packed fe4_hadamard(fe4_packed x, int size) {
  fe4_packed signs = fe4_blend(x, fe4_negate(x, size), LANES_BD);
  return fe4_fit(fe4_add(fe4_swap_pairs(x), signs), 2 * size + 1);
}
