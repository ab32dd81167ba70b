/* Four elements modulo 2^521 - 1, one in each lane, for the 4-way formulas in curve/. A field gives
 * `quad`, a struct of QUAD_LIMBS vectors `v` of type `limb`. Limbs are signed, so the linear part
 * of a formula is written for one limb and repeated:
 *
 *   limb_zero(), limb_add(x, y), limb_sub(x, y)
 *   limb_add_scaled(x, y, a, b, c, d)    x + (a y0, b y1, c y2, d y3), for constants from -2 to 2
 *   limb_shuffle(x, a, b, c, d)          lanes a, b, c and d of x
 *   limb_blend(x, y, a, b, c, d)         x's lane where the flag is 0 and y's where it is 1
 *   limb_swap_pairs_if(x, mask)          (x1, x0, x3, x2) if the secret mask is all ones
 *   limb_choose(mask, x, y)              x in the lanes where the secret vector is all ones, else y
 *
 * The "size" of a lane bounds its limbs. Sizes add, and none may pass 7. In the field's functions r
 * may be an operand, and in each lane the operands' sizes multiply to at most 12:
 *
 *   quad_mul_lifted(r, a, b), quad_square_lifted(r, a), quad_carry(r)     r has size 1
 *   quad_unpack(r, words)      from integers below 2^521, with word i in words[4 i + lane]; size 2
 *   quad_to_number(n, a, lane)
 *   limb_lift(x, i)            limb i plus that of a multiple of p, if the field needs a sign
 *
 * The first two are inlined into the steps. Their operands are sums, without subtraction, of
 * results of that first line, or are lifted once. Products and carries run only within
 * WITH_LIMB_ROUNDING(call), where the call is NOINLINE. */
#pragma once

enum { QUAD_WORDS = 9 };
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

INLINE void quad_add(quad *r, const quad *a, const quad *b) {
  FOR_LIMBS(i) r->v[i] = limb_add(a->v[i], b->v[i]);
}

INLINE void quad_sub(quad *r, const quad *a, const quad *b) {
  FOR_LIMBS(i) r->v[i] = limb_sub(a->v[i], b->v[i]);
}

INLINE void quad_negate_where(quad *r, vec mask) {
  FOR_LIMBS(i) r->v[i] = limb_choose(mask, limb_sub(limb_zero(), r->v[i]), r->v[i]);
}

/* From public constants. */
INLINE void quad_from_small(quad *r, i32 a, i32 b, i32 c, i32 d) {
  const i64 values[4] = {a, b, c, d};
  u64 words[4 * QUAD_WORDS] = {0};
  FOR(lane, 4) words[lane] = (u64)(values[lane] < 0 ? -values[lane] : values[lane]);
  quad_unpack(r, words);
  quad_negate_where(r, vec_quad(-(u64)(a < 0), -(u64)(b < 0), -(u64)(c < 0), -(u64)(d < 0)));
}

/* From canonical numbers, to size 1. */
NOINLINE void quad_from_numbers(quad *r, const number n[4]) {
  u64 words[4 * QUAD_WORDS];
  for (int lane = 0; lane < 4; lane++) {
    u64 string[QUAD_WORDS] = {0};
    number_store((u8 *)string, &n[lane]);
    FOR(i, QUAD_WORDS) words[4 * i + lane] = string[i];
  }
  quad_unpack(r, words);
  quad_carry(r);
}
