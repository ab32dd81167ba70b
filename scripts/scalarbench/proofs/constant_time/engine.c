/* Linked with the code under test, and serves the requests of engine.py on standard input. */
#define _GNU_SOURCE
#include "follow.h"
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* Standard output is the subject's to print on. */
enum { REQUESTS = 0, REPLIES = 3 };
enum { UNDONE = 77, EXCEPTION_FLAGS = 0x3f, STAND_IN_STACK = 64 << 10 };
enum { CALLEE_SAVED = 1 << PLACE_RBX | 1 << PLACE_RSP | 1 << PLACE_RBP | 0xf << 12 };

typedef void function(void);
extern function *__init_array_start[], *__init_array_end[];
static int has_started;

/* SUPERCOP's functions. Where the code defines its own, those are followed like any other. */
static void draw(u8 *bytes, u64 size) {
  if (!has_started) die("the proof cannot follow random bytes drawn before the constructors");
  while (size--) *bytes++ = (M->random = M->random * HASH + 1) >> 56;
}
static void declassify(u8 *bytes, u64 size) {
  if (has_started) change((u64)bytes, size, UNKNOWNS, PUBLIC);
}
__attribute__((weak, alias("draw"))) void randombytes(u8 *, u64);
__attribute__((weak, alias("declassify"))) void crypto_declassify(u8 *, u64);

static void receive(void *data, u64 size) {
  for (ssize_t part; size; data = (u8 *)data + part, size -= part)
    if ((part = read(REQUESTS, data, size)) <= 0) _exit(0);
}

static void send(const void *data, u64 size) {
  for (ssize_t part; size; data = (const u8 *)data + part, size -= part)
    if ((part = write(REPLIES, data, size)) <= 0) _exit(0);
}

static void report(outcome o) {
  u64 words[REPORT_WORDS] = {o.stop, o.address, o.secret, M->kinds};
  for (u64 i = 0; 4 + i < REPORT_WORDS && i < M->depth; i++)
    words[4 + i] = M->callers[(M->depth - 1 - i) % DEPTH];
  send(words, sizeof words);
}

static const step *translated(u64 address) {
  u64 size;
  u8 *steps = T->steps + T->used;
  report((outcome){STOP_UNTRANSLATED, address, 0});
  receive(&size, sizeof size);
  if ((T->used += size) > STEP_BYTES) die("it has too much code");
  receive(steps, size);
  return (const step *)steps;
}

/* Another function may leave anything in the registers that it need not keep, and on the stack. */
static void clobber(u64 kept_places, u64 stack_top, u64 depth) {
  for (int place = 0; place <= PLACE_FLAGS; place++)
    if (!(kept_places >> place & 1))
      TAINT(place) = SECRETS & low(PLACE_VECTORS <= place && place < PLACE_MASKS ? 64 : 8);
  mark(stack_top - depth, depth, PUBLIC, SECRETS);
}

/* The engine does the work of these functions. Returns how many arguments it has, or else 0. */
static int stands_in(u64 address) {
  if (address == (u64)malloc || address == (u64)free) return 1;
  return 2 * (address == (u64)calloc || address == (u64)declassify || address == (u64)draw);
}

static const step *stand_in(u64 address) {
  u64 first = WORD(PLACE_RDI), second = WORD(PLACE_RSI), back = WORD(PLACE_RSP);
  taint cause = TAINT(PLACE_RDI) | TAINT(PLACE_RSP) | load_taint(back, 8);
  if (stands_in(address) == 2) cause |= TAINT(PLACE_RSI);
  if (!is_public(cause)) {
    report((outcome){STOP_ARGUMENT, M->callers[(M->depth - 1) % DEPTH], !!cause[SECRET]});
    _exit(0);
  }
  if (!in_arena(back)) die("the proof cannot follow a call on a stack of the code's own");
  clobber(CALLEE_SAVED, back, STAND_IN_STACK);
  if (address == (u64)malloc || address == (u64)calloc) {
    int zeros = address == (u64)calloc;
    void *memory = zeros ? calloc(first, second) : malloc(first);
    set_public(PLACE_RAX, (u64)memory);
    change((u64)memory, malloc_usable_size(memory), PUBLIC, SECRETS);
    if (memory && zeros) change((u64)memory, first * second, PUBLIC, PUBLIC);
  } else if (address == (u64)free) {
    free((void *)first);
  } else if (address == (u64)draw) {
    change(first, second, PUBLIC, SECRETS);
    draw((u8 *)first, second);
  } else {
    declassify((u8 *)first, second);
    M->kinds |= 1 << KIND_DECLASSIFICATION;
  }
  WORD(PLACE_RSP) += 8, M->depth--;
  return block(*(u64 *)back);
}

