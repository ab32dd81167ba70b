"""What the steps of the ladders on x alone compute.

Each must equal the textbook's formulas, as polynomials, but for a constant factor of each point. So
it agrees with them on every input, the identity and points of small order included."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import permutations, product
from typing import Any, NamedTuple

from scalarbench.proofs.arithmetic.residues import Polynomial
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.claims import laws
from scalarbench.proofs.claims.claim import claim
from scalarbench.proofs.claims.frame import Frame
from scalarbench.proofs.claims.laws import Pair, proportional
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import Refuted


def _stepped(f: Frame, found: Sequence[Polynomial], p2: Pair, p3: Pair, x1: Polynomial) -> None:
    """`found` is X and Z of 2 p2, then of p2 + p3."""
    line = laws.line(f)
    proportional(found[:2], line.double(p2), "the double")
    proportional(found[2:], line.add(p2, p3, (x1, 1)), "the sum")


def _swapped_and_stepped(
    f: Frame, swap: Polynomial, found: Sequence[Polynomial], p2: Pair, p3: Pair, x1: Polynomial
) -> None:
    for (swapped,), values in f.cases([swap], found):
        _stepped(f, values, *((p3, p2) if swapped else (p2, p3)), x1)


def _started(f: Frame, found: Sequence[Polynomial], x1: Polynomial) -> None:
    proportional(found[:2], [f.constant(c) for c in laws.line(f).identity], "the identity")
    proportional(found[2:], [x1, f.constant(1)], "the point")


@claim("ladder_step", "<>fe <>fe <>fe <>fe <fe")
def _scalar_step(f: Frame) -> None:
    x2, z2, x3, z3, x1 = (f.take(i)[0] for i in range(5))
    _stepped(f, [f.result(i)[0] for i in range(4)], (x2, z2), (x3, z3), x1)


@claim("ladder_step", "<>fe <>fe <>fe <>fe <fe mask")
def _selecting_step(f: Frame) -> None:
    x2, z2, x3, z3, x1 = (f.take(i)[0] for i in range(5))
    mask = f.mask(5)
    _swapped_and_stepped(f, mask, [f.result(i)[0] for i in range(4)], (x2, z2), (x3, z3), x1)


@claim("ladder_double", "<>fe <>fe int")
def _doublings(f: Frame) -> None:
    point: Pair = f.take(0) + f.take(1)
    for _ in range(f.public(2)):
        point = laws.line(f).double(point)
    proportional(f.result(0) + f.result(1), point, "the double")


@claim("precomputed_step", "<>fe <>fe <fe <fe <fe")
def _precomputed_step(f: Frame) -> None:
    """mu = (x + 1) / (x - 1) stands for the point (mu + 1 : mu - 1)."""
    x, z, *difference, mu = (f.take(i)[0] for i in range(5))
    wanted = laws.line(f).add((x, z), (mu + 1, mu - 1), difference)
    proportional(f.result(0) + f.result(1), wanted, "the sum")


@claim("ladder_step", ">fe4 <fe4 mask <fe4")
def _four_way_step(f: Frame) -> None:
    state, swap, x1 = f.take(1), f.mask(2), f.take(3)[1]
    _swapped_and_stepped(f, swap, f.result(0, 2, 3, 0, 1), state[2:], state[:2], x1)


@claim("ladder_step", "<>columns <>columns unused", covers=("prepare_x1",))
def _paired_step(f: Frame) -> None:
    p2, p3, [x1] = f.take(0), f.take(1), f.variables(1)
    f.arguments[2] = Block(f.machine.block("layout_window").read(0, 4)), 0
    f.aside("prepare_x1", f.arguments[2], f.number(x1))
    _stepped(f, f.result(0) + f.result(1), p2, p3, x1)


# How two lanes a and b may hold a point: each row gives X or Z as a combination of them.
_PAIRS = [((1, 0), (0, s)) for s in (1, -1)]
_PAIRS += [((1, t), (s, -s * t)) for s in (1, -1) for t in (1, -1)]


class _Form(NamedTuple):
    """How the first four lanes of a state hold the point to double, and the other."""

    lanes: tuple[int, ...]
    pairs: tuple[Any, ...]

    def points(self, state: Sequence[Polynomial]) -> list[Polynomial]:
        held = [state[lane] for lane in self.lanes]
        return [c * held[i] + d * held[i + 1] for i in (0, 2) for c, d in self.pairs[i // 2]]


_FORMS = [_Form(x, y) for x in permutations(range(4)) for y in product(_PAIRS, repeat=2)]


def _finished(f: Frame, state: Pointer) -> list[Polynomial]:
    x, z = f.buffer("number"), f.buffer("number")
    f.aside("ladder_finish", x, z, state)
    return f.read(x, "number") + f.read(z, "number")


def _holds(statement: Callable[..., None], *arguments: Any) -> bool:
    try:
        statement(*arguments)
    except Refuted:
        return False
    return True


def _scheduled_step(f: Frame, layout: str, lanes: int = 4) -> None:
    """The interface of ladder_scheduled.h, whose start and finish show the form of the state. A
    state of six lanes ends with x1 times lanes 2 and 3, and its step needs no x1 of its own."""
    x1, *state = f.variables(5)
    start, constants = f.buffer(layout), f.buffer(layout)

    def whole(values: list[Polynomial]) -> list[Polynomial]:
        return [*values[:4], x1 * values[2], x1 * values[3]][:lanes]

    f.aside("ladder_start", start, constants, f.number(x1))
    if (first := f.read(start, layout, lanes)) != whole(first):
        raise Unsupported(_OTHER_FORM)
    f.give(1, whole(state))
    if lanes == 4:
        f.give(3, f.read(constants, layout))
    last = _finished(f, f.arguments[1])
    forms = [x for x in _FORMS if _holds(proportional, last, x.points(state)[:2], "")]
    if not (forms := [x for x in forms if _holds(_started, f, x.points(first), x1)]):
        raise Unsupported(_OTHER_FORM)

    swap, found = f.mask(2), f.result(0, *range(lanes))
    f.equal(found, whole(found), "a multiple by x1")

    def stepped(form: _Form) -> None:
        before = form.points(state)
        _swapped_and_stepped(f, swap, form.points(found), before[:2], before[2:], x1)

    stepped(form := next((x for x in forms if _holds(stepped, x)), forms[0]))
    proportional(_finished(f, f.arguments[0]), form.points(found)[:2], "the result")


_OTHER_FORM = "a ladder_start and a ladder_finish that hold the points in no form that it knows"
for _signature, _layout, _lanes in (
    (">fv <fv masks unused", "fv", 6),
    (">raised <raised masks <raised", "raised", 4),
    (">fv <fv masks <fv", "fv", 4),
):
    claim("ladder_step", _signature, covers=("ladder_start", "ladder_finish"))(
        partial(_scheduled_step, layout=_layout, lanes=_lanes)
    )


def _from_sums(state: Sequence[Polynomial]) -> list[Polynomial]:
    """Twice (X2, Z2, X3, Z3), from (X2 + Z2, X2 - Z2, X3 + Z3, X3 - Z3)."""
    a, b, c, d = state
    return [a + b, a - b, c + d, c - d]


def _multiples(f: Frame, x1: Polynomial, index: int) -> list[Polynomial]:
    """What a batch_inputs holds of x1: itself, and in batch_radix52.h its multiples by 2^52."""
    return [x1 * 2 ** (52 * i) for i in range(len(f.call.parameters[index].members) - 1)]


@claim("batch_step", ">fv*4 <fv*4 <fv+masks")
@claim("batch_step", ">r52*4 <r52*4 <r52_operand*5+masks")
def _batch_step(f: Frame) -> None:
    swaps, states = f.masks(2), f.take(1)
    differences = f.variables(len(swaps))
    for lane, x1 in enumerate(differences):
        f.give_lane(2, lane, _multiples(f, x1, 2))
    for lane, (swap, x1) in enumerate(zip(swaps, differences, strict=True)):
        state, found = _from_sums(states[lane :: len(swaps)]), _from_sums(f.result_lane(0, lane))
        _swapped_and_stepped(f, swap, found, state[:2], state[2:], x1)


@claim("batch_start", ">fv*4 >fv+masks <number*lanes")
@claim("batch_start", ">r52*4 >r52_operand*5+masks <number*lanes")
def _batch_start(f: Frame) -> None:
    for lane, x1 in enumerate(f.take(2)):
        _started(f, _from_sums(f.result_lane(0, lane)), x1)
        wanted = _multiples(f, x1, 1)
        f.equal(f.result_lane(1, lane, len(wanted)), wanted, "a multiple of x1")


@claim("batch_finish", ">fv >fv <r52*4")
def _batch_finish(f: Frame) -> None:
    wanted = f.take(2, *range(2 * f.count(0)))
    f.equal(f.result(0) + f.result(1), wanted, "the result")
