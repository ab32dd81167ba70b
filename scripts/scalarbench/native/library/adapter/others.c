/* For the proof of constant time: the public functions that a directory does not have. Each
 * entry point makes one call, so that the proof sees the state that each leaves. */
#include "crypto_scalarmult.h"
#include "choices.h"
#include "common/word.h"
#include "scalarmult.h"
#include <errno.h>

#ifdef BARE
#if IS_SEC1
int subject_ecdh(u8 *x, const u8 *n, const u8 *p) {
  return LIBRARY(_ecdh)(x, n, p, crypto_scalarmult_BYTES);
}

int subject_compressed(u8 *x, const u8 *n, const u8 *p) {
  return LIBRARY(_ecdh)(x, n, p, 1 + crypto_scalarmult_BYTES / 2);
}

int subject_bad_length(u8 *x, const u8 *n, const u8 *p) { return LIBRARY(_ecdh)(x, n, p, 1); }
#endif

/* The library's randomness is secret, and fails while `error` is set. */
static int error;
void randombytes(u8 *bytes, unsigned long long size);
int getentropy(void *bytes, size_t size) {
  randombytes(bytes, size);
  return error ? (errno = error, -1) : 0;
}

int subject_keypair(u8 *public_key, u8 *secret_key) {
  return LIBRARY(_keypair)(public_key, secret_key);
}

int subject_no_entropy(u8 *public_key, u8 *secret_key) {
  error = ENOSYS;
  int result = LIBRARY(_keypair)(public_key, secret_key);
  error = 0;
  return result;
}

int subject_cap_portable(void) { return scalarmult_cap_level(SCALARMULT_PORTABLE); }
int subject_cap_avx2(void) { return scalarmult_cap_level(SCALARMULT_AVX2); }
int subject_cap_ifma(void) { return scalarmult_cap_level(SCALARMULT_IFMA); }
#endif
