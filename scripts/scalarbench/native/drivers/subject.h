/* The implementation under test, as the drivers see it. */
#pragma once
#include <stddef.h>

enum { SUBJECT_MAX_BYTES = 256 };
extern const size_t subject_bytes, subject_scalarbytes;
int subject_mult(unsigned char *q, const unsigned char *n, const unsigned char *p);
int subject_base(unsigned char *q, const unsigned char *n);

/* Each is there only if the directory defines CRYPTO_NAMESPACE(batch), or base_batch. */
int subject_has_batch(void);
int subject_batch(unsigned char *q, const unsigned char *n, const unsigned char *p, size_t count);
int subject_has_base_batch(void);
int subject_base_batch(unsigned char *q, const unsigned char *n, const unsigned char *unused,
                       size_t count);

/* Called, untimed, before each single call; p is null before subject_base. A peer defines it to
 * build its library's key objects. For any other subject it does nothing. */
void subject_prepare(const unsigned char *n, const unsigned char *p);

/* A peer's library and version; else empty. */
const char *subject_library(void);
