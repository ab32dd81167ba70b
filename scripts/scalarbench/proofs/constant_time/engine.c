/* Linked with the code under test, and serves the requests of engine.py on standard input. */
#define _GNU_SOURCE
#include "follow.h"
#include <stdlib.h>

enum { STACK_BYTES = 8 << 20, BUFFER_BYTES = 1 << 20, STEP_BYTES = 1 << 30 };
/* Standard output is the subject's to print on. */
enum { REQUESTS = 0, REPLIES = 3 };
enum { USUAL_MXCSR = 0x1f80 };

typedef void function(void);
extern function *__init_array_start[], *__init_array_end[];
extern u8 __data_start[], _end[];
/* SUPERCOP's functions, where the program has them. The engine does their work. */
__attribute__((weak)) function crypto_declassify, randombytes;

typedef struct {
  u8 *stack, *free_steps;
  /* The program's static data at the last REQUEST_SETTLE. */
  u8 *old_data;
  taint *old_taints;
  u64 random;
} session;
#define S ((session *)(M + 1))

static void receive(void *data, u64 size) {
  for (ssize_t part; size; data = (u8 *)data + part, size -= part)
    if ((part = read(REQUESTS, data, size)) <= 0) _exit(0);
}

static void send(const void *data, u64 size) {
  for (ssize_t part; size; data = (const u8 *)data + part, size -= part)
    if ((part = write(REPLIES, data, size)) <= 0) _exit(0);
}

static void report(outcome o) {
  send((u64[]){o.stop, o.address, o.secret, M->caller, M->kinds}, 5 * sizeof(u64));
}

static const step *translated(u64 address) {
  u64 size;
  report((outcome){STOP_UNTRANSLATED, address, 0});
  receive(&size, sizeof size);
  if (S->free_steps + size > S->stack + STACK_BYTES + STEP_BYTES) die("it has too much code");
  receive(S->free_steps, size);
  return (const step *)((S->free_steps += size) - size);
}

/* Does the work of one of SUPERCOP's two functions, and then returns from it. */
static const step *stand_in(u64 address) {
  u64 start = WORD(PLACE_RDI), size = WORD(PLACE_RSI), back = WORD(PLACE_RSP);
  taint cause = TAINT(PLACE_RDI) | TAINT(PLACE_RSI) | TAINT(PLACE_RSP) | load_taint(back, 8);
  if (!is_public(cause)) {
    report((outcome){STOP_ADDRESS, M->caller, !!cause[SECRET]});
    _exit(0);
  }
  if (address == (u64)randombytes) {
    for (u64 i = 0; i < size; i++)
      ((u8 *)start)[i] = (S->random = S->random * 6364136223846793005 + 1) >> 56;
    mark(start, size, PUBLIC, SECRETS);
  } else
    mark(start, size, UNKNOWNS, PUBLIC);
  WORD(PLACE_RSP) += 8;
  return block(*(u64 *)back);
}

static const step *block(u64 address) {
  if (address == END) return NULL;
  if (!address) die("it calls a null pointer");
  if (address == (u64)crypto_declassify || address == (u64)randombytes) return stand_in(address);
  for (u64 i = address * 0x9e3779b97f4a7c15 >> 40, tries = 0; tries < BLOCKS; i++, tries++) {
    __auto_type slot = &M->blocks[i % BLOCKS];
    if (!slot->address) slot->address = address, slot->first = translated(address);
    if (slot->address == address) return slot->first;
  }
  die("it has too much code");
}

/* What a caller left in the registers and on the stack may be another secret. */
static outcome call(u64 address, const u64 arguments[4]) {
  static const int places[] = {PLACE_RDI, PLACE_RSI, PLACE_RDX, PLACE_RCX};
  for (int place = 0; place <= PLACE_FLAGS; place++)
    TAINT(place) = SECRETS & low(place / 16 == 1 || place / 16 == 2 ? 64 : 8);
  for (int i = 0; i < 4; i++) set_public(places[i], arguments[i]);
  mark((u64)S->stack, STACK_BYTES, PUBLIC, SECRETS);
  u64 *top = (u64 *)(S->stack + STACK_BYTES - 256) - 1;
  *top = END;
  store_taint(WORD(PLACE_RSP) = (u64)top, 8, PUBLIC);
  TAINT(PLACE_RSP) = TAINT(PLACE_MXCSR) = PUBLIC;
  WORD(PLACE_FLAGS) = 0;
  __builtin_ia32_ldmxcsr(USUAL_MXCSR);
  return follow(address);
}

/* Whether the static data differs from last time. With `widen`, a byte that does becomes unknown,
 * and old taint stays, so that in the end nothing differs and every later call is covered. */
static u64 settle(int widen) {
  u64 changed = 0;
  for (u8 *byte = __data_start; byte < _end; byte++) {
    u64 i = byte - __data_start;
    taint old = S->old_taints[i], now = load_taint((u64)byte, 1);
    int differs = *byte != S->old_data[i] && is_public(now | old);
    if (widen) store_taint((u64)byte, 1, now |= old | (taint){0, differs});
    changed |= differs || !is_public(now ^ old);
    S->old_data[i] = *byte, S->old_taints[i] = now;
  }
  return changed;
}

static void send_taint(u64 address, u64 size) {
  u8 codes[size];
  for (u64 i = 0; i < size; i++) {
    taint t = load_taint(address + i, 1);
    codes[i] = t[SECRET] | t[UNKNOWN] << 1;
  }
  send(codes, size);
}

static void serve(const u64 *request) {
  const u64 *word = request + 1;
  switch (request[0]) {
  case REQUEST_WRITE:
    receive((void *)word[0], word[1]);
    mark(word[0], word[1], PUBLIC, word[2] ? SECRETS : PUBLIC);
    break;
  case REQUEST_READ:
    send((void *)word[0], word[1]);
    break;
  case REQUEST_TAINT:
    send_taint(word[0], word[1]);
    break;
  case REQUEST_CALL:
    ((void (*)(u64, u64, u64, u64))word[0])(word[1], word[2], word[3], word[4]);
    report((outcome){STOP_RETURNED, 0, 0});
    break;
  case REQUEST_FOLLOW:
    M->exact = word[5], M->pretends = word[6];
    report(call(word[0], word + 1));
    break;
  case REQUEST_SETTLE:
    send(&(u64){settle(word[0])}, sizeof(u64));
  }
}

/* This runs before the program's other constructors, which may need the engine to run at all. */
static void start(void) {
  reserve(VALUES, sizeof *M + sizeof *S, 0);
  if (dup2(1, REPLIES) < 0 || dup2(2, 1) < 0) die("the engine cannot reply");
  S->stack = reserve(0, STACK_BYTES + STEP_BYTES, PROT_EXEC);
  S->free_steps = S->stack + STACK_BYTES;
  S->old_data = reserve(0, _end - __data_start, 0);
  S->old_taints = reserve(0, (_end - __data_start) * sizeof(taint), 0);
  __asm__("mov %%fs:0, %0" : "=r"(WORD(PLACE_FS)));
  /* The engine follows no system call, so malloc gets its memory now. */
  void *volatile heap = malloc(100000);
  free(heap);
  u64 constructors = (u64)(__init_array_start + 1), size = (u64)__init_array_end - constructors;
  send((u64[]){(u64)reserve(0, BUFFER_BYTES, 0), constructors, size}, 3 * sizeof(u64));
  for (u64 request[8];; serve(request)) {
    receive(request, sizeof request);
    alarm(request[7]);
  }
}
__attribute__((section(".init_array.00000"), used)) static function *first = start;

int main(void) { return 1; }
