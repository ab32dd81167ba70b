"""A timed process shares no physical page of its subject with the last one."""

import pytest

from scalarbench.native import compiling, toolchain
from scalarbench.native.program import Program
from support import need

MAIN = rb"""
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

void timing_start(char **arguments);
static const char table[1 << 16] = {[1 << 15] = 7};
static char writable[1 << 16] = {[1 << 15] = 9};

/* Bit 61 of a page's entry says that it is the file's; see Linux's pagemap documentation. */
static void show(const volatile char *at) {
  unsigned long long entry;
  int value = *at, map = open("/proc/self/pagemap", O_RDONLY);
  if (pread(map, &entry, 8, (size_t)at / sysconf(_SC_PAGESIZE) * 8) == 8)
    printf("%s:%d ", entry >> 61 & 1 ? "shared" : "own", value);
}

int main(int argc, char **argv) {
  if (argc > 1) timing_start(argv + 1);
  show(table + (1 << 15)), show(writable + (1 << 15));
  show((const char *)main), show((const char *)erf);
}
"""


@pytest.mark.parametrize("flags", [("-O3",), ("-O1", "-fsanitize=address", "-D_GNU_SOURCE")])
def test_code_tables_and_libraries_move_unchanged(flags):
    need("gcc")
    setting = toolchain.Setting("gcc", flags)
    units = [
        compiling.driver(setting, "timing.c"),
        compiling.compile_files({"main.c": MAIN}, setting),
    ]
    program = Program(compiling.link(units, setting, ["-lm"]))
    before, after = program.run(), program.run("ticks", 0, 0)
    assert before.startswith(b"shared:7 shared:9 ") and before.count(b"shared") == 4
    assert after == before.replace(b"shared", b"own")
