/* SEC 1's encodings on one directory, whose integers are little-endian and whose points have no
 * first byte. The directory itself refuses a bad point and the scalar 0, with a result of zeros. */
#include "internal.h"
#include "directory.h"
#include SEC1_FIELD
#include "common/curve/decompress.h"

enum {
  EVEN_Y = 2, /* first bytes; 3 is for an odd y */
  UNCOMPRESSED = 4,
  COORDINATE = CRYPTO_BYTES / 2,
  ENCODED = 1 + CRYPTO_BYTES,
  WORDS = (SCALAR_BYTES + 7) / 8,
  CHUNK = 32 /* of a batch, for one call of the directory */
};

/* The decoders turn what they refuse into zeros, which the directory refuses in turn. */
NOINLINE void decode_scalar(u8 k[SCALAR_BYTES], const u8 *n) {
  static const u64 order[WORDS] = CURVE_ORDER;
  u64 words[WORDS], difference[WORDS];
  words[WORDS - 1] = 0;
  reverse((u8 *)words, n, SCALAR_BYTES, ~(u64)0);
  reverse(k, n, SCALAR_BYTES, subtract(difference, words, order, WORDS));
}

NOINLINE void decode_point(u8 point[CRYPTO_BYTES], const u8 *p) {
  reverse_point(point, p + 1, COORDINATE, mask_if_zero(p[0] ^ UNCOMPRESSED));
}

NOINLINE void decode_compressed(u8 point[CRYPTO_BYTES], const u8 *p) {
  u64 valid = mask_if_zero((p[0] & ~1) ^ EVEN_Y);
  reverse(point, p + 1, COORDINATE, valid);
  decompress(point + COORDINATE, point, p[0] & 1);
  FOR(i, COORDINATE) point[COORDINATE + i] &= (u8)valid;
}

NOINLINE void encode_point(u8 *q, const u8 point[CRYPTO_BYTES]) {
  q[0] = UNCOMPRESSED & ~mask_if_all_zero(point, CRYPTO_BYTES);
  reverse_point(q + 1, point, COORDINATE, ~(u64)0);
}

int ROUTINE(variable)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  u8 k[SCALAR_BYTES], point[CRYPTO_BYTES];
  (void)count;
  decode_scalar(k, n);
  decode_point(point, p);
  int result = crypto_scalarmult(point, k, point);
  encode_point(q, point);
  return result;
}

int ROUTINE(fixed)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  u8 k[SCALAR_BYTES], point[CRYPTO_BYTES];
  (void)p, (void)count;
  decode_scalar(k, n);
  int result = crypto_scalarmult_base(point, k);
  encode_point(q, point);
  return result;
}

/* The last scalar that is in range serves. If none is, the zeros stay, and are refused. */
int ROUTINE(keypair)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  u8 drawn[SCALAR_BYTES], k[8 * WORDS] = {0}, *secret = (u8 *)n;
  for (; count > 0; count--, p += SCALAR_BYTES) {
    memcpy(drawn, p, SCALAR_BYTES);
    drawn[0] &= 0xff >> (8 * SCALAR_BYTES - SCALAR_BITS);
    decode_scalar(k, drawn);
    u64 refused = mask_if_all_zero(k, sizeof k);
    FOR(i, SCALAR_BYTES) secret[i] = (u8)choose(refused, secret[i], drawn[i]);
  }
  return ROUTINE(fixed)(q, secret, NULL, 1);
}

int ROUTINE(ecdh)(u8 *x, const u8 *n, const u8 *p, size_t length) {
  u8 k[SCALAR_BYTES], point[CRYPTO_BYTES] = {0};
  decode_scalar(k, n);
  if (length == ENCODED) decode_point(point, p);
  if (length == 1 + COORDINATE) decode_compressed(point, p);
  int result = crypto_scalarmult(point, k, point);
  reverse(x, point, COORDINATE, ~(u64)0);
  return result;
}

INLINE int in_chunks(u8 *q, const u8 *n, const u8 *p, size_t count, int fixed) {
  u8 k[CHUNK][SCALAR_BYTES], points[CHUNK][CRYPTO_BYTES];
  int result = 0;
  for (size_t first = 0; first < count; first += CHUNK) {
    size_t taken = count - first < CHUNK ? count - first : CHUNK;
    for (size_t i = 0; i < taken; i++) {
      decode_scalar(k[i], n + (first + i) * SCALAR_BYTES);
      if (!fixed) decode_point(points[i], p + (first + i) * ENCODED);
    }
    result |= fixed ? directory_base_batch((u8 *)points, (u8 *)k, taken)
                    : directory_batch((u8 *)points, (u8 *)k, (u8 *)points, taken);
    for (size_t i = 0; i < taken; i++) encode_point(q + (first + i) * ENCODED, points[i]);
  }
  return result;
}

int ROUTINE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  return in_chunks(q, n, p, count, 0);
}

int ROUTINE(fixed_batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  return in_chunks(q, n, p, count, 1);
}
