"""What the steps of the ladders on x alone compute.

Each must equal the textbook's formulas, as polynomials, but for a constant factor of each point. So
it agrees with them on every input, the identity and points of small order included."""

from collections.abc import Sequence

from scalarbench.proofs.arithmetic.residues import Polynomial
from scalarbench.proofs.bounds.memory import Block
from scalarbench.proofs.claims import laws
from scalarbench.proofs.claims.claim import claim
from scalarbench.proofs.claims.frame import Frame
from scalarbench.proofs.claims.laws import Pair, proportional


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


@claim("rfc7748.h:ladder_step kummer_scalar.h:ladder_step", "<>fe <>fe <>fe <>fe <fe")
def _scalar_step(f: Frame) -> None:
    x2, z2, x3, z3, x1 = (f.take(i)[0] for i in range(5))
    _stepped(f, [f.result(i)[0] for i in range(4)], (x2, z2), (x3, z3), x1)


@claim("ladder_select.h:ladder_step", "<>fe <>fe <>fe <>fe <fe mask")
def _selecting_step(f: Frame) -> None:
    x2, z2, x3, z3, x1 = (f.take(i)[0] for i in range(5))
    mask = f.mask(5)
    _swapped_and_stepped(f, mask, [f.result(i)[0] for i in range(4)], (x2, z2), (x3, z3), x1)


@claim("ladder_select.h:ladder_double", "<>fe <>fe int")
def _doublings(f: Frame) -> None:
    point: Pair = f.take(0) + f.take(1)
    for _ in range(f.public(2)):
        point = laws.line(f).double(point)
    proportional(f.result(0) + f.result(1), point, "the double")


@claim("ladder_precomputed.h:precomputed_step", "<>fe <>fe <fe <fe <fe")
def _precomputed_step(f: Frame) -> None:
    """mu = (x + 1) / (x - 1) stands for the point (mu + 1 : mu - 1)."""
    x, z, *difference, mu = (f.take(i)[0] for i in range(5))
    wanted = laws.line(f).add((x, z), (mu + 1, mu - 1), difference)
    proportional(f.result(0) + f.result(1), wanted, "the sum")


@claim(
    "hisil4.h:ladder_step nath_sarkar4.h:ladder_step kummer4.h:ladder_step", ">fe4 <fe4 mask <fe4"
)
def _four_way_step(f: Frame) -> None:
    state, swap, x1 = f.take(1), f.mask(2), f.take(3)[1]
    _swapped_and_stepped(f, swap, f.result(0, 2, 3, 0, 1), state[2:], state[:2], x1)


@claim("ladder_2x2.h:ladder_step", "<>columns <>columns unused")
def _paired_step(f: Frame) -> None:
    """The last argument is what prepare_x1 makes of x1, so this proves that function too."""
    p2, p3, [x1] = f.take(0), f.take(1), f.variables(1)
    number = f.layouts.canonical(1)
    f.residues.bind(f.layouts.named("number").element(number, 0, f.primitive.p), x1)
    f.arguments[2] = Block(f.machine.block("layout_window").read(0, 4)), 0
    f.machine.call("prepare_x1", f.arguments[2], number)
    _stepped(f, f.result(0) + f.result(1), p2, p3, x1)


def _from_hadamards(state: Sequence[Polynomial]) -> list[Polynomial]:
    """Twice (X2, Z2, X3, Z3), from split_montgomery.h's (Z3 - X3, Z3 + X3, Z2 + X2, Z2 - X2)."""
    minus_d, c, p, minus_q = state
    return [p - minus_q, p + minus_q, c - minus_d, c + minus_d]


@claim("split_montgomery.h:ladder_step", ">fv <fv masks <fv")
def _split_step(f: Frame) -> None:
    state, swap, x1 = _from_hadamards(f.take(1)), f.mask(2), f.take(3)[1]
    _swapped_and_stepped(f, swap, _from_hadamards(f.result(0)), state[:2], state[2:], x1)


@claim("split_montgomery.h:ladder_start", ">fv >fv <number")
def _split_start(f: Frame) -> None:
    [x1] = f.take(2)
    _started(f, _from_hadamards(f.result(0)), x1)
    f.equal(f.result(1, 1), [x1], "x1")


@claim("split_montgomery.h:ladder_finish", ">number >number <fv")
def _split_finish(f: Frame) -> None:
    wanted = _from_hadamards(f.take(2))[:2]
    proportional(f.result(0) + f.result(1), wanted, "the result")


def _sign_of_z2(f: Frame) -> int:
    """The state of two_products_montgomery.h holds -Z2."""
    return 1 if laws.line(f).kummer else -1


