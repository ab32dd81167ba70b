/* A table look-up that reads every entry, so that no address depends on the index. */
#pragma once
#include "../../word.h"

/* The compiler's generic vectors, as wide as the target's registers. They need no extension. */
#if defined(__AVX512F__)
enum { SCAN_BYTES = 64 };
#elif defined(__AVX2__)
enum { SCAN_BYTES = 32 };
#else
enum { SCAN_BYTES = 16 };
#endif
typedef u64 scan_chunk __attribute__((vector_size(SCAN_BYTES)));
enum { SCAN_MAX_BYTES = 1024 };

/* Copies entry `index` of `count`. `size` is a constant from 64 to SCAN_MAX_BYTES. */
INLINE void table_scan(void *result, const void *table, int size, int count, u64 index) {
  /* The last chunk ends with the entry, and may overlap the one before it. */
#define SCAN_OFFSET(c) ((c) + 1 < chunks ? (c) * SCAN_BYTES : size - SCAN_BYTES)
  const int chunks = (size + SCAN_BYTES - 1) / SCAN_BYTES;
  scan_chunk found[SCAN_MAX_BYTES / SCAN_BYTES];
  FOR(c, chunks) found[c] = (scan_chunk){0};
  for (int i = 0; i < count; i++) {
    u64 mask = mask_if_negative((i64)(opaque(index) ^ (u64)i) - 1);
    FOR(c, chunks) {
      scan_chunk chunk;
      memcpy(&chunk, (const u8 *)table + i * size + SCAN_OFFSET(c), SCAN_BYTES);
      found[c] |= chunk & mask;
    }
  }
  FOR(c, chunks) memcpy((u8 *)result + SCAN_OFFSET(c), &found[c], SCAN_BYTES);
#undef SCAN_OFFSET
}
