/* One curve's public functions. The build includes its parameters and sets CURVE, as to x25519. It
 * sets SEC1_FIELD and ZEN4_LEVEL where curves.cmake has FIELD and ZEN4. */
#include "internal.h"
#include "sanitizers.h"
#include <string.h>
#include <sys/random.h>

#define PASTE(a, b, c) a##b##c
#define JOIN(a, b, c) PASTE(a, b, c)
#define PUBLIC(suffix) JOIN(scalarmult_, CURVE, suffix)
#define INTERNAL(suffix) JOIN(scalarmult_internal_, CURVE, suffix)

#ifdef SEC1_FIELD
/* A random scalar is refused at most once in 2^32, so all of three are once in 2^96. */
enum { POINT = 1 + CRYPTO_BYTES, DRAWS = 3 };
#else
enum { POINT = CRYPTO_BYTES, DRAWS = 1 };
#endif
enum { SCALAR = CRYPTO_SCALARBYTES };

extern const entry_point INTERNAL(_portable)[], INTERNAL(_avx2)[], INTERNAL(_ifma)[];
#ifdef __x86_64__
static const entry_point *const levels[] = {INTERNAL(_portable), INTERNAL(_avx2), INTERNAL(_ifma)};
#else
static const entry_point *const levels[] = {INTERNAL(_portable)};
#endif

static inline entry_point choose(operation wanted, size_t count) {
  int level = scalarmult_level();
#if defined(__x86_64__) && defined(ZEN4_LEVEL)
  extern const entry_point INTERNAL(ZEN4_LEVEL)[];
  if (level == SCALARMULT_IFMA && (wanted == VARIABLE || wanted == BATCH) && count <= 4 &&
      scalarmult_internal_machine() & IS_ZEN4)
    return INTERNAL(ZEN4_LEVEL)[wanted];
#endif
  (void)count;
  return levels[level][wanted];
}

static inline int run(operation wanted, uint8_t *q, const uint8_t *n, const uint8_t *p,
                      size_t count) {
  entry_point entry = choose(wanted, count);
  entry.stack_bytes += INTERCEPTOR_STACK;
  return scalarmult_internal_call(q, n, p, count, entry);
}

static inline int call(operation wanted, uint8_t *q, const uint8_t *n, const uint8_t *p,
                       size_t count) {
  will_read(n, wanted == ECDH ? SCALAR : count * SCALAR);
  if (p) will_read(p, wanted == ECDH ? count : count * POINT);
  int result = run(wanted, q, n, p, count);
  has_written(q, wanted == ECDH ? CRYPTO_BYTES / 2 : count * POINT);
  return result;
}

/* The header gives the arrays' lengths, which differ from curve to curve. */
#if __GNUC__ >= 11 || __clang_major__ >= 15
#pragma GCC diagnostic ignored "-Warray-parameter"
#endif

int PUBLIC()(uint8_t *q, const uint8_t *n, const uint8_t *p) { return call(VARIABLE, q, n, p, 1); }

int PUBLIC(_base)(uint8_t *q, const uint8_t *n) { return call(FIXED, q, n, NULL, 1); }

/* A batch of one is a single call, which has less stack to wipe. */
int PUBLIC(_batch)(uint8_t *q, const uint8_t *n, const uint8_t *p, size_t count) {
  return call(count == 1 ? VARIABLE : BATCH, q, n, p, count);
}

int PUBLIC(_base_batch)(uint8_t *q, const uint8_t *n, size_t count) {
  return call(count == 1 ? FIXED : FIXED_BATCH, q, n, NULL, count);
}

#ifdef SEC1_FIELD
int PUBLIC(_ecdh)(uint8_t *shared, const uint8_t *n, const uint8_t *point, size_t point_length) {
  return call(ECDH, shared, n, point, point_length);
}
#endif

/* All the scalars are drawn at once, so that nothing branches on whether one is refused. */
int PUBLIC(_keypair)(uint8_t *public_key, uint8_t *secret_key) {
  uint8_t drawn[DRAWS * SCALAR];
  memset(secret_key, 0, SCALAR);
  memset(public_key, 0, POINT);
  int result =
      getentropy(drawn, sizeof drawn) ? -1 : run(KEYPAIR, public_key, secret_key, drawn, DRAWS);
  memset(drawn, 0, sizeof drawn);
  __asm__ volatile("" : : "r"(drawn) : "memory"); /* or the compiler would drop the memset */
  return result;
}
