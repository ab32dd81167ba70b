/* The checksum that SUPERCOP's try computes for crypto_scalarmult. */
#include "checksum.h"
#include "answers.h"
#include "salsa20.h"
#include "subject.h"

static void draw(unsigned char scalar[SUBJECT_MAX_BYTES], uint64_t nonce) {
  for (uint64_t block = 0; 64 * block < subject_scalarbytes; block++)
    salsa20(scalar + 64 * block, (uint64_t[]){nonce, block},
            (const unsigned char *)"generate inputs for test vectors");
}

int checksum(unsigned char state[32], long rounds) {
  unsigned char scalar[2][SUBJECT_MAX_BYTES], point[4][SUBJECT_MAX_BYTES];
  unsigned char previous[SUBJECT_MAX_BYTES] = {0};
  int refused = 0;
  memset(state, 0, 32);
  for (long round = 0; round < rounds; round++) {
    for (int i = 0; i < 2; i++) {
      draw(scalar[i], 2 * round + i);
      refused |= subject_base(point[i], scalar[i]);
    }
    for (int i = 0; i < 2; i++) refused |= subject_mult(point[2 + i], scalar[i], point[1 - i]);
    for (int i = 0; i < 4; i++) absorb(state, point[i], subject_bytes);
    if (refused) break;
    if (memcmp(point[2], point[3], subject_bytes))
      DRIVER_FAIL("wrong answer: the two sides of an exchange differ");
    if (!memcmp(point[0], point[1], subject_bytes) || !memcmp(point[0], point[2], subject_bytes) ||
        !memcmp(previous, point[2], subject_bytes))
      DRIVER_FAIL("wrong answer: different inputs give the same result");
    memcpy(previous, point[2], subject_bytes);
  }
  return refused;
}

enum { LARGEST_COUNT = 65 };
typedef unsigned char array[LARGEST_COUNT * SUBJECT_MAX_BYTES];

static void require_equal(int returns, const array q, const array expected, size_t count,
                          const char *when) {
  if (returns || memcmp(q, expected, count * subject_bytes)) DRIVER_FAIL("wrong answer %s", when);
}

void require_consistency(void) {
  static array n, p, expected, keys, q;
  for (size_t i = 0; i < LARGEST_COUNT; i++) {
    unsigned char scalar[SUBJECT_MAX_BYTES];
    draw(scalar, 2 * i);
    subject_base(p + i * subject_bytes, scalar);
    draw(scalar, 2 * i + 1);
    memcpy(n + i * subject_scalarbytes, scalar, subject_scalarbytes);
    subject_mult(expected + i * subject_bytes, scalar, p + i * subject_bytes);
    subject_base(keys + i * subject_bytes, scalar);
  }
  draw(q, 0);
  require_equal(subject_base(q, q), q, p, 1, "where the output is the scalar, fixed base");
  memcpy(q, n, sizeof q);
  require_equal(subject_mult(q, q, p), q, expected, 1, "where the output is the scalar");
  memcpy(q, p, sizeof q);
  require_equal(subject_mult(q, n, q), q, expected, 1, "where the output is the point");
  for (size_t count = 0; subject_has_batch() && count <= LARGEST_COUNT; count++) {
    memset(q, 0, sizeof q);
    require_equal(subject_batch(q, n, p, count), q, expected, count, "in a batch");
  }
  for (size_t count = 0; subject_has_base_batch() && count <= LARGEST_COUNT; count++) {
    memset(q, 0, sizeof q);
    require_equal(subject_base_batch(q, n, NULL, count), q, keys, count, "in a batch of keys");
  }
}
