/* Constant-time division modulo any prime of the suite, by the division steps of Bernstein and
 * Yang ("Fast constant-time gcd computation and modular inversion"), started at delta = 1/2:
 *
 *   (delta, f, g) -> (1 - delta, g, (g - f) / 2)              if delta > 0 and g is odd,
 *                    (1 + delta, f, (g + (g mod 2) f) / 2)    otherwise.
 *
 * From 0 <= g <= f <= 2^b, g is 0 after any n steps with 4096 n >= 9437 b + 1. That is the theorem
 * DIVSTEP_ENDTOEND_BITS_SIMPLE in HOL Light's Divstep library. */
#pragma once
#include "number.h"

enum {
  DIVSTEPS_NEEDED = (9437 * P_BITS + 4096) / 4096,
  /* A batch is DIGIT_BITS steps, taken in runs that each fit one word. */
  DIVSTEP_BATCHES = (DIVSTEPS_NEEDED + DIGIT_BITS - 1) / DIGIT_BITS,
  DIVSTEP_RUN = DIGIT_BITS == 60 ? 20 : 15
};

/* After n steps, 2^n (f', g') = (u f + v g, q f + r g), and |u| + |v|, |q| + |r| <= 2^n. */
typedef struct {
  i64 u, v, q, r;
} transition;

/* One step. `excess` is delta - 1/2, and `twice_g` is g before its halving. */
INLINE void divstep(i64 *excess, i64 *f, i64 *twice_g) {
#if defined(__x86_64__) && !defined(WORD_32)
  /* The choices by delta come first and those by g's parity last: three cycles from step to step.
   * Masks take five. */
  i64 g, sum, next_f, next_excess;
  __asm__("mov %[twice_g], %[g]\n\t"
          "sar $1, %[g]\n\t"
          "lea 1(%[excess]), %[next_excess]\n\t"
          "mov %[f], %[sum]\n\t"
          "neg %[sum]\n\t"
          "mov %[g], %[next_f]\n\t"
          "neg %[excess]\n\t" /* greater: delta < 0 */
          "cmovg %[f], %[sum]\n\t"
          "cmovg %[next_excess], %[excess]\n\t"
          "cmovg %[f], %[next_f]\n\t"
          "add %[g], %[sum]\n\t"
          "test $2, %b[twice_g]\n\t" /* zero: g is even */
          "cmovz %[next_excess], %[excess]\n\t"
          "cmovz %[g], %[sum]\n\t"
          "cmovnz %[next_f], %[f]"
          : [excess] "+&r"(*excess), [f] "+&r"(*f), [g] "=&r"(g), [sum] "=&r"(sum),
            [next_f] "=&r"(next_f), [next_excess] "=&r"(next_excess)
          : [twice_g] "r"(*twice_g)
          : "cc");
  *twice_g = sum;
#else
  i64 g = *twice_g >> 1, odd = (i64)mask_of_bit(g & 1), positive = ~(i64)mask_if_negative(*excess);
  i64 swap = odd & positive;
  *twice_g = g + (((*f ^ positive) - positive) & odd);
  *f ^= (*f ^ g) & swap;
  *excess = (*excess ^ swap) + 1;
#endif
}

/* DIVSTEP_RUN steps on the low bits of f and g. As in s2n-bignum, each shares a word with its row
 * of the matrix, so that one addition serves all three: in the end the word for f is
 * f' - 2^21 u - 2^42 v, with |f'| < 2^20 and u and v in (-2^20, 2^20]. */
INLINE transition divstep_run(i64 *excess, u64 f, u64 g) {
  i64 row_f = (i64)(f & LOW_BITS(DIVSTEP_RUN)) - ((i64)1 << (21 + DIVSTEP_RUN));
  i64 row_g = (i64)(2 * (g & LOW_BITS(DIVSTEP_RUN)) - ((u64)1 << (43 + DIVSTEP_RUN)));
  FOR(i, DIVSTEP_RUN) divstep(excess, &row_f, &row_g);
  u64 half = (u64)1 << 20 | (u64)1 << 41, top = row_f + half, bottom = (row_g >> 1) + half;
  /* With half added to each lower field, the middle one is 2^20 - u and the highest is -v. */
  i64 bias = 1 << 20;
  return (transition){bias - (i64)(top >> 21 & LOW_BITS(21)), -((i64)top >> 42),
                      bias - (i64)(bottom >> 21 & LOW_BITS(21)), -((i64)bottom >> 42)};
}

/* DIGIT_BITS steps, which depend only on that many low bits of f and g. */
INLINE transition divstep_batch(i64 *excess, u64 f, u64 g) {
  transition all = {1, 0, 0, 1};
  FOR(run, DIGIT_BITS / DIVSTEP_RUN) {
    transition t = divstep_run(excess, f, g);
    u64 next_f = (t.u * f + t.v * g) >> DIVSTEP_RUN;
    g = (t.q * f + t.r * g) >> DIVSTEP_RUN;
    f = next_f;
    all = (transition){t.u * all.u + t.v * all.q, t.u * all.v + t.v * all.r,
                       t.q * all.u + t.r * all.q, t.q * all.v + t.r * all.r};
  }
  return all;
}

/* (a x + b y + m p) / 2^DIGIT_BITS, which must be exact. The top digit stays signed. */
INLINE number divstep_row(i64 a, const number *x, i64 b, const number *y, i64 m) {
  number r;
  digit_product sum = 0;
  FOR(i, DIGITS) {
    sum += DIGIT_MUL(a, x->v[i]) + DIGIT_MUL(b, y->v[i]) + DIGIT_MUL(m, p_digit(i));
    if (i) r.v[i - 1] = (i64)sum & DIGIT_MASK;
    sum >>= DIGIT_BITS;
  }
  r.v[DIGITS - 1] = (i64)sum;
  return r;
}

/* (a x + b y) / 2^DIGIT_BITS modulo p. Its magnitude is below max(|x|, |y|) + p. */
INLINE number divstep_row_mod_p(i64 a, const number *x, i64 b, const number *y) {
  u64 inverse = p_digit(0); /* of p modulo 2^3; each of Newton's steps doubles the exponent */
  FOR(i, 5) inverse *= 2 - inverse * p_digit(0);
  u64 low = (u64)a * x->v[0] + (u64)b * y->v[0];
  return divstep_row(a, x, b, y, (i64)(-low * inverse) & DIGIT_MASK);
}

/* r = x / z, or 0 if z is 0. All three are canonical, and r may be x or z.
 * Throughout, z d = x f and z e = x g modulo p; in the end f = +-1. */
NOINLINE void number_divide(number *r, const number *x, const number *z) {
  number f = {{0}}, g = *z, d = {{0}}, e = *x;
  number_sub_p(&f, -1);
  i64 excess = 0;
  for (int batch = 0; batch < DIVSTEP_BATCHES; batch++) {
    transition t = divstep_batch(&excess, f.v[0], g.v[0]);
    number next = divstep_row(t.u, &f, t.v, &g, 0);
    g = divstep_row(t.q, &f, t.r, &g, 0);
    f = next;
    next = divstep_row_mod_p(t.u, &d, t.v, &e);
    e = divstep_row_mod_p(t.q, &d, t.r, &e);
    d = next;
  }
  i64 negative = (i64)mask_if_negative(f.v[DIGITS - 1]);
  FOR(i, DIGITS) r->v[i] = (d.v[i] ^ negative) - negative;
  number_reduce(r);
}
