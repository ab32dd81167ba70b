#define _GNU_SOURCE 1
#include "timing.h"
#include "answers.h"
#include "core.h"
#include "pages.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 7 };

/* In microseconds. */
enum {
  WARM_UP = 4000,    /* unless the arguments say otherwise */
  STRETCH = 1000,    /* the least time between two levels that are compared */
  LONGEST = 1000000, /* a warm-up that is this long is not doubled */
  BURST = 30,        /* calls run back to back this long, so that the readings are a small part */
  LONG_CALL = 200,   /* a sibling can come and go within a burst that is this long */
  WAIT = 500,        /* a burst that is this late has been waiting for the CPU */
  PATIENCE = 5000    /* likewise: a round ends after so long without a sample that counts */
};

static const double SAME_LEVEL = 0.01, SAME_CLOCK = 0.015, COUNTER_ERROR = 0.1;

static int hardware, descriptor, open_error;
static double quiet_limit;
static int64_t warm_up = WARM_UP, patience = PATIENCE, following = WARM_UP, overhead;
static uint64_t random_state;

/* Steele, Lea and Flood's SplitMix64. */
void random_bytes(unsigned char *out, size_t length) {
  for (size_t i = 0; i < length; i += 8) {
    uint64_t word = random_state += 0x9e3779b97f4a7c15u;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9u;
    word = (word ^ word >> 27) * 0x94d049bb133111ebu;
    word ^= word >> 31;
    memcpy(out + i, &word, length - i < 8 ? length - i : 8);
  }
}

static void nothing(void) {}

static __attribute__((noinline)) int64_t cost(void (*volatile call)(void)) {
  uint64_t start = hardware ? cycles(descriptor) : ticks();
  call();
  return (int64_t)((hardware ? cycles(descriptor) : ticks()) - start);
}

static int64_t least_of_three(void (*call)(void)) {
  int64_t least = INT64_MAX;
  for (int i = 0; i < 3; i++) {
    int64_t reading = cost(call);
    if (reading < least) least = reading;
  }
  return least;
}

static double distance(double a, double b) { return a > b ? a - b : b - a; }

static int is_plausible(int64_t clock) {
  return hardware ? distance(clock, CHAIN_CYCLES) <= COUNTER_ERROR * CHAIN_CYCLES : clock > 0;
}

void timing_start(char **arguments) {
  char *rest;
  take_own_pages();
  hardware = !strcmp(arguments[0], "perf");
  random_state = strtoull(arguments[1], NULL, 10);
  quiet_limit = strtod(arguments[2], &rest);
  if (*rest == ',') warm_up = strtol(rest + 1, &rest, 10);
  if (*rest == ',') patience = strtol(rest + 1, &rest, 10);
  if (*rest == ',') following = strtol(rest + 1, &rest, 10);
  if (hardware && (descriptor = open_cycles()) < 0) open_error = errno;
  overhead = least_of_three(nothing);
}

void test_counter(void) {
  if (open_error) DRIVER_FAIL("perf_event_open: %s", strerror(open_error));
  int64_t clock = least_of_three(chain) - overhead;
  if (!is_plausible(clock))
    DRIVER_FAIL("it reads %lld for %d cycles", (long long)clock, CHAIN_CYCLES);
}

typedef struct {
  int64_t chain;
  double load; /* the probe's time over the chain's, which does not depend on the clock */
  int sound;   /* whether the counter works, and the clock is as it was at the last reading */
} reading;

/* An interrupt can only lengthen a chain, so the shorter of the last two is taken for the load. */
static reading read_core(void) {
  static int64_t previous = INT64_MAX;
  cost(probe); /* the job may have pushed it out of the caches, which would read as load */
  int64_t probed = cost(probe) - overhead, clock = cost(chain) - overhead;
  int64_t shorter = clock < previous ? clock : previous;
  int constant = distance(clock, previous) <= SAME_CLOCK * clock + 1; /* a counter may be coarse */
  previous = clock;
  return (reading){clock, (double)probed / (shorter > 0 ? shorter : 1),
                   constant && probed > 0 && is_plausible(clock)};
}

void print_loads(long count) {
  while (count--) {
    reading core = read_core();
    if (core.sound) fprintf(driver_answers(), "%.4f\n", core.load);
  }
}

typedef struct {
  int64_t count;
  reading core; /* just after it, but with the higher of the loads on its two sides */
} sample;

/* The last call of a burst. `before` is the latest reading, and is brought up to date. */
static sample take_sample(const job *job, reading *before) {
  int64_t count, end = microseconds() + BURST;
  do {
    job->prepare();
    int64_t baseline = job->baseline ? cost(job->baseline) : overhead;
    count = cost(job->call) - baseline;
  } while (microseconds() < end);
  sample taken = {count, read_core()};
  double load = before->load;
  *before = taken.core;
  if (load > taken.core.load) taken.core.load = load;
  return taken;
}

