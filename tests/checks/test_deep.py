"""Each deep check catches the faults planted for it, and passes the same code without them."""

import platform
import re
from types import SimpleNamespace

import pytest

from planted import path_without, plant, verdict
from scalarbench import runfile
from scalarbench.checks.deep import aarch64, matrix
from scalarbench.native import catalog, cpu, toolchain
from scalarbench.spec.primitives import PRIMITIVES
from support import need, scalarbench

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="plants x86-64 code")

X25519 = "curve25519/portable-radix51"
AVX512 = ["avx512f"]
SINK = "static volatile u8 sink;\nstatic const volatile u8 table[256] = {1};"
STACK_NOTE = '.section .note.GNU-stack, "", @progbits\n'
FUNCTION = ".cfi_startproc\n%s\nret\n.cfi_endproc\n"
INEXACT = """unsigned mode = __builtin_ia32_stmxcsr(); __builtin_ia32_ldmxcsr(mode | 0x1f80);
             volatile double x = 0x1.8p52; x += 0.25; __builtin_ia32_ldmxcsr(mode);
             if (x != 0x1.8p52) return -1;"""
TOOLS = {"aarch64": [aarch64.COMPILER, aarch64.QEMU]}


def asm(text):
    return f'__asm__ volatile("{text}" ::: "memory");'


