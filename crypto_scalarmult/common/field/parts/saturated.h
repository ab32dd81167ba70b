/* Sums and differences on four saturated limbs, modulo 2^256 - 189 or 2^255 - 19. Both work modulo
 * m = 2^256 - FE_WRAP, which is p or 2p, and both fields keep their "carried" elements below m.
 * An "incomplete" element is only known to be below 2^256 (Yanik, Savas and Koc). Products take any
 * operands and are carried. */
#pragma once
#ifndef P_BITS
#error "include a header from params/ or prime/ first"
#endif

#include "amd64.h"
#include "../../interface/fe.h"

enum { FE_WRAP = P_OFFSET << (256 - P_BITS) };
#define WRAP "%[wrap]"
#define IN_WRAP [wrap] "i"(FE_WRAP)

/* Runs `chain`, and sets RAX to FE_WRAP if `condition` then holds, else to 0. */
#define WRAP_IF(condition, chain) ZERO(RAX) MOV(RDX, WRAP) chain OP("cmov" condition, RAX, RDX)

/* LOW4 += y. One of them is carried, so the sum less m is below 2^256: it cannot wrap again. */
#define ADD_MOD(y) WRAP_IF("c", ADD4(LOW4, ALL(y))) ADD4(LOW4, WORD(RAX))
/* LOW4 -= y. y is carried, so a negative difference plus m is positive. */
#define SUB_MOD(y) WRAP_IF("c", SUB4(LOW4, ALL(y))) SUB4(LOW4, WORD(RAX))

#define LOAD(a) MOV4(LOW4, ALL(a))
#define STORE(r) MOV4(ALL(r), LOW4)

/* a or b is carried. The result is incomplete. */
INLINE void fe_add(fe *r, const fe *a, const fe *b) {
  ASM_SHORT(LOAD(a) ADD_MOD(b) STORE(r), IN(r), IN(a), IN(b), IN_WRAP);
}

/* b is carried. The result is below m if a is. */
INLINE void fe_sub(fe *r, const fe *a, const fe *b) {
  ASM_SHORT(LOAD(a) SUB_MOD(b) STORE(r), IN(r), IN(a), IN(b), IN_WRAP);
}

INLINE void fe_from_number(fe *r, const number *n) {
  FOR(i, 4) r->v[i] = number_word(n, i);
}

INLINE void fe_to_number(number *n, const fe *a) {
  number_load(n, (const u8 *)a->v);
  number_reduce(n);
}
