/* What a directory gets in place of the header that SUPERCOP generates. */
#pragma once
#include <stddef.h>

#define crypto_scalarmult CRYPTO_NAMESPACE(mult)
#define crypto_scalarmult_base CRYPTO_NAMESPACE(base)

#pragma GCC visibility push(hidden)
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p);
int crypto_scalarmult_base(unsigned char *q, const unsigned char *n);
#pragma GCC visibility pop
