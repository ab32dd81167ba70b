/* Loads one static Linux x86-64 program from the disk and serves the few system calls that stdio
 * and malloc need.
 *
 * Sector 0 is "PROGRAM_BYTES INPUT_BYTES ARGC\0argv0\0argv1\0...". The program and its standard
 * input follow, each padded to whole sectors. Standard output goes to COM1, standard error to COM2,
 * and the exit status to COM3 as one signed byte: negative for a signal. Memory starts as zeros. */
#include <asm/prctl.h>
#include <asm/unistd.h>
#include <elf.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/mman.h>

typedef unsigned long u64;
typedef unsigned char u8;

enum { PAGE = 4096, SECTOR = 512 };
/* The memory map, upwards. The heap and the mappings grow towards each other. */
enum {
  PAGE_TABLES = 0x100000,
  PROGRAM = 0x200000,
  HEAP = 0x4000000,
  MAPPINGS_END = 0xB800000,
  STACK_END = 0xC000000,
  DISK = STACK_END,
  MEMORY_END = 0x10000000
};
enum { COM1 = 0x3F8, COM2 = 0x2F8, COM3 = 0x3E8, ATA = 0x1F0, SHUTDOWN = 0x8900 };
enum { SIGILL = 4, SIGFPE = 8, SIGSEGV = 11 };
enum { COPY_OF_OUTPUT = 3 };

extern char syscall_entry[], fault_stubs[];
static u64 heap_end, mappings, input_left, idt[64];
static u8 *input, diverted;

static void outb(int port, int value) { __asm__ volatile("outb %b0,%w1" ::"a"(value), "d"(port)); }

static u8 inb(int port) {
  u8 value;
  __asm__ volatile("inb %w1,%0" : "=a"(value) : "d"(port));
  return value;
}

static void wrmsr(unsigned number, u64 value) {
  __asm__ volatile("wrmsr" ::"c"(number), "a"(value), "d"(value >> 32));
}

static void copy(void *to, const void *from, u64 n) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(n)::"memory");
}

static void zero(void *to, u64 n) {
  __asm__ volatile("rep stosb" : "+D"(to), "+c"(n) : "a"(0) : "memory");
}

/* 115200 baud, eight bits. */
static void open_port(int port) {
  outb(port + 3, 0x83), outb(port, 1), outb(port + 1, 0), outb(port + 3, 3);
}

static long send(int port, const void *bytes, u64 n) {
  for (u64 i = 0; i < n; i++) {
    outb(port, ((const u8 *)bytes)[i]);
    while (!(inb(port + 5) & 0x40)) {
    }
  }
  return n;
}

static _Noreturn void leave(signed char status) {
  send(COM3, &status, 1);
  for (const char *s = "Shutdown"; *s; s++) outb(SHUTDOWN, *s);
  for (;;) __asm__ volatile("hlt");
}

#define REFUSE(message) (send(COM2, message, sizeof message - 1), leave(126))

/* Bochs 2.7 refuses a gather or a scatter whose indices are in a register above 15. For one of
 * those, returns code that lends it zmm0 or zmm1, and then jumps to the next instruction. */
