"""`trace` on planted leaks, most of which no input ever triggers, with `taint` beside it."""

import dataclasses
import platform
import re
import shutil

import pytest

from planted import plant, verdict, verdict_of
from scalarbench import paths
from scalarbench.checks.deep.candidate import Candidate
from scalarbench.native import binutils, catalog, cpu, toolchain
from scalarbench.proofs.constant_time import engine
from support import need, scalarbench

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="plants x86-64 code")

TOP = """
#include <errno.h>
#include <stdlib.h>
#include "crypto_declassify.h"
#include "randombytes.h"
static volatile u8 sink;
static const volatile u8 table[256] = {1};
static long long lanes[64];
static uint64_t word(const u8 *bytes) { uint64_t x; memcpy(&x, bytes, 8); return x; }
#define RARE(bytes) (word(bytes) == 0x5a3c9e175a3c9e17)
#define MODE (__builtin_ia32_stmxcsr() & 0xe000)
#define FRAME ((size_t)__builtin_frame_address(0))
static void one(void) { sink = 1; }
static void two(void) { sink = 2; }
"""
BRANCH, ADDRESS, MASK = "a branch", "an address", "the mask of a memory operand"
VARIES = "an instruction whose time varies with its operands"


def asm(text, *features):
    """rax is secret, and rbx points to `lanes`. `jz 1f` and the like pass over a `pause`."""
    escaped = re.sub(r"[%{}]", r"%\g<0>", text)
    code = f"""uint64_t x = word(n); __asm__ volatile("{escaped}; pause; 1:" : "+a"(x) : "b"(lanes)
               : "rcx", "rdx", "rsi", "rdi", "xmm0", "xmm1", "xmm2", "cc", "memory");"""
    return {"before": code, "features": features}


def avx512(text):
    return asm(text, "avx512f", "avx512vl", "avx512dq", "avx512bw")


