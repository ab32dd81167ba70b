/* Fp2 = Fp(i) for p = 2^127 - 1 and i^2 = -1, after Longa and Gebotys: Karatsuba's product, merged
 * operations and no branches, in the baseline x86-64 instructions.
 *
 * An element is two words of its real part, then two of its imaginary part. Both parts are in
 * [0, p] after every operation, so 0 has two forms. */
#pragma once
#ifndef PRIME_P1271
#error "include prime/p1271.h, or a curve on it, first: this field takes no other prime"
#endif

#include "parts/amd64.h"
#include "../interface/fe.h"

/* Integers of two words: in registers, and in memory. */
#define U T0, T1
#define V T2, T3
#define RE(a) AT(a, 0), AT(a, 1)
#define IM(a) AT(a, 2), AT(a, 3)
/* The assembler repeats `code` with PART as the real part, then as the imaginary part. */
#define PARTWISE(code) ".irp part, 0, 16\n" code "\n.endr\n"
#define PART(a) "\\part(%[" #a "])", "\\part+8(%[" #a "])"

#define CHAIN2(first, rest, x0, x1, y0, y1) OP(first, x0, y0) OP(rest, x1, y1)
#define MOV2(...) CHAIN2("movq", "movq", __VA_ARGS__)
/* Not reduced: in [0, 2p]. */
#define ADD2(...) CHAIN2("add", "adc", __VA_ARGS__)

/* 2^127 = 1. Moving bit 127 to bit 0 brings [0, 2p] into [0, p]. In a difference that bit is the
 * sign, and clearing it adds p + 1. */
#define TAKE_TOP_BIT(x) OP("btr", x, "$63")
#define FOLD(with, x0, x1, ...) TAKE_TOP_BIT(x1) CHAIN2(with, with, x0, x1, "$0", "$0")
#define FP_ADD(...) ADD2(__VA_ARGS__) FOLD("adc", __VA_ARGS__)
#define FP_SUB(...) CHAIN2("sub", "sbb", __VA_ARGS__) FOLD("sbb", __VA_ARGS__)

/* clang-format off */

/* (t0, t1, t2, t3) = x y, for any two-word x and y. */
#define CROSS(t1, t2, t3, x, y) MUL(x, y) ADD(t1, RAX) ADC(t2, RDX) ADC(t3, "$0")
#define PRODUCT_WORDS(t0, t1, t2, t3, x0, x1, y0, y1) \
  MUL(x0, y0) MOV2(t0, t1, RAX, RDX) MUL(x1, y1) MOV2(t2, t3, RAX, RDX) \
  CROSS(t1, t2, t3, x0, y1) CROSS(t1, t2, t3, x1, y0)
#define PRODUCT(...) PRODUCT_WORDS(__VA_ARGS__)

/* (t0, t1) = t mod p, for t < 2^255 - 1: bits 0 to 126, bits 127 to 253 and bit 254 sum to at most
 * 2p. */
#define REDUCE_WORDS(t0, t1, t2, t3) \
  TAKE_TOP_BIT(t1) ADC(t2, t2) ADC(t3, t3) \
  TAKE_TOP_BIT(t3) ADC(t0, t2) ADC(t1, t3) FOLD("adc", t0, t1, )
#define REDUCE(...) REDUCE_WORDS(__VA_ARGS__)

/* Three products and two reductions. The imaginary part is at most 2 p^2. The real part gains
 * 2^254 - 1 = p (p + 2), which keeps it positive and at most p^2 + 2^254 - 1. */
INLINE void fe_mul(fe *r, const fe *a, const fe *b) {
  u64 saved[4];
  ASM_LONG(
      MOV2(U, RE(a)) ADD2(U, IM(a)) MOV2(V, RE(b)) ADD2(V, IM(b)) PRODUCT(HIGH4, U, V)
      PRODUCT(LOW4, IM(a), IM(b)) SUB4(HIGH4, LOW4) MOV4(ALL(saved), LOW4)
      PRODUCT(LOW4, RE(a), RE(b)) SUB4(HIGH4, LOW4)
      "stc; " EACH4("sbb", LOW4, ALL(saved)) MOV(RAX, "$1 << 62") ADD(T3, RAX)
      REDUCE(HIGH4) REDUCE(LOW4) MOV4(ALL(r), U, T4, T5),
      IN(r), IN(a), IN(b), IN(saved));
}

