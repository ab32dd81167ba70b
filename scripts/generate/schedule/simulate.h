/* search.c's model of an out-of-order core. Instructions are dispatched in order while the window
 * has room, and each issues in the first cycle in which its operands and one of its pipes are
 * ready. Copies between registers take no pipe. */
#pragma once
#include "graph.h"

enum { MAX_CYCLES = 1 << 16, LOAD_PORTS = 2, LOAD_LATENCY = 7, STORE_LATENCY = 3, STORE_PIPE = 4 };

static struct core {
  int width, window, cautious, store_cost; /* as in machine.py */
  struct unit {
    int latency, operations, pipe_count, pipes[4];
  } units[MAX_NODES];    /* by node */
  int stored[MAX_NODES]; /* when a spilled value can be loaded */
} cores[MAX_CORES];
static int core_count;

/* Where a core has got to. It too can go on from a copy. */
struct progress {
  int cycle, dispatched, waiting; /* of dispatch */
  int end;                        /* no later cycle has been touched */
  int issued[32], ready[32];      /* by register */
  struct {
    uint8_t busy, loads, leaving;
  } cycles[MAX_CYCLES];
};

static int later(int a, int b) { return a > b ? a : b; }

static void reset_progress(struct progress *p) {
  memset(p, 0, (char *)&p->cycles[p->end + 1] - (char *)p);
}

/* Cycles before that of dispatch are never read again, so they are left as they are. */
static void copy_progress(struct progress *to, const struct progress *from) {
  int end = later(to->end, from->end);
  memcpy(to, from, (const char *)from->cycles - (const char *)from);
  memcpy(&to->cycles[from->cycle], &from->cycles[from->cycle],
         (end + 1 - from->cycle) * sizeof *to->cycles);
}

/* The first cycle from `at` on in which one of the pipes is free, which is then taken. */
static inline int issue(struct progress *p, int at, const int *pipes, int pipe_count) {
  int k = 0;
  while (p->cycles[at].busy >> pipes[k] & 1)
    if (++k == pipe_count) k = 0, at++;
  p->cycles[at].busy |= 1 << pipes[k];
  p->cycles[at].leaving++, p->waiting++;
  return at;
}

/* The value that an instruction reads from memory, or NONE. */
static inline int loaded_by(const struct instruction *i) {
  const struct node *n = &nodes[i->value];
  for (int k = 0; i->kind == 'o' && k < n->count; k++)
    if (i->sources[k] == NONE) return n->operands[k];
  return i->kind == 'l' ? i->value : NONE;
}

/* The first cycle in which an instruction that is dispatched now has its operands. */
static inline int gather(const struct core *core, struct progress *p, const struct instruction *i,
                         int loaded) {
  int at = p->cycle + 1, start = p->cycle;
  if (i->kind == 's') return later(at, p->ready[i->reg]);
  for (int k = 0; i->kind == 'o' && k < nodes[i->value].count; k++) {
    int reg = i->sources[k];
    if (reg != NONE) at = later(at, p->ready[reg]);
    if (reg != NONE && core->cautious) start = later(start, p->issued[reg]);
  }
  if (loaded == NONE) return at;
  start = later(start, core->stored[loaded]);
  while (p->cycles[start].loads == LOAD_PORTS) start++;
  p->cycles[start].loads++;
  return later(at, start + LOAD_LATENCY);
}

/* Runs code[from] to code[to - 1]. Returns the sum of the cycles in which its operations issue. */
static long simulate(struct core *core, struct progress *p, int from, int to) {
  long lateness = 0;
  for (const struct instruction *i = code + from; i < code + to; i++) {
    const struct unit *unit = &core->units[i->value];
    while (p->dispatched >= core->width || p->waiting >= core->window) {
      p->dispatched = 0;
      p->waiting -= p->cycles[++p->cycle].leaving;
    }
    p->dispatched += i->kind == 'o' ? unit->operations : 1;
    if (i->kind == 'm') {
      p->issued[i->reg] = p->ready[i->reg] = p->ready[i->sources[0]] + core->cautious;
      continue;
    }
    int loaded = loaded_by(i), at = gather(core, p, i, loaded);
    if (i->kind == 's') {
      at = issue(p, at, (const int[]){STORE_PIPE}, 1);
      core->stored[i->value] = at + STORE_LATENCY;
      for (int k = 0; k < core->store_cost; k++) at = issue(p, at, (const int[]){1, 0}, 2);
    } else if (i->kind == 'l' || !unit->pipe_count) {
      p->issued[i->reg] = at - LOAD_LATENCY, p->ready[i->reg] = at;
    } else {
      int early = core->cautious && loaded != NONE ? LOAD_LATENCY : 0;
      at = issue(p, later(at - early, p->cycle + 1), unit->pipes, unit->pipe_count);
      p->issued[i->reg] = at, p->ready[i->reg] = at + early + unit->latency;
      lateness += at + early;
      if (unit->operations > 1) at = issue(p, at + 1, unit->pipes, unit->pipe_count);
    }
    p->end = later(p->end, at);
  }
  p->end = later(p->end, p->cycle);
  return lateness;
}