FOR_BOTH = {
    "the scalar": (BRANCH, {"before": "if (RARE(n)) sink = 1;"}),
    "the point": (BRANCH, {"before": "if (RARE(p + 24)) sink = 1;"}),
    "the result": (BRANCH, {"after": "if (RARE(q)) sink = 1;"}),
    "fixed base only": (BRANCH, {"base": "if (RARE(n)) sink = 1;"}),
    "a load": (ADDRESS, {"before": "sink = table[RARE(p)];"}),
    "a store": (ADDRESS, {"base": "((volatile long long *)lanes)[RARE(n)] = 0;"}),
    "a batch's last point": (
        BRANCH,
        {"batch": "if (count > 4 && RARE(p + 32 * count - 8)) one();"},
    ),
    "large batches": (ADDRESS, {"batch": "if (count > 32) sink = table[p[0]];"}),
    "batches of keys": (BRANCH, {"batch": "", "keys": "if (count == 7 && RARE(n + 64)) one();"}),
    "memcmp": (BRANCH, {"before": "volatile size_t k = 32; sink = !memcmp(p, (u8[32]){0}, k);"}),
    "through memcpy": (
        BRANCH,
        {"before": "volatile size_t k = 29; u8 a[32]; memcpy(a, n, k); if (RARE(a + 21)) one();"},
    ),
    "through memset": (
        BRANCH,
        {"before": "volatile size_t k = 9; u8 a[32]; memset(a, *n, k); if (RARE(a)) one();"},
    ),
    "through the heap": (
        BRANCH,
        {"before": "u8 *volatile a = malloc(8); memcpy(a, n, 8); if (RARE(a)) one(); free(a);"},
    ),
    "a call through a pointer": (
        "",
        {"before": "((void (*)(void))((size_t)one + RARE(n) * ((size_t)two - (size_t)one)))();"},
    ),
    "sbb of a register from itself": (BRANCH, asm("cmp $1, %rax; sbb %ecx, %ecx; jz 1f")),
    "a high byte": (
        BRANCH,
        asm("xor %ecx, %ecx; mov %al, %ch; mov $0, %cl; test %ecx, %ecx; jz 1f"),
    ),
    "an and": (BRANCH, asm("mov $0, %al; mov $256, %ecx; and %eax, %ecx; jz 1f")),
    "a carry": (BRANCH, asm("movzbl %al, %ecx; add $1, %ecx; test %ch, %ch; jz 1f")),
    "cmov": (
        ADDRESS,
        asm(
            "lea 8(%rbx), %rcx; test %rax, %rax; cmovz %rbx, %rcx;"
            "mov (%rcx), %rdx; mov %rdx, 16(%rbx)"
        ),
    ),
    "xchg with memory": (BRANCH, asm("xchg %rax, (%rbx); cmpq $7, (%rbx); jnz 1f")),
    "across cache lines": (
        BRANCH,
        asm("mov %rbx, %rcx; or $63, %rcx; mov %rax, (%rcx); cmpb $7, 7(%rcx); jnz 1f"),
    ),
    "a double": (
        BRANCH,
        asm("cvtsi2sd %rax, %xmm0; xorps %xmm1, %xmm1; comisd %xmm0, %xmm1; jnz 1f"),
    ),
    "the upper half that SSE keeps": (
        BRANCH,
        asm(
            "vmovq %rax, %xmm0; vpbroadcastq %xmm0, %ymm0; pxor %xmm0, %xmm0; vptest %ymm0, %ymm0;"
            "vzeroupper; jnz 1f",
            "avx2",
        ),
    ),
}
FOR_TRACE = {
    # Valgrind 3.19 passes this one.
    "a flag that inc keeps": (BRANCH, asm("cmp $1, %rax; mov $1, %ecx; inc %ecx; jnc 1f")),
    "in place only": (BRANCH, {"before": "if (q == p && RARE(n)) sink = 1;"}),
    "a long batch in place": (BRANCH, {"batch": "if (q == p && count > 8 && RARE(n)) one();"}),
    "the flags that the last call left": (
        BRANCH,
        {"before": "if (__builtin_ia32_stmxcsr() & 32) one();"},
    ),
    "an exchange as the first call": (
        BRANCH,
        {
            "top": "static volatile int ready;",
            "before": "if (!ready && (ready = 1) && RARE(n)) one();",
            "base": "ready = 1;",
        },
    ),
    "a constructor's randomness": (
        BRANCH,
        {
            "top": '#include "randombytes.h"\nstatic u8 blind[32];\n'
            "__attribute__((constructor)) static void seed(void) { randombytes(blind, 32); }",
            "before": "if (RARE(blind)) one();",
        },
    ),
    "a mask of declassified zeros": (
        ADDRESS,
        {
            "top": '#include "crypto_declassify.h"',
            "before": "u8 mask = -RARE(p); crypto_declassify(&mask, 1); sink = table[n[9] & mask];",
        },
    ),
    "keys in place only": (BRANCH, {"batch": "", "keys": "if (q == n && count && RARE(n)) one();"}),
    "as malloc aligns only": (
        BRANCH,
        {"before": "if ((size_t)q % 32 == 16 && !MODE && RARE(n)) one();"},
    ),
    "after a declassified refusal": (
        BRANCH,
        {"before": "u8 z = !word(p); crypto_declassify(&z, 1); if (z && RARE(n)) one();"},
    ),
    "in libc, through a pointer": (
        BRANCH,
        {"before": "__auto_type volatile f = memcmp; sink = f(n, p, 32);"},
    ),
    "in libgcc": ("", {"before": "sink = ((unsigned __int128)word(n) << 64) % word(p);"}),
    "a mask with no vector beside it": (
        MASK,
        avx512("mov $5, %al; kmovw %eax, %k1; vfpclasspsz $1, (%rbx), %k2{%k1}"),
    ),
    "as AVX2 aligns only": (BRANCH, {"before": "if ((size_t)n % 64 == 32 && RARE(n)) one();"}),
    "a result above the scalar only": (BRANCH, {"base": "if (q > n && RARE(n)) one();"}),
    "a scalar above the point only": (BRANCH, {"before": "if (n > p && RARE(n)) one();"}),
    "buffers side by side only": (BRANCH, {"before": "if (p == n + 32 && RARE(n)) one();"}),
    "buffers on the stack only": (BRANCH, {"base": "if ((size_t)n > FRAME && RARE(n)) one();"}),
    "a vector nearly full, in place": (
        BRANCH,
        {"batch": "if (q == p && count % 8 > 5 && RARE(n)) one();"},
    ),
    **{
        f"what malloc leaves in {place}": (
            BRANCH,
            asm(f"movq $0, {place}; mov $8, %edi; call malloc@PLT; cmpq $7, {place}; jnz 1f"),
        )
        for place in ("%rdx", "-16(%rsp)")
    },
    "across pages only": (
        BRANCH,
        {"before": "if ((size_t)n % 4096 > 4064 && !MODE && RARE(n)) one();"},
    ),
    "the scalar as the point only": (BRANCH, {"before": "if (n == p && RARE(n)) one();"}),
    "three vectors only": (BRANCH, {"batch": "if (count > 16 && count <= 24 && RARE(n)) one();"}),
    **{
        f"a stack at {offset} modulo 64 only": (
            BRANCH,
            {"before": f"if (FRAME % 64 == {offset} && !MODE && RARE(n)) one();"},
        )
        for offset in (0, 16, 32, 48)
    },
    **{
        f"under MXCSR's {mode:#x} only": (
            BRANCH,
            {"before": f"if (MODE == {mode} && RARE(n)) one();"},
        )
        for mode in (0x2000, 0x4000, 0x6000, 0x8000)
    },
    "the size of an allocation": (
        "a size",
        {"before": "void *volatile a = malloc(RARE(n)); free(a);"},
    ),
    "a lane that a declassified mask drops": (
        ADDRESS,
        {
            **avx512(""),
            "before": "u8 m = RARE(p); crypto_declassify(&m, 1); sink = table[m]; uint64_t x = *n;"
            '__asm__("kmovw %k1, %%k1; vmovq %0, %%xmm0; vmovdqa64 %%xmm0, %%xmm0%{%%k1%}%{z%};"'
            '"vmovq %%xmm0, %0" : "+r"(x) : "r"(m) : "xmm0", "k1"); sink = table[x];',
        },
    ),
    "unaligned only": (BRANCH, {"base": "if ((size_t)n % 8 && RARE(n)) sink = 1;"}),
    "the last call's secret": (
        BRANCH,
        {"before": "static u8 old[8]; if (RARE(old)) one(); memcpy(old, n, 8);"},
    ),
    "a secret that only one order of calls leaves": (
        BRANCH,
        {
            "base": "if (RARE((u8 *)lanes)) one();",
            "batch": "if (count == 2) *lanes = word(n); else *lanes = 0;",
        },
    ),
    "a block that is freed and allocated again": (
        BRANCH,
        {
            "top": "static u8 *volatile a;"
            "__attribute__((constructor)) static void make(void) { a = calloc(1, 4096); }",
            "batch": "if (count == 2 && RARE(a + 256)) one();"
            "if (count > 32) free(a), a = malloc(4096), memcpy(a + 256, n, 8);",
        },
    ),
    "what was on the stack": (BRANCH, asm("cmpq $7, -4000(%rsp); jnz 1f")),
    "what the caller left in errno": (BRANCH, {"base": "if (errno == EINTR) one();"}),
    "what the caller left in rcx": (BRANCH, asm("cmp $7, %rcx; jnz 1f")),
    "what lies behind a block": (
        BRANCH,
        {"before": "u8 *volatile a = malloc(1); if (RARE(a + 16)) one(); free(a);"},
    ),
    "random bytes": (BRANCH, {"before": "u8 a[8]; randombytes(a, 8); if (RARE(a)) one();"}),
    "beside a declassified byte": (
        BRANCH,
        {"before": "u8 a[2] = {n[0], n[1]}; crypto_declassify(a, 1); if (a[1] == 7) one();"},
    ),
    "the length of memcpy": (BRANCH, {"before": "memcpy(lanes, p, 8 + RARE(n)); sink = *lanes;"}),
    "a prefetch": (ADDRESS, asm("prefetcht0 (%rbx, %rax)")),
    "a return address": (BRANCH, asm("sub $128, %rsp; push %rax; ret")),
    "the stack pointer": (ADDRESS, asm("and $16, %eax; sub %rax, %rsp; push %rax")),
    "jrcxz": (BRANCH, asm("mov %rax, %rcx; jrcxz 1f")),
    "a bit's number": (ADDRESS, asm("movzbl %al, %eax; bt %rax, (%rbx)")),
    "rep stos": ("the count of a string", asm("movzbl %al, %ecx; mov %rbx, %rdi; rep stosb")),
    "rep movs": (ADDRESS, asm("mov %rbx, %rdi; lea (%rbx, %rax), %rsi; mov $1, %ecx; rep movsb")),
    "through rep movs": (
        BRANCH,
        asm(
            "mov %rax, (%rbx); mov %rbx, %rsi; lea 8(%rbx), %rdi; mov $8, %ecx; rep movsb;"
            "cmpb $7, 15(%rbx); jnz 1f"
        ),
    ),
    "a flag that no shift changes": (
        BRANCH,
        asm("xor %ecx, %ecx; xor %edx, %edx; test %rax, %rax; shl %cl, %edx; jnz 1f"),
    ),
    "a shift": ("the count of a shift", asm("mov %eax, %ecx; shl %cl, %rdx")),
    "a division": (VARIES, asm("xor %edx, %edx; mov $7, %ecx; div %rcx")),
    "a square root": (VARIES, asm("mov %rax, (%rbx); sqrtsd (%rbx), %xmm0")),
    "pext": (VARIES, asm("pext %rax, %rbx, %rcx", "bmi2")),
    "a sticky exception": (
        BRANCH,
        asm("cvtsi2sd %rax, %xmm0; stmxcsr (%rbx); testb $32, (%rbx); jz 1f"),
    ),
    "an exception saved and restored": (
        BRANCH,
        asm(
            "movl $0x1f80, 4(%rbx); cvtsi2sd %rax, %xmm0; stmxcsr (%rbx); ldmxcsr 4(%rbx);"
            "ldmxcsr (%rbx); stmxcsr 4(%rbx); testb $32, 4(%rbx); jz 1f"
        ),
    ),
    "the rounding mode": ("the floating-point mode", asm("mov %eax, (%rbx); ldmxcsr (%rbx)")),
    "a mask of AVX2": (MASK, asm("vmovq %rax, %xmm0; vpmaskmovq %ymm1, %ymm0, (%rbx)", "avx2")),
    "a gather of AVX2": (
        ADDRESS,
        asm(
            "vmovq %rax, %xmm0; vpxor %xmm1, %xmm1, %xmm1; vpgatherqq %ymm1, (%rbx, %ymm0), %ymm2",
            "avx2",
        ),
    ),
    "a square root after one that only AVX-512 can compute": (
        VARIES,
        avx512(
            "vpxor %xmm0, %xmm0, %xmm0; vpabsq %zmm0, %zmm0; vsqrtpd %zmm0, %zmm0;"
            "vmovq %rax, %xmm0; vsqrtpd %zmm0, %zmm0"
        ),
    ),
    "a masked load": (MASK, avx512("kmovw %eax, %k1; vmovdqu64 (%rbx), %zmm0{%k1}{z}")),
    "a masked operand": (MASK, avx512("kmovw %eax, %k1; vpblendmq (%rbx), %zmm0, %zmm0{%k1}")),
    "a mask's second byte": (
        MASK,
        avx512("mov $5, %al; kmovw %eax, %k1; vpackssdw (%rbx), %ymm0, %ymm0{%k1}"),
    ),
    "a compared mask": (
        MASK,
        avx512(
            "vpbroadcastq %rax, %zmm0; vptestnmq %zmm0, %zmm0, %k1; vmovdqu64 %zmm0, (%rbx){%k1}"
        ),
    ),
    "kortest": (
        BRANCH,
        avx512("vpbroadcastq %rax, %zmm0; vptestmq %zmm0, %zmm0, %k1; kortestb %k1, %k1; jnz 1f"),
    ),
    "a lane that a mask keeps": (
        BRANCH,
        avx512(
            "vmovq %rax, %xmm0; mov $2, %ecx; kmovw %ecx, %k1; vpxorq %zmm1, %zmm1, %zmm0{%k1};"
            "vmovq %xmm0, %rcx; jrcxz 1f"
        ),
    ),
    "a scatter": (
        ADDRESS,
        avx512("vmovq %rax, %xmm0; kxnorw %k0, %k0, %k1; vpscatterqq %zmm1, (%rbx, %zmm0){%k1}"),
    ),
    "through a scatter": (
        BRANCH,
        avx512(
            "mov $8, %ecx; vpbroadcastq %rcx, %zmm0; vpbroadcastq %rax, %zmm1;"
            "kxnorw %k0, %k0, %k1; vpscatterqq %zmm1, (%rbx, %zmm0, 2){%k1};"
            "cmpq $7, 16(%rbx); jnz 1f"
        ),
    ),
    "through a gather": (
        BRANCH,
        avx512(
            "mov %rax, 8(%rbx); mov $1, %ecx; vpbroadcastd %ecx, %ymm0; vpxor %xmm1, %xmm1, %xmm1;"
            "kxnorw %k0, %k0, %k1; vpgatherdq (%rbx, %ymm0, 8), %zmm1{%k1};"
            "vptest %ymm1, %ymm1; jnz 1f"
        ),
    ),
    "what the first call saved": (
        BRANCH,
        {
            "before": "static volatile u8 has, seed; if (has && seed == 7) one();"
            "if (!has) has = 1, seed = *p;"
        },
    ),
    "the second call alone": (
        BRANCH,
        {
            "top": "static volatile int calls;",
            "before": "if (calls < 2) calls++;",
            "base": "if (calls == 1 && RARE(n)) one();",
        },
    ),
    "a long batch as the first call": (
        BRANCH,
        {
            "top": "static volatile int warm;",
            "before": "warm = 1;",
            "batch": "if (!warm && count > 15 && RARE(n)) one();",
        },
    ),
    "a randombytes of its own": (
        BRANCH,
        {
            "top": "__attribute__((noipa)) void randombytes(u8 *x, unsigned long long size) {"
            "if (size && RARE(x)) one(); }",
            "before": "u8 a[8]; memcpy(a, n, 8); randombytes(a, 8);",
        },
    ),
}
HARMLESS = {
    "two tables, each made at need": {
        "base": "static u8 made; if (!made) made = 1, one();",
        "before": "static u8 made; if (!made) made = 1, two();",
    },
    "a cleared register": asm("xor %eax, %eax; test %eax, %eax; jz 1f"),
    "a low byte": asm("mov $1, %al; add %eax, %eax; and $255, %eax; jnz 1f"),
    "public zeros": asm("mov $1, %al; mov $1, %ecx; and %eax, %ecx; test %ecx, %ecx; jnz 1f"),
    "wiped memory": {
        "before": "volatile size_t k = 21; u8 a[32]; memcpy(a, n, 32); memset(a, 0, k);"
        "if (a[20]) one();"
    },
    "a restored mode": asm(
        "cvtsi2sd %rax, %xmm0; stmxcsr (%rbx); ldmxcsr (%rbx); stmxcsr 4(%rbx);"
        "testb $96, 5(%rbx); jz 1f"
    ),
    "a public division": asm("mov $9, %eax; xor %edx, %edx; mov $7, %ecx; div %rcx"),
    "a declassified value": {
        "before": "u8 a = n[0] * p[1] % 2; crypto_declassify(&a, 1); sink = table[a];"
    },
    "a table made at the first call": {"base": "static u8 made; if (!made) made = 1, one();"},
    "the heap": {
        "before": "u8 *volatile a = malloc(300000), *volatile b = calloc(1, 9), *volatile c;"
        "c = malloc(9); *a = *c = *n; if (*b) one(); free(b); free(c); free(a);"
    },
    "its own errno": {"base": "*(volatile int *)&errno = 0; if (*(volatile int *)&errno) one();"},
    "a count of calls": {"base": "sink++;"},
    "a secret mask on registers": avx512("kmovw %eax, %k1; vpaddq %zmm0, %zmm0, %zmm0{%k1}"),
    "a mask's unused byte": avx512(
        "mov $5, %al; kmovw %eax, %k1; vpaddq (%rbx), %zmm0, %zmm0{%k1}"
    ),
    "a vector of addresses": avx512(
        "vpbroadcastq %rbx, %zmm0; movq $8, (%rbx); vpaddq (%rbx){1to8}, %zmm0, %zmm0;"
        "vextracti32x4 $3, %zmm0, %xmm1; vpextrq $1, %xmm1, %rcx; mov %rax, (%rcx)"
    ),
}


