"""The contract of every primitive in plain Python: slow, variable-time, and easy to read."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

from scalarbench.spec.primitives import Primitive


def scalarmult(primitive: Primitive, scalar: bytes, point: bytes) -> tuple[int, bytes]:
    """The return value and the output of crypto_scalarmult."""
    k = int.from_bytes(scalar, "little") % 2**primitive.scalar_bits
    if primitive.cleared_bits is None:
        result = _whole_point(primitive, k, point)
        return (0, result) if result else (-1, bytes(primitive.point_bytes))
    p, bits = primitive.p, primitive.scalar_bits
    k = (k | 1 << bits - 1) >> primitive.cleared_bits << primitive.cleared_bits
    x = int.from_bytes(point, "little") % 2**bits % p
    if kummer := primitive.curve.get("kummer"):
        return 0, primitive.point(kummer_ladder(p, int(kummer["a2"]), int(kummer["b2"]), k, x))
    return 0, primitive.point(montgomery_ladder(p, int(primitive.curve["A"]), k, x))


def montgomery_ladder(p: int, a: int, k: int, x1: int) -> int:
    """x([k]P) on y^2 = x^3 + a x^2 + x, by Montgomery's formulas; 0 for the identity."""
    points = [(1, 0), (x1, 1)]
    for bit in map(int, f"{k:b}"):
        (x2, z2), (x3, z3) = points[bit], points[1 - bit]
        points[bit] = (
            (x2 * x2 - z2 * z2) ** 2 % p,
            4 * x2 * z2 * (x2 * x2 + a * x2 * z2 + z2 * z2) % p,
        )
        points[1 - bit] = (x2 * x3 - z2 * z3) ** 2 % p, x1 * (x2 * z3 - z2 * x3) ** 2 % p
    return points[0][0] * pow(points[0][1], p - 2, p) % p


def kummer_ladder(p: int, a2: int, b2: int, k: int, x1: int) -> int:
    """X/Z of [k](x1 : 1) on the squared Kummer line with identity (a2 : b2)."""

    def combine(u: tuple[int, int], v: tuple[int, int], cx: int, cz: int) -> tuple[int, int]:
        s = (a2 - b2) * (u[0] + u[1]) * (v[0] + v[1])
        t = (a2 + b2) * (u[0] - u[1]) * (v[0] - v[1])
        return cx * (s + t) ** 2 % p, cz * (s - t) ** 2 % p

    points = [(a2, b2), (x1, 1)]
    for bit in map(int, f"{k:b}"):
        points[1 - bit] = combine(points[0], points[1], 1, x1)
        points[bit] = combine(points[bit], points[bit], b2, a2)
    return points[0][0] * pow(points[0][1], p - 2, p) % p


@dataclass(frozen=True, slots=True)
class Element:
    """re + im * i modulo p, with i^2 = -1. In a prime field im is 0."""

    p: int
    re: int
    im: int = 0

    def __add__(self, other: Element) -> Element:
        return Element(self.p, (self.re + other.re) % self.p, (self.im + other.im) % self.p)

    def __neg__(self) -> Element:
        return Element(self.p, -self.re % self.p, -self.im % self.p)

    def __sub__(self, other: Element) -> Element:
        return Element(self.p, (self.re - other.re) % self.p, (self.im - other.im) % self.p)

    def __mul__(self, other: Element) -> Element:
        re = self.re * other.re - self.im * other.im
        im = self.re * other.im + self.im * other.re
        return Element(self.p, re % self.p, im % self.p)

    def __truediv__(self, other: Element) -> Element:
        scale = pow(other.re**2 + other.im**2, -1, self.p)
        return self * Element(self.p, other.re * scale, -other.im * scale)

    def __bool__(self) -> bool:
        return bool(self.re or self.im)


# An affine point, or None for the identity.
Point = tuple[Element, Element] | None


class Group:
    """The points of a whole-point primitive's Weierstrass or Edwards curve."""

    def __init__(self, primitive: Primitive) -> None:
        self.primitive = primitive
        self.edwards = primitive.curve["model"] == "edwards"
        self.one = self.element(1)
        self.a = self.element(primitive.curve["a"])
        # d of an Edwards curve, b of a Weierstrass curve.
        self.c = self.element(primitive.curve["d" if self.edwards else "b"])
        # Scalars that begin with the same bits need the same sums, and many hard cases do.
        self._sum = functools.lru_cache(maxsize=8192)(self.add)

    def element(self, value: Any) -> Element:
        """From an integer or a list [re, im], as curves.json has them."""
        return Element(self.primitive.p, *map(int, value if isinstance(value, list) else [value]))

    def decode(self, data: bytes) -> Point:
        """None unless the coordinates are reduced and on the curve."""
        size, degree = self.primitive.field_bytes, self.primitive.degree
        parts = [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]
        x, y = self.element(parts[:degree]), self.element(parts[degree:])
        if self.edwards:
            on_curve = self.a * x * x + y * y == self.one + self.c * x * x * y * y
        else:
            on_curve = y * y == x * x * x + self.a * x + self.c
        return (x, y) if on_curve and max(parts) < self.primitive.p else None

    def encode(self, point: tuple[Element, Element]) -> bytes:
        degree = self.primitive.degree
        return self.primitive.point(*(part for e in point for part in (e.re, e.im)[:degree]))

    def add(self, first: Point, second: Point) -> Point:
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if self.edwards:
            t = self.c * x1 * x2 * y1 * y2
            # A sum at infinity has order 2 or 4. Only multiples of points of small order meet
            # one, and the cofactor sends those to the identity anyway.
            if not (self.one + t and self.one - t):
                return None
            inverse = self.one / (self.one - t * t)
            x = (x1 * y2 + y1 * x2) * (self.one - t) * inverse
            y = (y1 * y2 - self.a * x1 * x2) * (self.one + t) * inverse
            return None if y == self.one else (x, y)
        if x1 == x2 and not y1 + y2:
            return None
        if x1 == x2:
            slope = (self.element(3) * x1 * x1 + self.a) / (y1 + y1)
        else:
            slope = (y2 - y1) / (x2 - x1)
        x = slope * slope - x1 - x2
        return x, slope * (x1 - x) - y1

    def multiply(self, k: int, point: Point) -> Point:
        if k < 0 and point:
            x, y = point
            point = (-x, y) if self.edwards else (x, -y)
        result = None
        for bit in f"{abs(k):b}":
            result = self._sum(result, result)
            if bit == "1":
                result = self._sum(result, point)
        return result


_group = functools.cache(Group)


def _whole_point(primitive: Primitive, k: int, data: bytes) -> bytes | None:
    group, r = _group(primitive), primitive.r
    point = group.multiply(primitive.cofactor, group.decode(data))
    result = group.multiply((k + r // 2) % r - r // 2, point)
    return result and group.encode(result)
