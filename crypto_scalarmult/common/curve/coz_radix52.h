/* curve/coz_quad.h for P-256 with IFMA, with its loop on five limbs in place of six. The formulas
 * are the same. Each difference gets just the multiple of p that it needs, and the comments bound
 * each lane in units of p.
 *
 * A quad's product divides by 2^288 and this one by 2^260, so a step leaves its four results with a
 * common factor. That does no harm: all four are multiples of Z^6, and any Z will do. */
#pragma once
#include "../order.h"
#ifndef CURVE_B
#error "include params/nistp256.h first"
#endif
NEEDS(fe_mul, "include field/p256.h first");
NEEDS(split_product, "include field/p256_quad_ifma.h first");
#include "../field/parts/p256_quad52.h"

#define HAVE_LOOP_QUAD
typedef quad52 loop_quad;
#define loop_enter quad52_from_quad
#define loop_leave quad52_to_quad

/* From one (L, H, A', B') < (1.5, 2.4, 1.6, 1.6) to the next. */
INLINE quad52 ladder_step(quad52 first, vec swap) {
  quad52 left, right, slope, second, ab, third;
  FOR(i, QUAD52_LIMBS) {
    limb x = first.v[i], moved = limb_shuffle(x, DABA);
    /* (J = B' - L, L, H, -J) < (3.6, 1.5, 2.4, 3.5) */
    right.v[i] = limb_add_scaled(moved, limb_sub(quad52_zero(2, i), x), 1, 0, 0, 1);
    /* (M = H - J - B', H) < (7.9, 2.4) */
    limb negative = limb_sub(quad52_zero(6, i), limb_add(moved, right.v[i]));
    slope.v[i] = limb_add_scaled(limb_shuffle(x, BBDD), negative, LANES_A);
  }
  quad52_mul(&second, &first, &right); /* (L J, A = L H, A' H, -B' J) < 1.4 */
  FOR(i, QUAD52_LIMBS) {
    limb x = second.v[i], moved = limb_shuffle(x, BCBB);
    /* A - L J in lane 0, and B = A' H + B' J in lane 3, with room for one more term */
    limb t = limb_add(limb_shuffle(x, BADC), limb_sub(quad52_zero(3, i), x));
    left.v[i] = limb_sub(limb_shuffle(t, DADD), moved); /* (D = B - A, K, D, D) < 4.3 */
    right.v[i] = limb_blend(slope.v[i], left.v[i], LANES_CD);
    ab.v[i] = limb_blend(moved, t, LANES_D);
  }
  quad52_mul(&third, &left, &right); /* (D M, YQ = K H, G, G) < (3.1, 1.7, 2.2, 2.2) */
  /* L = YQ YR needs no swap, and without one `bounds` sees that just one factor is large. */
  swap = vec_and(swap, vec_quad(0, -1, -1, -1));
  FOR(i, QUAD52_LIMBS) {
    limb y = limb_add_scaled(third.v[i], limb_shuffle(third.v[i], BBDD), LANES_A); /* YR */
    left.v[i] = limb_shuffle_swapped(limb_blend(y, ab.v[i], LANES_CD), swap, BACD);
    right.v[i] = limb_shuffle_swapped(y, swap, AACC);
  }
  quad52_mul(&first, &left, &right);
  return first;
}

#include "coz_quad.h"
