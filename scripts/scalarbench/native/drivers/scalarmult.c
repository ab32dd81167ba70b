/* The driver of one implementation.
 *
 *   sizes                             print the lengths of a point and a scalar
 *   library                           print a peer's name and version
 *   batches                           print "variable" and "fixed", each if it has batches
 *   checksum ROUNDS                   write SUPERCOP's checksum, 32 bytes
 *   consistent                        check overlaps and batches against single calls
 *   call                              answer requests for single calls; see requests.h
 *   batch BYTES                       answer requests for batches, in an arena of that size
 *   time COUNTER SEED LIMIT [JOB]...  print a round of each job; see timing.h
 *   loop JOB CALLS                    repeat a job, for a profiler
 *
 * A job is "fixed", "variable", or "batch" or "keys" and a count. `time` takes the first two by
 * default.
 */
#include "answers.h"
#include "checksum.h"
#include "requests.h"
#include "subject.h"
#include "timing.h"
#include <string.h>

enum { LARGEST_BATCH = 256 };

/* Each call gets new scalars. A single call gets the previous result as its point; a batch keeps
 * its points, as some libraries' exchanges give x alone. */
static _Alignas(64) unsigned char scalar[SUBJECT_MAX_BYTES], point[SUBJECT_MAX_BYTES];
static struct {
  _Alignas(64) unsigned char q[LARGEST_BATCH * SUBJECT_MAX_BYTES];
  unsigned char n[LARGEST_BATCH * SUBJECT_MAX_BYTES], p[LARGEST_BATCH * SUBJECT_MAX_BYTES];
  size_t count;
} batch;

static void prepare_variable(void) {
  random_bytes(scalar, subject_scalarbytes);
  subject_prepare(scalar, point);
}

static void prepare_fixed(void) {
  random_bytes(scalar, subject_scalarbytes);
  subject_prepare(scalar, NULL);
}

static void prepare_batch(void) { random_bytes(batch.n, batch.count * subject_scalarbytes); }

static void refusal_ends(int returns) {
  if (returns) DRIVER_FAIL("wrong answer: refuses a valid input");
}

static void call_variable(void) { refusal_ends(subject_mult(point, scalar, point)); }
static void call_fixed(void) { refusal_ends(subject_base(point, scalar)); }
static void call_batch(void) {
  refusal_ends(subject_batch(batch.q, batch.n, batch.p, batch.count));
}
static void call_keys(void) {
  refusal_ends(subject_base_batch(batch.q, batch.n, NULL, batch.count));
}

/* Whether the name is this word and a count, which becomes that of the batch. */
static int is_batch(const char *name, const char *word) {
  batch.count = strncmp(name, word, strlen(word)) ? 0 : strtoul(name + strlen(word), NULL, 10);
  return batch.count && batch.count <= LARGEST_BATCH;
}

/* The job of that name, with valid inputs. */
static job start_job(const char *name) {
  prepare_fixed(), call_fixed();
  if (!strcmp(name, "fixed")) return (job){name, prepare_fixed, call_fixed, NULL};
  if (!strcmp(name, "variable")) return (job){name, prepare_variable, call_variable, NULL};
  if (is_batch(name, "keys") && subject_has_base_batch())
    return (job){name, prepare_batch, call_keys, NULL};
  if (!is_batch(name, "batch") || !subject_has_batch()) DRIVER_FAIL("has no operation %s", name);
  for (size_t i = 0; i < batch.count; i++) {
    prepare_fixed(), call_fixed();
    memcpy(batch.p + i * subject_bytes, point, subject_bytes);
  }
  return (job){name, prepare_batch, call_batch, NULL};
}

static void time_jobs(char **names) {
  for (; *names; names++) {
    const job chosen = start_job(*names);
    time_round(&chosen);
  }
}

DRIVER_DIVERTS_STDOUT

int main(int argc, char **argv) {
  if (argc == 2 && !strcmp(argv[1], "sizes")) {
    fprintf(driver_answers(), "%zu %zu\n", subject_bytes, subject_scalarbytes);
  } else if (argc == 2 && !strcmp(argv[1], "library")) {
    fprintf(driver_answers(), "%s\n", subject_library());
  } else if (argc == 2 && !strcmp(argv[1], "batches")) {
    fprintf(driver_answers(), "%s %s\n", subject_has_batch() ? "variable" : "",
            subject_has_base_batch() ? "fixed" : "");
  } else if (argc == 2 && !strcmp(argv[1], "consistent")) {
    require_consistency();
  } else if (argc == 2 && !strcmp(argv[1], "call")) {
    answer_calls();
  } else if (argc == 3 && !strcmp(argv[1], "batch")) {
    answer_batches(strtoul(argv[2], NULL, 10));
  } else if (argc == 3 && !strcmp(argv[1], "checksum")) {
    unsigned char state[32];
    refusal_ends(checksum(state, atol(argv[2])));
    fwrite(state, sizeof state, 1, driver_answers());
  } else if (argc >= 5 && !strcmp(argv[1], "time")) {
    timing_start(argv + 2);
    time_jobs(argc > 5 ? argv + 5 : (char *[]){"fixed", "variable", NULL});
  } else if (argc == 4 && !strcmp(argv[1], "loop")) {
    const job chosen = start_job(argv[2]);
    for (long i = atol(argv[3]); i > 0; i--) chosen.prepare(), chosen.call();
  } else {
    return 2;
  }
  return 0;
}
