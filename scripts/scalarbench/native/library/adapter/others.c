/* For the proof of constant time: the public functions that a directory does not have. */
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

/* And then a length that is refused. */
int subject_compressed(u8 *x, const u8 *n, const u8 *p) {
  int result = LIBRARY(_ecdh)(x, n, p, 1 + crypto_scalarmult_BYTES / 2);
  return result | LIBRARY(_ecdh)(x, n, p, 1);
}
#endif

/* The library's randomness is secret, and fails while `error` is set. */
static int error;
void randombytes(u8 *bytes, unsigned long long size);
int getentropy(void *bytes, size_t size) {
  randombytes(bytes, size);
  return error ? (errno = error, -1) : 0;
}

int subject_keypair(u8 *public_key, u8 *secret_key) {
  int result = LIBRARY(_keypair)(public_key, secret_key);
  error = ENOSYS;
  result |= LIBRARY(_keypair)(public_key, secret_key);
  error = 0;
  return result;
}
#endif
