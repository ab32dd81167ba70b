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
  /* A batch is DIGIT_BITS steps, taken in runs that each fit one word. The first batch is short. */
  DIVSTEP_BATCHES = (DIVSTEPS_NEEDED + DIGIT_BITS - 1) / DIGIT_BITS,
  DIVSTEPS_FIRST = DIVSTEPS_NEEDED - (DIVSTEP_BATCHES - 1) * DIGIT_BITS,
  DIVSTEP_RUN = DIGIT_BITS == 60 ? 20 : 15
};

/* 2^n (f', g') = (u f + v g, q f + r g), and |u| + |v|, |q| + |r| <= 2^n. Here n is the length of a
 * full run or batch, even if fewer steps were taken. */
typedef struct {
  i64 u, v, q, r;
} transition;

/* One step. `excess` is delta - 1/2, and `half_f` is (f - 1) / 2. With h = floor(g / 2), the next g
 * is h, or h - half_f on a swap, or else h - ~half_f; and a swap makes half_f = h. */
INLINE void divstep_halved(i64 *excess, i64 *half_f, i64 *g) {
#if defined(__x86_64__) && !defined(WORD_32)
  i64 negative, odd, subtrahend, next_excess;
  __asm__(
      "cqo\n\t" /* negative = excess >> 63 */
      "mov %[half_f], %[subtrahend]\n\t"
      "xor %[negative], %[subtrahend]\n\t"
      "lea 1(%[excess]), %[next_excess]\n\t"
      "neg %[excess]\n\t"
      "mov $1, %k[odd]\n\t"
      "and %[g], %[odd]\n\t"
      "cmovz %[odd], %[subtrahend]\n\t"
      "sar $1, %[g]\n\t"
      "cmp %[odd], %[negative]\n\t" /* below: a swap */
      "cmovae %[next_excess], %[excess]\n\t"
      "cmovb %[g], %[half_f]\n\t"
      "sub %[subtrahend], %[g]"
      : [excess] "+&a"(*excess), [half_f] "+&r"(*half_f), [g] "+&r"(*g), [negative] "=&d"(negative),
        [odd] "=&r"(odd), [subtrahend] "=&r"(subtrahend), [next_excess] "=&r"(next_excess)
      :
      : "cc");
#else
  i64 half_g = *g >> 1, odd = (i64)mask_of_bit(*g & 1), negative = (i64)mask_if_negative(*excess);
  i64 swap = odd & ~negative;
  *g = half_g - ((*half_f ^ negative) & odd);
  *half_f ^= (*half_f ^ half_g) & swap;
  *excess = (*excess ^ swap) + 1;
#endif
}

/* A run works on the low bits of f and g. As in s2n-bignum, each shares a word with its row of the
 * matrix, so that one subtraction serves all three: in the end the word for f is
 * f' - 2^21 u - 2^42 v, with |f'| < 2^20 and u and v in (-2^20, 2^20]. */
typedef struct {
  i64 half_f, g;
} divstep_words;

INLINE divstep_words divstep_pack(u64 f, u64 g) {
  return (divstep_words){(i64)((f & LOW_BITS(DIVSTEP_RUN)) >> 1) - ((i64)1 << (20 + DIVSTEP_RUN)),
                         (i64)(g & LOW_BITS(DIVSTEP_RUN)) - ((i64)1 << (42 + DIVSTEP_RUN))};
}

/* With half added to each lower field, the middle one is 2^20 - u and the highest is -v. */
INLINE transition divstep_unpack(divstep_words w) {
  u64 half = (u64)1 << 20 | (u64)1 << 41, top = 2 * (u64)w.half_f + 1 + half, bottom = w.g + half;
  i64 bias = 1 << 20;
  return (transition){bias - (i64)(top >> 21 & LOW_BITS(21)), -((i64)top >> 42),
                      bias - (i64)(bottom >> 21 & LOW_BITS(21)), -((i64)bottom >> 42)};
}

/* Throughout a division of x by z, z d = x f and z e = x g modulo p. */
typedef struct {
  number f, g, d, e;
} divstep_state;

/* The multiple of p that makes a x + b y + m p divisible by 2^DIGIT_BITS. */
INLINE i64 divstep_multiple(i64 a, const number *x, i64 b, const number *y) {
  u64 inverse = p_digit(0); /* of p modulo 2^3; each of Newton's steps doubles the exponent */
  FOR(i, 5) inverse *= 2 - inverse * p_digit(0);
  u64 low = (u64)a * x->v[0] + (u64)b * y->v[0];
  return (i64)(-low * inverse) & DIGIT_MASK;
}

/* A row (a x + b y + m p) / 2^DIGIT_BITS, which must be exact, on its way from digit to digit. */
typedef struct {
  digit_product sum;
  i64 m;
} divstep_sum;

