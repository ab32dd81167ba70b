/* Wipes the registers. The function has this file to itself, so that its callers know only the
 * calling convention, under which every register named here may change. */
#include "internal.h"

#define FOR_EACH(values, instruction) ".irp i, " values "\n" instruction "\n.endr\n"
#define LOW_HALF "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15"
#define HIGH_HALF "16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31"

#if defined(__x86_64__)
void scalarmult_internal_wipe_registers(int machine) {
  /* Writing the low 128 bits clears the rest, and lowers no CPU's clock. */
  if (machine & HAS_ZMM) {
    __asm__ volatile(FOR_EACH(HIGH_HALF, "vpxord %xmm\\i, %xmm\\i, %xmm\\i"));
    __asm__ volatile(FOR_EACH("0, 1, 2, 3, 4, 5, 6, 7", "kxorw %k\\i, %k\\i, %k\\i"));
  }
  if (machine & HAS_YMM) __asm__ volatile("vzeroupper");
  __asm__ volatile(FOR_EACH(LOW_HALF, "pxor %xmm\\i, %xmm\\i"));
  __asm__ volatile(FOR_EACH("eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d", "xor %%\\i, %%\\i")
                   :
                   :
                   : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
}
#elif defined(__aarch64__)
void scalarmult_internal_wipe_registers(int machine) {
  (void)machine;
  /* The compiler saves and restores the low halves of v8 to v15, which are the caller's. */
  __asm__ volatile(FOR_EACH(LOW_HALF ", " HIGH_HALF, "movi v\\i\\().16b, #0")
                   :
                   :
                   : "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15");
  __asm__ volatile(FOR_EACH(LOW_HALF ", 16, 17, 18", "mov x\\i, #0") "cmp xzr, xzr");
}
#else
#error "libscalarmult can wipe the registers of x86-64 and aarch64 only"
#endif
