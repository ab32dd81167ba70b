/* driver CAP: makes the calls that standard input asks for; libdriver.py is the other end.
 *
 * FUNCTIONS, one for each operation, POINT_BYTES and SCALAR_BYTES come from the command line. The
 * first byte of output is the level in use. After each call, hashes of the stack and the registers
 * show whether anything in them depends on the input. */
#include "internal.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 100, WATCHED_WORDS = 96 * 1024 / 8 };

#ifdef UNWIPED
routine UNWIPED;
#endif

/* The linker puts this in the library's way. With a cap above IFMA, and only then, it is on Zen 4.
 */
static int cap;
int __real_scalarmult_internal_machine(void);
int __wrap_scalarmult_internal_machine(void) {
  return (__real_scalarmult_internal_machine() & ~IS_ZEN4) | (cap > SCALARMULT_IFMA ? IS_ZEN4 : 0);
}

static struct {
  uint8_t operation, count, q_is, point_length;
} request;
static struct {
  int64_t returns;
  uint64_t stack, registers;
} reply;
static uint8_t buffers[3][MOST * POINT_BYTES + 1];
static _Alignas(64) uint64_t saved[512];

static uint64_t hash(const volatile uint64_t *words, size_t count) {
  uint64_t state = 0;
  for (size_t i = 0; i < count; i++) state = (state ^ state >> 29 ^ words[i]) * 0x9e3779b97f4a7c15;
  return state;
}

/* The registers that a call may change go to `saved`, before any other code has run. */
#ifdef __x86_64__
#define STACK_POINTER "mov %%rsp, %0"
#define SAVE_REGISTERS(has_xsave)                                                                  \
  __asm__ volatile(".set at, 4000\n.irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"            \
                   "mov %%\\r, at(%0)\n.set at, at + 8\n.endr\n"                                   \
                   "fxsave (%0)\ncmpl $0, %1\nje 1f\n"                                             \
                   "mov $0xe7, %%eax\nxor %%edx, %%edx\nxsave (%0)\nmovq $0, 512(%0)\n1:"          \
                   :                                                                               \
                   : "b"(saved), "m"(has_xsave)                                                    \
                   : "rax", "rdx", "memory")
#define HAS_XSAVE __builtin_cpu_supports("avx")
#else
#define STACK_POINTER "mov %0, sp"
#define SAVE_REGISTERS(unused)                                                                     \
  __asm__ volatile(".irp i, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18\n"       \
                   "str x\\i, [%0, 8 * \\i]\n.endr\n"                                              \
                   ".irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, "    \
                   "19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"                          \
                   "str q\\i, [%0, 256 + 16 * \\i]\n.endr"                                         \
                   :                                                                               \
                   : "r"(saved), "m"(unused)                                                       \
                   : "memory")
#define HAS_XSAVE 0
#endif

static __attribute__((noinline)) void call(uint8_t *q, const uint8_t *n, const uint8_t *p) {
  static void (*const functions[])(void) = {FUNCTIONS};
  static int has_xsave;
  size_t last = request.operation == ECDH ? request.point_length : request.count;
  if (request.operation == FIXED_BATCH) p = (const uint8_t *)last;
  has_xsave = HAS_XSAVE;
  memset(saved, 0, sizeof saved);
  volatile uint64_t *top;
  __asm__ volatile(STACK_POINTER : "=r"(top));
  for (int i = 1; i <= WATCHED_WORDS; i++) top[-i] = 0xa5a5a5a5a5a5a5a5;
  int returns = ((routine *)functions[request.operation])(q, n, p, last);
  SAVE_REGISTERS(has_xsave);
  reply.stack = hash(top - WATCHED_WORDS, WATCHED_WORDS);
  reply.registers = hash(saved, sizeof saved / 8);
  reply.returns = returns;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  putchar(scalarmult_cap_level(cap = atoi(argv[1])));
  while (fread(&request, sizeof request, 1, stdin) && request.count <= MOST) {
    uint8_t *q = buffers[request.q_is] + 1, *n = buffers[1] + 1, *p = buffers[2] + 1;
    memset(buffers, 0x5a, sizeof buffers);
    if (fread(n, SCALAR_BYTES, request.count, stdin) != request.count) return 2;
    if (fread(p, POINT_BYTES, request.count, stdin) != request.count) return 2;
    call(q, n, p);
    fwrite(&reply, sizeof reply, 1, stdout);
    fwrite(q, POINT_BYTES, request.count, stdout);
  }
  return 0;
}
