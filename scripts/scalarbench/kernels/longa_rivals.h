/* What Longa and Gebotys compare their operations modulo 2^256 - 189 with: complete reduction
 * (their Table 2) and conditional branches (Table 3). */
#pragma once

#define OPERATION(name, code)                                                                      \
  INLINE void name(fe *r, const fe *a, const fe *b) {                                              \
    ASM_SHORT(LOAD(a) code STORE(r), IN(r), IN(a), IN(b), IN_WRAP);                                \
  }
#define ON_ITSELF(name, operation)                                                                 \
  INLINE void name(fe *r, const fe *a) { operation(r, a, a); }

/* With 189 added first, the sum wraps exactly if it is p or more. If not, 189 comes off again. */
#define PLUS_189 ADD4(LOW4, WORD(WRAP))
#define MINUS_189 SUB4(LOW4, WORD(WRAP))
#define ADD_COMPLETE PLUS_189 WRAP_IF("nc", ADD4(LOW4, ALL(b))) SUB4(LOW4, WORD(RAX))
#define UNLESS(condition, code) "j" condition " 1f; " code "1: "

/* clang-format off */
OPERATION(add_complete, ADD_COMPLETE)
OPERATION(add_twice_complete, ADD_COMPLETE ADD_COMPLETE)
OPERATION(halve_complete, HALVE COMPLETE(WRAP))
ON_ITSELF(mul2_complete, add_complete)
ON_ITSELF(mul3_complete, add_twice_complete)
ON_ITSELF(div2_complete, halve_complete)

OPERATION(sub_branching, SUB4(LOW4, ALL(b)) UNLESS("nc", MINUS_189))
OPERATION(add_incomplete_branching, ADD4(LOW4, ALL(b)) UNLESS("nc", PLUS_189))
OPERATION(add_complete_branching, PLUS_189 ADD4(LOW4, ALL(b)) UNLESS("c", MINUS_189))
ON_ITSELF(mul2_incomplete_branching, add_incomplete_branching)
ON_ITSELF(mul2_complete_branching, add_complete_branching)
/* clang-format on */
