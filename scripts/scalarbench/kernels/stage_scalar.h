/* Goetschmann et al.'s starting point: one element at a time, on doubles or on integers, in the
 * limbs of common/field/paired_radix21.h or paired_radix25.h and within their bounds. */
#pragma once

#ifdef DOUBLES
typedef double limb;
typedef double column;

INLINE limb limb_of(u64 bits, int i) { return (double)(i64)bits * two_to(limb_position(i)); }
INLINE i64 limb_bits(limb x, int i) { return (i64)(x * two_to(-limb_position(i))); }
INLINE limb limb_sub(limb x, limb y, int i) { return (void)i, TALLY(1, x - y); }
INLINE limb limb_wrap(limb x) { return TALLY(1, x * LIMB_WRAP); }
INLINE column limb_mul_add(limb x, limb y, column sum) {
  return TALLY(2, __builtin_fma(x, y, sum));
}
/* The power of 2 that a product of limbs i and j needs. */
INLINE int limb_excess(int i, int j) { return (void)i, (void)j, 0; }

INLINE void column_carry(column *x, column *next, int i) {
  double carry = TALLY(2, (*x + limb_rounder(i + 1)) - limb_rounder(i + 1));
  *x = TALLY(1, *x - carry);
  *next = i < LIMBS - 1 ? TALLY(1, *next + carry) : limb_mul_add(carry, LIMB_WRAP, *next);
}

INLINE void limb_swap(limb *x, limb *y, u64 mask) {
  u64 a, b;
  memcpy(&a, x, sizeof a), memcpy(&b, y, sizeof b);
  u64 difference = (a ^ b) & mask;
  a ^= difference, b ^= difference;
  memcpy(x, &a, sizeof a), memcpy(y, &b, sizeof b);
}
#else
typedef u32 limb;
typedef u64 column;

INLINE limb limb_of(u64 bits, int i) { return (void)i, (limb)bits; }
INLINE i64 limb_bits(limb x, int i) { return (void)i, x; }
INLINE limb limb_sub(limb x, limb y, int i) { return TALLY(2, x + 2 * (limb)limb_of_p(i) - y); }
INLINE limb limb_wrap(limb x) { return TALLY(1, 19 * x); }
INLINE column limb_mul_add(limb x, limb y, column sum) { return TALLY(2, sum + (column)x * y); }
INLINE int limb_excess(int i, int j) { return i & j & 1; }

INLINE void column_carry(column *x, column *next, int i) {
  column carry = TALLY(1, *x >> limb_width(i));
  *x = TALLY(1, *x & LOW_BITS(limb_width(i)));
  *next = i < LIMBS - 1 ? TALLY(1, *next + carry) : TALLY(2, *next + 19 * carry);
}

INLINE void limb_swap(limb *x, limb *y, u64 mask) {
  limb difference = TALLY(2, (*x ^ *y) & (limb)mask);
  *x = TALLY(1, *x ^ difference), *y = TALLY(1, *y ^ difference);
}
#endif

INLINE limb limb_add(limb x, limb y) { return TALLY(1, x + y); }
INLINE column limb_mul(limb x, limb y) { return TALLY(1, (column)x * y); }

typedef struct {
  limb v[LIMBS];
} fe;
typedef struct {
  column v[LIMBS];
} columns;

INLINE void fe_set_small(fe *r, u32 c) { *r = (fe){{c}}; }
INLINE void fe_swap(fe *a, fe *b, u64 mask) {
  FOR(i, LIMBS) limb_swap(&a->v[i], &b->v[i], mask);
}

INLINE void fe_from_number(fe *r, const number *n) {
  FOR(i, LIMBS) r->v[i] = limb_of(number_bits(n, limb_position(i), limb_width(i)), i);
}

NOINLINE void fe_to_number(number *n, const fe *a) {
  *n = (number){{0}};
  FOR(i, LIMBS) number_add_limb(n, limb_bits(a->v[i], i), limb_position(i));
  number_reduce(n);
}

/* Two chains side by side, from limb 0 and from the middle, each ending in the other's start. */
INLINE void fe_carry(fe *r, columns t) {
  FOR(n, LIMBS / 2 + 1)
    FOR(chain, 2) {
      int i = (n + chain * LIMBS / 2) % LIMBS;
      column_carry(&t.v[i], &t.v[(i + 1) % LIMBS], i);
    }
  FOR(i, LIMBS) r->v[i] = (limb)t.v[i];
}

NOINLINE void fe_mul(fe *r, const fe *a, const fe *b) {
  limb doubled[LIMBS], wrapped[LIMBS];
  FOR(i, LIMBS) doubled[i] = limb_excess(i, 1) ? limb_add(a->v[i], a->v[i]) : a->v[i];
  FOR(j, LIMBS) wrapped[j] = j ? limb_wrap(b->v[j]) : 0;
  columns t;
  FOR(k, LIMBS)
    FOR(i, LIMBS) {
      int j = (k - i + LIMBS) % LIMBS;
      limb x = limb_excess(i, j) ? doubled[i] : a->v[i], y = i > k ? wrapped[j] : b->v[j];
      t.v[k] = i ? limb_mul_add(x, y, t.v[k]) : limb_mul(x, y);
    }
  fe_carry(r, t);
}

NOINLINE void fe_square(fe *r, const fe *a) {
  limb shifted[3][LIMBS], wrapped[LIMBS]; /* a times 1, 2 and 4, as far as they are used */
  FOR(i, LIMBS) {
    int last = i == LIMBS - 1, excess = limb_excess(i, i);
    shifted[0][i] = a->v[i];
    shifted[1][i] = !last || excess ? limb_add(a->v[i], a->v[i]) : 0;
    shifted[2][i] = !last && excess ? limb_add(shifted[1][i], shifted[1][i]) : 0;
    wrapped[i] = i >= LIMBS / 2 ? limb_wrap(a->v[i]) : 0;
  }
  columns t;
  FOR(k, LIMBS)
    FOR(i, LIMBS) {
      int j = (k - i + LIMBS) % LIMBS;
      if (i > j) continue;
      limb x = shifted[(i < j) + limb_excess(i, j)][i], y = i > k ? wrapped[j] : a->v[j];
      t.v[k] = i ? limb_mul_add(x, y, t.v[k]) : limb_mul(x, y);
    }
  fe_carry(r, t);
}
