"""Says in plain words how other people's code departs from the contract.

Much of it does so by design, and documents that: only a result that is wrong is called so.
"""

from collections.abc import Iterator, Sequence

from scalarbench.checks.calls import Miss
from scalarbench.spec import model
from scalarbench.spec.cases import Case
from scalarbench.spec.primitives import Primitive

INVALID_POINTS = "does not refuse invalid points"
IDENTITY = "does not refuse the identity as a result"


def in_words(primitive: Primitive, misses: Sequence[Miss]) -> str:
    """Short clauses, the gravest first; empty if there is no miss."""
    strays = [miss.stray for miss in misses if miss.stray]
    clauses = {clause for miss in misses if not miss.stray for clause in _clauses(primitive, miss)}
    if {INVALID_POINTS, IDENTITY} <= clauses:
        clauses -= {INVALID_POINTS, IDENTITY}
        clauses.add(f"{INVALID_POINTS}, or the identity as a result")
    return "; ".join([*strays[:1], *sorted(clauses, key=lambda c: (not c.startswith("wrong"), c))])


def _clauses(primitive: Primitive, miss: Miss) -> Iterator[str]:
    if "overlap" in miss.label or "the output is" in miss.label:
        yield "does not allow buffers to overlap"
        return
    for case, result in zip(miss.cases, miss.results, strict=True):
        right = result.startswith(case.result)
        if case.returns and not miss.returns:
            yield IDENTITY if _has_valid_point(primitive, case) else INVALID_POINTS
        elif case.returns and not right:
            yield "does not zero a result that it refuses"
        elif miss.returns and not any(each.returns for each in miss.cases):
            yield "refuses some inputs that the contract accepts"
        elif not right:
            yield _wrong(primitive, miss, case)


def _wrong(primitive: Primitive, miss: Miss, case: Case) -> str:
    point = int.from_bytes(case.point or b"", "little")
    if not primitive.whole_point and point >> primitive.scalar_bits:
        return "does not ignore the point's top bits"
    if len(miss.cases) > 1:
        return "wrong answer in some batches"
    if "unaligned" in miss.label:
        return "wrong answer in unaligned buffers"
    return f"wrong answer on some unusual {'scalars' if 'scalar' in case.label else 'inputs'}"


def _has_valid_point(primitive: Primitive, case: Case) -> bool:
    return not model.scalarmult(primitive, primitive.scalar(1), case.point or primitive.base)[0]
