/* Intel's X25519. */
#include "intel.h"
#include <crypto_mb/x25519.h>

static mbx_status exchanges(int8u *q, const int8u *n, const int8u *p, int count) {
  int8u *results[LANES] = {0};
  const int8u *scalars[LANES] = {0}, *points[LANES] = {0};
  for (int i = 0; i < count; i++)
    results[i] = q + 32 * i, scalars[i] = n + 32 * i, points[i] = p + 32 * i;
  return mbx_x25519_mb8(results, scalars, points);
}

static mbx_status keys(int8u *q, const int8u *n, int count) {
  int8u *results[LANES] = {0};
  const int8u *scalars[LANES] = {0};
  for (int i = 0; i < count; i++) results[i] = q + 32 * i, scalars[i] = n + 32 * i;
  return mbx_x25519_public_key_mb8(results, scalars);
}
