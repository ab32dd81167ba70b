/* The NIST curves by a Montgomery ladder on whole points that share an unknown Z: eleven products a
 * bit in three rounds of four (Hamburg, "Faster Montgomery and double-add ladders for short
 * Weierstrass curves"). docs/design/records-nist.md derives the step and shows which scalars are
 * exceptional.
 *
 * For the scalar's leading bits j, R = [j]P and Q = -[j + 1]P, so P, Q and R lie on one line. With
 * m for its slope,
 *
 *   YQ = 2 y(Q) Z^3    A = (x(Q) - x(P)) Z^2    G = (B - A)^2
 *   YR = 2 y(R) Z^3    B = (x(R) - x(P)) Z^2    M = 2 m Z
 *
 * A bit exchanges Q and R or not. Then R becomes 2R, Q becomes Q - R, and Z gains the factor
 * YR (B - A). After the first round of that, four products are all that is left of the points, so
 * the loop is cut there.
 *
 * A directory that defines SCHEDULED_LADDER has that loop as ladder.S, unless UNSCHEDULED is
 * defined too. */
#pragma once
#ifndef CURVE_B
#error "include a Weierstrass curve from params/ first"
#endif
#include "parts/quad_scalar.h"
#include "parts/recode.h"
#define WINDOW_WIDTH 1 /* the scalar point code's table is not used */
#include "jacobian.h"

typedef struct {
  quad y;     /* (YR, YQ, G, G), of 2, 1, 1 and 1 terms */
  quad x;     /* A and B in lanes 2 and 3, of 1 and 2 terms */
  quad slope; /* M in lane 0, which only the recovery of Z reads */
} ladder_state;

/* Exchanges Q and R if `mask` is all ones. */
INLINE void ladder_swap(ladder_state *s, u64 mask) {
  FOR_LIMBS(i) {
    s->y.v[i] = limb_swap_pairs_if(s->y.v[i], mask);
    s->x.v[i] = limb_swap_pairs_if(s->x.v[i], mask);
  }
}

/* The loop has its products inlined. Its two ends call quad_mul, which lifts for itself. */
enum { LADDER_END, LADDER_LOOP };
INLINE limb ladder_lift(int where, limb x, int i) {
  return where == LADDER_LOOP ? limb_lift(x, i) : x;
}
INLINE void ladder_mul(int where, int is_short, quad *r, const quad *a, const quad *b) {
  if (where == LADDER_END)
    quad_mul(r, a, b);
  else if (is_short)
    quad_mul_short_lifted(r, a, b);
  else
    quad_mul_lifted(r, a, b);
}

/* To (L = YQ YR, H = YR^2, A' = A G, B' = B G), with Q and R exchanged if `swap` is all ones. */
INLINE void ladder_first_round(int where, quad *r, const ladder_state *s, vec swap) {
  quad left, right;
  FOR_LIMBS(i) {
    limb points = limb_blend(s->y.v[i], s->x.v[i], LANES_CD);
    left.v[i] = limb_shuffle_swapped(points, swap, BACD);
    right.v[i] = limb_shuffle_swapped(s->y.v[i], swap, AACC);
  }
  ladder_mul(where, 1, r, &left, &right);
}

