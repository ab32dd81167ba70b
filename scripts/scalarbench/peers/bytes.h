/* From the contract's little-endian bytes to what the libraries take, on a little-endian CPU. */
#pragma once
#include "api.h"
#include <string.h>

/* On the NIST curves a coordinate is as long as a scalar. */
enum { BYTES = CRYPTO_SCALARBYTES, WORDS = (BYTES + 7) / 8 };

static inline void reverse(unsigned char *to, const unsigned char *from) {
  for (int i = 0; i < BYTES; i++) to[i] = from[BYTES - 1 - i];
}

static inline void load(void *words, const unsigned char *from) {
  memset(words, 0, 8 * WORDS);
  memcpy(words, from, BYTES);
}

/* Without the bits that the contract drops. */
static inline void load_scalar(void *words, const unsigned char *n) {
  load(words, n);
  ((unsigned char *)words)[BYTES - 1] &= 0xff >> (8 * BYTES - SCALAR_BITS);
}
