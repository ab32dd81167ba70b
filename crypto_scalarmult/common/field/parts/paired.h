/* Elements of 2^255 - 19 with two limbs to a pair of lanes (Faz-Hernandez and Lopez, "Fast
 * implementation of Curve25519 using AVX2"). Vector k of the tuple <A, B, ...> is
 *
 *   (a[2k], a[2k + 1], b[2k], b[2k + 1], ...),
 *
 * so that a product moves data only within pairs. Products here leave columns, not carried limbs.
 * paired_radix21.h or paired_radix25.h includes this file, and states the bounds. */
#pragma once
#ifndef LANES
#error "include field/paired_radix21.h or field/paired_radix25.h instead"
#endif

enum { PAIRS = LIMBS / 2, ELEMENTS = VEC_LANES / 2 };

typedef struct {
  lanes v[PAIRS];
} tuple;

/* From canonical numbers. */
INLINE tuple tuple_from_numbers(const number n[ELEMENTS]) {
  tuple r;
  FOR(k, PAIRS) {
    u64 limbs[VEC_LANES];
    FOR(lane, VEC_LANES) {
      int i = 2 * k + lane % 2;
      limbs[lane] = number_bits(&n[lane / 2], limb_position(i), limb_width(i));
    }
    r.v[k] = lanes_from_integers(limbs, k);
  }
  return r;
}

/* One element as a canonical number. Its limbs are at most 2^32. */
NOINLINE void tuple_to_number(number *n, const tuple *a, int element) {
  *n = (number){{0}};
  FOR(k, PAIRS) {
    u64 limbs[VEC_LANES];
    lanes_to_integers(limbs, a->v[k], k);
    FOR(odd, 2) number_add_limb(n, (i64)limbs[2 * element + odd], limb_position(2 * k + odd));
  }
  number_reduce(n);
}

/* Exchanges a and b where the mask is all ones. It is the same in every lane. */
INLINE void tuple_swap_lanes(tuple *a, tuple *b, vec all) {
  FOR(k, PAIRS) {
    lanes difference = lanes_and_mask(LANES(xor)(a->v[k], b->v[k]), all);
    a->v[k] = LANES(xor)(a->v[k], difference);
    b->v[k] = LANES(xor)(b->v[k], difference);
  }
}

INLINE void tuple_swap(tuple *a, tuple *b, u64 mask) {
  tuple_swap_lanes(a, b, vec_opaque(vec_all(mask)));
}

/* A factor's vectors wrapped round p, then the vectors themselves. Row i of a product reads PAIRS
 * of them, from PAIRS - i on. */
typedef struct {
  lanes v[2 * PAIRS];
} window;

INLINE window window_of(tuple b) {
  window w;
  FOR(k, PAIRS) w.v[k] = lanes_wrap(b.v[k], 1, 1);
  FOR(k, PAIRS) w.v[PAIRS + k] = b.v[k];
  return w;
}

/* Moves the factor up one limb, for the odd rows: vector k becomes (b[2k - 1], b[2k]). */
INLINE window window_moved_up(window w) {
  window r = w;
  FOR_RANGE(k, 1, 2 * PAIRS) r.v[k] = LANES(straddle)(w.v[k - 1], w.v[k]);
  return r;
}

/* The sum of the rows of `a` times the window. */
INLINE tuple tuple_rows(tuple a, const window *w) {
  tuple r;
  FOR(k, PAIRS) r.v[k] = LANES(mul)(a.v[0], w->v[PAIRS + k]);
  FOR_RANGE(i, 1, PAIRS)
    FOR(k, PAIRS) r.v[k] = lanes_mul_add(a.v[i], w->v[PAIRS + k - i], r.v[k]);
  return r;
}

/* Algorithm 2 of Goetschmann et al.: the rows of a's even limbs and those of its odd limbs. Each
 * half has sums of its own, so that twice as many are under way at once. */
INLINE tuple tuple_mul(tuple a, tuple b) {
  tuple even, odd;
  FOR(i, PAIRS) even.v[i] = LANES(evens)(a.v[i], a.v[i]);
  FOR(i, PAIRS) odd.v[i] = lanes_excess(LANES(odds)(a.v[i], a.v[i]), 1, 0);
  window w = window_of(b), moved = window_moved_up(w);
  even = tuple_rows(even, &w);
  odd = tuple_rows(odd, &moved);
  FOR(k, PAIRS) even.v[k] = LANES(add)(even.v[k], odd.v[k]);
  return even;
}

/* The part of a's window that a square reads: only the upper vectors ever wrap. */
INLINE window window_of_square(tuple a) {
  window w;
  FOR(k, PAIRS) w.v[k] = k < PAIRS / 2 ? a.v[k] : lanes_wrap(a.v[k], 1, 1);
  FOR(k, PAIRS) w.v[PAIRS + k] = a.v[k];
  return w;
}

/* Row i of a square: adds x times vector j of the factor to vector i + j of the sum, for j >= i.
 * Those with j > i are doubled, to stand for row j's too. The last vector reads `last` instead. */
INLINE void tuple_square_row(tuple *sum, int i, lanes x, const window *w, lanes last) {
  lanes twice = i < PAIRS - 1 ? LANES(add)(x, x) : x;
  FOR(j, PAIRS) { /* clang unrolls well only if it knows the count before it inlines */
    if (j < i) continue;
    int k = (i + j) % PAIRS;
    lanes a = j > i ? twice : x, b = k == PAIRS - 1 ? last : w->v[PAIRS + k - i];
    sum->v[k] = i ? lanes_mul_add(a, b, sum->v[k]) : LANES(mul)(a, b);
  }
}

/* Lane by lane, vectors i and j give a term of column 2(i + j) and one of column 2(i + j + 1),
 * which wraps in the last vector. With one pair swapped, both terms are of column 2(i + j) + 1. */
INLINE tuple tuple_square(tuple a) {
  window w = window_of_square(a);
  tuple even, odd, r;
  FOR(i, PAIRS) {
    lanes last = a.v[PAIRS - 1 - i], wrapped = w.v[PAIRS - 1 - i];
    lanes half_wrapped = LANES(blend)(last, wrapped, LANES_BD);
    tuple_square_row(&even, i, lanes_excess(a.v[i], 0, 1), &w, half_wrapped);
    tuple_square_row(&odd, i, LANES(swap_pairs)(a.v[i]), &w, last);
  }
  FOR(k, PAIRS) {
    lanes below = even.v[(k + PAIRS - 1) % PAIRS];
    r.v[k] = LANES(add)(LANES(evens)(even.v[k], odd.v[k]), LANES(odds)(below, odd.v[k]));
  }
  return r;
}
