/* What calls leave for later ones: all that they write outside their stack and their buffers. */
#pragma once
#include "machine.h"

static void remember_line(u64 address) {
  for (u64 i = address * HASH >> 40;; i++) {
    u32 *slot = &M->saved_at[i % (2 * LINES)];
    if (*slot && M->saved[*slot - 1].address == address) return;
    if (*slot) continue;
    if (M->saved_count == LINES) die("it writes more than 16 MiB outside its stack");
    saved_line *saved = &M->saved[(*slot = ++M->saved_count) - 1];
    saved->address = address, saved->taint = *line(address);
    memcpy(saved->bytes, (void *)address, 64);
    return;
  }
}

static inline int in_arena(u64 address) { return address - M->arena < ARENA_BYTES; }

/* A store under a mask may name a page that is not there. */
static int is_mapped(u64 address) { return !msync((void *)(address & ~(u64)4095), 1, MS_ASYNC); }

/* Call this before writing to memory. */
static inline void remember(u64 address, u64 size) {
  if (in_arena(address)) return;
  for (u64 at = address & ~(u64)63; at < address + size; at += 64)
    if (at <= address || at % 4096 || is_mapped(at)) remember_line(at);
}

/* A change of taint alone is a change of state too. */
static void change(u64 address, u64 size, taint kept, taint added) {
  if (size) remember(address, size), mark(address, size, kept, added);
}

/* Of a line's taint and its public bytes. With a random key, no code can plan on a collision. */
static u64 digest(u64 address, const u8 *bytes, taint t) {
  u64 sum = address ^ M->key;
  for (int i = 0; i < 64; i++) {
    u64 code = (t[SECRET] >> i & 1) | (t[UNKNOWN] >> i & 1) << 1;
    sum = (sum ^ sum >> 32) * HASH + (code ? code << 8 : bytes[i]);
  }
  return (sum ^ sum >> 32) * HASH;
}

/* The exclusive or of the state's digests now and last time. With `widen`, a byte that differs
 * becomes unknown, and old taint stays, so that in the end every later call is covered. */
static u64 settle(int widen) {
  u64 changed = 0;
  for (saved_line *old = M->saved; old < M->saved + M->saved_count; old++) {
    taint *now = line(old->address), either = *now | old->taint;
    u64 differing = 0;
    for (int i = 0; i < 64; i++) differing |= (u64)(((u8 *)old->address)[i] != old->bytes[i]) << i;
    differing &= ~(either[SECRET] | either[UNKNOWN]);
    if (widen) *now = either | (taint){0, differing};
    changed ^= digest(old->address, old->bytes, old->taint);
    changed ^= digest(old->address, (u8 *)old->address, *now);
    old->taint = *now;
    memcpy(old->bytes, (void *)old->address, 64);
  }
  return changed;
}
