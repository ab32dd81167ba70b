"""What the formulas on Edwards points compute, those of the Montgomery curves' comb included."""

from collections.abc import Sequence
from functools import partial

from scalarbench.proofs.arithmetic.residues import Polynomial
from scalarbench.proofs.claims import laws
from scalarbench.proofs.claims.claim import claim
from scalarbench.proofs.claims.frame import Frame
from scalarbench.proofs.claims.laws import Edwards, Point, Ratio, is_extended, same

formula = partial(claim, model="edwards")


def _extended(point: Point, z: Polynomial) -> list[Polynomial]:
    """(X, Y, Z, T)"""
    x, y = point
    return [x * z, y * z, z, x * y * z]


def _is_sum(
    f: Frame, curve: Edwards, found: Sequence[Polynomial], p: Point, q: Point, *scales: Polynomial
) -> None:
    is_extended(f, found, curve.add(p, q), [*scales, *curve.denominators(p, q)])


def _is_double(
    f: Frame, curve: Edwards, found: Sequence[Polynomial], p: Point, z: Polynomial
) -> None:
    is_extended(f, found, curve.add(p, p), [z, *curve.doubling_denominators(p)])


@formula("point_from_affine", ">fe*4 <fe <fe")
def _from_affine(f: Frame) -> None:
    point = f.take(1)[0], f.take(2)[0]
    is_extended(f, f.result(0), point, [])


@formula("point_to_affine", ">fe >fe <fe*4")
def _to_affine(f: Frame) -> None:
    x, y, z = f.take(2, 0, 1, 2)
    f.equal([f.result(0)[0] * z, f.result(1)[0] * z], [x, y], "a coordinate")


@formula("point_double", "<>fe*4 int")
def _double(f: Frame) -> None:
    curve = laws.edwards(f)
    p, [z] = curve.point(f), f.variables(1)
    f.give(0, _extended(p, z)[:3])
    _is_double(f, curve, f.result(0, *range(4 if f.public(1) else 3)), p, z)


@formula("point_add_entry", "<>fe*4 <fe*4 int")
def _add(f: Frame) -> None:
    curve, (x1, y1, z1, x2, y2, z2) = laws.edwards(f), f.variables(6)
    f.give(0, _extended((x1, y1), z1))
    f.give(1, [x2 * z2, y2 * z2, z2, curve.d * x2 * y2 * z2])
    found = f.result(0, *range(4 if f.public(2) else 3))
    _is_sum(f, curve, found, (x1, y1), (x2, y2), z1, z2)


def isogenous(curve: Edwards) -> Edwards:
    """Where edwards_quad.h works."""
    return Edwards(-1, curve.d - 1)


def _give_quad(f: Frame, index: int, point: Point, z: Polynomial) -> None:
    x, y, z, t = _extended(point, z)
    f.give(index, [x, t, y, z])


def _quad_point(f: Frame) -> list[Polynomial]:
    return f.result(0, 0, 2, 3, 1)


def _quad_entry(curve: Edwards, point: Point, z: Polynomial) -> list[Polynomial]:
    x, y, z, t = _extended(point, z)
    return [y - x, y + x, 2 * z, 2 * curve.d * t]


@formula("isogeny", ">quad <fe <fe")
def _isogeny(f: Frame) -> None:
    x, y = laws.edwards(f).point(f)
    f.give(1, [x])
    f.give(2, [y])
    bottoms = [y * y - x * x, 2 - y * y - x * x]
    image = Ratio(2 * x * y, bottoms[0]), Ratio(y * y + x * x, bottoms[1])
    is_extended(f, _quad_point(f), image, bottoms)
    same(f, isogenous(laws.edwards(f)).equation(image), 0, "the image's curve")


@formula("point_to_affine", ">fe >fe <quad")
def _dual_isogeny(f: Frame) -> None:
    x, y, z = f.take(2, 0, 2, 3)
    same(f, f.result(0)[0], Ratio(2 * x * y, y * y + x * x), "x")
    same(f, f.result(1)[0], Ratio(y * y - x * x, 2 * z * z - y * y + x * x), "y")


@formula("point_double", "<>quad")
def _quad_double(f: Frame) -> None:
    curve = isogenous(laws.edwards(f))
    p, [z] = curve.point(f), f.variables(1)
    _give_quad(f, 0, p, z)
    _is_double(f, curve, _quad_point(f), p, z)


@formula("point_add_complete", "<>quad <quad")
def _quad_add(f: Frame) -> None:
    curve, (x1, y1, z1, x2, y2, z2) = isogenous(laws.edwards(f)), f.variables(6)
    _give_quad(f, 0, (x1, y1), z1)
    f.give(1, _quad_entry(curve, (x2, y2), z2))
    _is_sum(f, curve, _quad_point(f), (x1, y1), (x2, y2), z1, z2)


