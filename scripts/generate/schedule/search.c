/* Orders a step's operations and allocates its registers together, by simulated annealing against
 * models of out-of-order cores. It is deterministic. search.py describes the input and output.
 *
 * A cost is in 1/1024 cycles, and is the mean over the cores. It has small penalties that break
 * ties towards early issue and short code. */
#include "allocate.h"
#include "simulate.h"
#include <stdio.h>
#include <stdlib.h>

enum { CYCLE = 1024, PER_INSTRUCTION = 48 };

static struct progress running[MAX_CORES];

/* The time of a step: from two in a row if it has a state. */
static long whole_cost(const int *order) {
  allocate(order, length);
  long cost = 0;
  for (int c = 0; c < core_count; c++) {
    struct progress *p = &running[c];
    reset_progress(p);
    long lateness = 0, finish = 0;
    for (int pass = 0; pass < (states ? 2 : 1); pass++) {
      lateness += simulate(&cores[c], p, 0, code_length);
      int next[MAX_STATES];
      for (int i = 0; i < states; i++) {
        int reg = home(results[i]);
        next[i] = reg == NONE ? cores[c].stored[results[i]] + LOAD_LATENCY : p->ready[reg];
      }
      for (int i = 0; i < states; i++) p->issued[i] = 0, p->ready[i] = next[i];
    }
    for (int i = 0; i < states; i++) finish += p->ready[i];
    cost += states ? CYCLE / 2 * finish / states : CYCLE * p->end;
    cost += CYCLE / 8 * lateness / length;
    for (int i = 0; i < states; i++) cores[c].stored[i] = 0;
  }
  return cost / core_count + PER_INSTRUCTION * code_length;
}

/* A long step is improved a span at a time. Operations move within [from, to), and an order is
 * judged by how early those in [tail, end) then issue. All before the span is done only once. */
enum { TAIL = 48 };
static struct {
  int from, to, tail, end;
  struct allocation held; /* at `from`, but with the next uses at `end` */
  struct progress running[MAX_CORES];
} span;

static void open_span(const int *order, int from, int to) {
  span.from = from, span.to = to;
  span.end = to + TAIL < length ? to + TAIL : length;
  span.tail = later(span.end - TAIL, from);
  allocate(order, from);
  for (int c = 0; c < core_count; c++) {
    reset_progress(&span.running[c]);
    simulate(&cores[c], &span.running[c], 0, code_length);
  }
  find_all_uses(order, span.end);
  copy_allocation(&span.held, &held);
}

static long span_cost(const int *order) {
  copy_allocation(&held, &span.held);
  find_uses(order, span.from, span.end);
  allocate_more(order, span.from, span.end);
  int tail = code_length;
  for (int left = span.end - span.tail; left > 0;) left -= code[--tail].kind == 'o';
  long cost = 0;
  for (int c = 0; c < core_count; c++) {
    copy_progress(&running[c], &span.running[c]);
    cost += CYCLE / 4 * simulate(&cores[c], &running[c], 0, tail) / (span.end - span.from);
    cost += CYCLE * simulate(&cores[c], &running[c], tail, code_length) / (span.end - span.tail);
  }
  return cost / core_count + PER_INSTRUCTION * code_length;
}

static uint64_t seed;
static int draw(int below) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (int)((seed >> 33) % below);
}

/* Moves one operation a random way, together with those in between that must stay beyond it. */
static void mutate(int *order, int count) {
  static int marks[MAX_NODES], mark;
  int from = draw(count), direction = draw(2) ? 1 : -1, distance = 1 + draw(4 << draw(5));
  int moving[MAX_NODES], moved = 0, gap = from;
  mark++;
  for (int at = from; at >= 0 && at < count && distance-- >= 0; at += direction) {
    const struct node *n = &nodes[order[at]];
    int moves = at == from || marks[order[at]] == mark;
    for (int k = 0; direction > 0 && k < n->count; k++) moves |= marks[n->operands[k]] == mark;
    if (!moves) {
      order[gap] = order[at], gap += direction;
      continue;
    }
    marks[moving[moved++] = order[at]] = mark;
    for (int k = 0; direction < 0 && k < n->count; k++) marks[n->operands[k]] = mark;
  }
  for (int i = 0; i < moved; i++, gap += direction) order[gap] = moving[i];
}