/* From (L, H, A', B') to the next points. */
INLINE void ladder_other_rounds(int where, ladder_state *s, const quad *first) {
  quad left, right, second;
  FOR_LIMBS(i) {
    limb x = first->v[i], moved = limb_shuffle(x, DABA);
    limb j = limb_add_scaled(moved, x, -1, 0, 0, -1); /* (J = B' - L, L, H, -J) */
    right.v[i] = ladder_lift(where, j, i);
    /* (M = H - J - B', H) */
    limb h = ladder_lift(where, limb_shuffle(x, BBDD), i);
    s->slope.v[i] = limb_add_scaled(limb_add_scaled(h, moved, -1, 0, 0, 0), j, -1, 0, 0, 0);
  }
  ladder_mul(where, 1, &second, first, &right); /* (L J, A = L H, A' H, -B' J) */
  FOR_LIMBS(i) {
    limb x = second.v[i], moved = limb_shuffle(x, BCBB);
    /* A - L J in lane 0, and B = A' H + B' J in lane 3 */
    limb t = ladder_lift(where, limb_add_scaled(limb_shuffle(x, BADC), x, -1, 0, 0, -1), i);
    /* (D = B - A, K = A - L J - A' H, D, D), of 3 terms */
    left.v[i] = limb_sub(limb_shuffle(t, DADD), moved);
    right.v[i] = limb_blend(s->slope.v[i], left.v[i], LANES_CD); /* M has 4 terms */
    s->x.v[i] = limb_blend(moved, t, LANES_D);
  }
  ladder_mul(where, 0, &s->y, &left, &right); /* (D M, YQ = K H, G, G) */
  FOR_LIMBS(i)                                /* YR = YQ + D M */
    s->y.v[i] = limb_add_scaled(s->y.v[i], limb_shuffle(s->y.v[i], BBDD), 1, 0, 0, 0);
}

/* The loop's state is a quad too, unless curve/coz_radix52.h has brought its own. */
#ifndef HAVE_LOOP_QUAD
typedef quad loop_quad;
#define loop_enter(r, a) (*(r) = *(a))
#define loop_leave loop_enter

/* From one first round to the next. */
INLINE quad ladder_step(quad first, vec swap) {
  ladder_state s;
  ladder_other_rounds(LADDER_LOOP, &s, &first);
  ladder_first_round(LADDER_LOOP, &first, &s, swap);
  return first;
}
#endif

/* A step for each of the low bits of k, from the highest. It swaps where the bit differs from the
 * one before, and before the first comes a 0. The second parameter is not used. */
#if defined(SCHEDULED_LADDER) && !defined(UNSCHEDULED)
#define ladder_steps CRYPTO_NAMESPACE(ladder_steps)
void ladder_steps(loop_quad *state, const quad *constants, const u8 *k, int bits);
#else
NOINLINE void ladder_steps(loop_quad *state, const quad *constants, const u8 *k, int bits) {
  loop_quad first = *state;
  u64 previous = 0;
  (void)constants;
  for (int i = bits - 1; i >= 0; i--) {
    first = ladder_step(first, vec_all(mask_of_bit(previous ^ bit_of(k, i))));
    previous = bit_of(k, i);
  }
  *state = first;
}
#endif

/* j = 1 with Z = 2y. The line is the tangent, so M / 2 = 3 x^2 - 3 and B = 0. */
NOINLINE void ladder_start(ladder_state *s, const fe *x, const fe *y) {
  fe m, a, g, yq, yr, t;
  fe_square(&m, x);
  fe_set_one(&t);
  fe_sub(&m, &m, &t);
  fe_mul_small(&m, &m, 3);
  fe_add(&t, y, y);
  fe_square(&t, &t);
  fe_square(&yr, &t);
  fe_mul(&t, &t, x);
  fe_mul_small(&t, &t, 3);
  fe_square(&a, &m);
  fe_sub(&a, &a, &t);
  fe_square(&g, &a);
  fe_add(&m, &m, &m);
  fe_mul(&yq, &m, &a);
  fe_add(&yq, &yq, &yr);
  quad_from_elements(&s->y, &yr, &yq, &g, &a);
  FOR_LIMBS(i) {
    s->x.v[i] = limb_blend(limb_zero(), limb_shuffle(s->y.v[i], BBDD), LANES_C);
    s->y.v[i] = limb_shuffle(s->y.v[i], ABCC);
  }
}

/* R in Jacobian coordinates, given y(P) in p->y. With XP = x(P) Z^2 and YP = 2 y(P) Z^3,
 *
 *   N = 12 XP = M^2 - 4 (A + B),    YP = YR - M B,    W = 144 Z^4 = N^2 - 24 YP M - 48 A B.
 *
 * The last is the curve's derivative at P, and unlike XP / YP it gives Z even where x(P) = 0:
 * Z = y(P) W / (72 YP). The result is scaled by 72 YP, which clears the denominators. */
