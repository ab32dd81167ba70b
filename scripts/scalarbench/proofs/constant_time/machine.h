/* The machine that the followed code runs on: its values, and which of them depend on secrets. */
#pragma once
#include "definitions.h"
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;

/* Two sets of up to 64 bytes, with a bit for each: those that may depend on a secret, and those
 * whose values the engine does not know. Both spread by the same rules. A byte in neither is
 * public: it has this same value whatever the secrets are. */
typedef u64 taint __attribute__((vector_size(16)));
enum { SECRET, UNKNOWN };
#define ALL (~(u64)0)
#define PUBLIC ((taint){0, 0})
#define SECRETS ((taint){ALL, 0})
#define UNKNOWNS ((taint){0, ALL})

/* These two are described in steps.py. */
typedef struct {
  u64 bytes, kept;
  u32 place, whole;
} term;

typedef struct {
  u64 instruction, displacement;
  int64_t scale;
  u32 length;
  u8 action, native, base, index, segment, addressed, size, writes;
  u8 source, target, other, mask, width, lane, rule, stop, lenient, kind, sources, targets;
  term terms[];
} step;

typedef struct {
  u64 address;
  taint taint;
  u8 bytes[64];
} saved_line;

enum { PLACES = 64, ADDRESS_BITS = 47, REGION_BITS = 26, BLOCKS = 1 << 18, LINES = 1 << 18 };
enum { ARENA_BYTES = 9 << 20, STEP_BYTES = 1 << 30, DEPTH = 256 };
#define HASH 0x9e3779b97f4a7c15

typedef struct {
  union {
    u8 bytes[64];
    u64 word;
  } values[PLACES];
  /* Stands for whatever lies at an address that this CPU cannot compute. */
  u8 anywhere[64];
  taint taints[PLACES];
  /* Whether to run instructions on secrets too, and whether to claim the features of AVX-512. */
  int exact, pretends;
  /* A bit for each Kind that has touched a secret. */
  u64 kinds;
  /* The latest calls that have not returned. */
  u64 depth, callers[DEPTH];
  /* The arena has the buffers and the stack. */
  u64 arena, random;
  /* See state.h. A hash table numbers the lines from 1. */
  u64 key;
  u32 saved_count, saved_at[2 * LINES];
  saved_line saved[LINES];
  /* For each region of memory, a taint for each 64 bytes. */
  taint *regions[1 << (ADDRESS_BITS - REGION_BITS)];
} machine;

typedef struct {
  struct {
    u64 address;
    const step *first;
  } blocks[BLOCKS];
  u64 used;
  u8 steps[STEP_BYTES];
} translations;

#define M ((machine *)VALUES)
#define T ((translations *)STEPS)
#define WORD(place) (M->values[place].word)
#define TAINT(place) (M->taints[place])

static _Noreturn void die(const char *message) {
  fprintf(stderr, "%s\n", message);
  _exit(1);
}

static void *reserve(u64 at, u64 size, int protection, int sharing) {
  int flags = sharing | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED_NOREPLACE : 0);
  void *memory = mmap((void *)at, size, PROT_READ | PROT_WRITE | protection, flags, -1, 0);
  if (memory == MAP_FAILED) die("the engine gets no memory");
  return memory;
}

static inline u64 low(u64 count) { return count < 64 ? ((u64)1 << count) - 1 : ALL; }

static inline int is_public(taint t) { return !(t[SECRET] | t[UNKNOWN]); }

/* Every byte from the lowest tainted one up; and every byte, if any is tainted. */
static inline taint upward(taint t) { return t | -t; }
static inline taint spread(taint t) { return -(upward(t) >> 63); }

static inline taint *line(u64 address) {
  taint **region = &M->regions[(address & low(ADDRESS_BITS)) >> REGION_BITS];
  if (!*region) *region = reserve(0, sizeof(taint) << (REGION_BITS - 6), 0, MAP_PRIVATE);
  return *region + ((address & low(REGION_BITS)) >> 6);
}

/* `size` is at most 64 in both. */
static inline taint load_taint(u64 address, u64 size) {
  u64 offset = address % 64;
  taint t = *line(address) >> offset;
  if (offset + size > 64) t |= *line(address + 64) << (64 - offset);
  return t & low(size);
}

static inline void store_taint(u64 address, u64 size, taint t) {
  u64 offset = address % 64, bytes = low(size);
  taint *first = line(address);
  *first = (*first & ~(bytes << offset)) | (t & bytes) << offset;
  if (offset + size > 64) {
    taint *second = line(address + 64);
    *second = (*second & ~(bytes >> (64 - offset))) | (t & bytes) >> (64 - offset);
  }
}

/* Of the taint of `size` bytes, keeps the sets in `kept` and adds those in `added`. */
static void mark(u64 address, u64 size, taint kept, taint added) {
  for (u64 at = address, end = address + size; at < end; at = (at | 63) + 1) {
    u64 bytes = low(end - at) << at % 64;
    taint *old = line(at), new = (*old & (kept | ~bytes)) | (added & bytes);
    /* Needless stores would make each copy of the process copy the whole stack's taint. */
    if (!is_public(new ^ *old)) *old = new;
  }
}
