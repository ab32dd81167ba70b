/* p = 2^256 - 189 on four saturated limbs, after Longa and Gebotys: Comba's product, incomplete
 * reduction, merged subtractions and no branches, in the baseline x86-64 instructions.
 *
 * Carried means below p. Products are carried, and so are differences of carried elements. Sums and
 * small multiples are incomplete; see saturated.h. */
#pragma once
#ifndef PRIME_P256189
#error "include prime/p256189.h, or a curve on it, first: this field takes no other prime"
#endif

#define FE_LAZY
#include "parts/saturated.h"

/* Carries LOW4 + h 2^256, given w = 189 (h + 1) < 2^63. If LOW4 + w wraps, what is left is the
 * value less (h + 1) p, and is below w. If not, taking 189 off again leaves it below p. */
#define COMPLETE(w) WRAP_IF("nc", ADD4(LOW4, WORD(w))) SUB4(LOW4, WORD(RAX))

INLINE void fe_carry(fe *r) { ASM_SHORT(LOAD(r) COMPLETE(WRAP) STORE(r), IN(r), IN_WRAP); }

/* These two take a carried a. */
INLINE void fe_mul2(fe *r, const fe *a) { fe_add(r, a, a); }
INLINE void fe_mul3(fe *r, const fe *a) {
  ASM_SHORT(LOAD(a) ADD_MOD(a) ADD_MOD(a) STORE(r), IN(r), IN(a), IN_WRAP);
}

/* r = p - a, for a carried a. The result is incomplete, since a may be 0. */
INLINE void fe_neg(fe *r, const fe *a) {
  ASM_SHORT(MOV4(LOW4, "$-189", "$-1", "$-1", "$-1") SUB4(LOW4, ALL(a)) STORE(r), IN(r), IN(a));
}

/* Adds p if LOW4 is odd, and shifts all 257 bits. The result is carried if LOW4 was. */
/* clang-format off */
#define HALVE \
  MOV(RDX, T0) OP("and", RDX, "$1") "neg " RDX "; " MOV(RAX, "$-189") OP("and", RAX, RDX) \
  ADD4(LOW4, RAX, RDX, RDX, RDX) EACH4("rcr", T3, T2, T1, T0, "$1", "$1", "$1", "$1")
/* clang-format on */

INLINE void fe_div2(fe *r, const fe *a) { ASM_SHORT(LOAD(a) HALVE STORE(r), IN(r), IN(a)); }

/* The merged operations, on carried elements. r = a - 2b. */
INLINE void fe_sub_twice(fe *r, const fe *a, const fe *b) {
  ASM_SHORT(LOAD(a) SUB_MOD(b) SUB_MOD(b) STORE(r), IN(r), IN(a), IN(b), IN_WRAP);
}

/* d = a - b and r = a - b - 2c. d is not c. */
INLINE void fe_sub_sub_twice(fe *d, fe *r, const fe *a, const fe *b, const fe *c) {
  ASM_SHORT(LOAD(a) SUB_MOD(b) STORE(d) SUB_MOD(c) SUB_MOD(c) STORE(r), IN(d), IN(r), IN(a), IN(b),
            IN(c), IN_WRAP);
}

/* x y goes into a column's accumulator: to set it, or to add to it where the sum so far is known
 * to fit two words, or three. */
#define COMBA_SET(x, y, t0, t1) MUL(x, y) MOV(t0, RAX) MOV(t1, RDX)
#define COMBA2(x, y, t0, t1) MUL(x, y) ADD(t0, RAX) ADC(t1, RDX)
#define COMBA3(x, y, t0, t1, t2) COMBA2(x, y, t0, t1) ADC(t2, "$0")
#define AB(i, j, ...) COMBA3(AT(a, i), AT(b, j), __VA_ARGS__)

/* clang-format off */

/* The high half T4 to T7 counts 189 times, and is folded into LOW4 and a fifth limb, which gathers
 * in T4 on top of a 1. 189 T4 and 189 T6 lie side by side, as do 189 T5 and 189 T7, so each pair
 * takes one chain. */
