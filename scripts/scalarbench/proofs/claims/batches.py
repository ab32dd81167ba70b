"""What the batches compute in each lane: the operations of interface/fb.h, and the formulas."""

from scalarbench.proofs.arithmetic.residues import Polynomial
from scalarbench.proofs.claims import edwards, laws
from scalarbench.proofs.claims.claim import claim
from scalarbench.proofs.claims.frame import Frame
from scalarbench.proofs.claims.laws import is_extended, is_jacobian
from scalarbench.proofs.claims.operations import lanewise

PRODUCTS = {"fb_mul", "fb_square", "fb_square_sub", "fb_mul_add", "fb_mul_add_squares"}
PRODUCTS |= {"batch_multiply", "batch_powers", "batch_scale", "batch_rescale"}
# The shared division, the table of a window, and the changes between kinds of coordinates.
COMPOSITIONS = {"batch_invert", "batch_quotients", "batch_encode", "batch_table"}
COMPOSITIONS |= {"batch_add_jacobian", "batch_sum_add", "batch_sum_to_point", "batch_sum_double"}

lanewise("fb_from_numbers", ">fb <number*batch", lambda a: a)
lanewise("fb_to_numbers", ">number*batch <fb", lambda a: a)
lanewise("fb_prepare fb_carry", "<>fb", lambda a: a)
lanewise("fb_sum", ">fb int <fb int <fb", lambda j, a, k, b: _signed(j) * a + _signed(k) * b)
lanewise("fb_choose", ">fb masks <fb <fb", lambda mask, a, b: b + mask * (a - b))
lanewise("batch_multiply", ">fb <fb <fb", lambda a, b: a * b)


def _signed(word: int) -> int:
    return (word + 2**31) % 2**32 - 2**31


def _lanes(f: Frame) -> range:
    return range(len(f.layouts.named("fb").lanes))


@claim("fb_unpack", ">fb <fb_words", operation=True)
def _unpack(f: Frame) -> None:
    """The check of the table takes the factor into account."""
    integers = f.take(1)
    laws.proportional(f.result(0), integers, "the value")


@claim("batch_invert_lanes", "<>fb")
def _invert_lanes(f: Frame) -> None:
    for a, inverse in zip(f.take(0), f.result(0), strict=True):
        f.equal([a * inverse], [1], "an inverse")


@claim("batch_powers", ">fb*2 <fb")
def _powers(f: Frame) -> None:
    factors = f.take(1)
    f.equal(f.result(0), [c**n for n in (2, 3) for c in factors], "a power")


lanewise("batch_scale", ">fb*2 <fb*2 <fb*2", lambda a, b: a * b)
lanewise("batch_rescale", "<>fb*2 <fb*2", lambda a, b: a * b)


@claim("batch_equation", ">fb <fb*2")
def _equation(f: Frame) -> None:
    points, lanes = f.take(1), _lanes(f)
    wanted = [-laws.weierstrass(f).equation((points[i], points[len(lanes) + i])) for i in lanes]
    f.equal(f.result(0), wanted, "the curve's equation")


@claim("batch_double", ">fb*5 <fb*5")
def _double(f: Frame) -> None:
    points = [f.variables(3) for _ in _lanes(f)]
    for lane, (x, y, z) in enumerate(points):
        f.give_lane(1, lane, [x * z**2, y * z**3, z])
    for lane, (x, y, z) in enumerate(points):
        is_jacobian(f, f.result_lane(0, lane, 3), laws.weierstrass(f).double((x, y)), [y, z])


def _are_sums(f: Frame, lanes: list[list[Polynomial]]) -> None:
    """For Z, the result has the factor that Z gains; and then that factor's square and cube."""
    for lane, (x1, y1, x2, y2, z) in enumerate(lanes):
        x, y, h, *powers = f.result_lane(0, lane)
        is_jacobian(f, [x, y, z * h], laws.weierstrass(f).add((x1, y1), (x2, y2)), [z, x1 - x2])
        f.equal(powers, [h**2, h**3], "a power")


@claim("batch_chord", ">fb*5 <fb*2 <fb*2")
def _chord(f: Frame) -> None:
    lanes = [f.variables(5) for _ in _lanes(f)]
    for lane, (x1, y1, x2, y2, z) in enumerate(lanes):
        f.give_lane(1, lane, [x1 * z**2, y1 * z**3])
        f.give_lane(2, lane, [x2 * z**2, y2 * z**3])
    _are_sums(f, lanes)


@claim("batch_add", ">fb*5 <fb*5 <fb*2")
def _add(f: Frame) -> None:
    lanes = [f.variables(5) for _ in _lanes(f)]
    for lane, (x1, y1, x2, y2, z) in enumerate(lanes):
        f.give_lane(1, lane, [x1 * z**2, y1 * z**3, None, z**2, z**3])
        f.give_lane(2, lane, [x2, y2])
    _are_sums(f, lanes)


def _edwards_point(f: Frame, index: int, lane: int) -> list[Polynomial]:
    """(X, Y, Z) of the (E, F, G, H) in that lane."""
    e, other, g, h = f.result_lane(index, lane)
    return [e * other, g * h, other * g]


@claim("batch_sum_start", ">fv*4 <fv*3+masks")
def _edwards_start(f: Frame) -> None:
    points = [f.variables(2) for _ in _lanes(f)]
    for lane, (x, y) in enumerate(points):
        f.give_lane(1, lane, [y + x, y - x])
    for lane, (x, y) in enumerate(points):
        is_extended(f, _edwards_point(f, 0, lane), (x, y), [])


@claim("batch_sum_double", "<>fv*4")
def _edwards_double(f: Frame) -> None:
    curve = edwards.of_comb(laws.line(f).a, f.primitive.p)
    lanes = [(curve.point(f), *f.variables(2)) for _ in _lanes(f)]
    for lane, ((x, y), g, other) in enumerate(lanes):
        f.give_lane(0, lane, [x * g, other, g, y * other])
    for lane, (p, g, other) in enumerate(lanes):
        factors = [g, other, *curve.doubling_denominators(p)]
        is_extended(f, _edwards_point(f, 0, lane), curve.add(p, p), factors)