/* Within [from, to). A worse order passes with a chance that halves for each `heat` of cost,
 * cooling to 0. */
static void anneal(int *order, int from, int to, long (*cost_of)(const int *), int moves,
                   int heat) {
  static int before[MAX_NODES];
  size_t bytes = (to - from) * sizeof *order;
  long cost = cost_of(order);
  for (int left = moves; left > 0; left--) {
    memcpy(before, order + from, bytes);
    int toggled = draw(8) ? NONE : order[from + draw(to - from)];
    if (toggled != NONE) preloads[toggled] ^= 1;
    if (toggled == NONE) mutate(order + from, to - from);
    if (toggled == NONE && !memcmp(before, order + from, bytes)) continue;
    long tried = cost_of(order);
    long slack = (long)heat * left / moves * __builtin_ctz(draw(1 << 30) | 256);
    /* A preload has to pay: one that changes nothing now would get in the way of later moves. */
    if (toggled != NONE && preloads[toggled]) slack = -1;
    if (tried <= cost + slack) {
      cost = tried;
    } else {
      memcpy(order + from, before, bytes);
      if (toggled != NONE) preloads[toggled] ^= 1;
    }
  }
}

/* Sweeps the step with spans that overlap. A span's new order stays if the whole is no worse. */
static void anneal_spans(int *order, int size, int moves, int heat) {
  static int before[MAX_NODES];
  static char preloads_before[MAX_NODES];
  long cost = whole_cost(order);
  for (int from = 0, each = 16 * size; moves > 0; moves -= each) {
    int to = from + size < length ? from + size : length;
    memcpy(before, order, length * sizeof *order);
    memcpy(preloads_before, preloads, sizeof preloads);
    open_span(order, from, to);
    anneal(order, from, to, span_cost, each, heat);
    long tried = whole_cost(order);
    if (tried <= cost + heat) {
      cost = tried;
    } else {
      memcpy(order, before, length * sizeof *order);
      memcpy(preloads, preloads_before, sizeof preloads);
    }
    from = to == length ? 0 : from + size / 4 + draw(size / 2);
  }
}

static int read_int(void) {
  int value;
  if (scanf("%d", &value) != 1) exit(2);
  return value;
}

static void read_step(int *order) {
  registers = read_int(), node_count = read_int(), states = read_int(), length = read_int();
  if (node_count > MAX_NODES || states > MAX_STATES) exit(2);
  for (struct node *n = nodes; n < nodes + node_count; n++) {
    n->starts_in_memory = read_int(), n->memory = read_int(), n->tied = read_int();
    n->count = read_int();
    for (int k = 0; k < n->count; k++) n->operands[k] = read_int();
  }
  for (int i = 0; i < states; i++) results[i] = read_int();
  for (int i = 0; i < length; i++) {
    int number = read_int();
    order[i] = abs(number), preloads[order[i]] = number < 0;
  }
}

static void read_cores(void) {
  core_count = read_int();
  if (core_count > MAX_CORES) exit(2);
  for (struct core *core = cores; core < cores + core_count; core++) {
    core->width = read_int(), core->window = read_int(), core->cautious = read_int();
    core->store_cost = read_int();
    for (struct unit *u = core->units; u < core->units + node_count; u++) {
      u->latency = read_int(), u->operations = read_int(), u->pipe_count = read_int();
      for (int k = 0; k < u->pipe_count; k++) u->pipes[k] = read_int();
    }
  }
}

int main(void) {
  static int order[MAX_NODES];
  int moves = read_int(), heat = read_int(), span_size = read_int();
  seed = read_int();
  read_step(order);
  read_cores();

  if (span_size) anneal_spans(order, span_size, moves, heat);
  if (!span_size) anneal(order, 0, length, whole_cost, moves, heat);

  printf("%ld\n", whole_cost(order));
  for (int i = 0; i < states; i++) printf("%d ", home(results[i]));
  printf("\n");
  for (int v = 0; v < node_count; v++)
    if (preloads[v]) printf("%d ", v);
  printf("\n");
  for (const struct instruction *i = code; i < code + code_length; i++)
    printf("%c %d %d %d %d %d %d\n", i->kind, i->value, i->reg, i->tied, i->sources[0],
           i->sources[1], i->sources[2]);
  return 0;
}
