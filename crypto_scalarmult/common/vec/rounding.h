/* For floating-point code whose bounds hold only when it rounds to nearest. */
#pragma once
#include "double.h"

/* Runs a call with rounding to nearest and all exceptions masked, then restores the caller's
 * control word. The function must be NOINLINE: compilers move arithmetic across these changes.
 * The exception flags are set too: on some Intel cores, vector multiplies take a constant time only
 * under 0x1fbf (Intel, "MXCSR Configuration Dependent Timing"). */
#define ROUNDING_TO_NEAREST(call)                                                                  \
  do {                                                                                             \
    u32 saved_ = _mm_getcsr();                                                                     \
    _mm_setcsr(0x1fbf);                                                                            \
    call;                                                                                          \
    _mm_setcsr(saved_);                                                                            \
  } while (0)
