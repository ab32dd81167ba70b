"""The ladders on paired limbs: floating-point settings, other curves, and operation counts."""

import ctypes
import random
import subprocess

import pytest

import clibrary
from scalarbench import paths
from scalarbench.kernels import ladders, paired
from scalarbench.kernels.kernel import Kernel, KernelSet, operands
from scalarbench.native import cpu, toolchain
from scalarbench.pipeline import prepare
from scalarbench.spec import model
from scalarbench.spec.primitives import PRIMITIVES
from support import need

pytestmark = clibrary.amd64

CURVE = PRIMITIVES["curve25519"]
P = CURVE.p
DOUBLES = '#include "curve25519/fma-2x2-12limb/smult.c"\n'
needs_fma = pytest.mark.skipif(bool(cpu.lacks((), paired.FMA)), reason="needs AVX2 and FMA")

# Returns how +-0.75 and +-0.25 of the last place were rounded, which tells the four modes apart.
IN_MODE = """
int in_mode(unsigned control, u8 *q, const u8 *n, const u8 *p) {
  static volatile double probes[] = {0x1.8p-53, -0x1.8p-53, 0x1p-54, -0x1p-54}, sums[4];
  unsigned saved = _mm_getcsr();
  _mm_setcsr(control);
  crypto_scalarmult(q, n, p);
  _mm_setcsr(_mm_getcsr() | 0x1f80);
  FOR(i, 4) sums[i] = (i % 2 ? -1 : 1) + probes[i];
  _mm_setcsr(saved);
  int away = 0;
  FOR(i, 4) away |= (sums[i] > 1 || sums[i] < -1) << i;
  return away;
}
"""
# MXCSR's rounding field (nearest, down, up, toward zero), and which probes round away from zero.
MODES = {0 << 13: 0b0011, 1 << 13: 0b1010, 2 << 13: 0b0101, 3 << 13: 0b0000}
FLUSH_DENORMALS, NO_TRAPS = 0x8040, 0x1F80


@pytest.fixture(scope="module")
def cases():
    rng = random.Random(2125)
    points = [0, 1, 9, P - 1, P - 2, P, 2**255 - 1, 2**256 - 1, 2**254]
    points += [rng.getrandbits(256) for _ in range(40)]
    inputs = [(rng.randbytes(32), x.to_bytes(32, "little")) for x in points]
    return [(n, p, model.scalarmult(CURVE, n, p)[1]) for n, p in inputs]


@needs_fma
@pytest.mark.parametrize(
    ("cc", "flags"),
    [
        *((cc, level) for cc in ("gcc", "clang") for level in toolchain.LEVELS),
        # By default gcc fuses across statements from -O2 up, and clang does not.
        ("gcc", "-O2 -ffp-contract=off"),
        ("clang", "-O2 -ffp-contract=fast"),
    ],
)
def test_doubles_are_right_in_every_rounding_mode(cc, flags, cases, tmp_path):
    need(cc)
    level, *more = flags.split()
    command = toolchain.native(cc, level).command
    path = tmp_path / "doubles.so"
    ladder = paths.SUITE / "curve25519" / "fma-2x2-12limb" / "ladder.S"
    more += ["-DCRYPTO_NAMESPACE(name)=own_##name", "-fPIC", "-shared", ladder]
    clibrary.compile_to(path, DOUBLES + IN_MODE, *command[1:], *more, cc=cc)
    in_mode, q = ctypes.CDLL(path).in_mode, ctypes.create_string_buffer(32)
    for mode, away in MODES.items():
        for control in (mode, mode | NO_TRAPS, mode | NO_TRAPS | FLUSH_DENORMALS):
            for n, p, expected in cases:
                assert in_mode(control, q, n, p) == away
                assert q.raw == expected, f"MXCSR {control:#x}"


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flags",
    [
        "-ffast-math",
        "-Ofast",
        "-funsafe-math-optimizations",
        "-fassociative-math -fno-signed-zeros -fno-trapping-math",
    ],
)
def test_doubles_refuse_to_be_reassociated(cc, flags, tmp_path, capfd):
    arguments = ["-mavx2", "-mfma", "-fsyntax-only", *flags.split()]
    with pytest.raises(subprocess.CalledProcessError):
        clibrary.compile_to(tmp_path / "none", DOUBLES, *arguments, cc=cc)
    assert "build without -f" in capfd.readouterr().err


def test_4x2_takes_any_curve_constant():
    """Through the pipeline, which falls back on Bochs where the CPU has no AVX-512."""
    need("gcc")
    rng = random.Random(42)
    constants = [0, 1, 6, 4318, 2**26 - 1, 2**32 + 1, 2**254, P // 2, P - 3, P - 1]
    constants += [rng.randrange(P) for _ in range(6)]
    table = ",".join(str(byte) for a in constants for byte in a.to_bytes(32, "little"))
    source = f"""{ladders.any_curve("test", "paired_4x2").source}
    KERNEL(each_a) {{
      static const u8 table[] = {{{table}}};
      for (unsigned i = 0; i < sizeof table; i += 32) {{
        number a;
        number_load_reduced(&a, table + i);
        repeat_ladder(out + i, in, count, &a);
      }}
    }}"""

    def multiples(block, _):
        k, x, *_ = operands(block, 32, 255)
        results = [model.montgomery_ladder(P, a, k & ~1, x) for a in constants]
        return b"".join(result.to_bytes(32, "little") for result in results)

    kernels = KernelSet("test", source, [Kernel("each-a", multiples, 1)], paired.AVX512, ("amd64",))
    [entry] = prepare.prepare_one(kernels, toolchain.native("gcc", "-O2"), (), "if needed").entries
    if entry.status == "unsupported":
        pytest.skip(entry.detail)
    assert entry.status == "ok", entry.detail


@needs_fma
def test_counted_operations_follow_from_the_formulas():
    need("gcc")
    counted = {
        f"{each.name}/{kernel.name}": kernel.facts(None)["operations"]
        for each in paired.SETS
        for kernel in each.kernels
        if each.name.startswith("stages/")
    }
    # Flops for one element. A carry is four, and one more where it wraps round p.
    mul, square, chains, carry4 = 144 + 132 + 11, 78 + 66 + 11 + 6, 4 * 14 + 1, 4 * 18 + 1
    linear = 7 * 12 + 2 * 12
    scalar = 5 * mul + 4 * square + 10 * chains + linear
    assert counted["stages/double/scalar"] == counted["stages/double/stage1"] == 255 * scalar
    step = counted["stages/double/stage3"] - counted["stages/double/stage2"]
    assert step == 255 * 8 * (carry4 - chains)
    # The paper has 777,240 flops for stage 4, and at least 516,202 operations on integers.
    assert counted["stages/double/stage4"] == pytest.approx(777_240, rel=0.05)
    assert 516_202 < counted["stages/integer/scalar"] < counted["stages/integer/vectorized"]
