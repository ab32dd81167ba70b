/* p = 2^255 - 19 on four saturated limbs, with mulx and the two carry chains of adcx and adox
 * (Oliveira, Lopez, Hisil, Faz-Hernandez and Rodriguez-Henriquez, "How to (pre-)compute a ladder").
 *
 * Carried means below 2^255 + 2^213. Sums and differences are incomplete; see saturated.h. */
#pragma once
#ifndef PRIME_P25519
#error "include prime/p25519.h, or a curve on it, first: this field takes no other prime"
#endif

#include "parts/saturated.h"

#if !defined(__BMI2__) || !defined(__ADX__)
#error "needs BMI2 and ADX"
#endif

/* high:low = RDX y. The flags stay. */
#define MULX(low, high, y) "mulx " y ", " low ", " high "; "
#define ADCX(x, y) OP("adcx", x, y)
#define ADOX(x, y) OP("adox", x, y)
/* Adds RDX y: the low word on the chain of CF, and the high word on that of OF. */
#define MULX_ADD(low, high, y) MULX(RAX, RCX, y) ADCX(low, RAX) ADOX(high, RCX)

/* clang-format off */

/* LOW4 += RDX y, carried, for RDX < 2^20. The top limb goes first, and what it has from bit 255 up
 * comes back as 19 times that. The other limbs then add less than 2^213, so nothing can wrap.
 * T7 is overwritten. */
#define FOLD_WORDS(y0, y1, y2, y3) \
  MULX(RAX, T7, y3) ADD(T3, RAX) ADC(T7, "$0") \
  OP("btr", T3, "$63") ADC(T7, T7) OP("imul", T7, "$19") \
  ZERO(RAX) ADOX(T0, T7) \
  MULX_ADD(T0, T1, y0) MULX_ADD(T1, T2, y1) MULX_ADD(T2, T3, y2) ADC(T3, "$0")
#define FOLD(...) FOLD_WORDS(__VA_ARGS__)
#define REDUCE MOV(RDX, WRAP) FOLD(HIGH4)

/* (t0, ..., t4) = (t0, ..., t3) + a_i b. */
#define ROW(i, t0, t1, t2, t3, t4) \
  MOV(RDX, AT(a, i)) ZERO(t4) \
  MULX_ADD(t0, t1, AT(b, 0)) MULX_ADD(t1, t2, AT(b, 1)) \
  MULX_ADD(t2, t3, AT(b, 2)) MULX_ADD(t3, t4, AT(b, 3)) ADC(t4, "$0")

INLINE void fe_mul(fe *r, const fe *a, const fe *b) {
  ASM_LONGEST(
      MOV(RDX, AT(a, 0)) MULX(T0, T1, AT(b, 0))
      MULX(RAX, T2, AT(b, 1)) ADD(T1, RAX)
      MULX(RAX, T3, AT(b, 2)) ADC(T2, RAX)
      MULX(RAX, T4, AT(b, 3)) ADC(T3, RAX) ADC(T4, "$0")
      ROW(1, T1, T2, T3, T4, T5)
      ROW(2, T2, T3, T4, T5, T6)
      ROW(3, T3, T4, T5, T6, T7)
      REDUCE STORE(r),
      IN(r), IN(a), IN(b), IN_WRAP);
}

/* Doubles two limbs on the chain of CF, and adds a_i^2 to them on that of OF. */
#define DIAGONAL(i, low, high) \
  MOV(RDX, AT(a, i)) MULX(RAX, RCX, RDX) \
  ADCX(low, low) ADOX(low, RAX) ADCX(high, high) ADOX(high, RCX)

/* The products a_i a_j with i < j fill T1 to T6 in two chains: 01 03 23, then 02 13, then 12. */
INLINE void fe_square(fe *r, const fe *a) {
  ASM_LONGEST(
      MOV(RDX, AT(a, 0)) MULX(T1, T2, AT(a, 1)) MULX(T3, T4, AT(a, 3)) MULX(RAX, RCX, AT(a, 2))
      MOV(RDX, AT(a, 3)) MULX(T5, T6, AT(a, 2)) MULX(T0, T7, AT(a, 1))
      ADD4(T2, T3, T4, T5, RAX, RCX, T0, T7) ADC(T6, "$0")
      MOV(RDX, AT(a, 1)) MULX(RAX, RCX, AT(a, 2)) ADD4(T3, T4, T5, T6, RAX, RCX, "$0", "$0")
      ZERO(T7) MOV(RDX, AT(a, 0)) MULX(T0, RCX, RDX) ADCX(T1, T1) ADOX(T1, RCX)
      DIAGONAL(1, T2, T3) DIAGONAL(2, T4, T5) DIAGONAL(3, T6, T7)
      REDUCE STORE(r),
      IN(r), IN(a), IN_WRAP);
}
/* clang-format on */

/* r = a + c b, carried, for any a and b and c < 2^20. */
INLINE void fe_add_multiple(fe *r, const fe *a, u64 c, const fe *b) {
  __asm__ volatile(LOAD(a) MOV(RDX, "%[c]") FOLD(ALL(b)) STORE(r)
                   :
                   : IN(r), IN(a), IN(b), [c] "re"(c)
                   : ASM_CLOBBERS, "r15", "rcx");
}

INLINE void fe_mul_small(fe *r, const fe *a, u32 c) { fe_add_multiple(r, &(const fe){{0}}, c, a); }
