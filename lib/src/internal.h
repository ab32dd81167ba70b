/* What the library's own files share. Nothing here is exported. */
#pragma once

#ifdef EXPORTS
#pragma GCC visibility push(default)
#else
#pragma GCC visibility push(hidden)
#endif
#include "scalarmult.h"
#pragma GCC visibility pop

#pragma GCC visibility push(hidden)

/* A public function at one level, before wiping. It ignores the arguments that it has no use for.
 * `count` is a batch's, or the length of ECDH's point. KEYPAIR gets zeros at n, and writes there
 * one of the `count` random scalars at p. */
typedef int routine(uint8_t *q, const uint8_t *n, const uint8_t *p, size_t count);

/* For each curve and level, stack_depth.cmake writes an array of these, indexed by operation. */
typedef struct {
  routine *run;
  /* It writes no further than this below its caller's stack pointer. */
  size_t stack_bytes;
} entry_point;
typedef enum { VARIABLE, FIXED, BATCH, FIXED_BATCH, ECDH, KEYPAIR } operation;

/* Runs the routine, then wipes the registers and the stack. */
int scalarmult_internal_call(uint8_t *q, const uint8_t *n, const uint8_t *p, size_t count,
                             entry_point entry);

/* This machine, as bits. The C library uses all the registers that exist, whatever our level. */
enum {
  KNOWN = 1,
  HAS_YMM = 2,
  HAS_ZMM = 4,
  RUNS_AVX2 = 8,
  RUNS_IFMA = 16,
  NEEDS_MXCSR = 32,
  IS_ZEN4 = 64
};
int scalarmult_internal_machine(void);

/* Zeroes every register that a call need not preserve. */
void scalarmult_internal_wipe_registers(int machine);

#pragma GCC visibility pop
