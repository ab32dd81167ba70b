"""The check `arithmetic`: each part refutes a planted fault, and what it cannot prove it says."""

import platform

import pytest

from planted import edited, verdict_of
from scalarbench.checks.deep import arithmetic
from scalarbench.proofs.arithmetic import proof
from scalarbench.proofs.arithmetic.residues import Residues
from scalarbench.proofs.claims import laws
from scalarbench.spec.primitives import PRIMITIVES
from support import need

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="the proof reads x86-64 intrinsics"
)

PORTABLE, MULX, P256 = (
    "curve25519/portable-radix51",
    "curve25519/mulx-4limb",
    "nistp256/portable-5limb",
)
# The directory, a header of common/ with a text in it and its replacement, and the part that fails.
# `bounds` passes all of these.
FAULTS = {
    "a carry wraps by 18": (
        PORTABLE,
        ("field/parts/p25519_scalar.h", "*= 19", "*= 18"),
        "ladder_step",
    ),
    "a difference adds no multiple of p": (
        PORTABLE,
        ("field/parts/p25519_scalar.h", "(i ? 0 : 18)", "(i ? 0 : 17)"),
        "ladder_step",
    ),
    "the other curve's constant": (
        PORTABLE,
        ("curve/rfc7748.h", "(CURVE_A - 2) / 4", "(CURVE_A + 2) / 4"),
        "ladder_step",
    ),
    "a state that loses its multiple by x1": (
        "p261k/ifma-8x1-6limb",
        ("curve/two_products_kummer.h", "G, H1, G1, H1, G, G", "G, H1, G, H1, G, G"),
        "ladder_step",
    ),
    "a subtraction that keeps the sign of T": (
        f"{PORTABLE}-comb",
        ("curve/scalar_comb.h", "fe_swap(&f, &g, negative);", ""),
        "extended_add",
    ),
    "a table's words lose a wrong multiple of p": (
        P256,
        ("field/p256.h", "1 << 24}", "1 << 23}"),
        "comb_element",
    ),
    "a loop on five limbs that never exchanges A and B": (
        "nistp256/ifma-4x1-6limb",
        ("curve/coz_radix52.h", "vec_quad(0, -1, -1, -1)", "vec_quad(0, -1, 0, 0)"),
        "ladder_step",
    ),
    "a doubling for another a": (
        P256,
        ("curve/jacobian.h", "fe_add(r, &s, &t);", "fe_sub(r, &s, &t);"),
        "point_double",
    ),
    "Montgomery's constant": (P256, ("field/p256.h", "0x2ffff}", "0x2fffe}"), "fe_from_number"),
    "a table's entry": (
        MULX,
        ("tables/ladder25519.inc", "\n{\n{{0x", "\n{\n{{1+0x"),
        "precomputed",
    ),
    "a carry lost in a product": (
        MULX,
        ("field/p25519_mulx.h", 'AT(b, 3)) ADC(t4, "$0")', "AT(b, 3))"),
        "ladder_double",
    ),
    "a carry lost in a sum of whole words": (
        "jac256189/amd64-window",
        ("field/parts/saturated.h", "ADD4(LOW4, WORD(RAX))", "ADD(T0, RAX)"),
        "fe_add",
    ),
    "a batch's look-up in the wrong half": (
        "curve25519/ifma-8x1-5limb",
        ("vec/wide.h", "half[0], half[1]", "half[1], half[0]"),
        "wide_lookup32",
    ),
    "no last subtraction of p": (
        PORTABLE,
        ("number.h", "  number_sub_p(&r, (i64)(~number_below_p(&r) & 1));\n", ""),
        "number_reduce",
    ),
    "a stored word from the wrong place": (
        PORTABLE,
        ("number.h", "number_bits(n, 32 * i, 32)", "number_bits(n, 32 * i, 31)"),
        "number_store",
    ),
}
# A text in divide.h, and its replacement.
DIVISIONS = {
    "a step that never swaps back": ('"cmovae %[next_excess]', '"cmovb %[next_excess]'),
    "a step too few": ("P_BITS + 4096) / 4096", "P_BITS) / 4096"),
    "a multiple of p that leaves a remainder": ("FOR(i, 5) inverse", "FOR(i, 3) inverse"),
    "a row's top digit is cut": ("r->v[i] = (i64)s->sum;", "r->v[i] = (i64)s->sum & DIGIT_MASK;"),
    "matrices multiplied wrongly": ("t.q * all.v + t.r * all.r", "t.q * all.v + t.r * all.q"),
    "delta starts again": ("DIVSTEPS_FIRST, NULL);", "DIVSTEPS_FIRST, NULL); excess = 0;"),
    "delta starts at 3/2": ("i64 excess = 0;", "i64 excess = 1;"),
    "a state that falls behind": ("next = state, state = update.to;", ""),
    "a low digit without its carry": ("(u64)(first >> DIGIT_BITS)", "(u64)(first >> 61)"),
    "a piece is taken twice": ("done + extra < due", "done + extra < due + (step == 10)"),
    "the last sign is another bit": ("state) >> 1 & 1", "state) >> 2 & 1"),
    "the quotient is not reduced": ("  number_reduce(r);", ""),
}
FAULTS |= {
    f"division: {name}": (PORTABLE, ("divide.h", *edit), "number_divide")
    for name, edit in DIVISIONS.items()
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_refuted(name):
    need("clang")
    directory, edit, part = FAULTS[name]
    report = proof.prove(proof.Subject.of(edited(directory, *edit)), only=lambda name: name == part)
    assert [text.partition(":")[0] for text in report.refuted] == [part], report


def test_the_check_reports_a_fault():
    need("clang")
    directory, edit, part = FAULTS["the other curve's constant"]
    found = verdict_of("arithmetic", edited(directory, *edit))
    assert found == f"fail: {part}: the double is wrong"


def test_a_formula_without_a_claim_is_not_proved():
    need("clang")
    edit = "curve/parts/ladder_scalar.h", "  x3 = x1;\n", "  x3 = x1;\n  fe_square(&z3, &x1);\n"
    found = verdict_of("arithmetic", edited(PORTABLE, *edit))
    assert found.startswith("fail: declared proved, but not proved: ladder: ")


def test_without_its_tools_the_check_is_skipped(monkeypatch):
    need("clang")
    monkeypatch.setattr(arithmetic, "TOOLS", {"no_such_solver": "no-such-solver"})
    assert verdict_of("arithmetic", edited(PORTABLE)).startswith("skipped: the module no_such")


@pytest.mark.parametrize("name", ["curve25519", "curve448", "p261", "p2519"])
def test_montgomerys_formulas_are_the_group_law(name):
    """The ladders are proved equal to these formulas."""
    primitive, residues = PRIMITIVES[name], Residues(PRIMITIVES[name].p)
    curve, line = (
        laws.Cubic(int(primitive.curve["A"]), 1, 0),
        laws.Line(int(primitive.curve["A"]), None),
    )
    p, q = [(residues.variable(), residues.variable()) for _ in range(2)]
    residues.relations += [curve.equation(p), curve.equation(q)]
    difference = curve.add(p, (q[0], -q[1]))[0]
    pairs = [
        (line.double((p[0], 1)), curve.double(p)),
        (line.add((p[0], 1), (q[0], 1), (difference.top, difference.bottom)), curve.add(p, q)),
    ]
    for found, (wanted, _) in pairs:
        assert residues.reduced(found[1]) != 0
        assert residues.reduced((laws.Ratio(*found) - wanted).top) == 0
