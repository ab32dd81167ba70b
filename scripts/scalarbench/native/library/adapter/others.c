/* For the proof of constant time: the public functions that a directory does not have. */
#include "crypto_scalarmult.h"
#include "choices.h"
#include "common/word.h"
#include "scalarmult.h"

#ifdef BARE
#if IS_SEC1
int subject_ecdh(u8 *x, const u8 *n, const u8 *p) {
  return LIBRARY(_ecdh)(x, n, p, crypto_scalarmult_BYTES);
}

/* And then a length that is refused. */
int subject_compressed(u8 *x, const u8 *n, const u8 *p) {
  int result = LIBRARY(_ecdh)(x, n, p, 1 + crypto_scalarmult_BYTES / 2);
  return result | LIBRARY(_ecdh)(x, n, p, 1);
}
#endif

/* Whether a key pair's scalar is refused is no secret, since it is then thrown away. So that
 * verdict is replaced: this many are refused, and then one is accepted, or the randomness `breaks`.
 * Below zero, verdicts stay. */
static int refusals = -1, breaks;

void randombytes(u8 *bytes, unsigned long long size);
int __wrap_getentropy(void *bytes, size_t size) {
  randombytes(bytes, size);
  return breaks && !refusals ? -1 : 0;
}

/* The last two arguments are lib/src/internal.h's entry_point. */
int __real_scalarmult_internal_call(u8 *, const u8 *, const u8 *, size_t, void *, size_t);
int __wrap_scalarmult_internal_call(u8 *q, const u8 *n, const u8 *p, size_t count, void *run,
                                    size_t stack_bytes) {
  int result = __real_scalarmult_internal_call(q, n, p, count, run, stack_bytes);
  return refusals < 0 ? result : refusals-- ? -1 : 0;
}

/* Every way in which it can end, with more and more refusals until it gives up. */
int subject_keypair(u8 *public_key, u8 *secret_key) {
  int first = 0;
  for (int result = 0; result == 0; first++) {
    refusals = first, breaks = 1;
    result = LIBRARY(_keypair)(public_key, secret_key);
    refusals = first, breaks = 0;
    result &= LIBRARY(_keypair)(public_key, secret_key);
  }
  refusals = -1;
  return first;
}
#endif
