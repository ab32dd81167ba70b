/* A directory's entry points, as an encoding calls them. Its batches are optional: the linker takes
 * these weak ones only where the directory has none of its own. */
#pragma once
#include "bytes.h"
#include "crypto_scalarmult.h"

_Static_assert(CRYPTO_BYTES % 4 == 0, "mask_if_all_zero can read a result");

#define directory_batch CRYPTO_NAMESPACE(batch)
#define directory_base_batch CRYPTO_NAMESPACE(base_batch)

__attribute__((weak)) int directory_batch(u8 *q, const u8 *n, const u8 *p, size_t count) {
  int result = 0;
  for (; count > 0; count--, q += CRYPTO_BYTES, n += CRYPTO_SCALARBYTES, p += CRYPTO_BYTES)
    result |= crypto_scalarmult(q, n, p);
  return result;
}

__attribute__((weak)) int directory_base_batch(u8 *q, const u8 *n, size_t count) {
  int result = 0;
  for (; count > 0; count--, q += CRYPTO_BYTES, n += CRYPTO_SCALARBYTES)
    result |= crypto_scalarmult_base(q, n);
  return result;
}