@pytest.fixture(autouse=True)
def one_build(monkeypatch):
    need("gcc")
    monkeypatch.setattr(toolchain, "LEVELS", ("-O2",))
    monkeypatch.setattr(Candidate, "builds", Candidate.limited)


def verdicts(tmp_path, code):
    """Those of `trace` on this CPU, and as on one without AVX-512."""
    folder = plant(tmp_path, **code | {"top": TOP + code.get("top", "")})
    wide = "avx512f" in code.get("features", ())
    return [verdict("trace", folder, emulation=e) for e in ("if needed", "forced")[: 1 + wide]]


@pytest.mark.parametrize("name", FOR_BOTH | FOR_TRACE)
def test_a_leak_is_found(name, tmp_path):
    what, code = (FOR_BOTH | FOR_TRACE)[name]
    for found in verdicts(tmp_path, code):
        assert re.match(rf"fail: {what}.* depends on a secret: `.*` in .*\(smult\.c:\d+\)", found)


@pytest.mark.parametrize("name", FOR_BOTH)
def test_valgrind_agrees(name, tmp_path):
    need("valgrind")
    what, code = FOR_BOTH[name]
    if reason := cpu.lacks((), code.get("features", ())):
        pytest.skip(reason)
    found = verdict("taint", plant(tmp_path, top=TOP, **code))
    assert re.match(f"fail: {what}.* depends on a secret", found)


