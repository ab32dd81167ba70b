"""A call leaves nothing that depends on its input, on the stack or in a register."""

import pytest

import libdriver
from libdriver import BATCH, CURVES, FIXED_BATCH, KEYPAIR, LEVELS, Request, single, turned
from scalarbench.native import bochs, library
from scalarbench.spec import cases
from support import need


def residues(machine, curve, with_keypair=True):
    """For each operation, the stacks and the sets of registers that different secrets left."""
    ordinary, r = cases.ordinary(curve.primitive), curve.primitive.r
    scalars = [libdriver.scalar(curve, int.from_bytes(c.scalar, "little") % r) for c in ordinary]
    pairs = [(n, turned(curve, c.result)) for n, c in zip(scalars[:3], ordinary, strict=False)]
    groups = [[single(curve, n, p) for n, p in pairs], [single(curve, n) for n, _ in pairs]]
    for count in (3, 9) if machine.is_slow else (1, 2, 3, 5, 9, 70):
        for operation in BATCH, FIXED_BATCH:
            groups.append([Request(operation, (n,) * count, (p,) * count) for n, p in pairs])
    if curve.encoding == "sec1":
        groups.append([libdriver.ecdh(curve, n, libdriver.compressed(p)) for n, p in pairs])
    # Bochs has no randomness to give.
    if with_keypair and not isinstance(machine.program, bochs.Emulated):
        groups.append([Request(KEYPAIR, (n,), (p,)) for n, p in pairs])
    for group in groups:
        replies = machine.ask(group)
        assert len({reply.result for reply in replies}) == len(pairs)
        yield {reply.stack for reply in replies}, {reply.registers for reply in replies}


def assert_wiped(machine, curve):
    for stacks, registers in residues(machine, curve):
        assert (len(stacks), len(registers)) == (1, 1)


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("where", libdriver.PLACES)
def test_nothing_secret_stays_behind(name, where):
    assert_wiped(libdriver.machine(CURVES[name], where), CURVES[name])


def test_nor_does_it_under_clang_with_a_distributions_flags():
    need("cmake", "make", "clang")
    flags = "-O2 -g -flto -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection"
    chosen = [curve for curve in CURVES.values() if curve.name in ("x25519", "p256")]
    prefix = library.install("clang", chosen, [f"-DCMAKE_C_FLAGS={flags} -Werror"])
    for curve in chosen:
        for level in LEVELS:
            assert_wiped(libdriver.at_level(level, libdriver.driver(curve, prefix)), curve)


def test_the_same_code_without_the_wipe_leaves_both():
    curve = CURVES["x25519"]
    operations = ("variable", "fixed", "batch", "fixed_batch")
    names = [f"scalarmult_internal_x25519_portable_{name}" for name in operations]
    path = libdriver.driver(curve, libdriver.installed(), names=names)
    for stacks, registers in residues(
        libdriver.at_level("portable", path), curve, with_keypair=False
    ):
        assert len(stacks) > 1 and len(registers) > 1