/* (x + y)(x - y) + 2 x y i. Each product is at most 2p p. */
INLINE void fe_square(fe *r, const fe *a) {
  ASM_LONG(
      MOV2(T6, T7, RE(a)) ADD2(T6, T7, T6, T7) PRODUCT(LOW4, T6, T7, IM(a)) REDUCE(LOW4)
      MOV2(V, RE(a)) FP_SUB(V, IM(a)) MOV2(T4, T5, RE(a)) ADD2(T4, T5, IM(a)) MOV2(IM(r), U)
      PRODUCT(U, T6, T7, V, T4, T5) REDUCE(U, T6, T7) MOV2(RE(r), U),
      IN(r), IN(a));
}

/* r = mu a = (2 + i)(x + y i) = (x - y + x) + (x + y + y) i. */
INLINE void fe_mul_mu(fe *r, const fe *a) {
  ASM_SHORT(
      MOV2(U, RE(a)) FP_SUB(U, IM(a)) FP_ADD(U, RE(a))
      MOV2(V, RE(a)) FP_ADD(V, IM(a)) FP_ADD(V, IM(a)) MOV4(ALL(r), U, V),
      IN(r), IN(a));
}

/* clang-format on */

/* r = what `code` makes of U, which starts as a. */
#define LINEAR(code, ...)                                                                          \
  ASM_SHORT(PARTWISE(MOV2(U, PART(a)) code MOV2(PART(r), U)), IN(r), IN(a), ##__VA_ARGS__)

INLINE void fe_add(fe *r, const fe *a, const fe *b) { LINEAR(FP_ADD(U, PART(b)), IN(b)); }
INLINE void fe_sub(fe *r, const fe *a, const fe *b) { LINEAR(FP_SUB(U, PART(b)), IN(b)); }

/* Doubling rotates the 127 bits. */
INLINE void fe_mul2(fe *r, const fe *a) { LINEAR(ADD2(U, U) TAKE_TOP_BIT(T1) ADC(T0, "$0")); }

/* The merged operations. r = a - 2b. */
INLINE void fe_sub_twice(fe *r, const fe *a, const fe *b) {
  LINEAR(FP_SUB(U, PART(b)) FP_SUB(U, PART(b)), IN(b));
}

/* r = a + b - c. */
INLINE void fe_add_then_sub(fe *r, const fe *a, const fe *b, const fe *c) {
  LINEAR(FP_ADD(U, PART(b)) FP_SUB(U, PART(c)), IN(b), IN(c));
}

/* r = a - b and sum = a + b. */
INLINE void fe_add_and_sub(fe *sum, fe *r, const fe *a, const fe *b) {
  LINEAR(MOV2(V, U) FP_ADD(V, PART(b)) FP_SUB(U, PART(b)) MOV2(PART(sum), V), IN(b), IN(sum));
}

/* Halving rotates the 127 bits of U. */
#define LOW_BIT_TO_TOP MOV(RAX, T0) OP("shl", RAX, "$63") OP("or", T1, RAX)
#define HALVE LOW_BIT_TO_TOP OP("shr", T1, "$1") OP("rcr", T0, "$1")

/* r = (a + a + a) / 2 = a / 2 + a. */
INLINE void fe_mul3_div2(fe *r, const fe *a) { LINEAR(HALVE FP_ADD(U, PART(a))); }

/* p - y is the complement of y. */
INLINE void fe_conjugate(fe *r, const fe *a) {
  ASM_SHORT(MOV4(LOW4, ALL(a)) "not " T2 "; not " T3 "; " TAKE_TOP_BIT(T3) MOV4(ALL(r), LOW4),
            IN(r), IN(a));
}

/* Only for curve constants, outside the loops. */
INLINE void fe_mul_small(fe *r, const fe *a, u32 c) { fe_mul(r, a, &(fe){{c}}); }

INLINE void fe_from_number(fe *r, const number *n) {
  FOR(i, 4) r->v[i] = number_word(&n[i / 2], i % 2);
}

INLINE void fe_to_number(number *n, const fe *a) {
  FOR(i, 2) number_load_reduced(&n[i], (const u8 *)&a->v[2 * i]);
}

#undef U
#undef V