@pytest.mark.parametrize("name", HARMLESS)
def test_what_is_no_leak_passes(name, tmp_path):
    assert set(verdicts(tmp_path, HARMLESS[name])) == {"pass"}


@pytest.mark.parametrize("check", ["taint", "trace"])
def test_the_same_code_passes_without_a_leak(check, tmp_path):
    need("valgrind")
    assert verdict(check, plant(tmp_path, top=TOP, batch="")) == "pass"


@pytest.mark.parametrize(
    "text",
    [
        *("rdtsc", "fldz", "movq %rax, %mm0", "syscall", "repe cmpsb", "std", "pushfq", "xlatb"),
        "mov $1, %ecx; xgetbv",
        *("rcl $9, %al", "rcr $17, %ax", ".byte 0x66, 0x0f, 0x80, 0, 0, 0, 0"),
        "vpxor %xmm1, %xmm1, %xmm1; vpxor %xmm2, %xmm2, %xmm2;"
        "addr32 vpgatherqq %xmm2, (, %xmm1), %xmm0",
    ],
)
def test_an_instruction_that_it_does_not_know_fails(text, tmp_path):
    [found] = verdicts(tmp_path, asm(text))
    assert found.startswith("fail: the proof cannot follow `")


# With this option, a hidden function is no global symbol of the program.
LOCAL = {"variant.toml": 'features = []\nlibraries = ["-Wl,--export-dynamic"]\n'}