/* The newest SAMPLES of `count` samples. */
typedef struct {
  sample newest[SAMPLES];
  int count;
} window;

static void push(window *window, sample taken) {
  window->newest[window->count++ % SAMPLES] = taken;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sort_heights(double heights[SAMPLES], const window *window) {
  for (int i = 0; i < SAMPLES; i++)
    heights[i] = (double)window->newest[i].count / window->newest[i].core.chain;
  qsort(heights, SAMPLES, sizeof *heights, ascending);
}

/* Whether the later median is lower, by more than 1% and the scatter of the later samples. With a
 * `sign` of -1, whether it is higher by so much. */
static int has_moved(const window *earlier, const window *later, int sign) {
  double a[SAMPLES], b[SAMPLES];
  sort_heights(a, earlier), sort_heights(b, later);
  double middle = b[SAMPLES / 2], scatter = b[SAMPLES / 2 + 1] - b[SAMPLES / 2 - 1];
  return !(sign * (a[SAMPLES / 2] - middle) <= SAME_LEVEL * distance(middle, 0) + scatter);
}

static int has_fallen(const window *earlier, const window *later) {
  return has_moved(earlier, later, 1);
}

static int same_level(const window *earlier, const window *later) {
  return !has_fallen(earlier, later) && !has_moved(earlier, later, -1);
}

static void print_round(const job *job, const window *window, int steady) {
  FILE *out = driver_answers();
  double load = 0;
  for (int i = 0; i < SAMPLES; i++)
    if (window->newest[i].core.load > load) load = window->newest[i].core.load;
  fprintf(out, "{\"name\": \"%s\", \"chain_cycles\": %d, \"load\": %.4f, \"steady\": %s", job->name,
          CHAIN_CYCLES, load, steady ? "true" : "false");
  for (int chains = 0; chains < 2; chains++) {
    fputs(chains ? "], \"chains\": [" : ", \"samples\": [", out);
    for (int i = 0; i < SAMPLES; i++) {
      const sample *each = &window->newest[i];
      fprintf(out, "%s%lld", i ? ", " : "", (long long)(chains ? each->core.chain : each->count));
    }
  }
  fputs("]}\n", out);
}

/* The job runs without a pause, in stretches, until two in a row end on the same level. The first
 * is the warm-up. A sample counts if the core was quiet on both sides of it, whatever its value.
 * A gentle slope shows only over a long warm-up, which doubles for as long as the level falls.
 * Long calls count only in an unbroken row of quiet readings. */
void time_round(const job *job) {
  static enum { COLD, WARM, BUSY } core = COLD; /* as the last round left it */
  if (core == BUSY) {
    fputs("{}\n", driver_answers());
    return;
  }
  window all = {0}, anchor = {0}, earlier = {0}, later = {0};
  overhead = least_of_three(nothing);
  reading latest = read_core();
  int64_t start = microseconds(), now = start, counted = start;
  int64_t stretch_end = start + (core == WARM ? following : warm_up);
  int64_t resumed = start;      /* after the last wait for the CPU */
  int64_t renewed = start;      /* the end of the last doubling */
  int64_t shortest = INT32_MAX; /* of the bursts: slow jobs get more time */
  while (all.count < SAMPLES || (now - counted < patience + SAMPLES * shortest &&
                                 now - renewed < patience + 8 * (warm_up + SAMPLES * shortest))) {
    sample taken = take_sample(job, &latest);
    push(&all, taken);
    int64_t elapsed = microseconds() - now;
    now += elapsed;
    if (elapsed < shortest) shortest = elapsed;
    if (elapsed > 2 * shortest + WAIT) {
      anchor.count = earlier.count = later.count = 0;
      resumed = now, stretch_end = now + warm_up;
    } else if (taken.core.sound && taken.core.load <= quiet_limit) {
      push(&later, taken);
      counted = now;
    } else if (taken.core.load > quiet_limit && shortest > LONG_CALL) {
      later.count = 0;
    }
    if (later.count < SAMPLES) continue;
    if (!anchor.count && warm_up > WARM_UP && now - resumed >= WARM_UP) anchor = later;
    if (now < stretch_end) continue;
    if (earlier.count && same_level(&earlier, &later)) {
      if (!anchor.count || !has_fallen(&anchor, &later)) {
        print_round(job, &later, 1);
        core = WARM;
        return;
      }
      if (now - start > LONGEST) break;
      anchor = later;
      earlier.count = later.count = 0;
      renewed = stretch_end = now + (now - resumed);
      continue;
    }
    earlier = later;
    later.count = 0;
    stretch_end = now + STRETCH;
  }
  print_round(job, &all, 0);
  core = now - counted < patience ? COLD : BUSY;
}
