/* Gives one directory's namespaced functions the names in subject.h. */
#include "subject.h"
#include "crypto_scalarmult.h"

_Static_assert(crypto_scalarmult_BYTES > 0 && crypto_scalarmult_BYTES <= SUBJECT_MAX_BYTES &&
                   crypto_scalarmult_SCALARBYTES > 0 &&
                   crypto_scalarmult_SCALARBYTES <= SUBJECT_MAX_BYTES,
               "points and scalars may have 1 to 256 bytes");

const size_t subject_bytes = crypto_scalarmult_BYTES;
const size_t subject_scalarbytes = crypto_scalarmult_SCALARBYTES;

int subject_mult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  return crypto_scalarmult(q, n, p);
}

int subject_base(unsigned char *q, const unsigned char *n) { return crypto_scalarmult_base(q, n); }

#define PASTE(prefix, suffix) prefix##suffix
#define SUFFIXED(prefix, suffix) PASTE(prefix, suffix)
#define BATCH SUFFIXED(crypto_scalarmult, _batch)
__attribute__((weak)) int BATCH(unsigned char *, const unsigned char *, const unsigned char *,
                                size_t);

int subject_has_batch(void) { return BATCH != NULL; }

int subject_batch(unsigned char *q, const unsigned char *n, const unsigned char *p, size_t count) {
  return BATCH(q, n, p, count);
}

#define BASE_BATCH SUFFIXED(crypto_scalarmult, _base_batch)
__attribute__((weak)) int BASE_BATCH(unsigned char *, const unsigned char *, size_t);

int subject_has_base_batch(void) { return BASE_BATCH != NULL; }

int subject_base_batch(unsigned char *q, const unsigned char *n, const unsigned char *unused,
                       size_t count) {
  (void)unused;
  return BASE_BATCH(q, n, count);
}

__attribute__((weak)) void subject_prepare(const unsigned char *n, const unsigned char *p) {
  (void)n, (void)p;
}

__attribute__((weak)) const char *subject_library(void) { return ""; }
