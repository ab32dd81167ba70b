"""What the formulas on Weierstrass points compute."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from scalarbench.proofs.arithmetic.residues import Polynomial
from scalarbench.proofs.claims import laws
from scalarbench.proofs.claims.claim import claim
from scalarbench.proofs.claims.frame import Frame
from scalarbench.proofs.claims.laws import Cubic, Point, Ratio, is_jacobian, same

LANES = range(4)
formula = partial(claim, model="weierstrass")


@claim("on_curve", "<fe <fe")
def _on_curve(f: Frame) -> None:
    [x], [y] = f.take(0), f.take(1)
    if f.primitive.curve["model"] == "edwards":
        equation = laws.edwards(f).equation((x, y)).top
    else:
        equation = laws.weierstrass(f).equation((x, y))
    laws.proportional(f.tested_for_zero(), [equation], "the curve's equation")


def _jacobian(point: Point, z: Polynomial) -> list[Polynomial]:
    return [point[0] * z**2, point[1] * z**3, z]


@formula("point_double", "<>fe*3")
def _double(f: Frame) -> None:
    x, y, z = f.variables(3)
    f.give(0, _jacobian((x, y), z))
    is_jacobian(f, f.result(0), laws.weierstrass(f).double((x, y)), [y, z])


@formula("point_add_affine", "<>fe*3 <fe <fe")
def _add_affine(f: Frame) -> None:
    x, y, z = f.variables(3)
    f.give(0, _jacobian((x, y), z))
    other = f.take(1)[0], f.take(2)[0]
    is_jacobian(f, f.result(0), laws.weierstrass(f).add((x, y), other), [z, x - other[0]])


@formula("add_same_z", ">fe*2 >fe <>fe*2 <fe*2")
def _add_same_z(f: Frame) -> None:
    x1, y1, x2, y2, z = f.variables(5)
    f.give(2, _jacobian((x1, y1), z)[:2])
    f.give(3, _jacobian((x2, y2), z)[:2])
    shared = z * f.result(1)[0]
    total = laws.weierstrass(f).add((x1, y1), (x2, y2))
    is_jacobian(f, [*f.result(0), shared], total, [z, x1 - x2])
    is_jacobian(f, [*f.result(2), shared], (x1, y1), [z, x1 - x2])


@formula("rescale", "<>fe <>fe <fe")
def _rescale(f: Frame) -> None:
    x, y, c = (f.take(i)[0] for i in range(3))
    f.equal(f.result(0) + f.result(1), _jacobian((x, y), c)[:2], "a coordinate")


@formula("point_to_affine", ">fe >fe <fe*3")
def _to_affine(f: Frame) -> None:
    x, y, z = f.take(2)
    f.equal([f.result(0)[0] * z**2, f.result(1)[0] * z**3], [x, y], "a coordinate")


@dataclass(frozen=True)
class Collinear:
    """The points P, Q and R of coz_quad.h, which lie on one line, and the Z that they share."""

    curve: Cubic
    p: Point
    q: Point
    r: Point
    z: Polynomial

    @classmethod
    def unknown(cls, f: Frame) -> "Collinear":
        """Any three points of any line. There is one curve y^2 = x^3 + a x + b through them."""
        height, slope, xp, xr, z = f.variables(5)
        xq = slope**2 - xp - xr
        a = xp * xq + xp * xr + xq * xr + 2 * slope * height
        p, q, r = ((x, slope * x + height) for x in (xp, xq, xr))
        return cls(Cubic(0, a, height**2 - xp * xq * xr), p, q, r, z)

    def scaled(self, value: Ratio, power: int) -> Polynomial:
        return (value * self.z**power).whole()

    @property
    def coordinates(self) -> list[Polynomial]:
        """(YR, YQ, G, A, B)"""
        yr, yq = (self.scaled(laws.ratio(point[1]) * 2, 3) for point in (self.r, self.q))
        a, b = (self.scaled(laws.ratio(point[0]) - self.p[0], 2) for point in (self.q, self.r))
        return [yr, yq, (b - a) ** 2, a, b]

    @property
    def slope(self) -> Polynomial:
        """M"""
        return self.scaled(self.curve.chord(self.q, self.r) * 2, 1)

    def stepped(self) -> "Collinear":
        yr, _, _, a, b = self.coordinates
        q = self.curve.add(self.q, (self.r[0], -self.r[1]))
        return Collinear(self.curve, self.p, q, self.curve.double(self.r), self.z * yr * (b - a))


def _first_round(coordinates: Sequence[Polynomial], swapped: int = 0) -> list[Polynomial]:
    yr, yq, g, a, b = coordinates
    return _first_round([yq, yr, g, b, a]) if swapped else [yq * yr, yr * yr, a * g, b * g]


def _has_coordinates(f: Frame, index: int, points: Collinear) -> None:
    yr, yq, g, a, b = points.coordinates
    f.equal(f.result(index, 0, 1, 2, 3, 6, 7), [yr, yq, g, g, a, b], "a coordinate")


@formula("ladder_start", ">quad*3 <fe <fe")
def _coz_start(f: Frame) -> None:
    curve, p = laws.weierstrass(f), (f.take(1)[0], f.take(2)[0])
    x, y = curve.double(p)
    _has_coordinates(f, 0, Collinear(curve, p, (x, -y), p, 2 * p[1]))


@formula("ladder_first_round", "int >quad <quad*3 masks")
def _coz_first_round(f: Frame) -> None:
    [g], swap = f.variables(1), f.mask(3)
    f.give(2, [g, g], 2)
    yr, yq, a, b = f.take(2, 0, 1, 6, 7)
    for (swapped,), found in f.cases([swap], f.result(1)):
        f.equal(found, _first_round([yr, yq, g, a, b], swapped), "a product")


@formula("ladder_other_rounds", "int >quad*3 <quad")
def _coz_other_rounds(f: Frame) -> None:
    points = Collinear.unknown(f)
    f.give(2, _first_round(points.coordinates))
    _has_coordinates(f, 1, points.stepped())
    f.equal(f.result(1, 8), [points.stepped().slope], "the slope")


def _coz_step(f: Frame, agree: Callable[[list[Polynomial], list[Polynomial], str], None]) -> None:
    points, swap = Collinear.unknown(f), f.mask(2)
    f.give(1, _first_round(points.coordinates))
    coordinates = points.stepped().coordinates
    for (swapped,), found in f.cases([swap], f.result(0)):
        agree(found, _first_round(coordinates, swapped), "a product")


formula("ladder_step", ">quad <quad masks")(lambda f: _coz_step(f, f.equal))
# Each result is Z^6 times a function of the points, so a common factor only changes Z.
formula("ladder_step", ">quad52 <quad52 masks")(lambda f: _coz_step(f, laws.proportional))


@formula("ladder_recover", "<>fe*3 <quad*3")
def _coz_recover(f: Frame) -> None:
    points = Collinear.unknown(f)
    f.assume(points.curve.a4 - laws.weierstrass(f).a4)
    yr, _, _, a, b = points.coordinates
    f.give(0, [None, points.p[1]])
    f.give(1, [yr, None, None, None, None, None, a, b, points.slope])
    f.equal(f.result(0), _jacobian(points.r, 144 * points.p[1] * points.z**4), "a coordinate")


def _xyzz(point: Point, z: Polynomial) -> list[Polynomial]:
    return [point[0] * z**2, point[1] * z**3, z**2, z**3]


def _is_xyzz(
    f: Frame, found: Sequence[Polynomial], point: Point, factors: Sequence[Polynomial]
) -> None:
    x, y, zz, zzz = found
    same(f, Ratio(x, zz), point[0], "X")
    same(f, Ratio(y, zzz), point[1], "Y")
    f.equal([zz**3], [zzz**2], "ZZZ")
    laws.nonzero(zz, factors, "ZZ")


def _add_entries(f: Frame, affine: bool) -> None:
    points = [(*f.variables(2), *([f.constant(1)] if affine else f.variables(1))) for _ in LANES]
    for lane, (x, y, z) in enumerate(points):
        f.give_lane(0, lane, _xyzz((x, y), z)[: 2 if affine else 4])
    entries = f.take(1)
    for lane, (x, y, z) in enumerate(points):
        entry = entries[lane], entries[4 + lane]
        total = laws.weierstrass(f).add((x, y), entry)
        _is_xyzz(f, f.result_lane(0, lane), total, [z, x - entry[0]])


formula("points_add_affine", "<>quad*4 <quad*2")(lambda f: _add_entries(f, True))
formula("points_add_entries", "<>quad*4 <quad*2")(lambda f: _add_entries(f, False))


def _give_pairs(f: Frame, index: int) -> list[list[Polynomial]]:
    """x, y and z of the two points of a `pairs`."""
    points = [f.variables(3), f.variables(3)]
    first, second = (_xyzz((x, y), z) for x, y, z in points)
    f.give(index, first[:2] + second[:2] + first[2:] + second[2:])
    return points


def _pair(f: Frame, which: int) -> list[Polynomial]:
    return f.result(0, *(2 * which + i for i in (0, 1, 4, 5)))


@formula("pairs_double", "<>quad*2")
def _pairs_double(f: Frame) -> None:
    for which, (x, y, z) in enumerate(_give_pairs(f, 0)):
        _is_xyzz(f, _pair(f, which), laws.weierstrass(f).double((x, y)), [y, z])


@formula("pairs_add", "<>quad*2 <quad*2")
def _pairs_add(f: Frame) -> None:
    operands = zip(_give_pairs(f, 0), _give_pairs(f, 1), strict=True)
    for which, ((x1, y1, z1), (x2, y2, z2)) in enumerate(operands):
        total = laws.weierstrass(f).add((x1, y1), (x2, y2))
        _is_xyzz(f, _pair(f, which), total, [z1, z2, x1 - x2])
