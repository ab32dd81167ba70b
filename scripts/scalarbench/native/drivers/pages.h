/* Gives a process its own copy of its code and tables, and of its libraries'.
 *
 * Where they lie in physical memory can cost several percent. Linux keeps one copy of a file for
 * all processes, so every round would otherwise share one placement, and agree on a wrong figure.
 * Needs _GNU_SOURCE. */
#pragma once
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A write makes Linux copy the page. A segment that may not be written stays where it is. */
__attribute__((no_sanitize_address)) static int copy_pages(struct dl_phdr_info *object, size_t size,
                                                           void *unused) {
  (void)size, (void)unused;
  /* The C library takes milliseconds to copy, and does little in a timed call. */
  if (strstr(object->dlpi_name, "/libc.so")) return 0;
  uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    uintptr_t first = object->dlpi_addr + segment->p_vaddr;
    uintptr_t start = first & -page, end = first + segment->p_filesz;
    int rights = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                 (segment->p_flags & PF_X ? PROT_EXEC : 0);
    if (segment->p_type != PT_LOAD || mprotect((void *)start, end - start, rights | PROT_WRITE))
      continue;
    for (uintptr_t at = start; at < end; at += page) *(volatile char *)at = *(volatile char *)at;
    mprotect((void *)start, end - start, rights);
  }
  return 0;
}

static void take_own_pages(void) { dl_iterate_phdr(copy_pages, NULL); }