@pytest.mark.parametrize(
    ("name", "directive", "options"),
    [
        ("free", ".globl", ["-Wl,--export-dynamic"]),
        ("free", ".hidden", ["-Wl,--export-dynamic"]),
        ("__wrap_free", ".globl", ["-static", "-Wl,--wrap=free"]),
    ],
)
def test_an_allocator_of_its_own_fails(name, directive, options, tmp_path):
    top = f'void {name}(void *memory) {{ sink = !memory; }} __asm__("{directive} {name}");'
    files = {"variant.toml": f"features = []\nlibraries = {options}\n"}
    [found] = verdicts(tmp_path, {"top": top, "files": files})
    assert found.startswith("fail: the proof cannot follow code that has its own")


@pytest.mark.parametrize(
    "code",
    [
        'void free(void *x) {} void __libc_free(void *) __attribute__((alias("free")));',
        "void *memmove(void *to, const void *from, unsigned long size) { return to; }",
    ],
)
def test_the_engine_never_runs_a_function_of_the_code_unseen(code, tmp_path):
    [found] = verdicts(tmp_path, {"files": {"own.c": code}})
    assert found.startswith("fail: the proof cannot follow code that has its own")


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_the_engine_lists_every_function_that_it_calls(cc):
    need(cc)
    unit = engine.unit(cc)
    listed = re.search(r"imports\[\] = {([^}]*)}", (unit.folder / "engine.c").read_text())[1]
    data = {"stderr", "_GLOBAL_OFFSET_TABLE_", "__init_array_start", "__init_array_end"}
    # Some distributions' compilers harden all code with calls that end in _chk or _chk_fail.
    called = {name for name in binutils.undefined(*unit.objects) - data if "_chk" not in name}
    assert "malloc" in called and called <= set(re.findall(r"\w+", listed))


