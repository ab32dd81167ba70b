/* Every multiplication goes through here, and leaves no secret behind. */
#include "internal.h"
#include <string.h>

#ifdef __x86_64__
#define READ_STACK_POINTER "mov %%rsp, %0"
/* The sequences that Intel gives in "MXCSR Configuration Dependent Timing". */
#define SAVE_AND_SET_MXCSR "stmxcsr %0; ldmxcsr %1; lfence"
#define RESTORE_MXCSR "lfence; ldmxcsr %0"
#else
#define READ_STACK_POINTER "mov %0, sp"
#define SAVE_AND_SET_MXCSR ""
#define RESTORE_MXCSR ""
#endif

/* Under -fstack-clash-protection the compiler probes the stack here, for all the routine's frames.
 */
static __attribute__((noinline)) void probe(size_t bytes) {
  __asm__ volatile("" : : "r"(__builtin_alloca(bytes)) : "memory");
}

/* The routine's frames lay just below ours, and alloca makes that memory ours again. It may leave
 * padding above its block, so the wipe goes all the way up to where the stack pointer was.
 *
 * The registers come first: a signal would copy them to the stack. */
int scalarmult_internal_call(uint8_t *q, const uint8_t *n, const uint8_t *p, size_t count,
                             entry_point entry) {
  int machine = scalarmult_internal_machine();
  uint32_t callers = 0, constant_time = 0x1fbf;
  probe(entry.stack_bytes);
  if (machine & NEEDS_MXCSR)
    __asm__ volatile(SAVE_AND_SET_MXCSR : "=m"(callers) : "m"(constant_time) : "memory");
  int result = entry.run(q, n, p, count);
  if (machine & NEEDS_MXCSR) __asm__ volatile(RESTORE_MXCSR : : "m"(callers) : "memory");
  scalarmult_internal_wipe_registers(machine);

  uintptr_t top;
  __asm__ volatile(READ_STACK_POINTER : "=r"(top) : : "memory");
  size_t bytes = entry.stack_bytes;
  __asm__ volatile("" : "+r"(bytes) : "r"(top)); /* the stack pointer moves after this */
  char *used = __builtin_alloca(bytes);
  __asm__ volatile("" : "+r"(used)); /* _FORTIFY_SOURCE would object to the padding */
  memset(used, 0, top - (uintptr_t)used);
  __asm__ volatile("" : : "r"(used) : "memory"); /* or the compiler would drop the memset */
  return result;
}
