"""The proof of limb bounds: it finds planted faults, and gives the bounds that a paper derived."""

import math
import platform

import pytest

from planted import edited, verdict_of
from scalarbench.kernels import kernel
from scalarbench.native.catalog import with_common
from scalarbench.proofs.bounds import integers, proof, words
from scalarbench.proofs.bounds.memory import Block
from support import need

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="the proof reads x86-64 intrinsics"
)

CUT, INEXACT, UNSET = "is cut to", "a double needs", "uninitialized memory is read"
PORTABLE = "curve25519/portable-radix51"
# The directory, a header of common/, a text in it and its replacement, and what the proof must say.
FAULTS = {
    "Karatsuba's columns overflow without the fast carry": (
        "curve25519/avx2-4x1-9limb",
        ("field/fe4_p25519_karatsuba.h", "OPERAND_SIZE 1", "OPERAND_SIZE 3"),
        CUT,
    ),
    "19 times a limb is truncated by the multiplier": (
        "curve25519/avx2-4x1-10limb",
        ("field/fe4_schoolbook.h", "EARLY_FITS(3) ? 3", "EARLY_FITS(3) ? 7"),
        "cut to 32 unsigned bits",
    ),
    "a subtraction adds too small a multiple of p": (
        "curve25519/portable-radix51",
        ("field/parts/p25519_scalar.h", "a->v[i] + 2 * (", "a->v[i] + ("),
        "a value in [-",
    ),
    "a difference of five limbs adds too small a multiple of p": (
        "nistp256/ifma-4x1-6limb",
        ("curve/coz_radix52.h", "quad52_zero(6, i)", "quad52_zero(5, i)"),
        "a value in [-",
    ),
    "a squeezed subtraction borrows from its neighbour": (
        "p261/avx2-4x1-10limb",
        ("field/parts/fe4_limbs.h", "vec_all((size + 1) *", "vec_all(size *"),
        "a value in [-",
    ),
    "a carry is left out, so that limbs grow from step to step": (
        "p2663k/avx2-4x1-10limb",
        ("field/fe4_schoolbook.h", "2, 4, 6, 8, 0\n", "2, 4, 6, 8\n"),
        "cut to 32 unsigned bits",
    ),
    "a signed column overflows": (
        "e521/portable-schoolbook",
        ("field/parts/signed_linear.h", "= a->v[i] + b->v[i];", "= 65 * a->v[i] + b->v[i];"),
        "overflows",
    ),
    "an operand of IFMA passes 52 bits": (
        "curve25519/ifma-4x1-5limb",
        ("field/fe4_ifma.h", "fv_square(fv_carry(x))", "fv_square(x)"),
        "cut to 52 unsigned bits",
    ),
    "a product of uncarried doubles is inexact": (
        "curve25519/fma-2x2-12limb",
        ("curve/ladder_2x2.h", "&f, AS_THEY_ARE);", "&(tuple){0}, AS_THEY_ARE);"),
        INEXACT,
    ),
    "a split product's start is too small": (
        "p261/fma-4x1-6limb",
        ("field/parts/fv_doubles.h", "fv_position(k + 1) + 53", "fv_position(k + 1) + 44"),
        INEXACT,
    ),
    "a carry's constant is too small": (
        "p261/fma-4x1-6limb",
        ("field/parts/fv_doubles.h", "fv_position(k) + 51", "fv_position(k) + 1"),
        INEXACT,
    ),
    "a secret index": (
        "p2519/ref",
        ("curve/xonly.h", "k[0] &=", "k[n[0] & 1] &="),
        "depends on a secret",
    ),
    "a carry and its mask take different values": (
        PORTABLE,
        (
            "field/parts/p25519_scalar.h",
            "(u64)(t[i] >> fe_width(i))",
            "(u64)((t[i] + 1) >> fe_width(i))",
        ),
        CUT,
    ),
    "bytes of the scalar are not copied": (
        PORTABLE,
        ("curve/xonly.h", "memcpy(k, n, P_BYTES)", "memcpy(k, n, P_BYTES - 2)"),
        UNSET,
    ),
    "the first swap is not set": (
        PORTABLE,
        ("curve/parts/ladder_scalar.h", "u64 previous = 0;", "u64 previous; previous &= 1;"),
        UNSET,
    ),
    "a limb that is always negative is read as unsigned": (
        PORTABLE,
        (
            "field/parts/p25519_scalar.h",
            "(column)a->v[i] * c",
            "(column)(a->v[i] - (1ull << 56)) * c",
        ),
        "a value in [-",
    ),
    "an operand that is always too long is cut": (
        "curve25519/portable-10limb",
        (
            "field/parts/p25519_scalar.h",
            "(column)a->v[i] * c",
            "(column)(limb)(a->v[i] + (1ull << 33)) * c",
        ),
        "cut to 32 unsigned bits",
    ),
    "a division branches on its divisor": (
        PORTABLE,
        ("divide.h", "  number_reduce(r);", "  if (z->v[0] & 1) number_reduce(r);"),
        "depends on a secret",
    ),
    "a number is stored past its end": (
        PORTABLE,
        ("number.h", "memcpy(bytes, words, P_BYTES)", "memcpy(bytes, words, P_BYTES + 8)"),
        "out of bounds",
    ),
    "the fixed-base call writes nothing": (
        PORTABLE,
        ("curve/xonly.h", "return crypto_scalarmult(q, n, base);", "return base[0] - BASE_X;"),
        UNSET,
    ),
    "the fixed-base call passes a point of one byte": (
        PORTABLE,
        ("curve/xonly.h", "base[P_BYTES] =", "base[1] ="),
        "out of bounds",
    ),
    "an input is overwritten": (
        PORTABLE,
        ("curve/xonly.h", "memcpy(k, n, P_BYTES);", "memcpy(k, n, P_BYTES), *(u8 *)n = 0;"),
        "is overwritten",
    ),
    "a secret index beside saturated arithmetic": (
        "curve25519/mulx-4limb",
        ("curve/ladder_precomputed.h", "mu[i - CLEARED_BITS]", "mu[previous]"),
        "depends on a secret",
    ),
    "a batch leaves a result unwritten": (
        "curve25519/fma-4x1-6limb",
        ("curve/parts/batch_core.h", "first = grouped;", "first = grouped + 1;"),
        UNSET,
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found_with_its_place(name):
    need("clang")
    directory, edit, message = FAULTS[name]
    implementation = edited(directory, *edit)
    fault = proof.prove(implementation.files(), implementation.features, implementation.primitive)
    assert message in fault
    assert ".h:" in fault or message == UNSET
    assert not fault.startswith(proof.CANNOT_FOLLOW)


def test_code_that_it_cannot_follow_is_not_proved():
    need("clang")
    edit = "curve/xonly.h", "memcpy(k, n, P_BYTES);", 'memcpy(k, n, P_BYTES); __asm__("pause");'
    found = verdict_of("bounds", edited(PORTABLE, *edit))
    assert "declared proved, but not proved: the proof cannot follow the instruction pause" in found


def test_it_uses_the_clang_that_is_named():
    """Releases from 18 on write a constant initializer in another way."""
    need("clang-19")
    edit = "curve/xonly.h", "#pragma once", "#if __clang_major__ != 19\n#error\n#endif"
    nine_limbs = edited("curve25519/avx2-4x1-9limb", *edit)
    assert verdict_of("bounds", nine_limbs, compilers=["gcc", "clang-19"]) == "pass"


def test_the_check_reports_a_fault():
    need("clang")
    directory, edit, message = FAULTS["a subtraction adds too small a multiple of p"]
    assert verdict_of("bounds", edited(directory, *edit)).startswith(f"fail: {message}")


# The paper's eleven sums. The shipped product has the same w2 to w8, and groups the others
# differently.
COLUMNS = """
void columns(vec w[11], const fe4 *x, const fe4 *y) {
  fe4_columns shipped = fe4_mul_columns(*x, *y);
  FOR(i, 9) w[i] = shipped.v[i];
  FOR(i, 2) {
    vec coefficients[5];
    fe4_coefficients(coefficients, x, y, 3 + i);
    w[9 + i] = coefficients[2];
  }
  w[0] = fe4_add_long_times(w[0], vec_sub(shipped.v[9], w[9]), 19);
  w[1] = vec_sub(w[1], fe4_add_long_times(vec_zero(), w[10], 19));
}
"""


def test_it_reproduces_the_bounds_of_hisil_egrice_and_yassi():
    """Their inequalities (11), for limbs up to 173 above the radix."""
    need("clang")
    source = kernel.includes("common/prime/p25519.h", "common/field/fe4_p25519_karatsuba.h")
    files = with_common({"smult.c": (source + COLUMNS).encode()})
    machine = proof.machine_for(proof.emit(files, ["avx2"]))
    w, x, y = Block(11 * 32), Block(9 * 32), Block(9 * 32)
    for block in x, y:
        for lane in range(9 * 4):
            block.write(8 * lane, 8, integers.limb(0, 2 ** (28 + (lane // 4 % 3 == 0)) + 172))
    machine.summarizes = False
    machine.call("columns", (w, 0), (x, 0), (y, 0))
    sums = [integers.tighten(words.number(w.read(32 * i, 8), 64)) for i in range(11)]
    assert all(each.lo == 0 for each in sums)
    rounded_up = [math.ceil(100 * math.log2(each.hi)) / 100 for each in sums]
    paper = [63.29, 63.29, 63.88, 63.91, 62.95, 62.98, 62.59, 61.05, 60.17, 59.59, 57.59]
    assert rounded_up == paper