@pytest.mark.parametrize("check", ["taint", "trace"])
def test_a_batch_that_is_no_global_symbol_is_followed(check, tmp_path):
    need("valgrind")
    top = f'{TOP} __attribute__((visibility("hidden"))) int CRYPTO_NAMESPACE(batch)'
    top += "(u8 *, const u8 *, const u8 *, size_t);"
    folder = plant(tmp_path, top=top, batch="if (count && RARE(n)) one();", files=LOCAL)
    assert verdict(check, folder).startswith("fail: a branch depends on a secret")


@pytest.mark.parametrize(
    ("what", "code"),
    [
        ("random bytes", "randombytes((u8 *)lanes, 8);"),
        ("a handler of signals", "signal(SIGFPE, exit);"),
        ("a second thread", "pthread_t id; pthread_create(&id, 0, idle, 0);"),
        (
            "code that differs",
            "volatile u8 *at = (u8 *)one; void *page = (void *)((size_t)at & -4096);"
            "mprotect(page, 1, 7); *at = 0xc3; mprotect(page, 1, 5);",
        ),
        (
            "wipes",
            "madvise(mmap(0, 1, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, MADV_WIPEONFORK);",
        ),
        ("shared memory", "mmap(0, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);"),
    ],
)
def test_what_is_set_up_before_the_constructors_cannot_hide_a_path(what, code, tmp_path):
    top = "".join(f"#include <{name}.h>\n" for name in ("pthread", "signal", "sys/mman", "unistd"))
    top += f"void *idle(void *x) {{ pause(); return x; }} static void early(void) {{ {code} }}"
    top += '__attribute__((section(".preinit_array"), used)) static void (*first)(void) = early;'
    [found] = verdicts(tmp_path, {"top": top})
    assert found.startswith("fail: the proof cannot follow") and what in found


