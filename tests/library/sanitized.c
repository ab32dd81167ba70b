/* A program to build with a sanitizer. It fails if two sides of an exchange disagree, or if the
 * stack keeps anything of a secret. With an argument, it passes a bad scalar: too short, and unset.
 */
#include <scalarmult.h>
#include <stdlib.h>
#include <string.h>

enum { WATCHED = 1 << 16 };
static uint8_t secret[32], result[32], stacks[2][WATCHED];
static int turn;

#ifdef __clang__
#define UNSEEN __attribute__((noinline, no_sanitize("address", "memory", "thread", "undefined")))
#else
#define UNSEEN __attribute__((noinline, no_sanitize("address", "undefined")))
#endif

/* Apart from main, whose registers the library saves on the stack. */
UNSEEN static int next_secret(void) {
  memset(secret, 0x17 + 0x3b * ++turn, sizeof secret);
  return turn <= 3;
}

UNSEEN static int watch(void) {
  volatile uint8_t *top;
  __asm__ volatile("mov %%rsp, %0" : "=r"(top));
  for (int i = 1; i <= WATCHED; i++) top[-i] = 0xa5;
  int refused = scalarmult_x25519_base(result, secret);
  for (int i = 1; i <= WATCHED; i++) stacks[turn % 2][i - 1] = top[-i];
  return refused;
}

int main(int argc, char **argv) {
  uint8_t a[32], b[32], a_public[32], b_public[32], a_shared[32], b_shared[32];
  (void)argv;
  if (argc > 1) return scalarmult_x25519_base(a_public, malloc(30 + argc / 2));
  if (scalarmult_x25519_keypair(a_public, a) || scalarmult_x25519_keypair(b_public, b)) return 2;
  if (scalarmult_x25519(a_shared, a, b_public) || scalarmult_x25519(b_shared, b, a_public))
    return 2;
  if (memcmp(a_shared, b_shared, 32)) return 3;
  while (next_secret())
    if (watch()) return 2;
  return memcmp(stacks[0], stacks[1], WATCHED) ? 4 : 0;
}
