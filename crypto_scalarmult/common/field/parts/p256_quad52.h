/* Four elements modulo P-256's prime on five limbs of 52 bits for IFMA, for the loop of
 * curve/coz_radix52.h. It takes fewer operations than a quad, but has no room for a quad's
 * contract: a product of operands below a p and b p is below (1 + a b / 16) p, and an operand must
 * be below 16 p.
 *
 * Nothing here is carried. A product's limbs are in [0, 2^56), and an operand's in [0, 2^62). */
#pragma once
#include "../p256_quad_ifma.h"

enum { QUAD52_LIMBS = 5, QUAD52_TOP = QUAD52_LIMBS - 1 };
typedef struct {
  limb v[QUAD52_LIMBS];
} quad52;

/* Limb i of m p. Each limb lends to the one below, so that all but the top are near 2^57 m. */
INLINE limb quad52_zero(u64 m, int i) {
  u64 borrowed = (u64)(i < QUAD52_TOP) << 57, lent = (u64)(i > 0) << (57 - 52);
  return vec_all(m * ((u64)p_limb(i, 52, QUAD52_LIMBS) + borrowed - lent));
}

/* The multiplier reads only 52 bits, so a carry need not clear the bits that it takes. */
INLINE quad52 quad52_operand(const quad52 *a) {
  quad52 r = *a;
  FOR(i, QUAD52_TOP) r.v[i + 1] = vec_add(r.v[i + 1], vec_shr(r.v[i], 52));
  return r;
}

INLINE void quad52_add_term(vec *low, vec *high, vec x, vec y) {
  *low = vec_add_low52(*low, x, y);
  *high = vec_add_high52(*high, x, y);
}

/* r = a b / 2^260, by Montgomery's reduction. With B = 2^52, digit k is the low 52 bits of column
 * k, and is cleared by adding digit (p + 1) B^k in its place, where
 *
 *   p + 1 = 2^44 B + 2^36 B^3 + (2^48 - 2^16) B^4.
 *
 * One chain of additions for a column would be too slow. It has three: the terms that wait for a
 * limb of x, those that wait for one of y, and those of the digits. Each takes them as they get
 * ready. */
INLINE void quad52_mul(quad52 *r, const quad52 *a, const quad52 *b) {
  enum { COLUMNS = 2 * QUAD52_LIMBS };
  quad52 x = quad52_operand(a), y = quad52_operand(b);
  vec of_x[COLUMNS], of_y[COLUMNS], folded[COLUMNS], columns[COLUMNS];
  FOR(k, COLUMNS) of_x[k] = of_y[k] = folded[k] = vec_zero();
  FOR(i, QUAD52_LIMBS)
    FOR(j, QUAD52_LIMBS) {
      int k = i + j;
      if (j < i) quad52_add_term(&of_y[k], &of_y[k + 1], x.v[j], y.v[i]);
      if (j < i) quad52_add_term(&of_x[k], &of_x[k + 1], x.v[i], y.v[j]);
      if (j == i) quad52_add_term(&of_x[k], &of_y[k + 1], x.v[i], y.v[i]);
    }
  FOR(k, COLUMNS) {
    vec sum = k == 0 ? of_x[k] : k == COLUMNS - 1 ? of_y[k] : vec_add(of_y[k], of_x[k]);
    if (k >= 1 && k <= QUAD52_LIMBS) sum = vec_add(sum, vec_shr(columns[k - 1], 52));
    columns[k] = k ? vec_add(sum, folded[k]) : sum;
    FOR_RANGE(i, 1, QUAD52_LIMBS) {
      u64 factor = (u64)p_limb(i, 52, QUAD52_LIMBS);
      if (k < QUAD52_LIMBS && factor)
        quad52_add_term(&folded[k + i], &folded[k + i + 1], columns[k], vec_all(factor));
    }
  }
  FOR(i, QUAD52_LIMBS) r->v[i] = columns[QUAD52_LIMBS + i];
}

/* The same integers in the other radix, from a carried quad and to one. */
INLINE void quad52_from_quad(quad52 *r, const quad *a) {
  FOR(i, QUAD52_LIMBS) {
    vec above = i < QUAD52_TOP ? vec_and(a->v[i + 1], vec_all(LOW_BITS(4 * i + 4))) : a->v[i + 1];
    r->v[i] = vec_add(vec_shr(a->v[i], 4 * i), vec_shl(above, LIMB_BITS - 4 * i));
  }
}

INLINE void quad52_to_quad(quad *r, const quad52 *a) {
  r->v[0] = vec_zero();
  FOR(i, QUAD52_LIMBS) {
    vec low = vec_and(a->v[i], vec_all(LOW_BITS(LIMB_BITS - 4 * i)));
    r->v[i] = vec_add(r->v[i], vec_shl(low, 4 * i));
    r->v[i + 1] = vec_shr(a->v[i], LIMB_BITS - 4 * i);
  }
  quad_carry(r);
}