NOINLINE void ladder_recover(point *p, const ladder_state *s) {
  fe yr, a, b, m, n, yp, t;
  quad_to_element(&yr, &s->y, 0);
  quad_to_element(&a, &s->x, 2);
  quad_to_element(&b, &s->x, 3);
  quad_to_element(&m, &s->slope, 0);
  fe_add(&t, &a, &b);
  fe_mul_small(&t, &t, 4);
  fe_square(&n, &m);
  fe_sub(&n, &n, &t);
  fe_mul(&t, &m, &b);
  fe_sub(&yp, &yr, &t);
  fe_mul_small(&yp, &yp, 12);
  fe_mul_small(&b, &b, 12);
  fe_add(&m, &m, &m);
  fe_mul(&m, &m, &yp);
  fe_shift(&a, &a, 2);
  fe_mul(&a, &a, &b);
  fe_square(&t, &n);
  fe_sub(&t, &t, &m);
  fe_sub(&t, &t, &a);
  fe_mul(&p->z, &p->y, &t);
  fe_add(&n, &n, &b);
  fe_mul_small(&p->x, &n, 3);
  fe_mul_small(&p->y, &yr, 108);
  rescale(&p->x, &p->y, &yp);
}

enum { LADDER_STEPS = SCALAR_BITS + 1 };

/* k + 3r or k + 2r, whichever is near (2.5 r, 3.5 r): its top bit is bit LADDER_STEPS. */
INLINE void scalar_pad(u64 padded[SCALAR_WORDS], const u8 k[SCALAR_BYTES]) {
  static const u64 order[SCALAR_WORDS] = CURVE_ORDER;
  u64 words[SCALAR_WORDS] = {0}, lower_half = ~mask_of_bit(bit_of(k, SCALAR_BITS - 1));
  memcpy(words, k, SCALAR_BYTES);
  u128 sum = 0;
  FOR(i, SCALAR_WORDS) {
    sum += (u128)words[i] + 2 * (u128)order[i] + (order[i] & lower_half);
    padded[i] = (u64)sum;
    sum >>= 64;
  }
}

/* The first round of the first bit comes before the loop, which therefore gets the other bits
 * relative to that one. The last bit's swap is undone at the end. */
NOINLINE void ladder_run(ladder_state *s, const point *p, const u8 *k) {
  u64 relative[SCALAR_WORDS], leading = mask_of_bit(bit_of(k, LADDER_STEPS - 1));
  memcpy(relative, k, sizeof relative);
  FOR(i, SCALAR_WORDS) relative[i] ^= leading;
  quad first;
  loop_quad state;
  ladder_start(s, &p->x, &p->y);
  ladder_first_round(LADDER_END, &first, s, vec_all(leading));
  loop_enter(&state, &first);
  ladder_steps(&state, NULL, (const u8 *)relative, LADDER_STEPS - 1);
  loop_leave(&first, &state);
  ladder_other_rounds(LADDER_END, s, &first);
  ladder_swap(s, mask_of_bit(bit_of(k, 0)));
}

/* p has Z = 1. The ladder's Z becomes 0 only in the last step, for the padded scalars 3r, which
 * rightly gives the identity, and 3r - 1, which is even and must give -p. */
INLINE void point_multiply(point *p, const u8 *k) {
  u64 padded[SCALAR_WORDS];
  ladder_state s;
  point negative = *p;
  fe_negate(&negative.y, &p->y);
  scalar_pad(padded, k);
  WITH_LIMB_ROUNDING(ladder_run(&s, p, (const u8 *)padded));
  ladder_recover(p, &s);
  point_move(p, &negative, fe_is_zero(&p->z) & ~mask_of_bit(padded[0] & 1));
}