/* Reads digit i of x and y, and writes the digits of r that are then known. The top stays signed.
 */
INLINE void divstep_digit(number *r, divstep_sum *s, int i, i64 a, const number *x, i64 b,
                          const number *y) {
  s->sum += DIGIT_MUL(a, x->v[i]) + DIGIT_MUL(b, y->v[i]) + DIGIT_MUL(s->m, p_digit(i));
  if (i) r->v[i - 1] = (i64)s->sum & DIGIT_MASK;
  s->sum >>= DIGIT_BITS;
  if (i == DIGITS - 1) r->v[i] = (i64)s->sum;
}

/* `to` is to become t times `from`, a piece at a time. A piece is one digit of one row. */
typedef struct {
  divstep_state *to;
  const divstep_state *from;
  transition t;
  divstep_sum s;
} divstep_update;
enum { DIVSTEP_PIECES = 4 * DIGITS };

/* The magnitudes of d and e grow by p at most. */
INLINE void divstep_piece(divstep_update *w, int piece) {
  int row = piece / DIGITS, i = piece % DIGITS;
  number *rows[4] = {&w->to->f, &w->to->g, &w->to->d, &w->to->e};
  const number *x = row < 2 ? &w->from->f : &w->from->d, *y = row < 2 ? &w->from->g : &w->from->e;
  i64 a = row % 2 ? w->t.q : w->t.u, b = row % 2 ? w->t.r : w->t.v;
  if (i == 0) w->s = (divstep_sum){0, row < 2 ? 0 : divstep_multiple(a, x, b, y)};
  divstep_digit(rows[row], &w->s, i, a, x, b, y);
}

/* Up to DIGIT_BITS steps, which depend only on that many low bits of f and g. Each waits for the
 * last and leaves most of the core idle, so the pieces of an update, if any, go between them. */
INLINE transition divstep_steps(i64 *excess, u64 f, u64 g, int steps, divstep_update *update) {
  transition all = {1, 0, 0, 1};
  FOR(run, DIGIT_BITS / DIVSTEP_RUN) {
    divstep_words words = divstep_pack(f, g);
    FOR(i, DIVSTEP_RUN) {
      int step = run * DIVSTEP_RUN + i;
      if (step < steps) divstep_halved(excess, &words.half_f, &words.g);
      int done = step * DIVSTEP_PIECES / DIGIT_BITS, due = (step + 1) * DIVSTEP_PIECES / DIGIT_BITS;
      FOR(extra, DIVSTEP_PIECES / DIGIT_BITS + 1)
        if (update && done + extra < due) divstep_piece(update, done + extra);
    }
    transition t = divstep_unpack(words);
    u64 next_f = (t.u * f + t.v * g) >> DIVSTEP_RUN;
    g = (t.q * f + t.r * g) >> DIVSTEP_RUN;
    f = next_f;
    all = (transition){t.u * all.u + t.v * all.q, t.u * all.v + t.v * all.r,
                       t.q * all.u + t.r * all.q, t.q * all.v + t.r * all.r};
  }
  return all;
}

/* The low digit of (a f + b g) / 2^DIGIT_BITS, and anything above it. */
INLINE u64 divstep_low(i64 a, i64 b, const divstep_state *s) {
  digit_product first = DIGIT_MUL(a, s->f.v[0]) + DIGIT_MUL(b, s->g.v[0]);
  return (u64)(first >> DIGIT_BITS) + ((u64)a * s->f.v[1] + (u64)b * s->g.v[1]);
}

/* r = x / z, or 0 if z is 0. All three are canonical, and r may be x or z. */
NOINLINE void number_divide(number *r, const number *x, const number *z) {
  divstep_state both[2];
  both[0] = (divstep_state){.g = *z, .e = *x};
  number_sub_p(&both[0].f, -1);
  i64 excess = 0;
  transition t = divstep_steps(&excess, both[0].f.v[0], z->v[0], DIVSTEPS_FIRST, NULL);

  /* The state is a batch behind the steps. */
  divstep_state *state = &both[0], *next = &both[1];
  for (int batch = 1; batch < DIVSTEP_BATCHES; batch++) {
    divstep_update update = {next, state, t, {0, 0}};
    u64 f = divstep_low(t.u, t.v, state), g = divstep_low(t.q, t.r, state);
    t = divstep_steps(&excess, f, g, DIGIT_BITS, &update);
    next = state, state = update.to;
  }

  /* In the end f is 1 or -1, and the quotient is f d. */
  divstep_update last = {next, state, t, {0, 0}};
  FOR(i, DIGITS) divstep_piece(&last, 2 * DIGITS + i);
  i64 negative = (i64)mask_of_bit(divstep_low(t.u, t.v, state) >> 1 & 1);
  FOR(i, DIGITS) r->v[i] = (next->d.v[i] ^ negative) - negative;
  number_reduce(r);
}
