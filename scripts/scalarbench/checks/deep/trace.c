/* Calls the probed copy of the subject, and compares each probe's hash with that of the first call
 * of the same entry point. A batch of another count starts anew. See probes.py. */
#include "observer.h"
#include <stdint.h>
#include <string.h>

entry probed_subject_mult, probed_subject_base, probed_subject_batch, probed_subject_base_batch;
extern const uint32_t probe_count;

/* MAX_PROBES comes from the command line. The probed code uses the other three. */
uint32_t probe_hashes[MAX_PROBES];
uint64_t probe_saved, probe_scratch[8];

typedef struct {
  int taken;
  size_t count;
  uint32_t hashes[MAX_PROBES];
} reference;

static void compare(reference *first, size_t count) {
  enum { MOST_NAMED = 2000 };
  static char named[8 * MOST_NAMED];
  if (!first->taken || first->count != count)
    memcpy(first->hashes, probe_hashes, probe_count * sizeof *probe_hashes);
  first->taken = 1, first->count = count;
  size_t length = 0;
  for (uint32_t i = 0; i < probe_count && length + 8 < sizeof named; i++)
    if (probe_hashes[i] != first->hashes[i]) length += sprintf(named + length, " %u", i);
  if (length) FAIL("probes%s", named);
}

/* The driver's buffers may differ from call to call, which is no leak. */
static int in_one_place(entry *call, byte *q, const byte *n, const byte *p) {
  static _Alignas(64) byte result[SUBJECT_MAX_BYTES], scalar[SUBJECT_MAX_BYTES],
      point[SUBJECT_MAX_BYTES];
  memcpy(scalar, n, subject_scalarbytes);
  if (p) memcpy(point, p, subject_bytes);
  int returns = call(result, scalar, point, 1);
  memcpy(q, result, subject_bytes);
  return returns;
}

static int observe(entry *call, byte *q, const byte *n, const byte *p, size_t count) {
  static entry *const probed[] = {probed_subject_base, probed_subject_mult,
                                  probed_subject_base_batch, probed_subject_batch};
  static reference first[4];
  int batch = call == __real_subject_batch || call == __real_subject_base_batch;
  int which = 2 * batch + (p != NULL);
  memset(probe_hashes, 1, probe_count * sizeof *probe_hashes);
  int returns = batch ? probed[which](q, n, p, count) : in_one_place(probed[which], q, n, p);
  compare(&first[which], count);
  return returns;
}
