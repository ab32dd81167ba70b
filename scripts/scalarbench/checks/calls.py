"""Has the driver make calls, and judges its replies. drivers/requests.h is the other end."""

import enum
import io
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scalarbench.errors import Failure
from scalarbench.native.program import Program
from scalarbench.operations import FIXED, Operation
from scalarbench.spec.cases import Case
from scalarbench.spec.primitives import Primitive

# The buffers of a single call lie in one page between two guards.
ARENA = 4096
DISTURBED = "exits early, or disturbs the driver's input or output"
_STATUS = struct.Struct("<iB")


class _Fault(enum.IntEnum):
    NONE = 0
    CLOBBERED = 1
    GUARD_READ = 2
    GUARD_WRITTEN = 3


@dataclass(frozen=True)
class Call:
    """A case with the offsets of q, n and p in the arena."""

    case: Case
    label: str
    q: int = 1024
    n: int = 2048
    p: int = 3072


@dataclass(frozen=True)
class Batch:
    """Cases for one call of the entry point for batches of `single`.

    Its arena has room for the largest batch among the calls, in three equal parts. `order` deals
    them to the arrays. Each array starts `shift` bytes into its part, or ends where the part does.
    The first part starts at a guard, and the last ends at one.
    """

    single: Operation
    cases: tuple[Case, ...]
    label: str
    order: str = "qnp"
    shift: int = 64
    at_end: bool = False
    # "n" or "p", if q is that array.
    q_is: str = ""


@dataclass(frozen=True)
class _Request:
    header: bytes
    cases: Sequence[Case]
    label: str
    # From "output", "scalar" and "point" to the bytes of the arena that each takes.
    buffers: dict[str, range]


@dataclass(frozen=True)
class Miss:
    """A call that went wrong."""

    label: str
    cases: Sequence[Case]
    returns: int
    results: Sequence[bytes]
    # Its access beside a buffer, if it made one. It then has no answer.
    stray: str = ""


def disagreements(primitive: Primitive, program: Program, calls: Sequence[Call | Batch]) -> str:
    """A sentence that lists the calls that went wrong; empty if none did."""
    # A stray access is the worse fault, and must not be cut off.
    found = sorted(misses(primitive, program, calls), key=lambda miss: not miss.stray)
    labels = [*dict.fromkeys(m.label + (f" ({m.stray})" if m.stray else "") for m in found)]
    listed = "; ".join(labels[:4]) + ("; ..." if len(labels) > 4 else "")
    return f"wrong answer in {len(found)} of {len(calls)} cases: {listed}" if found else ""


def misses(primitive: Primitive, program: Program, calls: Sequence[Call | Batch]) -> list[Miss]:
    found: list[Miss] = []
    if singles := [_single(primitive, call) for call in calls if isinstance(call, Call)]:
        found += _misses(primitive, program, ["call"], singles)
    if batches := [call for call in calls if isinstance(call, Batch)]:
        item = max(primitive.point_bytes, primitive.scalar_bytes)
        largest = max(len(batch.cases) * item + batch.shift for batch in batches)
        part = (largest // ARENA + 1) * ARENA
        requests = [_batch(primitive, batch, part) for batch in batches]
        found += _misses(primitive, program, ["batch", 3 * part], requests)
    return found


def _buffers(primitive: Primitive, count: int, q: int, n: int, p: int) -> dict[str, range]:
    return {
        "output": range(q, q + count * primitive.point_bytes),
        "scalar": range(n, n + count * primitive.scalar_bytes),
        "point": range(p, p + count * primitive.point_bytes),
    }


def _single(primitive: Primitive, call: Call) -> _Request:
    fixed, offsets = call.case.point is None, (call.q, call.n, call.p)
    label = call.label + (", fixed base" if fixed else "")
    header = struct.pack("<4H", fixed, *offsets)
    return _Request(header, [call.case], label, _buffers(primitive, 1, *offsets))


def _batch(primitive: Primitive, batch: Batch, part: int) -> _Request:
    count, starts = len(batch.cases), {}
    for i, array in enumerate(batch.order):
        length = count * (primitive.scalar_bytes if array == "n" else primitive.point_bytes)
        starts[array] = (i + 1) * part - length if batch.at_end else i * part + batch.shift
    offsets = starts[batch.q_is or "q"], starts["n"], starts["p"]
    fixed = batch.single == FIXED
    header = struct.pack("<5I", fixed, count, *offsets)
    label = f"batch of {count}{' keys' if fixed else ''}, {batch.label}"
    buffers = _buffers(primitive, count, *offsets)
    if fixed:
        del buffers["point"]
    return _Request(header, batch.cases, label, buffers)


def _misses(
    primitive: Primitive, program: Program, command: Sequence[object], requests: Sequence[_Request]
) -> Iterator[Miss]:
    parts = []
    for request in requests:
        parts += [request.header, *(case.scalar for case in request.cases)]
        parts += [case.point or primitive.base for case in request.cases]
    output = program.run(*command, stdin=b"".join(parts))
    if len(output) != sum(_STATUS.size + len(each.buffers["output"]) for each in requests):
        raise Failure(DISTURBED)
    replies = io.BytesIO(output)
    for request in requests:
        returns, fault = _STATUS.unpack(replies.read(_STATUS.size))
        results = [replies.read(primitive.point_bytes) for _ in request.cases]
        stray = ""
        if fault == _Fault.CLOBBERED:
            stray = "writes outside its output"
        elif fault:
            verb = "reads" if fault == _Fault.GUARD_READ else "writes"
            stray = f"{verb} {_place(request.buffers, returns)}"
        if stray or not _is_right(request.cases, returns, results):
            yield Miss(request.label, request.cases, returns, results, stray)


def _is_right(cases: Sequence[Case], returns: int, results: Sequence[bytes]) -> bool:
    """A batch returns -1 if it refuses any of its inputs."""
    expected = min((case.returns for case in cases), default=0)
    pairs = zip(cases, results, strict=True)
    return returns == expected and all(result.startswith(case.result) for case, result in pairs)


def _place(buffers: dict[str, range], offset: int) -> str:
    """An offset outside the arena, as one from the nearest buffer."""
    if offset < 0:
        name = min(buffers, key=lambda name: buffers[name].start)
    else:
        name = max(buffers, key=lambda name: buffers[name].stop)
    return f"offset {offset - buffers[name].start} of the {len(buffers[name])}-byte {name}"
