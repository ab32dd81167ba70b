/* Takes steps until one needs a value that is not public. steps.py says what each does. */
#pragma once
#include "state.h"
#include <cpuid.h>

/* Returning to this address ends a call. */
enum { END = 1 };

typedef struct {
  u64 stop, address, secret;
} outcome;

/* The steps at an address, or null at END. */
static const step *block(u64 address);

static inline u8 *bytes_of(int place, u64 address) {
  return place == PLACE_MEMORY ? (u8 *)address : M->values[place].bytes;
}

/* A byte that was declassified may have another value for another secret on this same path. So from
 * then on, no value says which bytes reach a register. */
static inline int has_declassified(void) { return M->kinds >> KIND_DECLASSIFICATION & 1; }

static u64 public_zeros(const step *s) {
  u64 zeros = 0;
  for (const term *t = s->terms; t < s->terms + s->sources; t++) {
    u64 known = t->bytes & ~(TAINT(t->place)[SECRET] | TAINT(t->place)[UNKNOWN]);
    const u8 *value = bytes_of(t->place, WORD(PLACE_MEMORY));
    for (; known; known &= known - 1)
      if (!value[__builtin_ctzll(known)]) zeros |= known & -known;
  }
  return zeros;
}

/* What the sources give to each byte; and in `any`, to all. */
static inline taint gather(const step *s, taint *any) {
  taint each = PUBLIC, whole = PUBLIC;
  for (const term *t = s->terms; t < s->terms + s->sources; t++) {
    taint part = TAINT(t->place) & t->bytes;
    each |= part;
    whole |= part & -(u64)t->whole;
  }
  if (s->rule == RULE_AND && !has_declassified()) each &= ~public_zeros(s);
  *any = spread(each);
  return (s->rule == RULE_CARRIES ? upward(each) : each) | spread(whole);
}

/* No path depends on the value of a secret, so an instruction on one need not be run. */
static inline void run(const step *s) {
  taint any, each = gather(s, &any);
  const term *t = s->terms + s->sources, *end = t + s->targets;
  taint lost = PUBLIC;
  if (s->native && (M->exact || s->lenient || !any[SECRET]))
    ((void (*)(void))(uintptr_t)end)();
  else
    lost = UNKNOWNS;
  for (; t < end; t++) {
    taint result = (t->whole ? any : each) & t->bytes;
    TAINT(t->place) = (TAINT(t->place) & t->kept) | result | (lost & (t->bytes | ~t->kept));
  }
  M->kinds |= (any[SECRET] & 1) << s->kind;
}

static inline void copy(const step *s, u64 address) {
  u8 *to = bytes_of(s->target, address);
  const u8 *from = bytes_of(s->source, address);
  switch (s->size) {
#define CASE(size)                                                                                 \
  case size:                                                                                       \
    memmove(to, from, size);                                                                       \
    break
    CASE(8);
    CASE(32);
    CASE(64);
  default:
    memmove(to, from, s->size);
  }
  if (s->width > s->size) memset(to + s->size, 0, s->width - s->size);
  taint moved = TAINT(s->source) & low(s->size);
  TAINT(s->target) = (TAINT(s->target) & ~low(s->width)) | moved;
  M->kinds |= !!moved[SECRET];
}

static void blend(const step *s, u64 address) {
  int lanes = s->size / s->lane;
  taint mask = spread(TAINT(s->mask) & low((lanes + 7) / 8));
  u8 *to = bytes_of(s->target, address);
  u64 chosen = 0;
  for (int i = 0; i < lanes && !mask[UNKNOWN]; i++) {
    int is_chosen = WORD(s->mask) >> i & 1, from = is_chosen ? s->source : s->other;
    int at = i * s->lane;
    if (is_chosen) chosen |= low(s->lane) << at;
    if (from != s->target) memmove(to + at, bytes_of(from, address) + at, s->lane);
  }
  if (s->width > s->size) memset(to + s->size, 0, s->width - s->size);
  taint source = TAINT(s->source), other = TAINT(s->other);
  int is_certain = is_public(mask) && (s->writes || !has_declassified());
  taint result = is_certain ? (source & chosen) | (other & ~chosen) : source | other | mask;
  TAINT(s->target) = result & low(s->size);
}

static void string(const step *s) {
  u64 count = s->other == PLACE_RCX ? WORD(PLACE_RCX) : 1;
  int moves = s->source == PLACE_MEMORY;
  for (u64 i = 0; i < count; i++) {
    taint t = moves ? load_taint(WORD(PLACE_RSI), s->lane) : TAINT(s->source);
    remember(WORD(PLACE_RDI), s->lane);
    memmove((u8 *)WORD(PLACE_RDI), bytes_of(s->source, WORD(PLACE_RSI)), s->lane);
    store_taint(WORD(PLACE_RDI), s->lane, t);
    WORD(PLACE_RDI) += s->lane;
    WORD(PLACE_RSI) += moves * s->lane;
  }
  if (s->other == PLACE_RCX) WORD(PLACE_RCX) = 0;
}

