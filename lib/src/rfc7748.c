/* X25519 or X448 on one directory. Its bytes are RFC 7748's already; this refuses a zero result.
 * One X448 scalar, four times the order, gives zero even on the base point. */
#include "internal.h"
#include "directory.h"

static int refuse_zeros(const u8 *q, size_t count) {
  u64 refused = 0;
  for (size_t i = 0; i < count; i++)
    refused |= mask_if_all_zero(q + i * CRYPTO_BYTES, CRYPTO_BYTES);
  return (int)refused;
}

int ROUTINE(variable)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  (void)count;
  crypto_scalarmult(q, n, p);
  return refuse_zeros(q, 1);
}

int ROUTINE(fixed)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  (void)p, (void)count;
  crypto_scalarmult_base(q, n);
  return refuse_zeros(q, 1);
}

int ROUTINE(keypair)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  int result = ROUTINE(fixed)(q, p, NULL, count);
  u8 accepted = (u8)opaque((u64)~result), *secret = (u8 *)n;
  FOR(i, CRYPTO_SCALARBYTES) secret[i] = p[i] & accepted;
  return result;
}

int ROUTINE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  directory_batch(q, n, p, count);
  return refuse_zeros(q, count);
}

int ROUTINE(fixed_batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  (void)p;
  directory_base_batch(q, n, count);
  return refuse_zeros(q, count);
}