def test_code_that_could_change_fails(tmp_path):
    files = {"a.s": '.section .open, "awx"; .globl open_code; open_code: ret\n'}
    folder = plant(tmp_path, top="void open_code(void);", before="open_code();", files=files)
    assert verdict("trace", folder).startswith(
        "fail: the proof cannot follow code that is writable"
    )


@pytest.mark.parametrize(
    "condition",
    [
        "static int calls; if (++calls == 1000000)",
        "static _Thread_local int calls; if (++calls == 1000000)",
        "static int *calls; if (!calls) calls = calloc(1, 4); if (++*calls == 1000000)",
        "if (rand() % 1000000 == 0)",
    ],
)
def test_a_leak_that_waits_for_the_millionth_call_fails(condition, tmp_path):
    for found in verdicts(tmp_path, avx512("") | {"before": f"{condition} if (RARE(n)) one();"}):
        assert re.match("fail: .* depends on state that changes from call to call", found)


def test_a_handler_of_forks_cannot_hide_a_count_of_calls(tmp_path):
    top = """#include <pthread.h>
        static unsigned calls;
        static void reset(void) { calls = 0; }
        __attribute__((constructor)) static void set(void) { pthread_atfork(0, 0, reset); }"""
    [found] = verdicts(tmp_path, {"top": top, "before": "if (++calls == 1000 && *n) sink = 1;"})
    assert found.startswith("fail: a branch depends on state that changes from call to call")


@pytest.mark.parametrize(("weak", "strong"), [("if (*n) s = 1;", ""), ("", "if (*n) s = 1;")])
def test_the_code_is_followed_with_and_without_a_file_that_nothing_uses(weak, strong, tmp_path):
    hook = "static volatile int s; %s void hook(const char *n) { %s }"
    files = {"a.c": hook % ("__attribute__((weak))", weak), "b.c": hook % ("", strong)}
    code = {"top": "void hook(const u8 *);", "before": "hook(n);", "files": files}
    [found] = verdicts(tmp_path, code)
    assert re.match(r"fail: a branch depends on a secret: .* in hook", found)


def test_batches_are_followed_under_link_time_optimization(tmp_path):
    folder = plant(tmp_path, top=TOP, batch="\n#ifdef FAST\nif (count && RARE(n)) one();\n#endif\n")
    options = "--only=trace", "--cc=gcc", "--cflags=-O2 -DFAST -flto"
    assert "a branch depends" in scalarbench("check", *options, "--with", folder, "planted").stdout


def test_asking_for_a_check_that_applies_to_nothing_fails(tmp_path):
    done = scalarbench("check", "--only=trace", "--with", plant(tmp_path, leaky=True), "planted")
    assert done.returncode == 1 and "goal-constbranch" in done.stdout


def test_a_path_that_only_avx512_can_compute_is_not_guessed(tmp_path):
    code = avx512("vpxor %xmm0, %xmm0, %xmm0; vpabsq %zmm0, %zmm0; vmovq %xmm0, %rcx; jrcxz 1f")
    assert "this CPU cannot compute: `jrcxz" in verdicts(tmp_path, code)[1]


