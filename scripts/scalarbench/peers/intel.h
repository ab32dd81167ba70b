/* Intel's crypto_mb, whose calls take eight lanes; a lane with null pointers is idle. An adapter
 * defines `exchanges` and `keys` for 1 to 8 inputs, and gets all four entry points. */
#pragma once
#define BN_OPENSSL_DISABLE
#include "api.h"
#include "crypto_scalarmult.h"
#include <crypto_mb/status.h>
#include <crypto_mb/version.h>
#include <stdio.h>

enum { LANES = 8 };

static mbx_status exchanges(int8u *q, const int8u *n, const int8u *p, int count);
static mbx_status keys(int8u *q, const int8u *n, int count);

const char *subject_library(void) {
  static char name[80];
  const mbxVersion *version = mbx_getversion();
  snprintf(name, sizeof name, "Intel Cryptography Primitives %d.%d.%d", version->major,
           version->minor, version->patch);
  return name;
}

/* Keys, if p is null. */
static int by_lanes(int8u *q, const int8u *n, const int8u *p, size_t count) {
  mbx_status refused = 0;
  for (size_t i = 0; i < count; i += LANES) {
    const int used = count - i < LANES ? (int)(count - i) : LANES;
    const size_t point = i * CRYPTO_BYTES, scalar = i * CRYPTO_SCALARBYTES;
    const mbx_status status =
        p ? exchanges(q + point, n + scalar, p + point, used) : keys(q + point, n + scalar, used);
    for (int lane = 0; lane < used; lane++) refused |= MBX_GET_STS(status, lane);
  }
  return refused ? -1 : 0;
}

int CRYPTO_NAMESPACE(batch)(int8u *q, const int8u *n, const int8u *p, size_t count) {
  return by_lanes(q, n, p, count);
}

int CRYPTO_NAMESPACE(base_batch)(int8u *q, const int8u *n, size_t count) {
  return by_lanes(q, n, NULL, count);
}

int crypto_scalarmult(int8u *q, const int8u *n, const int8u *p) { return by_lanes(q, n, p, 1); }
int crypto_scalarmult_base(int8u *q, const int8u *n) { return by_lanes(q, n, NULL, 1); }
