"""Every constant of curves.json is derived or verified, and common/params/ agrees with it."""

import ast
import math
import random
import re

import pytest

from scalarbench import paths
from scalarbench.spec import model
from scalarbench.spec.primitives import CURVES, PRIMES, PRIMITIVES
from scalarbench.studies.primes import is_probable_prime


def each(condition=lambda primitive: True):
    chosen = [primitive for primitive in PRIMITIVES.values() if condition(primitive)]
    return pytest.mark.parametrize("primitive", chosen, ids=lambda primitive: primitive.name)


whole_point = each(lambda primitive: primitive.whole_point)
one_coordinate = each(lambda primitive: not primitive.whole_point)
kummer = each(lambda primitive: "kummer" in primitive.curve)
gls = each(lambda primitive: "gls" in primitive.curve)


def legendre(n, p):
    return (pow(n, (p - 1) // 2, p) + 1) % p - 1


def side(p, a, x):
    """1 if x is on the Montgomery curve, -1 if it is on the twist."""
    return legendre(x**3 + a * x * x + x, p)


def has_order(p, a, x, r):
    """For an odd prime r. The ladder gives 0 for (0, 0) too, which [r + 1] rules out."""
    return x and [model.montgomery_ladder(p, a, k, x) for k in (r, r + 1)] == [0, x]


def kummer_map(primitive, x):
    """Between X/Z on the Kummer line and x on the Montgomery curve, in either direction."""
    p, a2, b2 = primitive.p, *(int(primitive.curve["kummer"][key]) for key in ("a2", "b2"))
    return (a2 * x - b2) * pow(b2 * x - a2, -1, p) % p


def macros(header):
    """The header's macros that are numbers, or braces of numbers, with those of its prime."""
    text = header.read_text().replace("\\\n", " ")
    found = {}
    for prime in re.findall(r'#include "(\.\./prime/.+)"', text):
        found |= macros(header.parent / prime)
    for name, value in re.findall(r"^#define (\w+) +([-{\d].*)", text, re.MULTILINE):
        found[name] = ast.literal_eval(value.translate(str.maketrans("{}", "[]")))
    return found


def prime_of(defined):
    if "P_TERMS" in defined:
        return 2 ** defined["P_BITS"] + sum(c * 2**e for c, e in defined["P_TERMS"])
    middle = 2 ** defined["P_MIDDLE"] if "P_MIDDLE" in defined else 0
    return 2 ** defined["P_BITS"] - middle - defined["P_OFFSET"]


def test_every_curve_has_a_primitive():
    assert sorted(primitive.curve_name for primitive in PRIMITIVES.values()) == sorted(CURVES)


@pytest.mark.parametrize("name", PRIMES)
def test_prime_headers(name):
    assert prime_of(macros(paths.COMMON / "prime" / f"{name}.h")) == PRIMES[name]
    assert is_probable_prime(PRIMES[name])


@each()
def test_orders(primitive):
    """Given a point of order r, the group's order is the one multiple of r in Hasse's interval."""
    curve, q = primitive.curve, primitive.p**primitive.degree
    assert primitive.p == eval(curve["field"]["p_form"].replace("^", "**"))
    assert primitive.p in PRIMES.values()
    assert primitive.degree == 1 or legendre(-1, primitive.p) == -1
    for group in [curve, *([curve["twist"]] if "twist" in curve else [])]:
        order, r, cofactor = (int(group[key]) for key in ("order", "r", "cofactor"))
        assert is_probable_prime(r)
        assert order == cofactor * r
        assert (q + 1 - order) ** 2 <= 4 * q < r * r // 4
        assert math.prod(map(int, group.get("cofactor_structure", [cofactor]))) == cofactor
    if "twist" in curve:
        assert int(curve["order"]) + int(curve["twist"]["order"]) == 2 * q + 2


@one_coordinate
def test_montgomery_base_point(primitive):
    p, a = primitive.p, int(primitive.curve["A"])
    x, y = (int(primitive.curve["base"][key]) for key in "xy")
    assert (y * y - x**3 - a * x * x - x) % p == 0
    assert has_order(p, a, x, primitive.r)
    # Our base is the smallest of its order, in the coordinate that the primitive takes.
    base = int.from_bytes(primitive.base, "little")
    smaller = range(1, base)
    if "kummer" in primitive.curve:
        assert kummer_map(primitive, base) == x
        smaller = [kummer_map(primitive, n) for n in range(2, base)]
    assert "paper" not in primitive.curve or not any(
        has_order(p, a, n, primitive.r) for n in smaller
    )


@one_coordinate
def test_clamping_clears_the_cofactor_of_curve_and_twist(primitive):
    p, a, rng = primitive.p, int(primitive.curve["A"]), random.Random(1)
    # Two of three points of order 2 exist only if A^2 - 4 is a square.
    factors = 2 if legendre(a * a - 4, p) == 1 else 1
    for sign, group in ((1, primitive.curve), (-1, primitive.curve["twist"])):
        assert len(group["cofactor_structure"]) == factors
        exponent = int(group["cofactor_structure"][0])
        assert 2**primitive.cleared_bits % exponent == 0
        x = next(x for x in iter(lambda: rng.randrange(p), None) if side(p, a, x) == sign)
        assert has_order(p, a, model.montgomery_ladder(p, a, exponent, x), int(group["r"]))


@kummer
def test_kummer_constants(primitive):
    p, line, a = primitive.p, primitive.curve["kummer"], int(primitive.curve["A"])
    a2, b2 = int(line["a2"]), int(line["b2"])
    assert primitive.curve_name == f"K{a2},{b2}"
    assert (a * a2 * b2 + a2 * a2 + b2 * b2) % p == 0
    assert [int(line["a2_minus_b2"]), int(line["a2_plus_b2"])] == [a2 - b2, a2 + b2]
    assert list(map(int, line["identity"])) == [a2, b2]
    assert line["base"][1] == line["twist_base"][1] == "1"
    twisted = kummer_map(primitive, int(line["twist_base"][0]))
    assert has_order(p, a, twisted, int(primitive.curve["twist"]["r"]))


@kummer
def test_the_kummer_model_is_the_montgomery_model_through_the_map(primitive):
    p, a, rng = primitive.p, int(primitive.curve["A"]), random.Random(2)
    bits, cleared, sides = primitive.scalar_bits, primitive.cleared_bits, set()

    def multiple(k, x):
        _, output = model.scalarmult(primitive, primitive.scalar(k), primitive.point(x))
        return int.from_bytes(output, "little")

    for x in [2, 3, p - 2, *(rng.randrange(p) for _ in range(12))]:
        k = (rng.getrandbits(bits) | 1 << bits - 1) >> cleared << cleared
        image = kummer_map(primitive, x)
        sides.add(side(p, a, image))
        assert kummer_map(primitive, image) == x
        assert multiple(k, x) == kummer_map(primitive, model.montgomery_ladder(p, a, k, image))
    assert sides == {1, -1}
    # The identity, x at infinity, maps to a^2 / b^2. So do all points of small order but 0.
    a2, b2 = map(int, primitive.curve["kummer"]["identity"])
    identity = a2 * pow(b2, -1, p) % p
    for x in (identity, pow(identity, -1, p), 1, p - 1):
        assert multiple(k, x) == identity
    assert multiple(k, 0) == 0


@whole_point
def test_whole_base_point(primitive):
    group = model.Group(primitive)
    base = group.decode(primitive.base)
    assert base is not None and (base[0] or not group.edwards)
    assert group.multiply(primitive.r, base) is None
    assert group.multiply(primitive.r + 1, base) == base
    # Jacobian tables use (0, 0) for the identity, so it must be off the curve.
    assert group.c


def test_only_e521_is_a_complete_edwards_curve():
    for name, complete in (("e521", True), ("ted256189", False), ("ted1271gls", False)):
        group = model.Group(PRIMITIVES[name])
        # An element of Fp2 is a square if its norm is one in Fp.
        a, d = (e.re**2 + e.im**2 if e.im else e.re for e in (group.a, group.c))
        p = group.primitive.p
        assert (legendre(a, p) == 1 and legendre(d, p) == -1) == complete


@gls
def test_endomorphism(primitive):
    group, constants = model.Group(primitive), primitive.curve["gls"]
    p, r, trace, eigenvalue = (
        primitive.p,
        primitive.r,
        *map(int, map(constants.get, ("trace", "lambda"))),
    )
    assert int(primitive.curve["order"]) == (p - 1) ** 2 + trace**2
    assert (eigenvalue * trace - (p - 1)) % r == (eigenvalue**2 + 1) % r == 0
    (u0, v0), (u1, v1) = (map(int, row) for row in constants["basis"])
    assert (u0 + v0 * eigenvalue) % r == (u1 + v1 * eigenvalue) % r == 0
    assert u0 * v1 - u1 * v0 == r
    base = group.decode(primitive.base)
    factors = group.element(constants["psi_x"]), group.element(constants["psi_y"])
    image = tuple(c * model.Element(p, e.re, -e.im) for c, e in zip(factors, base, strict=True))
    assert image == group.multiply(eigenvalue, base)
    mu, small = group.element(constants["mu"]), group.element
    assert legendre(mu.re**2 + mu.im**2, p) == -1
    if group.edwards:
        assert (group.a, group.c) == (-mu, small(109) * mu)
    else:
        assert (group.a, group.c) == (-small(3) * mu * mu, small(44) * mu * mu * mu)


@each()
def test_params_header(primitive):
    defined, curve = macros(paths.COMMON / "params" / f"{primitive.name}.h"), primitive.curve
    assert prime_of(defined) == primitive.p
    if not primitive.whole_point:
        assert defined["CLEARED_BITS"] == primitive.cleared_bits
        assert primitive.point(defined["BASE_X"]) == primitive.base
        if line := curve.get("kummer"):
            assert [defined["KUMMER_A2"], defined["KUMMER_B2"]] == [
                int(line["a2"]),
                int(line["b2"]),
            ]
        else:
            assert defined["CURVE_A"] == int(curve["A"])
        return

    def joined(words):
        return sum(word << 64 * i for i, word in enumerate(words))

    group = model.Group(primitive)
    names = "SCALAR_BITS", "SCALAR_BYTES", "COFACTOR"
    assert [defined[name] for name in names] == [getattr(primitive, n.lower()) for n in names]
    assert defined.get("FIELD_DEGREE", 1) == primitive.degree
    assert joined(defined["CURVE_ORDER"]) == primitive.r
    assert primitive.point(*map(joined, defined["BASE_X"] + defined["BASE_Y"])) == primitive.base
    second = defined["CURVE_D"] if group.edwards else map(joined, defined["CURVE_B"])
    for parts, expected in ((defined["CURVE_A"], group.a), (second, group.c)):
        assert group.element([part % primitive.p for part in parts]) == expected