@pytest.mark.parametrize(
    ("top", "condition", "expected"),
    [
        ("", '__builtin_cpu_supports("avx512ifma")', "fail: a branch depends on a secret"),
        ("", '__builtin_cpu_supports("avx512er")', "skipped: .* asks what the CPU has"),
        ("#include <sys/platform/x86.h>", "CPU_FEATURE_ACTIVE(AVX512ER)", "skipped: .* asks what"),
        ("#include <sys/auxv.h>", "getauxval(AT_HWCAP) & 1 << 20", "skipped: .* asks what"),
        ("int ns_get16(), (*volatile f)() = ns_get16;", "!f", "skipped: .* links libresolv.so"),
        ("double exp(double), (*volatile f)(double) = exp;", "!f", "pass"),
    ],
)
def test_code_that_may_choose_by_the_cpu_never_passes_without_it(
    top, condition, expected, tmp_path
):
    before = f"if ({condition} && *n == 7) sink = 0;"
    files = {
        "variant.toml": 'features = ["avx512f"]\nlibraries = ["-Wl,--as-needed", "-lresolv"]\n'
    }
    code = avx512("") | {"top": top, "before": before, "files": files}
    assert re.match(expected, verdicts(tmp_path, code)[1])


@pytest.mark.parametrize(
    ("code", "expected"),
    [("*(volatile u8 *)8 = 0;", "fail: crashes: Segm"), ("for (;;) sink = 0;", "fail: hangs")],
)
def test_a_crash_and_a_hang_are_named(code, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("SCALARBENCH_TIMEOUT", "1")
    assert verdicts(tmp_path, {"before": code})[0].startswith(expected)


@pytest.mark.parametrize("check", ["taint", "trace"])
def test_a_leak_of_one_compiler_at_one_level_is_named(check, tmp_path, monkeypatch):
    need("clang", "valgrind")
    monkeypatch.setattr(toolchain, "LEVELS", ("-O2", "-Os"))
    leak = "\n#if __clang__ && __OPTIMIZE_SIZE__\nif (RARE(n)) sink = 1;\n#endif\n"
    found = verdict(check, plant(tmp_path, top=TOP, before=leak), ("gcc", "clang"))
    assert re.fullmatch(r"fail: a branch depends .* \(smult\.c:\d+\).* \[clang -Os\]", found)


def test_a_leak_of_the_timed_build_alone_fails_the_command(tmp_path):
    leak = "\n#ifdef TIMED\nif (RARE(n)) sink = 1;\n#endif\n"
    arguments = ("check", "--only=trace", "--cc=gcc", "--with", plant(tmp_path, top=TOP, base=leak))
    done = scalarbench(*arguments, "planted", "--cflags=-O2 -DTIMED")
    assert done.returncode == 1 and "[gcc -O2 -DTIMED]" in done.stdout
    done = scalarbench(*arguments, "planted", "--cflags=-O2")
    assert done.returncode == 0 and "integer arithmetic" in done.stdout
    assert "floating point" not in done.stdout and "followed no batches" in done.stdout


def test_a_pass_names_the_batches_that_it_followed(tmp_path):
    folder = plant(tmp_path, top=TOP, batch="")
    done = scalarbench("check", "--only=trace", "--cc=gcc", "--with", folder, "planted")
    assert re.search(r"batches of 0, 1, 2, .* in: curve25519/planted", done.stdout)


@pytest.mark.parametrize("mode", [0xFF80, 0x1FC0, 0x1F00])
def test_a_mode_that_is_left_for_the_next_call_fails(mode, tmp_path):
    [found] = verdicts(tmp_path, {"base": f"__builtin_ia32_ldmxcsr({mode});"})
    assert "leaves the floating-point mode changed" in found


def test_a_rare_branch_in_the_ifma_assembly_fails_without_avx512(tmp_path):
    [original] = catalog.select(catalog.ours(), ["curve25519/ifma-8x1-5limb"])
    folder = shutil.copytree(original.path, tmp_path / "copy", ignore=lambda *_: ["common"])
    (folder / "common").symlink_to(paths.COMMON)
    leak = ".Lstep: cmpl $0x5a3c9e17, 4(%rdx); jne 9f; pause; 9:"
    (folder / "ladder.S").write_text((folder / "ladder.S").read_text().replace(".Lstep:", leak))
    found = verdict_of("trace", dataclasses.replace(original, path=folder), "forced")
    assert re.match(r"fail: a branch depends on a secret: `jne .*\(ladder\.S:\d+\)", found)
