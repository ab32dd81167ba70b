/* The operations that every quad field (interface/quad.h) has in the same way. */
#pragma once
#include "../../order.h"
NEEDS(quad_carry, "include a quad field, such as field/p256_quad_fma.h, instead");

enum { QUAD_WORDS = (P_BITS + 63) / 64 };
#define FOR_LIMBS(i) FOR(i, QUAD_LIMBS)

/* Products of operands that are not lifted. */
NOINLINE void quad_mul(quad *r, const quad *a, const quad *b) {
  quad x, y;
  FOR_LIMBS(i) x.v[i] = limb_lift(a->v[i], i), y.v[i] = limb_lift(b->v[i], i);
  quad_mul_lifted(r, &x, QUAD_SIGNED ? b : &y);
}

NOINLINE void quad_square(quad *r, const quad *a) {
  quad x;
  FOR_LIMBS(i) x.v[i] = limb_lift(a->v[i], i);
  quad_square_lifted(r, &x);
}

/* The same for operands whose terms multiply to at most 4, which a field may do faster. */
#ifdef HAVE_SHORT_PRODUCT
_Static_assert(QUAD_SIGNED, "quad_mul_short does not lift");
NOINLINE void quad_mul_short(quad *r, const quad *a, const quad *b) {
  quad_mul_short_lifted(r, a, b);
}
#else
#define quad_mul_short_lifted quad_mul_lifted
#define quad_mul_short quad_mul
#endif

INLINE void quad_add(quad *r, const quad *a, const quad *b) {
  FOR_LIMBS(i) r->v[i] = limb_add(a->v[i], b->v[i]);
}

INLINE void quad_sub(quad *r, const quad *a, const quad *b) {
  FOR_LIMBS(i) r->v[i] = limb_sub(a->v[i], b->v[i]);
}

INLINE void quad_negate_where(quad *r, vec mask) {
  FOR_LIMBS(i) r->v[i] = limb_choose(mask, limb_sub(limb_zero(), r->v[i]), r->v[i]);
}

/* As quad_unpack, but the integers are the elements in any form of field. */
INLINE void quad_from_words(quad *r, const u64 *words) {
  quad_unpack(r, words);
#ifdef QUAD_SHIFT
  static const u64 shift_squared[QUAD_WORDS] = QUAD_SHIFT_SQUARED;
  u64 repeated[4 * QUAD_WORDS];
  quad factor;
  FOR(i, 4 * QUAD_WORDS) repeated[i] = shift_squared[i / 4];
  quad_unpack(&factor, repeated);
  quad_mul(r, r, &factor);
#endif
}

/* From public constants, to 2 terms. */
INLINE void quad_from_small(quad *r, i32 a, i32 b, i32 c, i32 d) {
  const i64 values[4] = {a, b, c, d};
  u64 words[4 * QUAD_WORDS] = {0};
  FOR(lane, 4) words[lane] = (u64)(values[lane] < 0 ? -values[lane] : values[lane]);
  quad_from_words(r, words);
  quad_negate_where(r, vec_quad(-(u64)(a < 0), -(u64)(b < 0), -(u64)(c < 0), -(u64)(d < 0)));
}

/* From canonical numbers. The result is carried. */
NOINLINE void quad_from_numbers(quad *r, const number n[4]) {
  u64 words[4 * QUAD_WORDS];
  for (int lane = 0; lane < 4; lane++) {
    u64 string[QUAD_WORDS] = {0};
    number_store((u8 *)string, &n[lane]);
    FOR(i, QUAD_WORDS) words[4 * i + lane] = string[i];
  }
  quad_from_words(r, words);
  quad_carry(r);
}
