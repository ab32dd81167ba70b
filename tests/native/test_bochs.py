"""AVX-512 code really runs, in Bochs, on a CPU without it; and is never timed there."""

import platform

import pytest

from planted import path_without, plant, verdict
from scalarbench.errors import Failure
from scalarbench.kernels.kernel import Kernel, KernelSet
from scalarbench.native import bochs, catalog, compiling, cpu, toolchain
from scalarbench.native.toolchain import Setting
from scalarbench.pipeline import prepare
from scalarbench.pipeline.targets import choose
from support import need, scalarbench

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="Bochs emulates x86-64")

IFMA = "curve25519/ifma-8x1-5limb"
AVX512 = ["avx512f"]


@pytest.fixture
def without_avx512(monkeypatch):
    """This CPU as if it were a Zen 3."""
    present = {feature for feature in cpu.features() if "avx512" not in feature}
    monkeypatch.setattr(cpu, "features", lambda: present)


def emulated(body):
    need("gcc", bochs.BOCHS)
    headers = "".join(f"#include <{h}.h>\n" for h in ("stdio", "stdlib", "sys/mman"))
    source = f"{headers}int main(int argc, char **argv) {{ {body} }}"
    setting = Setting("gcc", ("-O1",), ("-static",))
    return bochs.Emulated(
        compiling.link([compiling.compile_files({"a.c": source.encode()}, setting)], setting)
    )


def test_arguments_and_every_byte_pass_through():
    body = 'fputs("noise", stderr); puts(argv[2]); for (int c; (c = getchar()) >= 0;) putchar(c);'
    data = bytes(range(256)) * 5
    assert emulated(body).run(1, "two words", stdin=data) == b"two words\n" + data


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('fputs("the cause", stderr); return 3;', "^the cause$"),
        ("return 3;", "exits with status 3"),
        ("abort();", "crashes: Aborted"),
        ("__builtin_trap();", "crashes: Illegal instruction"),
        (
            "volatile char *p = mmap(0, 8192, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);"
            "mprotect((char *)p + 4096, 4096, PROT_NONE); return p[4096];",
            "crashes: Segmentation fault",
        ),
    ],
)
def test_a_failure_keeps_its_cause(body, message):
    with pytest.raises(Failure, match=message):
        emulated(body).run()


@pytest.mark.parametrize(
    ("index", "data", "base"),
    [(16, 0, "(%rsi"), (21, 1, "8(%rdi"), (24, 8, "1001(%rdx"), (31, 17, "table(")],
)
def test_a_gather_and_a_scatter_take_indices_from_a_high_register(index, data, base):
    """The first lanes of zmm0 and zmm1, and the red zone, must outlast them."""
    operand, other = f"{base}, %zmm{index}, 8)", int(not data)
    text = f"""lea table(%rip), %rsi; lea -8(%rsi), %rdi; lea -1001(%rsi), %rdx
        vmovdqu64 64(%rsi), %zmm{index}; vmovq 8(%rsi), %xmm{other}; movq $9, -8(%rsp)
        kxnorw %k0, %k0, %k1; vpgatherqq {operand}, %zmm{data}{{%k1}}
        vmovdqu64 %zmm{data}, 64(%rsi); vpaddq %zmm{data}, %zmm{data}, %zmm{data}
        kxnorw %k0, %k0, %k1; vpscatterqq %zmm{data}, {operand}{{%k1}}
        vmovq %xmm{other}, 128(%rsi); mov -8(%rsp), %rdx; mov %rdx, 136(%rsi)"""
    order = [3, 0, 7, 1, 6, 2, 5, 4]
    start = ", ".join(map(str, [*range(10, 18), *order]))
    body = f'static volatile long table[18] __asm__("table") = {{{start}}};'
    body += f'__asm__("{text.replace(chr(10), ";")}");'
    body += 'for (int i = 0; i < 18; i++) printf("%ld ", table[i]);'
    expected = [*range(20, 36, 2), *(10 + i for i in order), 11, 9]
    assert list(map(int, emulated(body).run().split())) == expected


def test_a_hang_is_cut_short(monkeypatch):
    program = emulated("for (;;);")
    monkeypatch.setenv("SCALARBENCH_TIMEOUT", "0.05")
    with pytest.raises(Failure, match="hangs"):
        program.run()


