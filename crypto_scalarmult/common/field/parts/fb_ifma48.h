/* The batches' fields on IFMA whose limbs have at most 48 bits and are never negative. The four
 * spare bits let a sum be an operand as it is, and let a factor be doubled before it is multiplied.
 * Every product ends with a carry, which leaves a size of little more than 1.
 *
 * The including header gives what fb_ifma.h needs, and FB_COLUMNS: the product of limbs i and j
 * joins column (i + j) mod FB_COLUMNS. It goes on to define fb_product and fb_carry. */
#pragma once
#include "fb_ifma.h"

/* One of the products of interface/fb.h, with its operands. */
typedef struct {
  enum { FB_MUL, FB_SQUARE, FB_SQUARE_SUB, FB_MUL_ADD, FB_MUL_ADD_SQUARES } kind;
  const fb *a, *b, *c, *d;
} fb_factors;

INLINE void fb_product(fb *r, const fb_factors *f);

INLINE void fb_prepare(fb *r) { (void)r; }

/* All carries at once. `first` is what limb 0 receives. */
INLINE void fb_carry_limbs(fb *r, const wide x[FB_LIMBS], wide first) {
  wide carry = first;
  FOR(i, FB_LIMBS) {
    wide limb = x[i];
    r->v[i] = wide_add(wide_low_bits(limb, fb_width(i)), carry);
    carry = wide_shr(limb, fb_width(i));
  }
}

/* IFMA splits a product of limbs at bit 52. The high halves of a column are summed first, and with
 * fb_raised they are then the start for the low halves of the column above. */
enum { FB_LOW, FB_HIGH };
INLINE wide fb_raised(wide high, int k) { return wide_shl(high, 52 - fb_width(k)); }

/* Adds halves of 2^shift a b to the columns in a range. A square takes each pair of limbs once. */
INLINE void fb_add_rows(wide column[], int half, int from, int to, const fb *a, const fb *b,
                        int is_square, int shift) {
  FOR(i, FB_LIMBS)
    FOR(j, FB_LIMBS) {
      int k = (i + j) % FB_COLUMNS;
      if (k < from || k >= to || (is_square && j < i)) continue;
      int n = shift + (is_square && i < j) + FB_POSITION(i) + FB_POSITION(j) - FB_POSITION(i + j);
      wide x = fb_doubled(a->v[i], n < 2 ? n : n - 1), y = fb_doubled(b->v[j], n >= 2);
      column[k] =
          half == FB_HIGH ? wide_add_high52(column[k], x, y) : wide_add_low52(column[k], x, y);
    }
}

/* The same of all of f. The columns start from more than what is subtracted, of size 4. */
INLINE void fb_add_halves(wide column[], int half, int from, int to, const fb_factors *f) {
  int squares = f->kind == FB_MUL_ADD_SQUARES;
  if (f->kind >= FB_MUL_ADD) fb_add_rows(column, half, from, to, f->c, f->d, squares, squares);
  fb_add_rows(column, half, from, to, f->a, f->b, f->kind == FB_SQUARE || f->kind == FB_SQUARE_SUB,
              0);
  FOR(k, FB_LIMBS)
    if (f->kind == FB_SQUARE_SUB && half == FB_LOW && k >= from && k < to)
      column[k] = wide_sub(column[k], f->c->v[k]);
}

NOINLINE void fb_mul(fb *r, const fb *a, const fb *b) {
  fb_product(r, &(fb_factors){FB_MUL, a, b, a, b});
}
NOINLINE void fb_square(fb *r, const fb *a) { fb_product(r, &(fb_factors){FB_SQUARE, a, a, a, a}); }
NOINLINE void fb_square_sub(fb *r, const fb *a, const fb *b) {
  fb_product(r, &(fb_factors){FB_SQUARE_SUB, a, a, b, b});
}
NOINLINE void fb_mul_add(fb *r, const fb *a, const fb *b, const fb *c, const fb *d) {
  fb_product(r, &(fb_factors){FB_MUL_ADD, a, b, c, d});
}
NOINLINE void fb_mul_add_squares(fb *r, const fb *a, const fb *b, const fb *c) {
  fb_product(r, &(fb_factors){FB_MUL_ADD_SQUARES, a, b, c, c});
}

NOINLINE void fb_from_numbers(fb *r, const number n[BATCH_LANES]) { fb_split(r, n); }
NOINLINE void fb_to_numbers(number n[BATCH_LANES], const fb *a) { fb_join(n, a); }

INLINE void fb_unpack(fb *r, const wide words[FB_WORDS]) {
  FOR(i, FB_LIMBS) r->v[i] = wide_bits(words, FB_WORDS, FB_POSITION(i), fb_width(i));
}
