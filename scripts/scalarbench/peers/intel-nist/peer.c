/* Intel's P-256, P-384 and P-521. Its exchange checks the point, and gives x alone, big-endian. */
#include "bytes.h"
#include "intel.h"
#include <crypto_mb/ec_nistp256.h>
#include <crypto_mb/ec_nistp384.h>
#include <crypto_mb/ec_nistp521.h>

#if SCALAR_BITS == 256
#define MBX(name) mbx_nistp256_##name##_mb8
#elif SCALAR_BITS == 384
#define MBX(name) mbx_nistp384_##name##_mb8
#else
#define MBX(name) mbx_nistp521_##name##_mb8
#endif

static mbx_status exchanges(int8u *q, const int8u *n, const int8u *p, int count) {
  int64u k[LANES][WORDS], x[LANES][WORDS], y[LANES][WORDS];
  const int64u *ks[LANES] = {0}, *xs[LANES] = {0}, *ys[LANES] = {0};
  int8u shared[LANES][BYTES] = {{0}}, *results[LANES] = {0};
  for (int i = 0; i < count; i++, n += BYTES, p += 2 * BYTES) {
    load_scalar(k[i], n), load(x[i], p), load(y[i], p + BYTES);
    ks[i] = k[i], xs[i] = x[i], ys[i] = y[i], results[i] = shared[i];
  }
  const mbx_status status = MBX(ecdh)(results, ks, xs, ys, NULL, NULL);
  for (int i = 0; i < count; i++, q += 2 * BYTES) reverse(q, shared[i]);
  return status;
}

static mbx_status keys(int8u *q, const int8u *n, int count) {
  int64u k[LANES][WORDS], x[LANES][WORDS] = {{0}}, y[LANES][WORDS] = {{0}};
  int64u *xs[LANES] = {0}, *ys[LANES] = {0};
  const int64u *ks[LANES] = {0};
  for (int i = 0; i < count; i++, n += BYTES) {
    load_scalar(k[i], n);
    ks[i] = k[i], xs[i] = x[i], ys[i] = y[i];
  }
  const mbx_status status = MBX(ecpublic_key)(xs, ys, NULL, ks, NULL);
  for (int i = 0; i < count; i++, q += 2 * BYTES)
    memcpy(q, x[i], BYTES), memcpy(q + BYTES, y[i], BYTES);
  return status;
}
