/* The fixed-base method of curve/comb.h on a scalar field: the same terms from the same table,
 * added one after another. The curve's table, from tables/, comes first. */
#pragma once
#include "../order.h"
#ifdef HAVE_ENTRY_POINTS
#error "include this before xonly.h"
#endif
NEEDS(comb_table, "include the curve's comb from tables/ first");
#include "parts/comb_scan.h"

enum { COMB_ROWS = (P_BITS - CLEARED_BITS) / 32 + 1 };
_Static_assert(sizeof comb_table == sizeof(u64[COMB_ROWS][8][3 * COMB_WORDS][8]),
               "include this curve's comb from tables/ first");

/* Carried extended coordinates on -x^2 + y^2 = 1 + d x^2 y^2 (Hisil, Wong, Carter and Dawson). */
typedef struct {
  fe x, y, z, t;
} extended;

/* p += q, or p -= q where the mask is all ones, for q = (y + x, y - x, 2 d x y), which is lost.
 * 7 M. It has no exceptions among points of odd order. */
NOINLINE void extended_add(extended *p, fe q[3], u64 negative) {
  fe a, b, c, d, e, f, g, h;
  fe_swap(&q[0], &q[1], negative);
  fe_sub(&a, &p->y, &p->x);
  fe_add(&b, &p->y, &p->x);
  fe_mul(&c, &p->t, &q[2]);
  fe_mul(&a, &a, &q[1]);
  fe_mul(&b, &b, &q[0]);
  fe_mul_small(&d, &p->z, 2); /* carried, so that F and G are operands */
  fe_sub(&f, &d, &c);
  fe_add(&g, &d, &c);
  fe_sub(&e, &b, &a);
  fe_add(&h, &b, &a);
  fe_mul(&p->z, &f, &g);
  fe_swap(&f, &g, negative);
  fe_mul(&p->t, &e, &h);
  fe_mul(&p->x, &e, &f);
  fe_mul(&p->y, &g, &h);
}

INLINE u64 comb_nibble(const u8 *k, int term) {
  int bit = CLEARED_BITS + 4 * term, i = bit / 8;
  return (u64)(k[i] | (i + 1 < P_BYTES ? k[i + 1] : 0) << 8) >> bit % 8 & 15;
}

/* Adds the SCAN_WORDS terms from `first` on, which one scan finds. A nibble from 8 up adds the
 * entry of its low bits, and any other subtracts that of their complement. */
NOINLINE void comb_add_terms(extended *p, const u8 *k, int first) {
  u64 negative[SCAN_WORDS], masks[8 * SCAN_WORDS], found[3][COMB_WORDS][SCAN_WORDS];
  for (int lane = 0; lane < SCAN_WORDS; lane++) {
    u64 nibble = comb_nibble(k, first + lane);
    negative[lane] = ~mask_of_bit(nibble >> 3);
    FOR(i, 8) masks[i * SCAN_WORDS + lane] = comb_mask((nibble ^ negative[lane]) & 7, i);
  }
  const u64 *row = (const u64 *)&comb_table[first / 8] + first % 8;
  for (int c = 0; c < 3; c++)
    comb_scan(found[c], row + c * COMB_WORDS * 8, 3 * COMB_WORDS * 8, 8, masks, 8);
  for (int lane = 0; lane < SCAN_WORDS; lane++) {
    fe q[3];
    FOR(c, 3) {
      u64 words[COMB_WORDS];
      FOR(w, COMB_WORDS) words[w] = found[c][w][lane];
      comb_element(&q[c], words);
    }
    extended_add(p, q, negative[lane]);
  }
}

/* u = (Z + Y) / (Z - Y) */
NOINLINE void comb(number *x, number *z, const u8 *k) {
  extended p;
  fe_set_small(&p.x, 0);
  fe_set_small(&p.y, 1);
  p.z = p.y;
  p.t = p.x;
  for (int first = 0; first < 8 * COMB_ROWS; first += SCAN_WORDS) comb_add_terms(&p, k, first);
  fe_add(&p.x, &p.z, &p.y);
  fe_sub(&p.z, &p.z, &p.y);
  fe_to_number(x, &p.x);
  fe_to_number(z, &p.z);
}
#define FIXED_BASE comb
