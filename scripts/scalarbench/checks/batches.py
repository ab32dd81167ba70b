"""The batches on which the batch entry points are checked.

`single` is the operation of which they are batches: VARIABLE for exchanges, FIXED for keys.
"""

import random
from collections.abc import Iterator, Sequence

from scalarbench.checks.calls import Batch
from scalarbench.native.program import Program
from scalarbench.operations import FIXED, SINGLE, Operation
from scalarbench.spec import cases
from scalarbench.spec.cases import Case
from scalarbench.spec.primitives import Primitive

# Every remainder for up to 32 lanes, and both sides of each likely size of an internal chunk.
COUNTS = (*range(35), 47, 48, 49, 63, 64, 65, 100, 127, 128, 129, 255, 256, 257, 1031)
QUICK_COUNTS = (0, 1, 3, 9)


def offered(program: Program) -> list[Operation]:
    """The single operations for which the directory in this program has a batch entry point."""
    names = program.run("batches").decode().split()
    return [single for single in SINGLE if single.name in names]


def good(primitive: Primitive, single: Operation, count: int) -> Batch:
    """That many random scalars on points of prime order, in an order that has no period."""
    ordinary = cases.ordinary(primitive)
    label = "random scalars" if single == FIXED else "random points"
    points = [None] if single == FIXED else [c.result for c in ordinary[:2]]
    pool = [cases.case(primitive, label, c.scalar, p) for c in ordinary for p in points]
    return Batch(single, tuple(random.Random(count).choices(pool, k=count)), label)


def ordinary(primitive: Primitive, single: Operation, quick: bool = False) -> list[Batch]:
    """What must be right before a batch is timed."""
    return [good(primitive, single, count) for count in (QUICK_COUNTS if quick else COUNTS)]


def exceptional(primitive: Primitive, single: Operation) -> list[Case]:
    """The inputs most likely to spoil their neighbours, as through a shared inversion."""
    pool = _of(single, cases.hard(primitive))
    if single != FIXED:
        return [case for case in pool if "small order" in case.label]
    refused = [case for case in pool if case.returns]
    return refused + [case for case in pool if "comb" in case.label or "extreme" in case.label]


def among(primitive: Primitive, single: Operation, case: Case, position: int, count: int) -> Batch:
    """One case at that position among good ones."""
    others = good(primitive, single, count - 1).cases
    return Batch(single, (*others[:position], case, *others[position:]), f"one {case.label}")


def hard(
    primitive: Primitive, single: Operation, extra: Sequence[Case] = (), quick: bool = False
) -> list[Batch]:
    """The hard cases and those of `extra` among good ones, and each placement of the arrays."""
    odd = exceptional(primitive, single)
    if quick:
        return [among(primitive, single, odd[0], 2, 5), *_placements(primitive, single, 3)]
    pool = _of(single, [*cases.hard(primitive), *extra])
    random.Random(0).shuffle(pool)
    batches = [Batch(single, (*pool[i : i + 37],), "hard cases") for i in range(0, len(pool), 37)]
    for count in (1, 2, 3, 5, 8, 17):
        batches += [among(primitive, single, odd[i % len(odd)], i, count) for i in range(count)]
    for i, case in enumerate(odd[:8]):
        batches.append(among(primitive, single, case, 7 * i, 70))
        batches.append(Batch(single, (case,) * 9, f"{case.label} throughout"))
    for count in (0, 1, 2, 3, 5, 7, 8, 13, 67):
        batches += _placements(primitive, single, count)
    return batches


def _of(single: Operation, pool: Sequence[Case]) -> list[Case]:
    return [case for case in pool if (case.point is None) == (single == FIXED)]


def _placements(primitive: Primitive, single: Operation, count: int) -> Iterator[Batch]:
    chosen = good(primitive, single, count).cases
    yield Batch(single, chosen, "unaligned arrays", shift=2 * count + 1)
    if single != FIXED:
        yield Batch(single, chosen, "the output is the points", q_is="p")
    if primitive.scalar_bytes == primitive.point_bytes:
        yield Batch(single, chosen, "the output is the scalars", q_is="n")
    for order in ("qnp", "npq", "pqn"):
        yield Batch(single, chosen, "at the edge of a page", order, shift=0)
        yield Batch(single, chosen, "at the edge of a page", order, at_end=True)
