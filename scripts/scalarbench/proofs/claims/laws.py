"""The textbook group laws on affine points, and what it means for coordinates to represent one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scalarbench.proofs.arithmetic.residues import Polynomial
from scalarbench.proofs.claims.frame import Frame
from scalarbench.proofs.outcome import require


@dataclass(frozen=True)
class Ratio:
    """A quotient of polynomials or of integers, never cancelled."""

    top: Polynomial
    bottom: Polynomial = 1

    def __add__(self, other: Any) -> "Ratio":
        other = ratio(other)
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: Any) -> "Ratio":
        return self + -ratio(other)

    def __mul__(self, other: Any) -> "Ratio":
        return Ratio(self.top * ratio(other).top, self.bottom * ratio(other).bottom)

    def __truediv__(self, other: Any) -> "Ratio":
        return self * Ratio(ratio(other).bottom, ratio(other).top)

    def whole(self) -> Polynomial:
        quotient, remainder = divmod(self.top, self.bottom)
        require(remainder == 0, "a coordinate is no polynomial")
        return quotient


def ratio(x: Any) -> Ratio:
    return x if isinstance(x, Ratio) else Ratio(x)


Point = tuple[Any, Any]  # of polynomials or their ratios
Pair = Sequence[Polynomial]  # (X : Z)


def same(frame: Frame, found: Any, wanted: Any, what: str) -> None:
    frame.equal([(ratio(found) - wanted).top], [0], what)


def nonzero(z: Polynomial, factors: Sequence[Polynomial], what: str) -> None:
    """z is a constant times powers of the factors, so it is 0 only where one of them is."""
    require(z != 0, f"{what} is always 0")
    for factor in (factor for factor in factors if not factor.is_constant()):
        while (division := divmod(z, factor))[1] == 0:
            z = division[0]
    require(z.is_constant(), f"{what} can be 0 where the group law has no exception")


def proportional(found: Sequence[Polynomial], wanted: Sequence[Polynomial], what: str) -> None:
    """Equal but for one constant factor, which is not 0."""
    x, y = next((x, y) for x, y in zip(found, wanted, strict=True) if y != 0)
    require(x != 0, f"{what} is wrong")
    a, b = x.leading_coefficient(), y.leading_coefficient()
    require(all(x * b == y * a for x, y in zip(found, wanted, strict=True)), f"{what} is wrong")


@dataclass(frozen=True)
class Cubic:
    """y^2 = x^3 + a2 x^2 + a4 x + a6, by chords and tangents."""

    a2: int
    a4: Polynomial
    a6: Polynomial

    def equation(self, p: Point) -> Polynomial:
        x, y = p
        return y * y - (x**3 + self.a2 * x * x + self.a4 * x + self.a6)

    def third(self, slope: Ratio, p: Point, q: Point) -> Point:
        x = slope * slope - self.a2 - p[0] - q[0]
        return x, slope * (ratio(p[0]) - x) - p[1]

    def chord(self, p: Point, q: Point) -> Ratio:
        return (ratio(q[1]) - ratio(p[1])) / (ratio(q[0]) - ratio(p[0]))

    def tangent(self, p: Point) -> Ratio:
        x, y = map(ratio, p)
        return (x * x * 3 + x * (2 * self.a2) + ratio(self.a4)) / (y * 2)

    def add(self, p: Point, q: Point) -> Point:
        return self.third(self.chord(p, q), p, q)

    def double(self, p: Point) -> Point:
        return self.third(self.tangent(p), p, p)


@dataclass(frozen=True)
class Edwards:
    """a x^2 + y^2 = 1 + d x^2 y^2"""

    a: int
    d: int

    def equation(self, p: Point) -> Ratio:
        xx, yy = (ratio(c) * ratio(c) for c in p)
        return xx * self.a + yy - 1 - xx * yy * self.d

    def point(self, frame: Frame) -> Point:
        x, y = frame.variables(2)
        frame.assume(self.equation((x, y)).top)
        return x, y

    def denominators(self, p: Point, q: Point) -> list[Polynomial]:
        t = self.d * p[0] * q[0] * p[1] * q[1]
        return [1 + t, 1 - t]

    def doubling_denominators(self, p: Point) -> list[Polynomial]:
        """What `denominators` of p and p are on the curve."""
        g = self.a * p[0] ** 2 + p[1] ** 2
        return [g, 2 - g]

    def add(self, p: Point, q: Point) -> Point:
        (x1, y1), (x2, y2), (plus, minus) = p, q, self.denominators(p, q)
        return Ratio(x1 * y2 + y1 * x2, plus), Ratio(y1 * y2 - self.a * x1 * x2, minus)


def weierstrass(frame: Frame) -> Cubic:
    return Cubic(0, int(frame.primitive.curve["a"]), int(frame.primitive.curve["b"]))


def edwards(frame: Frame) -> Edwards:
    return Edwards(int(frame.primitive.curve["a"]), int(frame.primitive.curve["d"]))


def is_jacobian(
    frame: Frame, found: Sequence[Polynomial], point: Point, factors: Sequence[Polynomial]
) -> None:
    """(X : Y : Z) is the point, and Z is 0 only where one of the factors is."""
    x, y, z = found
    same(frame, Ratio(x, z**2), point[0], "X")
    same(frame, Ratio(y, z**3), point[1], "Y")
    nonzero(z, factors, "Z")


def is_extended(
    frame: Frame, found: Sequence[Polynomial], point: Point, factors: Sequence[Polynomial]
) -> None:
    """The same of (X : Y : Z : T), or of (X : Y : Z)."""
    x, y, z, *t = found
    same(frame, Ratio(x, z), point[0], "X")
    same(frame, Ratio(y, z), point[1], "Y")
    frame.equal([each * z for each in t], [x * y for _ in t], "T")
    nonzero(z, factors, "Z")


@dataclass(frozen=True)
class Line:
    """Montgomery's formulas on y^2 = x^3 + A x^2 + x, or Gaudry and Lubicz's on its Kummer line."""

    a: int
    kummer: tuple[int, int] | None

    @property
    def identity(self) -> tuple[int, int]:
        return self.kummer or (1, 0)

    def _combine(self, p: Pair, q: Pair) -> Pair:
        assert self.kummer
        a2, b2 = self.kummer
        s = (a2 - b2) * (p[0] + p[1]) * (q[0] + q[1])
        t = (a2 + b2) * (p[0] - p[1]) * (q[0] - q[1])
        return (s + t) ** 2, (s - t) ** 2

    def double(self, p: Pair) -> Pair:
        if self.kummer:
            x, z = self._combine(p, p)
            return self.kummer[1] * x, self.kummer[0] * z
        x, z = p
        return (x * x - z * z) ** 2, 4 * x * z * (x * x + self.a * x * z + z * z)

    def add(self, p: Pair, q: Pair, difference: Pair) -> Pair:
        plain = (p[0] * q[0] - p[1] * q[1]) ** 2, (p[0] * q[1] - p[1] * q[0]) ** 2
        x, z = self._combine(p, q) if self.kummer else plain
        return difference[1] * x, difference[0] * z


def line(frame: Frame) -> Line:
    curve = frame.primitive.curve
    kummer = (int(curve["kummer"]["a2"]), int(curve["kummer"]["b2"])) if "kummer" in curve else None
    return Line(int(curve["A"]), kummer)