def _two_products_result(f: Frame, x1: Polynomial) -> list[Polynomial]:
    x2, z2, x3, z3, *multiples = f.result(0, *range(6))
    f.equal(multiples, [x1 * x3, x1 * z3], "a multiple by x1")
    return [x2, _sign_of_z2(f) * z2, x3, z3]


_TWO_PRODUCTS = "two_products_montgomery.h:{0} two_products_kummer.h:{0}"


@claim(_TWO_PRODUCTS.format("ladder_step"), ">fv <fv masks unused")
def _two_products_step(f: Frame) -> None:
    x1, x2, z2, x3, z3 = f.variables(5)
    f.give(1, [x2, _sign_of_z2(f) * z2, x3, z3, x1 * x3, x1 * z3])
    swap = f.mask(2)
    _swapped_and_stepped(f, swap, _two_products_result(f, x1), (x2, z2), (x3, z3), x1)


@claim(_TWO_PRODUCTS.format("ladder_start"), ">fv >fv <number")
def _two_products_start(f: Frame) -> None:
    [x1] = f.take(2)
    _started(f, _two_products_result(f, x1), x1)


@claim(_TWO_PRODUCTS.format("ladder_finish"), ">number >number <fv")
def _two_products_finish(f: Frame) -> None:
    x2, z2 = f.take(2, 0, 1)
    proportional(f.result(0) + f.result(1), [x2, _sign_of_z2(f) * z2], "the result")


def _from_sums(state: Sequence[Polynomial]) -> list[Polynomial]:
    """Twice (X2, Z2, X3, Z3), from (X2 + Z2, X2 - Z2, X3 + Z3, X3 - Z3)."""
    a, b, c, d = state
    return [a + b, a - b, c + d, c - d]


_LOW_PAIR_LAST = 2, 3, 0, 1


@claim("raised_montgomery.h:ladder_step", ">raised <raised masks <raised")
def _raised_step(f: Frame) -> None:
    state, swap, [x1] = _from_sums(f.take(1, *_LOW_PAIR_LAST)), f.mask(2), f.take(3, 1)
    found = _from_sums(f.result(0, *_LOW_PAIR_LAST))
    _swapped_and_stepped(f, swap, found, state[:2], state[2:], x1)


@claim("raised_montgomery.h:ladder_start", ">raised >raised <number")
def _raised_start(f: Frame) -> None:
    [x1] = f.take(2)
    _started(f, _from_sums(f.result(0, *_LOW_PAIR_LAST)), x1)
    f.equal(f.result(1, 1), [x1], "x1")


@claim("raised_montgomery.h:ladder_finish", ">number >number <raised")
def _raised_finish(f: Frame) -> None:
    wanted = _from_sums(f.take(2, *_LOW_PAIR_LAST))[:2]
    proportional(f.result(0) + f.result(1), wanted, "the result")


def _multiples(f: Frame, x1: Polynomial, index: int) -> list[Polynomial]:
    """What a batch_inputs holds of x1: itself, and in batch_radix52.h its multiples by 2^52."""
    return [x1 * 2 ** (52 * i) for i in range(len(f.call.parameters[index].members) - 1)]


@claim("batch_step.h:batch_step", ">fv*4 <fv*4 <fv+masks")
@claim("batch_radix52.h:batch_step", ">r52*4 <r52*4 <r52_operand*5+masks")
def _batch_step(f: Frame) -> None:
    swaps, states = f.masks(2), f.take(1)
    differences = f.variables(len(swaps))
    for lane, x1 in enumerate(differences):
        f.give_lane(2, lane, _multiples(f, x1, 2))
    for lane, (swap, x1) in enumerate(zip(swaps, differences, strict=True)):
        state, found = _from_sums(states[lane :: len(swaps)]), _from_sums(f.result_lane(0, lane))
        _swapped_and_stepped(f, swap, found, state[:2], state[2:], x1)


@claim("batch_step.h:batch_start", ">fv*4 >fv+masks <number*lanes")
@claim("batch_radix52.h:batch_start", ">r52*4 >r52_operand*5+masks <number*lanes")
def _batch_start(f: Frame) -> None:
    for lane, x1 in enumerate(f.take(2)):
        _started(f, _from_sums(f.result_lane(0, lane)), x1)
        wanted = _multiples(f, x1, 1)
        f.equal(f.result_lane(1, lane, len(wanted)), wanted, "a multiple of x1")


@claim("batch_radix52.h:batch_finish", ">fv >fv <r52*4")
def _batch_finish(f: Frame) -> None:
    wanted = f.take(2, *range(2 * f.count(0)))
    f.equal(f.result(0) + f.result(1), wanted, "the result")


@claim("batch.h:batch_invert", "<>fv <fv")
def _batch_invert(f: Frame) -> None:
    for a, inverse in zip(f.take(0), f.result(0), strict=True):
        f.equal([a * inverse], [1], "an inverse")
