/* A batch's field from a quad field on doubles, whose four lanes already hold an element each. Its
 * products end with a carry, and take any sum as it is. */
#pragma once
#include "../order.h"
NEEDS(split_excess, "include a quad field on doubles, such as field/p256_quad_fma.h, first");
#include "../vec/wide.h"

enum { FB_LIMBS = QUAD_LIMBS, BATCH_LEAST = 4, BATCH_LEAST_KEYS = 4 };
typedef limb fb_limb;
typedef quad fb;
#include "../interface/fb.h"
#define FB_RUN WITH_LIMB_ROUNDING

INLINE void fb_from_numbers(fb *r, const number n[BATCH_LANES]) { quad_from_numbers(r, n); }
INLINE void fb_to_numbers(number n[BATCH_LANES], const fb *a) {
  for (int lane = 0; lane < BATCH_LANES; lane++) quad_to_number(&n[lane], a, lane);
}
INLINE void fb_unpack(fb *r, const wide words[FB_WORDS]) { quad_unpack(r, (const u64 *)words); }

INLINE void fb_mul(fb *r, const fb *a, const fb *b) { quad_mul_short(r, a, b); }
INLINE void fb_square(fb *r, const fb *a) { quad_square(r, a); }
INLINE void fb_prepare(fb *r) { (void)r; }
INLINE void fb_carry(fb *r) { quad_carry(r); }

INLINE void fb_sum(fb *r, int j, const fb *a, int k, const fb *b) {
  FOR_LIMBS(i) {
    limb x = j == 0 ? limb_zero() : j == 1 ? a->v[i] : dvec_mul(a->v[i], dvec_all(j));
    r->v[i] = k == 0    ? x
              : k == 1  ? limb_add(x, b->v[i])
              : k == -1 ? limb_sub(x, b->v[i])
                        : dvec_fma(b->v[i], dvec_all(k), x);
  }
}

INLINE void fb_square_sub(fb *r, const fb *a, const fb *b) {
  fb square;
  quad_square(&square, a);
  quad_sub(r, &square, b);
  quad_carry(r);
}

INLINE void fb_mul_add(fb *r, const fb *a, const fb *b, const fb *c, const fb *d) {
  fb cd;
  quad_mul_short(&cd, c, d);
  quad_mul_short(r, a, b);
  fb_sum(r, 1, r, 1, &cd);
  quad_carry(r);
}

INLINE void fb_mul_add_squares(fb *r, const fb *a, const fb *b, const fb *c) {
  fb cc;
  quad_square(&cc, c);
  quad_mul(r, a, b);
  fb_sum(r, 1, r, 2, &cc);
  quad_carry(r);
}

#define fb_limb_choose(mask, set, clear) limb_choose((vec)(mask), set, clear)
INLINE void fb_choose(fb *r, wide mask, const fb *set, const fb *clear) {
  FOR_LIMBS(i) r->v[i] = fb_limb_choose(mask, set->v[i], clear->v[i]);
}
INLINE void fb_exchange(fb *r, const fb *a, int distance) {
  FOR_LIMBS(i) r->v[i] = distance == 1 ? dvec_swap_pairs(a->v[i]) : dvec_flip(a->v[i]);
}