/* Every lane counts, whatever the mask. `other` is the size of an index. What is gathered from an
 * unknown place may be a secret. */
static void lanes(const step *s, u64 address) {
  taint stored = spread(TAINT(PLACE_MEMORY)), loaded = PUBLIC;
  if (!s->writes && TAINT(s->source)[UNKNOWN] & low(s->width * s->other)) loaded = ~PUBLIC;
  if (address == (u64)M->anywhere) loaded = ~PUBLIC;
  for (int i = 0; i < s->width; i++) {
    int64_t index = 0;
    memcpy(&index, M->values[s->source].bytes + i * s->other, s->other);
    u64 at = address + (s->other == 4 ? (int32_t)index : index) * (u64)s->scale;
    loaded |= load_taint(at, s->lane);
    if (!s->writes) continue;
    /* The scatter has already run, so state that it has changed can only be unknown. */
    if (!in_arena(at) && is_mapped(at)) remember(at, s->lane);
    mark(at, s->lane, ~PUBLIC, in_arena(at) ? stored : stored | UNKNOWNS);
  }
  TAINT(PLACE_MEMORY) = spread(loaded);
}

static void set_public(int place, u64 value) { WORD(place) = value, TAINT(place) = PUBLIC; }

/* Returns the taint of the subleaf. The first leaves have none, so callers leave anything there. */
static taint cpuid(void) {
  const u32 avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512VL | bit_AVX512BW | bit_AVX512IFMA;
  u32 leaf = WORD(PLACE_RAX), a, b, c, d;
  taint subleaf = (leaf & INT32_MAX) > 1 ? TAINT(PLACE_RCX) & low(4) : PUBLIC;
  __cpuid_count(leaf, (u32)WORD(PLACE_RCX), a, b, c, d);
  set_public(PLACE_RAX, a), set_public(PLACE_RBX, M->pretends && leaf == 7 ? b | avx512 : b);
  set_public(PLACE_RCX, c), set_public(PLACE_RDX, d);
  return subleaf;
}

static void xgetbv(void) {
  enum { AVX512_STATE = 0xe0 };
  u32 a, d;
  __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  set_public(PLACE_RAX, M->pretends ? a | AVX512_STATE : a), set_public(PLACE_RDX, d);
}

static outcome stopped(const step *s, int stop, taint cause) {
  return (outcome){stop, s->instruction, !!cause[SECRET]};
}

static outcome follow(u64 start) {
  for (const step *s = block(start); s;) {
    u64 address = WORD(s->base) + WORD(s->index) * s->scale + s->displacement + WORD(s->segment);
    taint cause = TAINT(s->base) | TAINT(s->index);
    if (s->addressed) {
      if (!is_public(cause)) {
        int may_guess = M->pretends && M->exact && !s->writes;
        if (cause[SECRET] || !may_guess) return stopped(s, STOP_ADDRESS, cause);
        store_taint(address = (u64)M->anywhere, 64, ~PUBLIC);
      }
      if (s->writes && s->size) remember(address, s->size);
      WORD(PLACE_MEMORY) = address;
      if (s->size) TAINT(PLACE_MEMORY) = load_taint(address, s->size);
    }
    switch (s->action) {
    case DO_RUN:
      run(s);
      break;
    case DO_COPY:
      copy(s, address);
      break;
    case DO_BLEND:
      blend(s, address);
      break;
    case DO_ADDRESS:
      WORD(s->target) = address & low(8 * s->width);
      TAINT(s->target) = upward(cause) & low(s->width);
      break;
    case DO_REQUIRE:
      gather(s, &cause);
      if (s->lenient ? cause[SECRET] : !is_public(cause)) return stopped(s, s->stop, cause);
      break;
    case DO_JUMP:
    case DO_CALL:
    case DO_RETURN:
      if (!is_public(cause)) return stopped(s, STOP_BRANCH, cause);
      if (s->action == DO_CALL) M->callers[M->depth++ % DEPTH] = s->instruction;
      if (s->action == DO_RETURN) M->depth--;
      s = block(address);
      continue;
    case DO_STRING:
      string(s);
      break;
    case DO_LANES:
      lanes(s, address);
      break;
    case DO_CPUID:
      if (!is_public(cause = cpuid())) return stopped(s, STOP_OPERAND, cause);
      break;
    case DO_XGETBV:
      /* The others say which registers are in use, and would tell of the engine's. */
      if ((u32)WORD(PLACE_RCX)) return stopped(s, STOP_REFUSED, PUBLIC);
      xgetbv();
      break;
    default:
      return stopped(s, STOP_REFUSED, PUBLIC);
    }
    if (s->writes && s->size) store_taint(address, s->size, TAINT(PLACE_MEMORY));
    s = (const step *)((const u8 *)s + s->length);
  }
  return (outcome){STOP_RETURNED, 0, 0};
}
