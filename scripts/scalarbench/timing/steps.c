/* Counts the x86-64 instructions that one call executes, with ptrace and no hardware counter.
 *
 *   steps ENTRY PROGRAM [ARGUMENT]...
 *
 * It follows the program's second call of the function at ENTRY; the first may still initialize.
 * Standard input lists the program's instructions in order, each as "ADDRESS PART IS_BRANCH".
 * Standard output gets a line for each, with its executions in each part; and a last line for all
 * others, which are those of shared libraries. A part, from 0 to PARTS - 1, is the higher of an
 * instruction's own and its caller's.
 *
 * The program runs freely up to its next branch, which alone is stepped. So the one breakpoint is
 * only ever on code that is about to run, and never on data among the code. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PARTS = 3, DEEPEST = 1024, INT3 = 0xcc };

typedef struct {
  unsigned long address, runs[PARTS];
  int part, is_branch;
} instruction;

static pid_t child;
static struct user_regs_struct registers;

static void require(int holds, const char *otherwise) {
  if (holds) return;
  fprintf(stderr, "%s\n", otherwise);
  if (child > 0) kill(child, SIGKILL);
  exit(1);
}

static void await_trap(void) {
  int status;
  require(waitpid(child, &status, 0) == child && WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP,
          "the program ended or got a signal under ptrace, or ptrace is not allowed");
  ptrace(PTRACE_GETREGS, child, NULL, &registers);
}

static void step(void) { ptrace(PTRACE_SINGLESTEP, child, NULL, NULL), await_trap(); }

static void run_to(unsigned long address) {
  if (registers.rip == address) return;
  long code = ptrace(PTRACE_PEEKTEXT, child, address, NULL);
  ptrace(PTRACE_POKETEXT, child, address, (code & ~0xffL) | INT3);
  ptrace(PTRACE_CONT, child, NULL, NULL), await_trap();
  require(--registers.rip == address, "the program stopped at a breakpoint of its own");
  ptrace(PTRACE_POKETEXT, child, address, code);
  ptrace(PTRACE_SETREGS, child, NULL, &registers);
}

static int by_address(const void *address, const void *each) {
  unsigned long a = *(const unsigned long *)address, b = ((const instruction *)each)->address;
  return (a > b) - (a < b);
}

/* From the entry of a function to its return. listed[count] stands for all unlisted code. */
static void follow(instruction *listed, size_t count) {
  struct {
    unsigned long stack;
    int part;
  } calls[DEEPEST] = {{registers.rsp, 0}};
  for (int depth = 0; depth >= 0;) {
    unsigned long address = registers.rip;
    instruction *at = bsearch(&address, listed, count, sizeof *listed, by_address);
    int part;
    for (at = at ? at : listed + count;; at++) {
      part = at->part > calls[depth].part ? at->part : calls[depth].part;
      at->runs[part]++;
      if (at->is_branch || at + 1 == listed + count) break;
    }
    if (at->address) run_to(at->address);
    unsigned long stack = registers.rsp;
    step();
    if (at->address && registers.rsp < stack) {
      require(++depth < DEEPEST, "its calls nest too deeply");
      calls[depth].stack = registers.rsp, calls[depth].part = part;
    }
    while (depth >= 0 && registers.rsp > calls[depth].stack) depth--;
  }
}

int main(int argc, char **argv) {
  instruction *listed = NULL, next = {0};
  size_t count = 0;
  for (int more = argc > 2; more; count += more) {
    more = scanf("%lx %d %d", &next.address, &next.part, &next.is_branch) == 3;
    require((listed = realloc(listed, (count + 1) * sizeof *listed)) != NULL, "out of memory");
    listed[count] = more ? next : (instruction){.is_branch = 1};
  }
  require(count > 0 && (child = fork()) >= 0, "the program cannot start");
  if (!child) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL)) execv(argv[2], argv + 2);
    _exit(1);
  }
  await_trap();
  ptrace(PTRACE_SETOPTIONS, child, NULL, PTRACE_O_EXITKILL);
  unsigned long entry = strtoul(argv[1], NULL, 16);
  run_to(entry), step(), run_to(entry);
  follow(listed, count);
  for (size_t i = 0; i <= count; i++)
    for (int part = 0; part < PARTS; part++)
      printf("%lu%c", listed[i].runs[part], part < PARTS - 1 ? ' ' : '\n');
  return 0;
}
