/* Elements of 2^255 - 19 with two limbs to a pair of lanes (Faz-Hernandez and Lopez, "Fast
 * implementation of Curve25519 using AVX2"). Vector k of the tuple <A, B, ...> is
 *
 *   (a[2k], a[2k + 1], b[2k], b[2k + 1], ...),
 *
 * so that a product moves data only within pairs. Products here leave columns, not carried limbs.
 * paired_radix21.h or paired_radix25.h includes this file, and states the bounds. */
#pragma once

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

/* A window holds a factor's vectors at PAIRS - 1 + k, and before them the same vectors wrapped
 * round p. Row i of a product reads PAIRS of them in a row, starting i places before vector 0. */
typedef struct {
  lanes v[2 * PAIRS - 1];
} window;

INLINE window window_of(tuple b) {
  window w;
  FOR(k, PAIRS) w.v[PAIRS - 1 + k] = b.v[k];
  FOR_RANGE(k, 1, PAIRS) w.v[k - 1] = lanes_wrap(b.v[k], 1, 1);
  return w;
}

/* The window of b moved up one limb, for the odd rows: vector k is (b[2k - 1], b[2k]). */
INLINE window window_moved_up(tuple b) {
  window w = window_of(b), r;
  FOR(k, 2 * PAIRS - 1) r.v[k] = LANES(straddle)(k ? w.v[k - 1] : lanes_wrap(b.v[0], 1, 1), w.v[k]);
  return r;
}

/* Adds the rows of `a` times the window to `sum`, or to zero if that is null. */
INLINE tuple tuple_rows(const tuple *sum, tuple a, const window *w) {
  tuple r;
  if (sum) r = *sum;
  FOR(i, PAIRS)
    FOR(k, PAIRS) {
      lanes b = w->v[PAIRS - 1 + k - i];
      r.v[k] = sum || i ? lanes_mul_add(a.v[i], b, r.v[k]) : LANES(mul)(a.v[i], b);
    }
  return r;
}

/* Algorithm 2 of Goetschmann et al.: the rows of a's even limbs, then those of its odd limbs. */
INLINE tuple tuple_mul(tuple a, tuple b) {
  tuple even, odd;
  FOR(i, PAIRS) even.v[i] = LANES(evens)(a.v[i], a.v[i]);
  FOR(i, PAIRS) odd.v[i] = lanes_excess(LANES(odds)(a.v[i], a.v[i]), 1, 0);
  window w = window_of(b), moved = window_moved_up(b);
  tuple half = tuple_rows(NULL, even, &w);
  return tuple_rows(&half, odd, &moved);
}

/* Vector k sums a[i] b[j] lane by lane over i + j = k modulo PAIRS. That must be symmetric in i and
 * j, at least once each pair's lanes are added, since terms with i < j are doubled to stand for
 * both. `last` replaces b in the last vector. */
INLINE tuple tuple_triangle(tuple a, tuple b, tuple last) {
  tuple r;
  FOR(i, PAIRS)
    FOR_RANGE(j, i, PAIRS) {
      int k = (i + j) % PAIRS;
      lanes x = i < j ? LANES(add)(a.v[i], a.v[i]) : a.v[i];
      lanes y = i + j >= PAIRS ? lanes_wrap(b.v[j], 1, 1) : k == PAIRS - 1 ? last.v[j] : b.v[j];
      r.v[k] = i ? lanes_mul_add(x, y, r.v[k]) : LANES(mul)(x, y);
    }
  return r;
}

/* Lane by lane, vectors i and j give the terms (even even, odd odd) of columns 2(i + j) and
 * 2(i + j + 1). With one pair swapped they give two terms of column 2(i + j) + 1. */
INLINE tuple tuple_square(tuple a) {
  tuple like, last, swapped, r;
  FOR(j, PAIRS) {
    like.v[j] = lanes_excess(a.v[j], 0, 1);
    last.v[j] = lanes_wrap(like.v[j], 0, 1);
    swapped.v[j] = LANES(swap_pairs)(a.v[j]);
  }
  tuple even = tuple_triangle(a, like, last), odd = tuple_triangle(a, swapped, swapped);
  FOR(k, PAIRS) {
    lanes below = even.v[(k + PAIRS - 1) % PAIRS];
    r.v[k] = LANES(add)(LANES(evens)(even.v[k], odd.v[k]), LANES(odds)(below, odd.v[k]));
  }
  return r;
}
