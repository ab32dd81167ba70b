/* What the quad fields of P-256 and P-384 share, on doubles or on integers: limbs of 48 bits, which
 * puts the term 2^96 of both primes on a limb. docs/design/records-nist.md derives the bounds. */
#pragma once
#include "../../order.h"
NEEDS(limb_zero, "include a field such as field/p256_quad_fma.h instead");

#include "../../number.h"

enum {
  LIMB_BITS = 48,
  QUAD_LIMBS = (P_BITS + LIMB_BITS - 1) / LIMB_BITS,
  QUAD_TOP = QUAD_LIMBS - 1,
  QUAD_TOP_BITS = P_BITS - LIMB_BITS * QUAD_TOP
};
typedef struct {
  limb v[QUAD_LIMBS];
} quad;
#include "../../interface/quad.h"

/* Limb i of 2^P_BITS - p: what a carry out of the top limb is multiplied by when it joins limb i.
 */
INLINE i64 limb_wrap(int i) { return i < QUAD_TOP ? -p_limb(i, LIMB_BITS, QUAD_LIMBS) : 0; }

/* The limb of x in product n of column k, or -1 if there is none. Products go from the middle
 * outwards, so that the top limbs, which are ready last, are needed last. A square takes each pair
 * of limbs once. */
INLINE int column_term(int k, int n, int square) {
  int i = square ? k / 2 - n : n % 2 ? k / 2 + (n + 1) / 2 : k / 2 - n / 2;
  return i >= 0 && i <= QUAD_TOP && k - i >= 0 && k - i <= QUAD_TOP ? i : -1;
}

/* Limb i of the integers that quad_unpack takes. */
INLINE vec limb_from_words(const u64 *words, int i) {
  int word = LIMB_BITS * i / 64, shift = LIMB_BITS * i % 64;
  vec x = vec_shr(vec_load(words + 4 * word), shift);
  if (i == QUAD_TOP || shift + LIMB_BITS == 64) return x;
  if (shift + LIMB_BITS > 64) x = vec_or(x, vec_shl(vec_load(words + 4 * word + 4), 64 - shift));
  return vec_and(x, vec_all(LOW_BITS(LIMB_BITS)));
}

#if P_BITS == 256
/* P-256 is in Montgomery's form. Adding t p to a limb t clears it, and with B = 2^48,
 *
 *   p + 1 = B^2 + (1 - 2^32) B^4 + 2^16 B^5. */
#define QUAD_SHIFT 288
/* 2^576 modulo p */
#define QUAD_SHIFT_SQUARED                                                                         \
  {0x0000000500000002, 0xfffffffe00000003, 0xfffffffbfffffff9, 0xfffffffcfffffffc}

INLINE void limbs_unshift(i64 limbs[QUAD_LIMBS]) {
  FOR(step, QUAD_LIMBS) {
    i64 t = limbs[0];
    FOR(i, QUAD_TOP) limbs[i] = limbs[i + 1];
    limbs[1] += t;
    limbs[3] += t - (t & 0xffff) * ((i64)1 << 32);
    limbs[4] += (t & 0xffffffff) * (1 << 16) - (t >> 16);
    limbs[5] = t >> 32;
  }
}
#endif

/* The element that has these limbs, which are lost. */
INLINE void limbs_to_number(number *n, i64 limbs[QUAD_LIMBS]) {
#ifdef QUAD_SHIFT
  limbs_unshift(limbs);
#endif
  *n = (number){{0}};
  FOR(i, QUAD_LIMBS) number_add_limb(n, limbs[i], LIMB_BITS * i);
  number_reduce(n);
}
