/* Finds out what the CPU and the operating system support, and keeps the cap.
 *
 * Threads that meet at the first call all find the same answer, so relaxed atomics are enough. */
#include "internal.h"
#include <stdatomic.h>

#ifdef __x86_64__
#include <cpuid.h>

static int has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* XCR0: the registers that the operating system saves when it switches threads. */
static unsigned saved_registers(void) {
  unsigned low, high;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

/* Whether the time of a vector multiply may depend on its operands unless MXCSR is 0x1fbf: on any
 * Intel core that does not deny it (Intel, "MXCSR Configuration Dependent Timing"). */
static int needs_mxcsr(void) {
  enum { MCDT_NO = 1 << 5 };
  unsigned unused, vendor = 0, last_subleaf = 0, denials = 0;
  __get_cpuid(0, &unused, &vendor, &unused, &unused);
  __get_cpuid_count(7, 0, &last_subleaf, &unused, &unused, &unused);
  if (last_subleaf >= 2) __get_cpuid_count(7, 2, &unused, &unused, &unused, &denials);
  return vendor == signature_INTEL_ebx && !(denials & MCDT_NO);
}

/* Of the CPUs with IFMA, only Zen 4 is in the family 0x19, which is written as 0xf + 0xa. */
static int is_zen4(unsigned signature) { return (signature & 0xff00f00) == 0xa00f00; }

/* The features are those in cmake/flags.cmake. */
static int examine(void) {
  enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };
  const unsigned avx512 = bit_AVX512F | bit_AVX512VL;
  const unsigned ifma = bit_ADX | bit_AVX512DQ | bit_AVX512BW | bit_AVX512IFMA;
  unsigned unused, signature = 0, basic = 0, extended = 0;
  __get_cpuid(1, &signature, &unused, &basic, &unused);
  __get_cpuid_count(7, 0, &unused, &extended, &unused, &unused);
  unsigned saved = basic & bit_OSXSAVE ? saved_registers() : 0;

  int found = needs_mxcsr() ? KNOWN | NEEDS_MXCSR : KNOWN;
  if (has_all(saved, YMM_STATE) && basic & bit_AVX) found |= HAS_YMM;
  if (has_all(saved, ZMM_STATE) && has_all(extended, avx512)) found |= HAS_ZMM;
  if (found & HAS_YMM && basic & bit_FMA && has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2))
    found |= RUNS_AVX2;
  if (has_all(found, HAS_ZMM | RUNS_AVX2) && has_all(extended, ifma)) found |= RUNS_IFMA;
  if (found & RUNS_IFMA && is_zen4(signature)) found |= IS_ZEN4;
  return found;
}
#else
static int examine(void) { return KNOWN; }
#endif

static atomic_int examined, cap = SCALARMULT_IFMA;

int scalarmult_internal_machine(void) {
  int found = atomic_load_explicit(&examined, memory_order_relaxed);
  if (!found) atomic_store_explicit(&examined, found = examine(), memory_order_relaxed);
  return found;
}

int scalarmult_level(void) {
  int found = scalarmult_internal_machine();
  int highest = atomic_load_explicit(&cap, memory_order_relaxed);
  if (highest >= SCALARMULT_IFMA && found & RUNS_IFMA) return SCALARMULT_IFMA;
  if (highest >= SCALARMULT_AVX2 && found & RUNS_AVX2) return SCALARMULT_AVX2;
  return SCALARMULT_PORTABLE;
}

int scalarmult_cap_level(int level) {
  atomic_store_explicit(&cap, level, memory_order_relaxed);
  return scalarmult_level();
}

const char *scalarmult_level_name(int level) {
  static const char names[][9] = {"portable", "avx2", "ifma"};
  return level >= SCALARMULT_PORTABLE && level <= SCALARMULT_IFMA ? names[level] : NULL;
}
