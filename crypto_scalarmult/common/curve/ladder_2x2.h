/* The Montgomery ladder on tuples of two elements: Algorithm 3 of Goetschmann, Moser, Streun and
 * Tobler, "Fast implementations of Curve25519 on Intel Skylake", with C and D as in
 * docs/corrections.md. Include field/paired_2x2.h or field/paired_2x4.h first. */
#pragma once

/* Doubles p2 = <x2, z2> and adds it to p3 = <x3, z3>. Takes and leaves carried elements. Every
 * operand of a product is carried, or a sum or difference of two that are. A * is never used. */
INLINE void ladder_step(tuple *p2, tuple *p3, const window *x1) {
  tuple ab = tuple_sum_difference(*p2); /* <A, B> */
  tuple dc = tuple_difference_sum(*p3); /* <D, C> */
  tuple squares = square2(ab);          /* <AA, BB> */
  tuple cross = mul2(dc, ab);           /* <DA, CB> */
  carry4(&squares, &cross);

  tuple t = square2(tuple_sum_difference(cross));      /* <(DA + CB)^2, (DA - CB)^2> */
  tuple flipped = tuple_flip(squares);                 /* <BB, AA> */
  tuple e = tuple_sub(flipped, squares);               /* <*, E> */
  tuple f = scale_add2(e, (CURVE_A - 2) / 4, flipped); /* <*, a24 E + AA> */
  carry4(&t, &f);

  tuple z3 = mul_x1(x1, t); /* <*, z3> */
  *p2 = mul2(tuple_blend(squares, f), tuple_blend(flipped, e));
  carry4(p2, &z3);
  *p3 = tuple_blend(t, z3);
}

/* A clamped scalar is even, so no swap is left over at the end. */
NOINLINE void ladder(number *x, number *z, const u8 *k, const number *point) {
  const number zero = {{0}}, one = {{1}};
  tuple p2 = tuple_pack(&one, &zero), p3 = tuple_pack(point, &one);
  window x1 = prepare_x1(point);
  u64 previous = 0;
  for (int i = P_BITS - 1; i >= 0; i--) {
    tuple_swap(&p2, &p3, mask_of_bit(previous ^ bit_of(k, i)));
    previous = bit_of(k, i);
    __asm__("" : "+m"(x1)); /* keeps the window in memory, and each product whole in the loop */
    ladder_step(&p2, &p3, &x1);
  }
  tuple result = p2;
  tuple_to_number(x, &result, 0);
  tuple_to_number(z, &result, 1);
}
