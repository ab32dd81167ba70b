"""Checks a built implementation: checksums, the model's cases, overlaps and alignments."""

import dataclasses
from collections.abc import Iterator, Sequence

from scalarbench.checks import batches, deviations
from scalarbench.checks.calls import ARENA, DISTURBED, Batch, Call, disagreements, misses
from scalarbench.errors import Failure
from scalarbench.native import process
from scalarbench.native.catalog import Implementation
from scalarbench.native.program import Program
from scalarbench.spec import cases
from scalarbench.spec.cases import Case
from scalarbench.spec.primitives import Primitive

_ROUNDS = {"small": 64, "big": 512}


def verify(
    implementation: Implementation,
    program: Program,
    extra: Sequence[Case] = (),
    quick: bool = False,
    listed: bool = False,
) -> str:
    """Raise Failure, or return how a foreign directory deviates from the contract, if it does.

    `quick` is for slow emulators: it takes the small checksum and a sample of the calls.
    `listed` is for a directory's author: a deviation then lists the cases, as a failure does.
    """
    primitive = implementation.primitive
    if not implementation.modelled:
        printed = _checksums(primitive, program, quick)
        program.run("consistent")
        return printed
    sizes = program.run("sizes").decode(errors="replace").split()
    if sizes != [str(primitive.point_bytes), str(primitive.scalar_bytes)]:
        given = " and ".join(sizes[-2:])
        raise Failure(f"api.h gives the sizes {given}, which are not those of {primitive.name}")
    cut = _x_alone if implementation.variant.get("x_alone") else lambda case: case
    if wrong := disagreements(primitive, program, _plain([*map(cut, cases.ordinary(primitive))])):
        raise Failure(wrong)
    batched = batches.offered(program)
    several = [each for single in batched for each in batches.ordinary(primitive, single, quick)]
    several = [dataclasses.replace(each, cases=tuple(map(cut, each.cases))) for each in several]
    if wrong := disagreements(primitive, program, several):
        raise Failure(wrong)
    if implementation.kind == "peer":
        # Libraries refuse some of the contract's inputs by design.
        return ""
    printed = _checksums(primitive, program, quick)
    calls = [*_plain([*cases.hard(primitive), *extra]), *placements(primitive)]
    several = [each for single in batched for each in batches.hard(primitive, single, extra, quick)]
    hard: list[Call | Batch] = [*calls[:: 4 if quick else 1], *several]
    if implementation.kind == "foreign" and not listed:
        wrong = deviations.in_words(primitive, misses(primitive, program, hard))
    else:
        wrong = disagreements(primitive, program, hard)
    wrong = "; ".join(filter(None, [wrong, printed]))
    if wrong and implementation.kind != "foreign":
        raise Failure(wrong)
    return wrong


def extent(implementation: Implementation) -> str:
    """How far `verify` goes, where that is less than usual."""
    if implementation.modelled:
        return ""
    if any(implementation.primitive.checksum(size) for size in _ROUNDS):
        return "checked by the checksums beside it, and no further"
    return "has no checksums beside it: checked for agreement of both sides, and no further"


def _checksums(primitive: Primitive, program: Program, quick: bool) -> str:
    """Raise Failure, or return a sentence on what the directory prints, if it does."""
    printed = b""
    for size in ["small"] if quick else _ROUNDS:
        done = program.transcript("checksum", _ROUNDS[size])
        if len(done.stdout) != 32:
            raise Failure(DISTURBED)
        found = done.stdout.hex()
        try:
            expected = primitive.checksum(size)
        except FileNotFoundError as error:
            raise Failure(f"{error.filename} is missing; this directory gives {found}") from error
        if expected not in ("", found):
            raise Failure(f"wrong answer: SUPERCOP's checksum{size} differs: it gives {found}")
        printed = printed or done.stderr
    return f"prints: {process.first_line(printed)}" if printed else ""


def placements(primitive: Primitive) -> Iterator[Call]:
    """Every alignment, each buffer against each guard page, and overlaps whole and partial."""
    size, scalar_size = primitive.point_bytes, primitive.scalar_bytes
    for case in cases.ordinary(primitive)[:2]:
        for i in range(64):
            yield Call(case, "unaligned buffers", 1024 + i, 2048 + 3 * i % 64, 3072 + 5 * i % 64)
        yield Call(case, "output at the edge of a page", q=0)
        yield Call(case, "output at the edge of a page", q=ARENA - size)
        yield Call(case, "scalar at the edge of a page", n=0)
        yield Call(case, "scalar at the edge of a page", n=ARENA - scalar_size)
        yield Call(case, "point at the edge of a page", p=0)
        yield Call(case, "point at the edge of a page", p=ARENA - size)
        for shift in (0, -1, 1, -8, 8, -31, 31):
            partly = "partly " if shift else ""
            yield Call(case, f"output {partly}overlaps the scalar", q=2048 + shift)
            yield Call(case, f"output {partly}overlaps the point", q=3072 + shift)
    point = cases.ordinary(primitive)[0].result
    shared = cases.case(primitive, "", point[:scalar_size], point)
    yield Call(shared, "the scalar overlaps the point", n=3072)
    yield Call(shared, "all three buffers overlap", q=3072, n=3072)


def _x_alone(case: Case) -> Case:
    """The case, with no y in the result of an exchange."""
    x = case.result[: len(case.result) // 2]
    return dataclasses.replace(case, result=x) if case.point else case


def _plain(chosen: Sequence[Case]) -> list[Call]:
    return [Call(case, case.label) for case in chosen]
