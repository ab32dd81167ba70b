/* The doubling and the addition of y^2 = x^3 - 3 x + b in each lane, on a field of interface/fb.h.
 * The result r lies outside the inputs. A directory that defines SCHEDULED_FORMULAS has these as
 * scale.S, chord.S and double.S, unless UNSCHEDULED is defined too. */
#pragma once
#ifndef FB_RUN
#error "include a batch's field, such as field/fb_quad.h, first"
#endif

/* Two operands that scale as x and y do. */
typedef struct {
  fb x, y;
} batch_pair;

/* (X / Z^2, Y / Z^3). X and Y are carried, and Z is a term and an operand. `powers` is
 * (Z^2, Z^3), where a formula says that it writes them. */
typedef struct {
  batch_pair xy;
  fb z;
  batch_pair powers;
} batch_point;

/* The operand j a + k b. */
INLINE void batch_operand(fb *r, int j, const fb *a, int k, const fb *b) {
  fb_sum(r, j, a, k, b);
  fb_prepare(r);
}

#if defined(SCHEDULED_FORMULAS) && !defined(UNSCHEDULED)
#define batch_scale CRYPTO_NAMESPACE(batch_scale)
#define batch_chord CRYPTO_NAMESPACE(batch_chord)
#define batch_double CRYPTO_NAMESPACE(batch_double)
void batch_scale(batch_pair *r, const batch_pair *a, const batch_pair *b);
void batch_chord(batch_point *r, const batch_pair *p, const batch_pair *q);
void batch_double(batch_point *r, const batch_point *p);
#else
/* Each coordinate of a times that of b. The results are both terms and operands. */
NOINLINE void batch_scale(batch_pair *r, const batch_pair *a, const batch_pair *b) {
  fb_mul(&r->x, &a->x, &b->x);
  fb_mul(&r->y, &a->y, &b->y);
  fb_prepare(&r->x);
  fb_prepare(&r->y);
}

/* p + q, where both are terms and have the same Z. That gains the factor h, which r has for its Z,
 * with its powers. 4 M + 2 S, with five reductions. With h = X2 - X and R = Y2 - Y,
 *
 *   X' = R^2 - h^3 - 2 X h^2    Y' = R (X h^2 - X') - Y h^3.
 *
 * Opposite points give h = 0, rightly. Equal points give h = X' = 0. */
NOINLINE void batch_chord(batch_point *r, const batch_pair *p, const batch_pair *q) {
  fb slope, v, t, minus_y, *h = &r->z, *hh = &r->powers.x, *hhh = &r->powers.y;
  batch_operand(h, 1, &q->x, -1, &p->x);
  batch_operand(&slope, 1, &q->y, -1, &p->y);
  fb_square(hh, h);
  fb_prepare(hh);
  fb_mul(hhh, h, hh);
  fb_mul(&v, &p->x, hh);
  batch_operand(&minus_y, 0, &p->y, -1, &p->y);
  fb_sum(&t, 1, hhh, 2, &v);
  fb_prepare(hhh);
  fb_square_sub(&r->xy.x, &slope, &t);
  batch_operand(&t, 1, &v, -1, &r->xy.x);
  fb_mul_add(&r->xy.y, &slope, &t, &minus_y, hhh);
}

/* 3 M + 5 S, with seven reductions. With G = 2 Y^2, V = X G and M = 3 (X + Z^2) (X - Z^2),
 *
 *   X' = M^2 - 4 V    Y' = M (X' - 2 V) + 2 G^2    Z' = (Y - Z)^2 - Y^2 - Z^2.
 *
 * Y' and Z' have the opposite of their usual signs, so that Y' is a sum. */
NOINLINE void batch_double(batch_point *r, const batch_point *p) {
  const fb *x = &p->xy.x, *y = &p->xy.y;
  fb zz, g, m, v, t;
  fb_square(&zz, &p->z);
  fb_square(&g, y);
  batch_operand(&m, 1, x, 1, &zz);
  batch_operand(&t, 1, x, -1, &zz);
  fb_mul(&m, &m, &t);
  fb_sum(&zz, 1, &zz, 1, &g);
  batch_operand(&t, 1, y, -1, &p->z);
  fb_square_sub(&r->z, &t, &zz);
  batch_operand(&g, 2, &g, 0, &g);
  fb_mul(&v, x, &g);
  batch_operand(&m, 3, &m, 0, &m);
  fb_sum(&t, 4, &v, 0, &v);
  fb_square_sub(&r->xy.x, &m, &t);
  batch_operand(&t, 1, &r->xy.x, -2, &v);
  fb_mul_add_squares(&r->xy.y, &m, &t, &g);
}
#endif