#define FIFTH_LIMB MOV(T4, "$1") ADC(T4, "$0")
#define FOLD_ODD COMBA_SET(WRAP, T5, T5, RCX) MUL(WRAP, T7) ADD4(T1, T2, T3, T4, T5, RCX, RAX, RDX)
#define FINISH OP("imul", T4, WRAP) COMPLETE(T4) STORE(r)

/* Columns 3 to 6 come first, so that their fold overlaps columns 0 to 2. */
INLINE void fe_mul(fe *r, const fe *a, const fe *b) {
  ASM_LONGEST(
      ZERO(T5) ZERO(T6) ZERO(T7)
      COMBA_SET(AT(a, 0), AT(b, 3), T3, T4)
      AB(1, 2, T3, T4, T5) AB(2, 1, T3, T4, T5) AB(3, 0, T3, T4, T5)
      AB(1, 3, T4, T5, T6) AB(2, 2, T4, T5, T6) AB(3, 1, T4, T5, T6)
      AB(2, 3, T5, T6, T7) AB(3, 2, T5, T6, T7)
      COMBA2(AT(a, 3), AT(b, 3), T6, T7)
      COMBA_SET(WRAP, T4, T0, T1) MUL(WRAP, T6) MOV(T2, RAX) ADD(T3, RDX) FIFTH_LIMB FOLD_ODD
      ZERO(T7) ZERO(RCX)
      COMBA_SET(AT(a, 0), AT(b, 0), T5, T6)
      COMBA2(AT(a, 0), AT(b, 1), T6, T7) AB(1, 0, T6, T7, RCX)
      COMBA2(AT(a, 0), AT(b, 2), T7, RCX) AB(1, 1, T7, RCX, T4) AB(2, 0, T7, RCX, T4)
      ADD4(LOW4, T5, T6, T7, RCX) ADC(T4, "$0") FINISH,
      IN(r), IN(a), IN(b), IN_WRAP);
}

/* Adds RCX and a_i^2 a word above it, and leaves in RCX what goes beyond `high`. */
#define DIAGONAL(i, low, high) \
  MUL(AT(a, i), RAX) ADD(low, RCX) ADC(high, RAX) ADC(RDX, "$0") MOV(RCX, RDX)

/* The six products a_i a_j with i < j are summed and doubled; then come the squares. */
INLINE void fe_square(fe *r, const fe *a) {
  ASM_LONGEST(
      ZERO(T3) ZERO(T4) ZERO(T5) ZERO(T6) ZERO(T7)
      COMBA_SET(AT(a, 0), AT(a, 1), T1, T2)
      COMBA2(AT(a, 0), AT(a, 2), T2, T3)
      COMBA2(AT(a, 0), AT(a, 3), T3, T4) COMBA3(AT(a, 1), AT(a, 2), T3, T4, T5)
      COMBA2(AT(a, 1), AT(a, 3), T4, T5)
      COMBA2(AT(a, 2), AT(a, 3), T5, T6)
      ADD4(T1, T2, T3, T4, T1, T2, T3, T4) ADC(T5, T5) ADC(T6, T6) ADC(T7, T7)
      COMBA_SET(AT(a, 0), RAX, T0, RCX) DIAGONAL(1, T1, T2) DIAGONAL(2, T3, T4)
      MUL(AT(a, 3), RAX) ADD(T5, RCX) ADC(T6, RAX) ADC(T7, RDX)
      COMBA_SET(WRAP, T4, T4, RCX) MUL(WRAP, T6) ADD4(LOW4, T4, RCX, RAX, RDX) FIFTH_LIMB FOLD_ODD
      FINISH,
      IN(r), IN(a), IN_WRAP);
}
/* clang-format on */

/* Only for curve constants, outside the loops. */
INLINE void fe_mul_small(fe *r, const fe *a, u32 c) { fe_mul(r, a, &(fe){{c}}); }
