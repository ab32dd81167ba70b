"""The field test finds planted faults, and its inputs are what they claim to be."""

import random
import re

import pytest

from planted import edited, verdict_of
from scalarbench import paths
from scalarbench.checks.fieldtest import expressions, operands
from scalarbench.native import catalog, makeup
from scalarbench.spec.primitives import PRIMITIVES
from support import need

# The directory, a header of common/ with a text in it and its replacement, and what must be wrong.
FAULTS = {
    "a batch of division steps too few": (
        "curve25519/portable-radix51",
        ("divide.h", "batch < DIVSTEP_BATCHES", "batch < DIVSTEP_BATCHES - 1"),
        "divide(b, a)",
    ),
    "no last subtraction of p": (
        "p261/ref",
        ("number.h", "  number_sub_p(&r, (i64)(~number_below_p(&r) & 1));\n", ""),
        "",
    ),
    "a slip in Fermat's chain": (
        "e521/portable-gs",
        ("field/p521_fermat.h", "&t, 7, &ones7", "&t, 6, &ones7"),
        "fermat(a)",
    ),
    "a carry lost in assembly": (
        "ted256189/amd64-window",
        ("field/p256189_amd64.h", 'WRAP_IF("nc", ADD4', 'WRAP_IF("no", ADD4'),
        "",
    ),
    "columns that overflow only at extreme limbs": (
        "curve25519/avx2-4x1-9limb",
        ("field/fe4_p25519_karatsuba.h", "OPERAND_SIZE 1", "OPERAND_SIZE 3"),
        "mul(hadamard",
    ),
    "a split product's start too small for extreme limbs": (
        "p261/fma-4x1-6limb",
        ("field/parts/fv_doubles.h", "fv_position(k + 1) + 53", "fv_position(k + 1) + 44"),
        "mul(",
    ),
    "a wrong wrap in a paired square": (
        "curve25519/avx2-2x2-10limb",
        ("field/parts/paired.h", "last, wrapped, LANES_BD", "last, wrapped, LANES_B"),
        "carry(square(a))",
    ),
    "a lift too small for the largest operands": (
        "e521/ifma-4x2-12limb",
        ("field/p521_quad_ifma.h", "limb_of_zero(i, 3)", "limb_of_zero(i, 2)"),
        "negate(sum(a, 7))",
    ),
}


def field_verdict(implementation):
    need("gcc", *["bochs-bin"] * bool(implementation.unsupported))
    return verdict_of("field", implementation)


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(name):
    directory, edit, expression = FAULTS[name]
    found = field_verdict(edited(directory, *edit))
    assert found.startswith("fail: ")
    assert expression in found.partition(" is wrong for a = 0x")[0] != found


def test_avx512_fields_can_be_tested_in_bochs():
    need("gcc", "bochs-bin")
    assert verdict_of("field", edited("p261/ifma-8x1-6limb"), "forced") == "pass"


def test_every_directory_has_a_field_with_expressions():
    for implementation in catalog.ours():
        headers = {name.removeprefix("common/") for name in implementation.files()}
        found = expressions.for_headers(headers, makeup.INTERFACES)
        fields = {interface for interface, chosen in found.items() if chosen}
        assert fields >= set(implementation.variant["fields"]), implementation.name
    named = {header for table in expressions.EXPRESSIONS.values() for header in table}
    assert all((paths.COMMON / header).is_file() for header in named)


@pytest.mark.parametrize("p", sorted({each.p for each in PRIMITIVES.values()}))
def test_slow_inputs_are_slower_than_random_ones_and_within_the_bound(p):
    rng = random.Random(p)
    usual = max(operands.division_steps(p, rng.randrange(p)) for _ in range(300))
    formula = re.search(r"DIVSTEPS_NEEDED = (.*),", (paths.COMMON / "divide.h").read_text())[1]
    needed = eval(formula.replace("/", "//"), {"P_BITS": p.bit_length()})
    assert 4096 * needed >= 9437 * p.bit_length() + 1
    for g in operands.slow_inputs(p):
        assert g < p
        assert usual < operands.division_steps(p, g) <= needed