static const step *block(u64 address) {
  if (address == END) return NULL;
  if (!address) die("it calls a null pointer");
  if (stands_in(address)) return stand_in(address);
  for (u64 i = address * HASH >> 40, tries = 0; tries < BLOCKS; i++, tries++) {
    __auto_type slot = &T->blocks[i % BLOCKS];
    if (!slot->address) slot->address = address, slot->first = translated(address);
    if (slot->address == address) return slot->first;
  }
  die("it has too much code");
}

static void forget_errno(void) { mark((u64)&errno, sizeof errno, PUBLIC, SECRETS); }

/* The buffers are secret, and so may be what a caller left in registers, stack and errno. */
static outcome call(u64 address, const u64 *arguments, int count, u64 stack_offset, u32 mxcsr) {
  static const int places[] = {PLACE_RDI, PLACE_RSI, PLACE_RDX, PLACE_RCX};
  clobber(0, M->arena + ARENA_BYTES, ARENA_BYTES);
  for (int i = 0; i < count; i++) set_public(places[i], arguments[i]);
  u64 *top = (u64 *)(M->arena + ARENA_BYTES - 256 - stack_offset) - 1;
  *top = END;
  store_taint((u64)top, 8, PUBLIC);
  set_public(PLACE_RSP, (u64)top);
  TAINT(PLACE_MXCSR) = SECRETS & low(1); /* the exception flags outlast a call */
  WORD(PLACE_FLAGS) = M->depth = 0;
  __builtin_ia32_ldmxcsr(mxcsr);
  outcome end = follow(address);
  if (end.stop == STOP_RETURNED && (__builtin_ia32_stmxcsr() ^ mxcsr) & ~EXCEPTION_FLAGS)
    die("the proof cannot follow code that leaves the floating-point mode changed");
  forget_errno();
  return end;
}

static void send_taint(u64 address, u64 size) {
  u8 codes[size];
  for (u64 i = 0; i < size; i++) {
    taint t = load_taint(address + i, 1);
    codes[i] = t[SECRET] | t[UNKNOWN] << 1;
  }
  send(codes, size);
}

/* A copy of the process serves until it is undone. If it ends otherwise, so does this one.
 * libc's `fork` would run the handlers of `pthread_atfork` without their being followed. */
static void branch_off(void) {
  int status, copy = syscall(SYS_fork);
  if (!copy) return;
  alarm(0);
  if (copy < 0 || waitpid(copy, &status, 0) < 0) die("the engine cannot copy itself");
  if (WIFSIGNALED(status)) raise(WTERMSIG(status));
  if (WEXITSTATUS(status) != UNDONE) _exit(WEXITSTATUS(status));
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
    M->exact = word[0], M->pretends = word[1];
    report(call(word[4], word + 6, word[5], word[2], word[3]));
    break;
  case REQUEST_SETTLE:
    send(&(u64){settle(word[0])}, sizeof(u64));
    break;
  case REQUEST_BRANCH:
    branch_off();
    break;
  case REQUEST_UNDO:
    _exit(UNDONE);
  }
}

/* This runs before the program's other constructors, which may need the engine to run at all. */
static void start(void) {
  reserve(VALUES, sizeof *M, 0, MAP_PRIVATE);
  reserve(STEPS, sizeof *T, PROT_EXEC, MAP_SHARED);
  if (dup2(1, REPLIES) < 0 || dup2(2, 1) < 0) die("the engine cannot reply");
  M->arena = (u64)reserve(0, ARENA_BYTES, 0, MAP_PRIVATE);
  if (syscall(SYS_getrandom, &M->key, sizeof M->key, 0) < 0) die("the engine gets no key");
  forget_errno();
  has_started = 1;
  __asm__("mov %%fs:0, %0" : "=r"(WORD(PLACE_FS)));
  /* `settle` reads memory that has been freed, so that must stay. */
  mallopt(M_MMAP_MAX, 0), mallopt(M_TRIM_THRESHOLD, -1);
  u64 constructors = (u64)(__init_array_start + 1), size = (u64)__init_array_end - constructors;
  u64 top = M->arena + ARENA_BYTES;
  /* All that the engine calls. Were one the subject's, it would run without being followed. */
  void *imports[] = {
      __errno_location,
      malloc_usable_size,
      mallopt,
      malloc,
      calloc,
      free,
      memcpy,
      memmove,
      memset,
      mmap,
      msync,
      _exit,
      alarm,
      dup2,
      fprintf,
      raise,
      read,
      syscall,
      waitpid,
      write,
  };
  u64 words[] = {M->arena, top, constructors, size, sizeof imports / sizeof *imports};
  send(words, sizeof words), send(imports, sizeof imports);
  for (u64 request[REQUEST_WORDS + 1];; serve(request)) {
    receive(request, sizeof request);
    alarm(request[REQUEST_WORDS]);
  }
}
__attribute__((section(".init_array.00000"), used)) static function *first = start;

int main(void) { return 1; }