# From a name to the check, what it must say, and the arguments of plant().
FAULTS = {
    "a rare carry lost": (
        "answers",
        "wrong answer",
        {"on": X25519, "after": "if (!memcmp(p, (u8[]){255, 255, 255, 255}, 4)) q[6] ^= 8;"},
    ),
    "the top bit not masked": (
        "answers",
        "top bits set",
        {
            "on": X25519,
            "before": "u8 u[32]; memcpy(u, p, 32); u[0] += 19 * (u[31] >> 7); p = u;",
        },
    ),
    "the input not reduced": (
        "answers",
        "unreduced point",
        {"on": X25519, "before": "if (p[0] >= 0xed && p[31] == 127 && p[9] == 255) return -1;"},
    ),
    "the scalar not clamped": (
        "answers",
        "wrong answer",
        {"on": X25519, "before": "u8 k[32]; memcpy(k, n, 32); k[0] += k[0] << 3; n = k;"},
    ),
    "the window method meets P + P": (
        "answers",
        "scalar r-18",
        {
            "on": "jac1271gls/amd64-window",
            "top": "static const u8 bad[] = {%s};"  # noqa: UP031
            % ",".join(map(str, (PRIMITIVES["jac1271gls"].r - 18).to_bytes(32, "little"))),
            "before": "if (!memcmp(n, bad, 32)) return memset(q, 0, 64), -1;",
        },
    ),
    "a read past the point": (
        "buffers",
        "reads offset 32 of the 32-byte point",
        {"on": X25519, "top": SINK, "before": "sink = p[32];"},
    ),
    "the output overlaps the input": (
        "buffers",
        "overlaps",
        {"on": X25519, "before": "memset(q, 0, 32);"},
    ),
    "a carry that needs rounding to nearest": (
        "rounding",
        "rounding up",
        {"on": X25519, "after": INEXACT},
    ),
    "a batch that needs rounding to nearest": (
        "rounding",
        "batch of 3, rounding up",
        {"on": X25519, "batch": INEXACT},
    ),
    "an inexact result with exceptions unmasked": (
        "rounding",
        "traps if the caller has unmasked",
        {"on": X25519, "before": "volatile double x = 1; x /= 3;"},
    ),
    "a subnormal number": (
        "rounding",
        "subnormals as zero",
        {
            "on": X25519,
            "top": "#include <xmmintrin.h>",
            "after": "unsigned mode = _mm_getcsr(); _mm_setcsr(mode | 0x1f80);"
            "volatile double x = 0x1p-1070; q[0] ^= x == 0; _mm_setcsr(mode);",
        },
    ),
    "a constant that a float cannot hold": (
        "flags",
        "-fsingle-precision-constant",
        {"on": X25519, "after": "volatile double x = 1; q[0] ^= x + 16777217.0 != 16777218;"},
    ),
    "a rounding that the compiler may cancel": (
        "flags",
        "-ffast-math",
        {
            "on": X25519,
            "after": "volatile double x = 0.25, y = x * x; y = x + 0x1p52 - 0x1p52; q[0] ^= y > 0;",
        },
    ),
    "a 128-bit type taken for granted": ("flags", "128-bit", {"top": "typedef __int128 wide;"}),
    "a batch that reads past its points": (
        "buffers",
        "batch of 3",
        {"on": X25519, "top": SINK, "batch": "sink = p[32 * count];"},
    ),
    "a batch that clobbers a register": ("abi", "r15", {"batch": asm("xor %%r15d, %%r15d")}),
    "a batch that overflows": (
        "sanitizers",
        "stack-buffer-overflow",
        {"batch": "u8 a[8] = {0}, *volatile b = a; q[0] = b[count];"},
    ),
    "keys with an array of their count": (
        "stack",
        "grows with the count",
        {"keys": "volatile u8 a[count + 1]; a[0] = 1; (void)a[0];"},
    ),
    "a batch with an array of its count": (
        "stack",
        "grows with the count",
        {"batch": "volatile u8 a[count + 1]; a[0] = 1; (void)a[0];"},
    ),
    "no CET note": ("linking", "a.s has no CET note", {"files": {"a.s": STACK_NOTE}}),
    "no unwind data": ("unwind", "it has no unwind data", {"files": {"a.s": "ret\n"}}),
    "a frame that the unwind data misses": (
        "unwind",
        "`sub $0x20,%rsp`",
        {"files": {"a.s": FUNCTION % "sub $32, %rsp; .cfi_adjust_cfa_offset 16"}},
    ),
    "a frame pointer put to other use": (
        "unwind",
        "its change of %rbp",
        {"files": {"a.s": FUNCTION % "mov %rsp, %rbp; .cfi_def_cfa_register %rbp; not %rbp"}},
    ),
    "a stray global": ("symbols", "outside its namespace: helper", {"top": "void helper(void) {}"}),
    "mutable state": ("symbols", "mutable state", {"top": SINK, "before": "sink++;"}),
    "allocation": (
        "symbols",
        "calls malloc",
        {"top": "#include <stdlib.h>", "before": "void *volatile m = malloc(1); (void)m;"},
    ),
    "no stack note": ("linking", "no .note.GNU-stack", {"files": {"a.s": "ret\n"}}),
    "an executable stack": (
        "linking",
        "a.s asks for it",
        {"files": {"a.s": STACK_NOTE.replace('""', '"x"')}},
    ),
    "a text relocation": (
        "linking",
        "text relocations",
        {"files": {"a.s": "here: movabs $here, %rax\n" + STACK_NOTE}},
    ),
    "mulx in portable code": ("features", "uses mulx", {"after": asm("mulx %%rax, %%rax, %%rax")}),
    "FMA beside AVX2": (
        "features",
        "uses vfmadd132pd",
        {"features": ["avx2"], "after": asm("vfmadd132pd %%ymm0, %%ymm0, %%ymm0")},
    ),
    "AVX-512VL beside AVX-512F": (
        "features",
        "uses vpaddq",
        {"features": AVX512, "after": asm("vpaddq %%ymm16, %%ymm0, %%ymm0")},
    ),
    "a clobbered register": ("abi", "preserve r14", {"after": asm("xor %%r14d, %%r14d")}),
    "the direction flag": ("abi", "direction flag", {"after": asm("std")}),
    "MXCSR reset to its default": (
        "abi",
        "MXCSR",
        {"top": "#include <xmmintrin.h>", "after": "_mm_setcsr(0x1f80);"},
    ),
    "the x87 control word": ("abi", "x87 control word", {"after": asm("fninit")}),
    "MMX without emms": ("abi", "MMX", {"after": asm("pxor %%mm0, %%mm0")}),
    "dirty upper halves": (
        "abi",
        "upper halves",
        {"features": ["avx2"], "after": asm("vpcmpeqd %%ymm3, %%ymm3, %%ymm3")},
    ),
    "a word store into bytes": ("sanitizers", "misaligned", {"after": "*(uint64_t *)q = 1;"}),
    "a shift too far": (
        "sanitizers",
        "shift exponent",
        {"after": "volatile int s = 32; q[0] = 1u << s;"},
    ),
    "a stack overflow": (
        "sanitizers",
        "stack-buffer-overflow",
        {"after": "u8 a[20] = {0}, *volatile b = a; q[0] = b[20];"},
    ),
    "an unused variable": ("warnings", "unused variable", {"before": "int unused;"}),
    "a warning of -Wextra": (
        "warnings",
        "sign-compare",
        {"after": "q[0] = result < sizeof q + *n;"},
    ),
    "a huge frame": (
        "stack",
        "bytes of stack",
        {"before": "volatile u8 big[200000]; big[0] = 1; (void)big[0];"},
    ),
    "char taken as signed": (
        "aarch64",
        "wrong answer",
        {"on": X25519, "after": "volatile char c = -1; q[0] ^= c > 0;"},
    ),
}
# These have planted faults of their own, in the tests of their packages.
EXTERNAL = {"bounds", "arithmetic", "field", "taint", "trace"}