static u8 *with_low_indices(u8 *old) {
  static u8 code[64], saved[64];
  int is_vsib = (old[4] & 0xFC) == 0x90 || (old[4] & 0xFC) == 0xA0;
  if (old[0] != 0x62 || (old[1] & 3) != 2 || old[3] & 8 || !is_vsib) return 0;
  int data = (old[5] >> 3 & 7) | (~old[1] >> 4 & 8) | (~old[1] & 16);
  int index = (old[6] >> 3 & 7) | (~old[1] >> 3 & 8) | 16, lent = !data << 3, mode = old[5] >> 6;
  int length = 7 + (mode == 1 ? 1 : mode == 2 || (old[6] & 7) == 5 ? 4 : 0);
  if (data == index) return 0;
  u8 *at = code;
#define EMIT(...)                                                                                  \
  copy(at, (u8[]){__VA_ARGS__}, sizeof (u8[]){__VA_ARGS__}), at += sizeof (u8[]){__VA_ARGS__}
#define LONG(x) (u8)(x), (u8)((x) >> 8), (u8)((x) >> 16), (u8)((x) >> 24)
  EMIT(0x62, 0xF1, 0xFE, 0x48, 0x7F, lent | 4, 0x25, LONG((u64)saved));             /* vmovdqu64 */
  EMIT(0x62, index & 8 ? 0x91 : 0xB1, 0xFE, 0x48, 0x6F, 0xC0 | lent | (index & 7)); /* vmovdqu64 */
  EMIT(0x62, old[1] | 0x40, old[2], old[3] | 8, old[4], old[5], (old[6] & 0xC7) | lent);
  copy(at, old + 7, length - 7), at += length - 7;
  EMIT(0x62, 0xF1, 0xFE, 0x48, 0x6F, lent | 4, 0x25, LONG((u64)saved)); /* vmovdqu64 */
  EMIT(0xE9, LONG((u64)old + length - (u64)at - 5));                    /* jmp */
  return code;
}

/* Returns only to go on at a new `*instruction`. */
void fault(int vector, u8 **instruction) {
  if (vector == 6 && (*instruction = with_low_indices(*instruction))) return;
  leave(vector == 6 ? -SIGILL : vector == 0 || vector == 16 || vector == 19 ? -SIGFPE : -SIGSEGV);
}

/* Only PROT_NONE restricts anything, which is enough for guard pages. */
static long protect(u64 start, u64 length, u64 access) {
  if (start % PAGE || start < PROGRAM || start + length > MEMORY_END) return -EINVAL;
  for (u64 page = start; page < start + length; page += PAGE) {
    ((u64 *)PAGE_TABLES)[page / PAGE] = access == PROT_NONE ? 0 : page | 3;
    __asm__ volatile("invlpg (%0)" ::"r"(page) : "memory");
  }
  return 0;
}

long do_syscall(u64 *a, u64 number) {
  u64 n = 0;
  int port = a[0] == COPY_OF_OUTPUT || (a[0] == 1 && !diverted) ? COM1 : COM2;
  switch (number) {
  case __NR_read:
    if (a[0]) return -EBADF;
    n = a[2] < input_left ? a[2] : input_left;
    copy((void *)a[1], input, n);
    input += n, input_left -= n;
    return n;
  case __NR_write:
    return send(port, (u8 *)a[1], a[2]);
  case __NR_writev:
    for (u64 i = 0, *v = (u64 *)a[1]; i < a[2]; i++) n += send(port, (u8 *)v[2 * i], v[2 * i + 1]);
    return n;
  case __NR_dup: /* this and the next two do just what the drivers need; see answers.h */
    return a[0] == 1 ? COPY_OF_OUTPUT : -EBADF;
  case __NR_dup2:
    if (a[0] != 2 || a[1] != 1) return -EBADF;
    return diverted = 1;
  case __NR_fcntl:
    return a[1] == F_GETFL ? O_RDWR : -EINVAL;
  case __NR_mmap: /* anonymous, and never reused */
    n = (a[1] + PAGE - 1) / PAGE * PAGE;
    if ((a[3] & (MAP_ANONYMOUS | MAP_FIXED)) != MAP_ANONYMOUS || n > mappings - heap_end)
      return -ENOMEM;
    return mappings -= n;
  case __NR_munmap:
    return 0;
  case __NR_mprotect:
    return protect(a[0], a[1], a[2]);
  case __NR_brk:
    if (a[0] < HEAP || a[0] > mappings) return heap_end;
    if (a[0] < heap_end) zero((void *)a[0], heap_end - a[0]);
    return heap_end = a[0];
  case __NR_arch_prctl:
    if (a[0] != ARCH_SET_FS) return -EINVAL;
    wrmsr(0xC0000100, a[1]);
    return 0;
  case __NR_exit:
  case __NR_exit_group:
    leave(a[0] > 127 ? 127 : a[0]);
  case __NR_tgkill: /* from abort() */
    leave(-a[2]);
  default:
    return -ENOSYS;
  }
}

