/* Names for the lanes of a quad, which are (A, B, C, D) from the lowest, as in curve25519-dalek.
 *
 *   blend(x, y, LANES_BD)    (x.A, y.B, x.C, y.D)
 *   shuffle(x, AACC)         (x.A, x.A, x.C, x.C)
 *
 * A name stands for four arguments. Where eight lanes move as pairs, a letter is a pair. */
#pragma once

/* Sets of lanes: a flag for each. */
#define LANES_A 1, 0, 0, 0
#define LANES_B 0, 1, 0, 0
#define LANES_C 0, 0, 1, 0
#define LANES_D 0, 0, 0, 1
#define LANES_AB 1, 1, 0, 0
#define LANES_AC 1, 0, 1, 0
#define LANES_BD 0, 1, 0, 1
#define LANES_CD 0, 0, 1, 1

/* Orders: for each lane, the one that it takes. */
#define AACC 0, 0, 2, 2
#define AACD 0, 0, 2, 3
#define ABAB 0, 1, 0, 1
#define ABCC 0, 1, 2, 2
#define ABCD 0, 1, 2, 3
#define ACAC 0, 2, 0, 2
#define ACBD 0, 2, 1, 3
#define BABA 1, 0, 1, 0
#define BACD 1, 0, 2, 3
#define BADC 1, 0, 3, 2
#define BBDD 1, 1, 3, 3
#define BCBB 1, 2, 1, 1
#define BCDA 1, 2, 3, 0
#define CCDB 2, 2, 3, 1
#define CCDD 2, 2, 3, 3
#define CDAB 2, 3, 0, 1
#define CDCD 2, 3, 2, 3
#define DABA 3, 0, 1, 0
#define DABC 3, 0, 1, 2
#define DADD 3, 0, 3, 3
#define DCCD 3, 2, 2, 3
#define DCDC 3, 2, 3, 2

/* As an instruction's immediate: one bit a lane, or two; and for an order that stays within the
 * pairs (A, B) and (C, D), one bit a lane. */
#define ONE_BIT_EACH(a, b, c, d) ((a) | (b) << 1 | (c) << 2 | (d) << 3)
#define TWO_BITS_EACH(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)
#define IN_PAIRS_BITS(a, b, c, d) ONE_BIT_EACH((a) % 2, (b) % 2, (c) % 2, (d) % 2)
#define STAYS_IN_PAIRS(a, b, c, d) ((a) < 2 && (b) < 2 && (c) > 1 && (d) > 1)