def test_check_emulates_on_request():
    need("gcc", bochs.BOCHS)
    done = scalarbench("check", "--emulate", "--cc=gcc", IFMA, "curve25519/portable-radix51")
    assert done.returncode == 0, done.stdout
    lines = {line.split()[1]: line for line in done.stdout.splitlines()}
    assert lines[IFMA].endswith("in Bochs") and "Bochs" not in lines["curve25519/portable-radix51"]


def test_a_wrong_answer_is_found_in_bochs(tmp_path, without_avx512):
    need("gcc", bochs.BOCHS)
    targets = catalog.foreign([plant(tmp_path, features=AVX512)])
    [outcome] = prepare.prepare(targets, toolchain.settings(["gcc"]), emulation="if needed")
    [entry] = outcome.entries
    assert entry.status == "failed" and entry.detail.startswith("wrong answer")
    assert entry.detail.endswith("in Bochs") and "native" not in entry.compiler


def test_kernels_are_checked_in_bochs_and_cannot_be_timed(without_avx512):
    need("gcc", bochs.BOCHS)
    source = """#include <immintrin.h>
        KERNEL(right) { _mm512_storeu_si512(out, ~_mm512_loadu_si512(in)); }
        KERNEL(wrong) { _mm512_storeu_si512(out, _mm512_loadu_si512(in)); }"""
    kernels = [
        Kernel(n, lambda block, _: bytes(255 - b for b in block[:64])) for n in ("right", "wrong")
    ]
    target = KernelSet("planted", source, kernels, ("avx512f",))
    [outcome] = prepare.prepare([target], toolchain.settings(["gcc"]), emulation="if needed")
    assert [entry.status for entry in outcome.entries] == ["ok", "failed"]
    assert outcome.subject is None


def test_bench_gives_no_figure(without_avx512):
    [outcome] = prepare.prepare(choose([IFMA]), toolchain.settings()[:1])
    assert outcome.subject is None
    assert outcome.entries[0].status == "unsupported"
    assert outcome.entries[0].detail.startswith("needs AVX-512")


@pytest.mark.parametrize(("ci", "word", "status"), [("", "not run", 0), ("true", "FAILED", 1)])
def test_a_missing_bochs_is_reported_and_fails_only_in_ci(ci, word, status, tmp_path):
    path = path_without(bochs.BOCHS, tmp_path)
    done = scalarbench("check", "--emulate", "--cc=gcc", IFMA, CI=ci, PATH=path)
    assert done.returncode == status
    assert done.stdout.startswith(f"{word} {IFMA}") and "Bochs is not installed" in done.stdout


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("adox %%rax, %%rax", "skipped: Bochs 2.7 computes a wrong carry in adox"),
        ("vpsravq %%zmm7, %%zmm7, %%zmm7", "Bochs 2.7 gets vpsravq wrong"),
    ],
)
def test_the_bugs_of_bochs_are_not_blamed_on_the_code(instruction, expected, tmp_path, monkeypatch):
    need("gcc", bochs.BOCHS)
    monkeypatch.setattr(toolchain, "LEVELS", ("-O2",))
    code = f'__asm__ volatile("{instruction}" ::: "rax", "xmm7", "cc");'
    folder = plant(tmp_path, features=[*AVX512, "adx"], before=code)
    assert expected in verdict("buffers", folder, emulation="forced")


@pytest.mark.parametrize(
    ("check", "code", "expected"),
    [
        ("buffers", "q[0] = ((volatile u8 *)p)[32];", "crashes: Segmentation fault"),
        ("buffers", "q[0] = ((volatile u8 *)n)[-1];", "crashes: Segmentation fault"),
        ("abi", "", "pass"),
        ("abi", '__asm__ volatile("vpternlogd $255, %zmm1, %zmm1, %zmm1");', "upper halves"),
        ("sanitizers", "u8 a[20] = {0}, *volatile b = a; q[0] = b[19];", "pass"),
        ("sanitizers", "u8 a[20] = {0}, *volatile b = a; q[0] = b[20];", "AddressSanitizer"),
        ("sanitizers", "static u8 a[9]; u8 *volatile b = a; memcpy(q, b, 10);", "AddressSanitizer"),
        ("sanitizers", "*(uint64_t *)q = 1;", "UBSan"),
    ],
)
def test_deep_checks_see_as_well_in_bochs(check, code, expected, tmp_path, monkeypatch):
    need("gcc", bochs.BOCHS)
    monkeypatch.setattr(toolchain, "LEVELS", ("-O2",))
    found = verdict(check, plant(tmp_path, features=AVX512, after=code), emulation="forced")
    assert found == "pass" if expected == "pass" else found.startswith("fail") and expected in found
