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
 * The "size" of a lane bounds its limbs, and sizes add. In the field's functions r may be an
 * operand, and the lane-wise product of the operands' sizes is at most 12:
 *
 *   quad_mul_inline(r, a, b), quad_square_inline(r, a), quad_carry(r)    r has size 1
 *   quad_unpack(r, words)                                                r has size 2
 *   quad_to_number(n, a, lane)
 *
 * Products and carries run only below WITH_LIMB_ROUNDING(call), where the call is NOINLINE. */
#pragma once

#define FOR_LIMBS(i) FOR(i, QUAD_LIMBS)

NOINLINE void quad_mul(quad *r, const quad *a, const quad *b) { quad_mul_inline(r, a, b); }
NOINLINE void quad_square(quad *r, const quad *a) { quad_square_inline(r, a); }

INLINE void quad_add(quad *r, const quad *a, const quad *b) {
  FOR_LIMBS(i) r->v[i] = limb_add(a->v[i], b->v[i]);
}

INLINE void quad_sub(quad *r, const quad *a, const quad *b) {
  FOR_LIMBS(i) r->v[i] = limb_sub(a->v[i], b->v[i]);
}

INLINE void quad_negate_where(quad *r, vec mask) {
  FOR_LIMBS(i) r->v[i] = limb_choose(mask, limb_sub(limb_zero(), r->v[i]), r->v[i]);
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