static void read_disk(u8 *to, u64 sector, u64 count) {
  for (; count; count--, sector++) {
    u64 words = SECTOR / 4;
    outb(ATA + 6, 0xE0), outb(ATA + 2, 1);
    outb(ATA + 3, sector), outb(ATA + 4, sector >> 8), outb(ATA + 5, sector >> 16);
    outb(ATA + 7, 0x20);
    while ((inb(ATA + 7) & 0x88) != 8) {
    }
    __asm__ volatile("rep insl" : "+D"(to), "+c"(words) : "d"(ATA) : "memory");
  }
}

static u64 next_number(char **text) {
  u64 value = 0;
  while (**text >= '0') value = 10 * value + *(*text)++ - '0';
  ++*text;
  return value;
}

static void install_handlers(void) {
  for (int i = 0; i < 32; i++) {
    u64 stub = (u64)fault_stubs + 16 * i;
    idt[2 * i] = (stub & 0xFFFF) | 8 << 16 | 0x8E01UL << 32 | (stub >> 16) << 48;
  }
  struct __attribute__((packed)) {
    unsigned short limit;
    void *base;
  } idtr = {sizeof idt - 1, idt};
  __asm__ volatile("lidt %0" ::"m"(idtr) : "memory");
  wrmsr(0xC0000081, 8UL << 32);          /* STAR: the code segment of a system call */
  wrmsr(0xC0000082, (u64)syscall_entry); /* LSTAR */
  wrmsr(0xC0000084, 0x400);              /* FMASK: clear the direction flag */
}

static Elf64_Phdr *load_segments(Elf64_Ehdr *elf) {
  Elf64_Phdr *segments = (void *)((u8 *)elf + elf->e_phoff);
  if (elf->e_type != ET_EXEC || elf->e_machine != EM_X86_64) REFUSE("not a static x86-64 program");
  for (Elf64_Phdr *s = segments; s < segments + elf->e_phnum; s++) {
    if (s->p_type == PT_INTERP) REFUSE("not a static x86-64 program");
    if (s->p_type != PT_LOAD) continue;
    if (s->p_vaddr < PROGRAM || s->p_vaddr + s->p_memsz > HEAP) REFUSE("too large for Bochs");
    copy((void *)s->p_vaddr, (u8 *)elf + s->p_offset, s->p_filesz);
  }
  return segments;
}

void kmain(void) {
  open_port(COM1), open_port(COM2), open_port(COM3);
  install_handlers();
  heap_end = HEAP, mappings = MAPPINGS_END;

  char *header = (char *)DISK;
  read_disk((u8 *)header, 0, 1);
  u64 program_sectors = (next_number(&header) + SECTOR - 1) / SECTOR;
  input_left = next_number(&header);
  u64 argc = next_number(&header), sectors = program_sectors + (input_left + SECTOR - 1) / SECTOR;
  if (sectors >= (MEMORY_END - DISK) / SECTOR) REFUSE("program and input exceed 64 MiB");
  Elf64_Ehdr *elf = (void *)((u8 *)DISK + SECTOR);
  read_disk((u8 *)elf, 1, sectors);
  input = (u8 *)elf + SECTOR * program_sectors;
  Elf64_Phdr *segments = load_segments(elf);

  u64 *stack = (u64 *)(STACK_END - 2 * PAGE), *top = stack;
  for (*top++ = argc; argc; argc--) {
    *top++ = (u64)header;
    while (*header++) {
    }
  }
  top += 2; /* the end of argv, and an empty environment */
  *top++ = AT_PHDR, *top++ = (u64)segments;
  *top++ = AT_PHENT, *top++ = sizeof *segments;
  *top++ = AT_PHNUM, *top++ = elf->e_phnum;
  *top++ = AT_PAGESZ, *top++ = PAGE;
  *top++ = AT_RANDOM, *top++ = (u64)elf;
  __asm__ volatile("mov %0,%%rsp; xor %%edx,%%edx; jmp *%1" ::"a"(stack), "c"(elf->e_entry)
                   : "memory");
}
