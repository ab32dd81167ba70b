/* The library as a directory that keeps its primitive's whole contract, so that it is checked and
 * timed like any other. choices.h names the curve. A figure for a NIST curve includes the few dozen
 * cycles that it takes here to turn the bytes round. */
#include "crypto_scalarmult.h"
#include "bytes.h"
#include "choices.h"
#include "scalarmult.h"

#ifdef CAP
__attribute__((constructor)) static void cap(void) { scalarmult_cap_level(CAP); }
#endif

const char *subject_library(void) { return scalarmult_level_name(scalarmult_level()); }

#if defined(BARE) || !IS_SEC1
/* Under the contract, a result of zero is no refusal. */
INLINE int accept(int result) { return (void)result, 0; }

int crypto_scalarmult(u8 *q, const u8 *n, const u8 *p) { return accept(LIBRARY()(q, n, p)); }

int crypto_scalarmult_base(u8 *q, const u8 *n) { return accept(LIBRARY(_base)(q, n)); }

int CRYPTO_NAMESPACE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  return accept(LIBRARY(_batch)(q, n, p, count));
}

int CRYPTO_NAMESPACE(base_batch)(u8 *q, const u8 *n, size_t count) {
  return accept(LIBRARY(_base_batch)(q, n, count));
}
#else
enum { BYTES = crypto_scalarmult_BYTES, COORDINATE = BYTES / 2, WORDS = (SCALAR_BYTES + 7) / 8 };

/* The contract drops a scalar's top bits, and lets it exceed the order. */
INLINE void encode_scalar(u8 *encoded, const u8 *n) {
  static const u64 order[WORDS] = CURVE_ORDER;
  u64 k[WORDS] = {0}, less_order[WORDS];
  memcpy(k, n, SCALAR_BYTES);
  k[WORDS - 1] &= ~(u64)0 >> (64 * WORDS - SCALAR_BITS);
  u64 below = subtract(less_order, k, order, WORDS);
  FOR(i, WORDS) k[i] = choose(below, k[i], less_order[i]);
  reverse(encoded, (const u8 *)k, SCALAR_BYTES, ~(u64)0);
}

/* To a check of constant time, the first byte looks as secret as the point. */
INLINE void encode_point(u8 *encoded, const u8 *p) {
  encoded[0] = 4 | (p[0] & opaque(0));
  reverse_point(encoded + 1, p, COORDINATE, ~(u64)0);
}

INLINE void decode_point(u8 *q, const u8 *encoded) {
  reverse_point(q, encoded + 1, COORDINATE, ~(u64)0);
}

int crypto_scalarmult(u8 *q, const u8 *n, const u8 *p) {
  u8 k[SCALAR_BYTES], point[1 + BYTES];
  encode_scalar(k, n);
  encode_point(point, p);
#ifdef CAP
  /* A capped row is checked and never timed, so its x comes from ECDH on the compressed point. */
  u8 compressed[1 + COORDINATE], x[COORDINATE];
  memcpy(compressed, point, sizeof compressed);
  compressed[0] = 2 | (point[BYTES] & 1);
  int result = LIBRARY(_ecdh)(x, k, compressed, sizeof compressed);
  result |= LIBRARY()(point, k, point);
  FOR(i, COORDINATE) point[1 + i] = x[i] & opaque(~result);
#else
  int result = LIBRARY()(point, k, point);
#endif
  decode_point(q, point);
  return result;
}

int crypto_scalarmult_base(u8 *q, const u8 *n) {
  u8 k[SCALAR_BYTES], point[1 + BYTES];
  encode_scalar(k, n);
  int result = LIBRARY(_base)(point, k);
  decode_point(q, point);
  return result;
}

INLINE int in_chunks(u8 *q, const u8 *n, const u8 *p, size_t count, int fixed) {
  enum { CHUNK = 32 };
  u8 k[CHUNK][SCALAR_BYTES], points[CHUNK][1 + BYTES];
  int result = 0;
  for (size_t first = 0; first < count; first += CHUNK) {
    size_t taken = count - first < CHUNK ? count - first : CHUNK;
    for (size_t i = 0; i < taken; i++) {
      encode_scalar(k[i], n + (first + i) * SCALAR_BYTES);
      if (!fixed) encode_point(points[i], p + (first + i) * BYTES);
    }
    result |= fixed ? LIBRARY(_base_batch)((u8 *)points, (u8 *)k, taken)
                    : LIBRARY(_batch)((u8 *)points, (u8 *)k, (u8 *)points, taken);
    for (size_t i = 0; i < taken; i++) decode_point(q + (first + i) * BYTES, points[i]);
  }
  return result;
}

int CRYPTO_NAMESPACE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  return in_chunks(q, n, p, count, 0);
}

int CRYPTO_NAMESPACE(base_batch)(u8 *q, const u8 *n, size_t count) {
  return in_chunks(q, n, NULL, count, 1);
}
#endif
