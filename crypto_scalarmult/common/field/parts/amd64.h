/* Elements of four full 64-bit words, and the pieces from which their x86-64 assembly is built.
 *
 * An operation is one asm statement from memory to memory, so the compiler has no say in its
 * registers; gcc spills badly between smaller statements. None takes more than fourteen registers,
 * pointers included, so all compile at -O0, with a frame pointer and under ASan. */
#pragma once
#ifndef P_BITS
#error "include a header from params/ or prime/ first"
#endif

#include "../../number.h"

#ifndef __x86_64__
#error "needs x86-64"
#endif

typedef struct {
  u64 v[4];
} fe;

#define RAX "%%rax"
#define RCX "%%rcx"
#define RDX "%%rdx"
#define T0 "%%r8"
#define T1 "%%r9"
#define T2 "%%r10"
#define T3 "%%r11"
#define T4 "%%r12"
#define T5 "%%r13"
#define T6 "%%r14"
#define T7 "%%r15"
/* Word i of what the operand named `a` points to. */
#define AT(a, i) "8*" #i "(%[" #a "])"

/* Lists of four operands. */
#define LOW4 T0, T1, T2, T3
#define HIGH4 T4, T5, T6, T7
#define ALL(a) AT(a, 0), AT(a, 1), AT(a, 2), AT(a, 3)
#define WORD(w) w, "$0", "$0", "$0"

/* Instructions have their destination first here, as the formulas do. */
#define OP(name, x, y) name " " y ", " x "; "
#define MOV(x, y) OP("movq", x, y)
#define ADD(x, y) OP("add", x, y)
#define ADC(x, y) OP("adc", x, y)
#define ZERO(x) OP("xor", x, x)
/* RDX:RAX = x y */
#define MUL(x, y) MOV(RAX, x) "mulq " y "; "

/* The same on two lists of four. */
#define CHAIN4(first, rest, x0, x1, x2, x3, y0, y1, y2, y3)                                        \
  OP(first, x0, y0) OP(rest, x1, y1) OP(rest, x2, y2) OP(rest, x3, y3)
#define EACH4(name, ...) CHAIN4(name, name, __VA_ARGS__)
#define MOV4(...) EACH4("movq", __VA_ARGS__)
#define ADD4(...) CHAIN4("add", "adc", __VA_ARGS__)
#define SUB4(...) CHAIN4("sub", "sbb", __VA_ARGS__)

/* Runs `code` on operands given by IN. Short code has RAX, RDX and T0 to T3; long code has T4 to T7
 * too, and the longest RCX. */
#define IN(a) [a] "r"(a)
#define ASM_CLOBBERS "memory", "cc", "rax", "rdx", "r8", "r9", "r10", "r11"
#define ASM_SHORT(code, ...) __asm__ volatile(code : : __VA_ARGS__ : ASM_CLOBBERS)
#define ASM_LONG(code, ...)                                                                        \
  __asm__ volatile(code : : __VA_ARGS__ : ASM_CLOBBERS, "r12", "r13", "r14", "r15")
#define ASM_LONGEST(code, ...)                                                                     \
  __asm__ volatile(code : : __VA_ARGS__ : ASM_CLOBBERS, "r12", "r13", "r14", "r15", "rcx")

/* These stand in for limbwise.h. Compilers vectorize its loops, and a vector load stalls on the
 * scalar stores that come just before it. */
enum { FE_LIMBS = 4 };

INLINE void fe_set_small(fe *r, u32 c) { *r = (fe){{c}}; }

#define IF_MASK OP("test", "%[mask]", "%[mask]")

/* r = b where the mask is all ones, else a. */
INLINE void fe_select(fe *r, const fe *a, const fe *b, u64 mask) {
  ASM_SHORT(IF_MASK MOV4(LOW4, ALL(a)) EACH4("cmovnz", LOW4, ALL(b)) MOV4(ALL(r), LOW4), IN(r),
            IN(a), IN(b), IN(mask));
}

INLINE void fe_move(fe *r, const fe *a, u64 mask) { fe_select(r, r, a, mask); }

/* clang-format off */
INLINE void fe_swap(fe *a, fe *b, u64 mask) {
  ASM_LONG(
      IF_MASK MOV4(LOW4, ALL(a)) MOV4(HIGH4, ALL(b))
      EACH4("cmovnz", LOW4, HIGH4) EACH4("cmovnz", HIGH4, ALL(a))
      MOV4(ALL(a), LOW4) MOV4(ALL(b), HIGH4),
      IN(a), IN(b), IN(mask));
}
/* clang-format on */

/* Word i of a canonical number. */
INLINE u64 number_word(const number *n, int i) {
  return number_bits(n, 64 * i, 32) | number_bits(n, 64 * i + 32, 32) << 32;
}
