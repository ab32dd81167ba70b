/* P-256's quad field with AVX2 and FMA: six doubles, of which the top one is below 2^21.
 * docs/design/records-nist.md derives the bounds. */
#pragma once
#ifndef PRIME_P256
#error "include prime/p256.h, or a curve on it, first: this field takes no other prime"
#endif
#include "parts/radix48_fma.h"
#include "parts/radix48_karatsuba.h"

/* A column as one or two chains of split products. The reduction is a long path, so they run side
 * by side, and the part of the sum that is ready last is kept apart. */
typedef struct {
  split own, middle;
  dvec last;
} column_parts;

/* Whether column k sums two columns of w. */
INLINE int has_middle(int k, int kind) { return kind != SQUARE && k >= HALF && k < W_COLUMNS; }

/* Where the high part of a column's own chain starts. Column 8 is a middle column of w alone. */
INLINE double own_start(int k, int kind) {
  double start = kind == SHORT_PRODUCT ? 0x3p99 : 21 * 0x1p97;
  return kind != SQUARE && k == 8 ? -start : start;
}

/* Column k of x y + digits (p + 1). */
INLINE column_parts folded_column(int k, const dvec *x, const dvec *y, const dvec *digit,
                                  int kind) {
  const double start = own_start(k, kind);
  column_parts c;
  if (kind == SQUARE && k < 10) {
    c.own = square_column(k, start, x);
  } else if (has_middle(k, kind)) {
    c.own = w_column(w_is_middle(k) ? k - HALF : k, start, x, y);
    c.middle = w_column(w_is_middle(k) ? k : k - HALF, -start, x, y);
  } else {
    c.own = w_column(k < HALF ? k : k - HALF, start, x, y);
  }
  /* Up to column 5 the digits are ready before the top limbs of the operands are. */
  if (has_middle(k, kind) && k > 5) add_third_product(&c.own, k, x, y);
  if (k >= 5 && k < 10) split_add(&c.own, digit[k - 5], dvec_all(0x1p16));
  if (k >= 4 && k < 8) split_add(&c.own, digit[k - 4], dvec_all(1 - 0x1p32));
  if (has_middle(k, kind) && k <= 5) add_third_product(&c.own, k, x, y);

  if (k == 10)
    c.last = split_lost(&c.own.high, digit[5], dvec_all(0x1p16));
  else if (k >= 8)
    c.last = split_lost(&c.own.high, digit[k - 4], dvec_all(1 - 0x1p32));
  else if (k >= 5 && kind != SHORT_PRODUCT) /* the limb has no room for a whole digit */
    c.last = split_absorb(&c.own.high, digit[k - 2]);
  else if (k >= 2)
    c.last = digit[k - 2];
  return c;
}

/* low, plus what the high parts of column k give to the limb above. */
INLINE dvec with_high_parts(dvec low, const column_parts *c, int k, int kind) {
  if (!has_middle(k, kind)) return dvec_add(low, split_carry(c->own, own_start(k, kind)));
  return dvec_fma(dvec_add(c->own.high, c->middle.high), dvec_all(1 / RADIX), low);
}

/* Montgomery's reduction, with no carry on the way: digit k is the whole of limb k, and is cleared
 * by adding digit (p + 1) B^k in its place. A high part's magnitude stays in [2^100, 2^102). */
INLINE void split_product(quad *r, const dvec *x, const dvec *y, int kind) {
  column_parts c[11];
  dvec limbs[11], excess[5]; /* six digits, then the result */
  FOR(k, 11) {
    c[k] = folded_column(k, x, y, limbs, kind);
    dvec sum = has_middle(k, kind) ? c[k].middle.low : c[k].own.low;
    if (k >= 1) sum = with_high_parts(sum, &c[k - 1], k - 1, kind);
    if (has_middle(k, kind)) sum = dvec_add(sum, c[k].own.low);
    limbs[k] = k >= 2 ? dvec_add(sum, c[k].last) : sum;
  }
  FOR(i, 5) {
    excess[i] = split_excess(limbs[6 + i], RADIX);
    r->v[i] = dvec_add(i ? limb_with_carry(limbs[6 + i], excess[i - 1]) : limbs[6], excess[i]);
  }
  r->v[5] = limb_with_carry(split_carry(c[10].own, own_start(10, kind)), excess[4]);
}
