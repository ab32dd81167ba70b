/* One round of timing. The method is in docs/method.md. */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const char *name;
  void (*prepare)(void);  /* untimed: changes the inputs */
  void (*call)(void);     /* timed */
  void (*baseline)(void); /* timed and subtracted; null for just the counter's own cost */
} job;

/* The arguments are COUNTER SEED LIMIT[,WARM_UP[,PATIENCE[,FOLLOWING]]]. COUNTER is "perf", the
 * hardware's cycle counter, or "ticks", the fixed-rate one. The core is taken for quiet while its
 * load reads at most LIMIT. A job runs for WARM_UP microseconds before it is measured, or FOLLOWING
 * after a steady round of another. It gives up after PATIENCE of them without a quiet sample. It
 * also moves the process to pages of its own. */
void timing_start(char **arguments);

/* Ends the program with a message unless the counter counts. Elsewhere, a bad reading only spoils
 * its sample. */
void test_counter(void);

/* A user's directory may have a global of the short name. */
#define random_bytes driver_random_bytes
void random_bytes(unsigned char *out, size_t length);

/* Takes that many readings of the load, and prints the sound ones, one a line. */
void print_loads(long count);

/* Prints a line of JSON: the job's samples, the chain's time after each, the highest load, and
 * whether the samples had levelled off on a quiet core. Once a job has given up, the rest print {}.
 */
void time_round(const job *job);
