/* Makes the calls that standard input asks for; checks/calls.py is the other end.
 *
 * A request is a header with the offsets of q, n and p in the arena, the scalars, and the points.
 * A reply is the return value in 32 bits, a byte for the fault, and the results. After an access
 * to a guard, its offset from the arena takes the place of the return value. */
#pragma once
#include "arena.h"
#include "subject.h"
#include <string.h>

enum { CALL_ARENA = 4096 };
typedef enum { VARIABLE_BASE, FIXED_BASE, BATCH, KEY_BATCH } entry_point;

static int32_t enter(entry_point entry, unsigned char *q, const unsigned char *n,
                     const unsigned char *p, size_t count) {
  if (entry == BATCH) return subject_batch(q, n, p, count);
  if (entry == KEY_BATCH) return subject_base_batch(q, n, NULL, count);
  subject_prepare(n, entry == FIXED_BASE ? NULL : p);
  return entry == FIXED_BASE ? subject_base(q, n) : subject_mult(q, n, p);
}

static void answer(entry_point entry, size_t count, size_t q, size_t n, size_t p) {
  static unsigned char *before;
  if (!before) before = malloc(arena_bytes);
  memset(arena, 0xa5, arena_bytes);
  if (fread(arena + n, subject_scalarbytes, count, stdin) != count ||
      fread(arena + p, subject_bytes, count, stdin) != count)
    DRIVER_FAIL("reads standard input");
  memcpy(before, arena, arena_bytes);
  int32_t returns = enter(entry, arena + q, arena + n, arena + p, count);
  memcpy(before + q, arena + q, count * subject_bytes);
  int fault = arena_take_fault();
  if (fault) returns = (int32_t)arena_fault_offset;
  if (!fault && memcmp(before, arena, arena_bytes)) fault = CLOBBERED;
  fwrite(&returns, sizeof returns, 1, driver_answers());
  fputc(fault, driver_answers());
  fwrite(arena + q, subject_bytes, count, driver_answers());
}

static void answer_calls(void) {
  struct {
    uint16_t fixed, q, n, p;
  } header;
  arena_open(CALL_ARENA);
  while (fread(&header, sizeof header, 1, stdin))
    answer(header.fixed ? FIXED_BASE : VARIABLE_BASE, 1, header.q, header.n, header.p);
}

static void answer_batches(size_t bytes) {
  struct {
    uint32_t fixed, count, q, n, p;
  } header;
  arena_open(bytes);
  while (fread(&header, sizeof header, 1, stdin))
    answer(header.fixed ? KEY_BATCH : BATCH, header.count, header.q, header.n, header.p);
}