@formula("entry_from_point", ">quad <quad <quad")
def _quad_entry_from_point(f: Frame) -> None:
    x, y, z = f.variables(3)
    _give_quad(f, 1, (x, y), z)
    f.equal(f.result(0), _quad_entry(isogenous(laws.edwards(f)), (x, y), z), "the entry")


@formula("entry_negate_if", "<>quad mask")
def _quad_negate(f: Frame) -> None:
    curve, (x, y, z), sign = isogenous(laws.edwards(f)), f.variables(3), 1 - 2 * f.mask(1)
    f.give(0, _quad_entry(curve, (x, y), z))
    f.equal(f.result(0), _quad_entry(curve, (sign * x, y), z), "the entry")


def _give_entries(f: Frame) -> list[Point]:
    """Those of edwards_comb.h, one a lane."""
    d, half = isogenous(laws.edwards(f)).d, pow(2, -1, f.primitive.p)
    points = [(x, y) for x, y in (f.variables(2) for _ in range(4))]
    for lane, (x, y) in enumerate(points):
        f.give_lane(1, lane, [(y - x) * half, (y + x) * half, d * x * y])
    return points


@formula("points_from_entries", ">quad*4 <quad*3")
def _points_from_entries(f: Frame) -> None:
    for lane, point in enumerate(_give_entries(f)):
        is_extended(f, f.result_lane(0, lane), point, [])


@formula("points_add_entries", "<>quad*4 <quad*3")
def _points_add_entries(f: Frame) -> None:
    points = [f.variables(3) for _ in range(4)]
    for lane, (x, y, z) in enumerate(points):
        f.give_lane(0, lane, _extended((x, y), z))
    for lane, ((x, y, z), entry) in enumerate(zip(points, _give_entries(f), strict=True)):
        _is_sum(f, isogenous(laws.edwards(f)), f.result_lane(0, lane), (x, y), entry, z)


def of_comb(a: int, p: int) -> Edwards:
    """The curve of comb.h, for the Montgomery curve with that A."""
    return Edwards(-1, (2 - a) * pow(2 + a, -1, p) % p)


def _comb_curve(f: Frame) -> Edwards:
    return of_comb(laws.line(f).a, f.primitive.p)


def _completed(e: Polynomial, f: Polynomial, g: Polynomial, h: Polynomial) -> list[Polynomial]:
    return [e * f, g * h, f * g]


@claim("comb_complete", ">fv*3 <fv*4 >fv")
def _comb_complete(f: Frame) -> None:
    sums, lanes = f.take(1), f.count(2)
    for lane in range(lanes):
        e, other, g, h = sums[lane::lanes]
        x, y, z = _completed(e, other, g, h)
        f.equal(f.result_lane(0, lane) + f.result(2, lane), [y + x, y - x, e * h, z], "the point")


@claim("comb_add", ">fv*4 <fv*3 <fv*3 <fv masks")
def _comb_add(f: Frame) -> None:
    curve, masks = _comb_curve(f), f.masks(4)
    lanes = [f.variables(5) for _ in masks]
    for lane, (x, y, z, x2, y2) in enumerate(lanes):
        f.give_lane(1, lane, [(y + x) * z, (y - x) * z, x * y * z])
        f.give_lane(2, lane, [y2 + x2, y2 - x2, (1 - 2 * masks[lane]) * 2 * curve.d * x2 * y2])
        f.give_lane(3, lane, [z])
    for lane, (x, y, z, x2, y2) in enumerate(lanes):
        _is_sum(f, curve, _completed(*f.result_lane(0, lane)), (x, y), (x2, y2), z)


def _give_shared(f: Frame, index: int) -> list[list[Polynomial]]:
    """x, y and z of the point in each pair of lanes, in comb.h's first form."""
    points = [f.variables(3) for _ in range(f.count(index) // 4)]
    for pair, (x, y, z) in enumerate(points):
        f.give_lane(index, 2 * pair, [(y + x) * z, z])
        f.give_lane(index, 2 * pair + 1, [(y - x) * z, x * y * z])
    return points


@claim("comb_add_shared", "<>fv*2 <fv*2 <fv")
def _comb_add_shared(f: Frame) -> None:
    operands = zip(_give_shared(f, 0), _give_shared(f, 1), strict=True)
    for pair, ((x1, y1, z1), (x2, y2, z2)) in enumerate(operands):
        (h, g), (e, other) = f.result_lane(0, 2 * pair), f.result_lane(0, 2 * pair + 1)
        _is_sum(f, _comb_curve(f), _completed(e, other, g, h), (x1, y1), (x2, y2), z1, z2)


@claim("comb_complete_shared", "<>fv*2")
def _comb_complete_shared(f: Frame) -> None:
    before, after = f.take(0), f.result(0)
    lanes = len(before) // 2
    for at in range(0, lanes, 2):
        (h, e), (g, other) = before[at : at + 2], before[lanes + at :][:2]
        x, y, z = _completed(e, other, g, h)
        f.equal(after[at : at + 2] + after[lanes + at :][:2], [y + x, y - x, z, e * h], "the point")
