/* field/p521_quad.h on eleven doubles, with products split by FMA. docs/records-521.md derives the
 * bounds.
 *
 * t = 2^379 has t^11 = 2 modulo p. Limb i is the integer coefficient of t^i = 2^(379 i mod 521), so
 * the product is cyclic with the one factor 2, although the limbs have 47 or 48 bits. A limb of
 * size 1 is at most 2^(bits - 1) + 2^9 in magnitude. */
#pragma once
#include "../number.h"
#include "../vec/limb_double.h"

enum { QUAD_LIMBS = 11, QUAD_WORDS = 9 };
typedef struct {
  limb v[QUAD_LIMBS];
} quad;

INLINE int limb_position(int i) { return 379 * i % 521; }
/* t^7 = 2^48, so limb i carries into limb i + 7, which has one bit less to go where it wraps. */
INLINE int limb_bits(int i) { return i < 4 ? 48 : 47; }
INLINE int limb_below(int i) { return (i + 4) % QUAD_LIMBS; }
INLINE double limb_radix(int i) { return (double)((u64)1 << limb_bits(i)); }

/* A sum of limb products is high + low - its start. `high` stays in [2^100, 2^103), so it is a
 * multiple of 2^48, and each product leaves at most 2^49 for `low`. */
typedef struct {
  dvec high, low;
} split;
#define SPLIT_START (41 * 0x1p97)

INLINE split split_first(double start, dvec x, dvec y) {
  dvec high = dvec_fma(x, y, dvec_all(start));
  return (split){high, dvec_fma(x, y, dvec_sub(dvec_all(start), high))};
}

/* What rounding loses of x y, as it joins *high. */
INLINE dvec split_rest(dvec *high, dvec x, dvec y) {
  dvec before = *high;
  *high = dvec_fma(x, y, before);
  return dvec_fma(x, y, dvec_sub(before, *high));
}

/* The multiple of limb i's radix that is nearest to x, for |x| < 2^97. */
INLINE dvec nearest_multiple(dvec x, int i) {
  dvec shifter = dvec_all(0x3p51 * limb_radix(i));
  return dvec_sub(dvec_add(x, shifter), shifter);
}

INLINE void add_carries(quad *r, const dvec rest[QUAD_LIMBS], const dvec carry[QUAD_LIMBS]) {
  FOR(i, QUAD_LIMBS) {
    int below = limb_below(i);
    r->v[i] = dvec_fma(carry[below], dvec_all(1 / limb_radix(below)), rest[i]);
  }
}

/* Limb i of a product is its column's low part and the high part of the column below. Their rounded
 * sum picks the carry, and what stays is exact. */
INLINE void settle(dvec *rest, dvec *carry, int i, dvec high_below, dvec low) {
  dvec scale = dvec_all(1 / limb_radix(limb_below(i)));
  carry[i] = nearest_multiple(dvec_fma(high_below, scale, low), i);
  rest[i] = dvec_add(dvec_fms(high_below, scale, carry[i]), low);
}

INLINE void settle_all(quad *r, const split column[QUAD_LIMBS]) {
  dvec rest[QUAD_LIMBS], carry[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) settle(rest, carry, i, column[limb_below(i)].high, column[i].low);
  add_carries(r, rest, carry);
}

NOINLINE void quad_carry(quad *r) {
  dvec rest[QUAD_LIMBS], carry[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) {
    carry[i] = nearest_multiple(r->v[i], i);
    rest[i] = dvec_sub(r->v[i], carry[i]);
  }
  add_carries(r, rest, carry);
}

#ifndef GM
#define GM 3
#endif
#ifndef GS
#define GS 4
#endif
INLINE void quad_mul_inline(quad *r, const quad *a, const quad *b) {
  const dvec *x = a->v, *y = b->v, one = dvec_opaque(dvec_all(1));
  dvec twice[QUAD_LIMBS];
  split column[QUAD_LIMBS], sum = split_first(SPLIT_START, x[10], y[10]);
  FOR(i, QUAD_LIMBS) twice[i] = dvec_add(x[i], x[i]);
  column[10] = (split){dvec_all(SPLIT_START), dvec_zero()};
  FOR(n, 10) {
    column[9 - n] = sum;
    sum.low = dvec_add(sum.low, split_rest(&sum.high, x[9 - n], y[9 - n]));
  }
  dvec shifted = dvec_sub(sum.high, dvec_all(2 * SPLIT_START));
  split all = {dvec_add(shifted, sum.low), sum.low};
  all.low = dvec_add(dvec_sub(shifted, all.high), sum.low);
  FOR(g, (QUAD_LIMBS + GM - 1) / GM) {
    FOR(d, 5)
      FOR(m, GM) {
        int k = 10 - g * GM - m;
        if (k < 0) continue;
        int i = (k / 2 + 11 - d - 1 + k % 2) % 11, j = (k + 11 - i) % 11;
        if (k % 2) i = (k / 2 + 11 - d) % 11, j = (k + 11 - i) % 11;
        const dvec *z = i > k ? twice : x;
        dvec lost = split_rest(&column[k].high, dvec_sub(z[i], z[j]), dvec_sub(y[j], y[i]));
        column[k].low = dvec_fma(lost, one, column[k].low);
      }
    FOR(m, GM) {
      int k = 10 - g * GM - m;
      if (k >= 0)
        column[k] = (split){dvec_add(column[k].high, all.high), dvec_add(column[k].low, all.low)};
    }
  }
  settle_all(r, column);
}

INLINE void quad_square_inline(quad *r, const quad *a) {
  const dvec *x = a->v;
  dvec twice[QUAD_LIMBS];
  split column[QUAD_LIMBS];
  FOR(i, QUAD_LIMBS) twice[i] = dvec_add(x[i], x[i]);
  FOR(g, (QUAD_LIMBS + GS - 1) / GS)
    FOR(d, 6)
      FOR(m, GS) {
        int k = g * GS + m;
        if (k >= 11) continue;
        int i = (6 * k + d) % 11, j = (k + 11 - i) % 11;
        dvec left = d ? twice[i] : x[i], right = i > k ? twice[j] : x[j];
        if (d == 0)
          column[k] = split_first(0x5p100 - 0x5p100 / limb_radix(limb_below(k)), left, right);
        else
          column[k].low = dvec_add(column[k].low, split_rest(&column[k].high, left, right));
      }
  settle_all(r, column);
}

/* Word i of each lane's integer, which is below 2^521, is in words[4 i + lane]. */
NOINLINE void quad_unpack(quad *r, const u64 words[4 * QUAD_WORDS]) {
  dvec shifter = dvec_all(0x1p52);
  FOR(i, QUAD_LIMBS) {
    int word = limb_position(i) / 64, shift = limb_position(i) % 64;
    vec x = vec_shr(vec_load(words + 4 * word), shift);
    if (shift + limb_bits(i) > 64)
      x = vec_or(x, vec_shl(vec_load(words + 4 * word + 4), 64 - shift));
    x = vec_and(x, vec_all(LOW_BITS(limb_bits(i))));
    r->v[i] = dvec_sub(dvec_or(dvec_from_bits(x), shifter), shifter);
  }
}

NOINLINE void quad_to_number(number *n, const quad *a, int lane) {
  *n = (number){{0}};
  FOR(i, QUAD_LIMBS) {
    double lanes[4];
    dvec_store(lanes, a->v[i]);
    number_add_limb(n, (i64)lanes[lane], limb_position(i));
  }
  number_reduce(n);
}

#include "p521_quad.h"