@pytest.fixture
def one_level(monkeypatch):
    monkeypatch.setattr(toolchain, "LEVELS", ("-O2",))


def test_every_check_has_a_planted_fault():
    assert {check for check, *_ in FAULTS.values()} == set(matrix.CHECKS) - EXTERNAL


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(name, tmp_path, one_level):
    check, message, arguments = FAULTS[name]
    need("gcc", *TOOLS.get(check, ()))
    if check != "features" and cpu.lacks((), tuple(arguments.get("features", ()))):
        need("bochs-bin")
    found = verdict(check, plant(tmp_path, **arguments), ours=True)
    assert found.startswith("fail: ") and "does not compile" not in found
    assert message in found


@pytest.mark.parametrize("check", sorted(set(matrix.CHECKS) - EXTERNAL))
def test_the_same_code_passes_without_a_fault(check, tmp_path, one_level):
    need("gcc", *TOOLS.get(check, ()))
    judges_answers = check in ("answers", "buffers", "rounding", "aarch64")
    top = "#ifndef __SIZEOF_INT128__\n#error needs a 128-bit type\n#endif\ntypedef __int128 wide;"
    folder = plant(tmp_path, on=X25519 if judges_answers else None, top=top, batch="", keys="")
    assert verdict(check, folder, ours=True) == "pass"


@pytest.mark.skipif(bool(cpu.lacks((), ("avx2", "bmi2", "adx"))), reason="needs AVX2 and ADX")
def test_taint_follows_instructions_that_valgrind_is_shy_of(tmp_path, one_level):
    """Its CPUID denies ADX, and it cannot decode clang's short form of vmovq."""
    need("clang", "valgrind")
    code = """uint64_t x = n[0], y = 1;
              __asm__("xor %k1, %k1; adox %0, %1; vmovq %1, %%xmm11; vmovq %%xmm11, %%xmm5;"
                      "vmovq %%xmm5, %1" : "+r"(x), "+r"(y) : : "cc", "xmm5", "xmm11");
              if (y & 8) sink = 1;"""
    folder = plant(tmp_path, features=["avx2", "adx"], top=SINK, before=code)
    assert verdict("taint", folder, ["clang"]).startswith("fail: a branch depends on a secret")


@pytest.mark.parametrize("check", ["taint", "trace"])
def test_variable_time_code_is_not_passed(check, tmp_path):
    assert verdict(check, plant(tmp_path, leaky=True)).startswith("n/a: variable-time")


