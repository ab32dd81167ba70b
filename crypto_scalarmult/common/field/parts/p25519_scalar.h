/* 2^255 - 19 on unsigned, unsaturated limbs, with schoolbook products (Bernstein, "Curve25519").
 * The including header gives the types `limb` and `column`, FE_LIMBS, and the order of the carries.
 * One that brings another multiplication defines FE_OWN_MUL.
 *
 * Limb i has the weight 2^ceil(255 i / FE_LIMBS). The sizes are:
 *   carried              1.01
 *   sum of carried       2.02
 *   difference           3.01, with 2p added
 * An operand of a product may have size 3.3: with ten limbs, 19 times it must fit 32 bits. A column
 * is then below 125 * 3.3^2 * 2^52 < 2^62.5 with ten limbs, and 77 * 3.3^2 * 2^102 < 2^112 with
 * five.
 */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif
#ifndef FE_CARRY_ORDER
#error "include field/p25519_radix51.h or field/p25519_radix25.h instead"
#endif

#include "../../number.h"

typedef struct {
  limb v[FE_LIMBS];
} fe;
#include "../../interface/fe.h"
#include "limbwise.h"

INLINE int fe_position(int i) { return (255 * i + FE_LIMBS - 1) / FE_LIMBS; }
INLINE int fe_width(int i) { return fe_position(i + 1) - fe_position(i); }

INLINE void fe_from_number(fe *r, const number *n) {
  FOR(i, FE_LIMBS) r->v[i] = (limb)number_bits(n, fe_position(i), fe_width(i));
}

INLINE void fe_to_number(number *n, const fe *a) {
  *n = (number){{0}};
  FOR(i, FE_LIMBS) number_add_limb(n, (i64)a->v[i], fe_position(i));
  number_reduce(n);
}

INLINE void fe_add(fe *r, const fe *a, const fe *b) {
  FOR(i, FE_LIMBS) r->v[i] = a->v[i] + b->v[i];
}

INLINE void fe_sub(fe *r, const fe *a, const fe *b) {
  FOR(i, FE_LIMBS) r->v[i] = a->v[i] + 2 * ((limb)LOW_BITS(fe_width(i)) - (i ? 0 : 18)) - b->v[i];
}

/* Carries out of the limbs in FE_CARRY_ORDER. Every carry fits 64 bits, times 19 too. */
INLINE void fe_carry_columns(fe *r, column t[FE_LIMBS]) {
  const int order[] = {FE_CARRY_ORDER};
  FOR(n, (int)(sizeof order / sizeof *order)) {
    int i = order[n];
    u64 carry = (u64)(t[i] >> fe_width(i));
    t[i] = (u64)t[i] & LOW_BITS(fe_width(i));
    if (i == FE_LIMBS - 1) carry *= 19;
    /* The last carries land in limbs that are already short: spare them the wide addition. */
    column *next = &t[(i + 1) % FE_LIMBS];
    *next = n < FE_WIDE_CARRIES ? *next + carry : (u64)*next + carry;
  }
  FOR(i, FE_LIMBS) r->v[i] = (limb)t[i];
}

/* 2 where limbs i and j have one bit more between them than limb i + j, else 1. */
INLINE limb fe_excess(int i, int j) {
  return (limb)1 << (fe_position(i) + fe_position(j) - fe_position(i + j));
}

#ifndef FE_OWN_MUL
FE_PRODUCT void fe_mul(fe *r, const fe *a, const fe *b) {
  column t[FE_LIMBS];
  FOR(k, FE_LIMBS) {
    t[k] = 0;
    FOR(i, FE_LIMBS) {
      int j = (k - i + FE_LIMBS) % FE_LIMBS;
      t[k] += (column)(limb)(fe_excess(i, j) * a->v[i]) * (limb)((i > k ? 19 : 1) * b->v[j]);
    }
  }
  fe_carry_columns(r, t);
}
#endif

FE_PRODUCT void fe_square(fe *r, const fe *a) {
  column t[FE_LIMBS];
  FOR(k, FE_LIMBS) {
    t[k] = 0;
    FOR(i, FE_LIMBS) {
      int j = (k - i + FE_LIMBS) % FE_LIMBS;
      limb left = (i < j ? 2 : 1) * fe_excess(i, j) * a->v[i];
      if (i <= j) t[k] += (column)left * (limb)((i > k ? 19 : 1) * a->v[j]);
    }
  }
  fe_carry_columns(r, t);
}

INLINE void fe_mul_small(fe *r, const fe *a, u32 c) {
  column t[FE_LIMBS];
  FOR(i, FE_LIMBS) t[i] = (column)a->v[i] * c;
  fe_carry_columns(r, t);
}
