/* The Montgomery ladder on tuples of two elements: Algorithm 3 of Goetschmann, Moser, Streun and
 * Tobler, "Fast implementations of Curve25519 on Intel Skylake", with C and D as in
 * docs/design/corrections.md.
 *
 * The step starts at the algorithm's last CARRY4, so that each Hadamard transform stands next to a
 * carry and a field can do the two in either order. */
#pragma once
#include "../order.h"
#ifndef CURVE_A
#error "include a Montgomery curve from params/ first"
#endif
#ifndef HAVE_FIELD
#error "include field/paired_2x2.h or field/paired_2x4.h first"
#endif
NEEDS(carry4, "include field/paired_2x2.h or field/paired_2x4.h first");
NEEDS_SMALL_A(20);

/* Doubles p2 = <x2, z2> and adds it to p3 = <x3, z3>. Takes and leaves columns. A * is not used. */
INLINE void ladder_step(tuple *p2, tuple *p3, const window *x1) {
  tuple ab = *p2, dc = *p3;
  carry4(&ab, SUM_DIFFERENCE, &dc, DIFFERENCE_SUM); /* <A, B>, <D, C> */
  tuple squares = square2(ab);                      /* <AA, BB> */
  tuple t = mul2(dc, ab);                           /* <DA, CB> */

  carry4(&squares, AS_THEY_ARE, &t, SUM_DIFFERENCE);   /* t = <DA + CB, DA - CB> */
  tuple tt = square2(t);                               /* <x3, (DA - CB)^2> */
  tuple flipped = tuple_flip(squares);                 /* <BB, AA> */
  tuple e = sub2(flipped, squares);                    /* <*, E> */
  tuple f = scale_add2(e, (CURVE_A - 2) / 4, flipped); /* <*, a24 E + AA> */

  t = tt;
  carry4(&t, AS_THEY_ARE, &f, AS_THEY_ARE);
  *p2 = mul2(tuple_blend(flipped, e), tuple_blend(squares, f));
  *p3 = tuple_blend(tt, mul_x1(x1, t));
}

#ifdef SCHEDULED_PAIRED
typedef struct {
  tuple p2, p3;
} ladder_points;

INLINE ladder_points ladder_swap_and_step(ladder_points s, vec swap, const window *x1) {
  tuple_swap_lanes(&s.p2, &s.p3, swap);
  ladder_step(&s.p2, &s.p3, x1);
  return s;
}

/* The directory's ladder.S is that step in a loop. With UNSCHEDULED the C runs in its place. */
#ifdef UNSCHEDULED
INLINE void ladder_steps(ladder_points *s, const window *x1, const u8 *k, int bits) {
  u64 previous = 0;
  for (int i = bits - 1; i >= 0; i--) {
    *s = ladder_swap_and_step(*s, vec_all(mask_of_bit(previous ^ bit_of(k, i))), x1);
    previous = bit_of(k, i);
  }
}
#else
#define ladder_steps CRYPTO_NAMESPACE(ladder_steps)
void ladder_steps(ladder_points *s, const window *x1, const u8 *k, int bits);
#endif
#endif

/* On x86, gcc schedules before it allocates registers only if asked. That overlaps each carry with
 * the products around it, and pays with 32 registers but not with 16. */
#if defined(__AVX512VL__) && !defined(__clang__)
#define INTERLEAVED __attribute__((optimize("schedule-insns", "sched-pressure")))
#else
#define INTERLEAVED
#endif

/* A clamped scalar is even, so no swap is left over at the end. */
INTERLEAVED NOINLINE void ladder_run(number *x, number *z, const u8 *k, const number *point) {
  const number zero = {{0}}, one = {{1}};
  tuple p2 = columns2(&one, &zero), p3 = columns2(point, &one);
  window x1 = prepare_x1(point);
#ifdef SCHEDULED_PAIRED
  ladder_points points = {p2, p3};
  ladder_steps(&points, &x1, k, P_BITS);
  p2 = points.p2, p3 = points.p3;
#else
  u64 previous = 0;
  for (int i = P_BITS - 1; i >= 0; i--) {
    tuple_swap(&p2, &p3, mask_of_bit(previous ^ bit_of(k, i)));
    previous = bit_of(k, i);
    __asm__("" : "+m"(x1)); /* keeps the window in memory, and each product whole in the loop */
    ladder_step(&p2, &p3, &x1);
  }
#endif
  carry4(&p2, AS_THEY_ARE, &p3, AS_THEY_ARE);
  tuple result = p2;
  tuple_to_number(x, &result, 0);
  tuple_to_number(z, &result, 1);
}

INLINE void ladder(number *x, number *z, const u8 *k, const number *point) {
#ifdef TUPLE_RUN
  TUPLE_RUN(ladder_run(x, z, k, point));
#else
  ladder_run(x, z, k, point);
#endif
}