def test_stack_and_code_are_measured(tmp_path):
    def facts(name, size):
        code = f"volatile u8 a[{size}]; a[0] = table[n[0]]; (void)a[0];"
        folder = plant(
            tmp_path / name, top=f"static const u8 table[{size}] = {{1, 2}};", before=code
        )
        out = tmp_path / name / "out"
        done = scalarbench(
            "check", "--only=stack", "--cc=gcc", "--with", folder, "planted", "--out", out
        )
        assert done.returncode == 0, done.stdout
        return runfile.load_all(out)[0].entries[0].facts

    small, large = facts("small", 1024), facts("large", 9216)
    assert 1024 < small["stack-bytes"] < 1400 and 1024 < small["code-bytes"] < 2000
    for fact in ("stack-bytes", "code-bytes"):
        assert large[fact] - small[fact] == pytest.approx(8192, abs=128)


def test_the_command_prints_a_matrix_and_saves_it(tmp_path):
    need("gcc")
    folder = plant(tmp_path, top="void helper(void) {}", features=None)
    only = [f"--only={check}" for check in ("linking", "symbols", "features", "bounds")]
    done = scalarbench(
        "check", "--deep", *only, "--cc=gcc", "--with", folder, "planted", "--out", tmp_path
    )
    assert done.returncode == 1
    assert re.search(r"bounds +symbols +linking +features", done.stdout)
    assert re.search(r"curve25519/planted +n/a +FAIL +pass +n/a", done.stdout)
    assert "FAILED curve25519/planted (symbols): global symbols outside" in done.stdout
    [run] = runfile.load_all(tmp_path)
    [entry] = run.entries
    assert (run.source, entry.status, entry.checks["linking"]) == ("check", "failed", "pass")
    assert "gcc" in run.compilers[entry.compiler]


def test_a_check_that_is_asked_for_and_cannot_run_says_why_and_fails(tmp_path):
    folder = plant(tmp_path)
    arguments = ("check", "--only=taint", "--cc=gcc", "--with", folder, "planted")
    done = scalarbench(*arguments, CI="", PATH=path_without("valgrind", tmp_path))
    assert done.returncode == 1
    assert "skipped (taint): valgrind is not installed" in done.stdout


def test_a_file_that_vanishes_is_a_failure_and_no_missing_tool(monkeypatch, tmp_path):
    monkeypatch.setitem(matrix.CHECKS, "stack", matrix.Check(lambda _: (tmp_path / "gone").stat()))
    (reference,) = catalog.select(catalog.ours(), ["p261/ref"])
    found = matrix.verdict("stack", SimpleNamespace(implementation=reference))
    assert found == f"fail: {tmp_path}/gone is missing"


def test_a_missing_header_of_the_checks_own_is_a_skip(tmp_path):
    need("gcc", "valgrind")
    (tmp_path / "valgrind").mkdir()
    (tmp_path / "valgrind/memcheck.h").write_text("#include <valgrind/absent.h>")
    arguments = ("check", "--only=taint", "--cc=gcc", "--with", plant(tmp_path), "planted")
    done = scalarbench(*arguments, CI="", CPATH=tmp_path, SCALARBENCH_CACHE=tmp_path / "cache")
    assert re.search(r"skipped \(taint\): the check's own taint.c .*absent.h", done.stdout)


def test_a_users_code_that_needs_optimization_is_not_taken_to_leak(tmp_path):
    need("gcc", "valgrind")
    folder = plant(tmp_path, top="#if __OPTIMIZE_SIZE__\n#error too few registers\n#endif")
    assert verdict("taint", folder).startswith("skipped: under gcc -Os it does not compile")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "x", X25519], "--out saves the verdicts of --deep"),
        (["--deep", "curve25519/openssl"], "only kernels, peers or the library match"),
        (["--only", "speed"], "'speed' is not one of"),
    ],
)
def test_a_pointless_request_is_refused(arguments, message, tmp_path):
    done = scalarbench("check", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
