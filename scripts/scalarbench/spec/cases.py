"""The inputs on which every implementation is checked, with the model's answers."""

import functools
import hashlib
import random
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from scalarbench.spec import model
from scalarbench.spec.primitives import Primitive

# The model takes seconds for some primitives, which two threads must not both spend.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Case:
    label: str
    scalar: bytes
    # None for a call of crypto_scalarmult_base.
    point: bytes | None
    returns: int
    # The output, or its first bytes where a vector gives only x.
    result: bytes


# RFC 7748, sections 5.2 and 6.1: scalar, u, result.
RFC7748 = [
    (
        "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
        "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
    ),
    (
        "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
        "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
        "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
    ),
    (
        "0900000000000000000000000000000000000000000000000000000000000000",
        "0900000000000000000000000000000000000000000000000000000000000000",
        "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
    ),
    (
        "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
        "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
        "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
    ),
]
# Section 5.2 again, for X448.
RFC7748_X448 = [
    (
        "3d262fddf9ec8e88495266fea19a34d28882acef045104d0d1aae121"
        "700a779c984c24f8cdd78fbff44943eba368f54b29259a4f1c600ad3",
        "06fce640fa3487bfda5f6cf2d5263f8aad88334cbd07437f020f08f9"
        "814dc031ddbdc38c19c6da2583fa5429db94ada18aa7a7fb4ef8a086",
        "ce3e4ff95a60dc6697da1db1d85e6afbdf79b50a2412d7546d5f239f"
        "e14fbaadeb445fc66a01b0779d98223961111e21766282f73dd96b6f",
    ),
    (
        "203d494428b8399352665ddca42f9de8fef600908e0d461cb021f8c5"
        "38345dd77c3e4806e25f46d3315c44e0a5b4371282dd2c8d5be3095f",
        "0fbcc2f993cd56d3305b0b7d9e55d4c1a8fb5dbb52f8e9a1e9b6201b"
        "165d015894e56c4d3570bee52fe205e28a78b91cdfbde71ce8d157db",
        "884a02576239ff7a2f2f63b2db6a9ff37047ac13568e1e30fe63c4a7"
        "ad1b3ee3a5700df34321d62077e63633c575c1c954514e99da7c179d",
    ),
]
_PUBLISHED = {"curve25519": RFC7748, "curve448": RFC7748_X448}

# A scalar k for which the last sum of common/curve/xyzz_comb.h has equal operands. So has r - k.
COMB_DOUBLINGS = {
    "nistp256": 0x666665FF99999A00666666666666667C565E3CF54A30FD6C8A12D8AD0EE0BF60,
    "nistp384": int("6" * 48 + "265e219a61e5e226199da1de19d9e65e62619a5e2221da5e", 16),
}
# The same happens in common/curve/jacobian_comb.h for some of k, r - k and r + k.
PASS_DOUBLINGS = {"nistp256": 0x221DDE, "nistp384": 0x21E1DE, "nistp521": 0x1E1DDE}


@functools.cache
def case(primitive: Primitive, label: str, scalar: bytes, point: bytes | None) -> Case:
    return Case(label, scalar, point, *model.scalarmult(primitive, scalar, point or primitive.base))


@functools.cache
def ordinary(primitive: Primitive) -> list[Case]:
    """Random scalars on points of prime order: all that SUPERCOP's checksums see."""
    cases = []
    for i in range(3):
        a, b = (_random_scalar(primitive, f"{name}{i}") for name in "ab")
        cases.append(case(primitive, "random scalar", a, None))
        cases.append(case(primitive, "random point", b, cases[-1].result))
    return cases


def hard(primitive: Primitive) -> list[Case]:
    """The kinds of input on which other libraries have gone wrong."""
    with _ONE_AT_A_TIME:
        return _hard(primitive)


@functools.cache
def _hard(primitive: Primitive) -> list[Case]:
    scalar, point = _random_scalar(primitive, "hard"), ordinary(primitive)[0].result
    cases = []
    for vector in _PUBLISHED.get(primitive.name, []):
        n, u, result = map(bytes.fromhex, vector)
        cases.append(Case("RFC 7748 vector", n, u, 0, result))
    for label, k in _scalars(primitive):
        cases += [case(primitive, label, primitive.scalar(k), p) for p in (point, None)]
    points = _whole_points(primitive) if primitive.whole_point else _coordinates(primitive)
    return cases + [case(primitive, label, scalar, p) for label, p in points]


def _random_scalar(primitive: Primitive, seed: str) -> bytes:
    return hashlib.shake_128(seed.encode()).digest(primitive.scalar_bytes)


def _scalars(primitive: Primitive) -> Iterator[tuple[str, int]]:
    r, bits, ones = primitive.r, primitive.scalar_bits, 256**primitive.scalar_bytes - 1
    for k in (0, 1, ones, ones // 3, ones // 15 * 8, 2 ** (bits - 1), 2 ** (bits - 1) - 1):
        yield "extreme scalar", k
    if not primitive.whole_point:
        # Clamped scalars that are a multiple of r, or next to one.
        step = 2 ** (primitive.cleared_bits or 0)
        for multiple in range(2 ** (bits - 1) // r + 1, 2**bits // r + 1):
            for k in (multiple * r // step * step, multiple * r // step * step + step):
                yield "scalar near a multiple of the order", k & ones
        return
    for j in range(-64, 65):
        yield f"scalar r{j:+}", r + j
    for k in range(2, 65):
        yield f"scalar {k}", k
    # Where a ladder's last steps, or a padding by a multiple of r, would change course.
    for centre in (r // 2, r // 3, 2 * r // 3, 2**bits - r):
        for j in range(-2, 3):
            yield "scalar near a fraction of the order", centre + j
    if doubling := COMB_DOUBLINGS.get(primitive.name):
        yield from (("scalar that makes a comb double", k) for k in (doubling, r - doubling))
    if small := PASS_DOUBLINGS.get(primitive.name):
        yield from (("scalar that makes a comb double", k) for k in (small, r - small, r + small))
    if gls := primitive.curve.get("gls"):
        for i in range(-4, 5):
            for j in (-3, -2, -1, 1, 2, 3):
                yield f"scalar {i}{j:+}*lambda", (i + j * int(gls["lambda"])) % r


def _coordinates(primitive: Primitive) -> Iterator[tuple[str, bytes]]:
    p, bits, ones = primitive.p, primitive.scalar_bits, 256**primitive.point_bytes - 1
    rng = random.Random(primitive.name)
    special = [0, 1, p - 1]
    if kummer := primitive.curve.get("kummer"):
        ratio = int(kummer["a2"]) * pow(int(kummer["b2"]), -1, p) % p
        special += [ratio, pow(ratio, -1, p)]
    if primitive.name == "curve25519":
        order8 = 0x00B8495F16056286FDB1329CEB8D09DA6AC49FF1FAE35616AEB8413B7C7AEBE0
        special += [order8, pow(order8, -1, p)]
    kinds = {
        "point of small order": special,
        "small or near-p coordinate": [*range(2, 8), *range(p - 4, p - 1)],
        "unreduced point": [p, p + 1, p + 2, 2**bits - 1],
        "point with its top bits set": [ones, 2**bits + 9, 2**bits + rng.getrandbits(bits)],
        "runs of ones": [2**n - 1 for n in range(25, bits, 26)]
        + [2**bits - 2**n for n in range(21, bits, 43)],
        "random point, curve or twist": [rng.getrandbits(bits) for _ in range(12)],
    }
    for label, values in kinds.items():
        yield from ((label, primitive.point(value)) for value in values if value <= ones)


def _whole_points(primitive: Primitive) -> Iterator[tuple[str, bytes]]:
    group, p, size = model.Group(primitive), primitive.p, primitive.field_bytes
    zero, good = [0] * (primitive.degree - 1), ordinary(primitive)[0].result
    for x, y in ((0, 0), (0, 1), (0, p - 1), (1, 0), (p - 1, 0)):
        yield "point of small order or off the curve", primitive.point(x, *zero, y, *zero)
    yield "unreduced point", b"\xff" * primitive.point_bytes
    for source in (good, primitive.base):
        for i in range(0, len(source), size):
            value = int.from_bytes(source[i : i + size], "little")
            changes = {"point off the curve": value ^ 1, "unreduced point": value + p}
            if p.bit_length() % 8:
                changes["point with its top bits set"] = value | 1 << 8 * size - 1
            for label, changed in changes.items():
                if changed < 256**size:
                    yield label, source[:i] + primitive.point(changed) + source[i + size :]
    for point in _lifted(group, 6):
        yield "point with a small coordinate", (encoded := group.encode(point))
        # Where p nearly fills its bytes, only a small coordinate has an unreduced twin.
        if point[0].re + p < 256**size:
            yield "unreduced point", primitive.point(point[0].re + p) + encoded[size:]
        if torsion := primitive.cofactor > 1 and _torsion(group, point):
            yield "point of small order", group.encode(torsion)


def _torsion(group: model.Group, point: model.Point) -> model.Point:
    """[r]point, where that is an affine point of small order."""
    result = group.multiply(group.primitive.r, point)
    return None if group.multiply(group.primitive.cofactor, result) else result


def _lifted(group: model.Group, count: int) -> Iterator[tuple[model.Element, model.Element]]:
    """The points with the smallest x. Most lie outside the subgroup where there is a cofactor."""
    x = -group.one if not group.edwards else group.one
    while count:
        x += group.one
        if group.edwards:
            square = (group.one - group.a * x * x) / (group.one - group.c * x * x)
        else:
            square = x * x * x + group.a * x + group.c
        if (y := _root(square, group.primitive.degree)) is not None:
            count -= 1
            yield x, y


def _root(square: model.Element, degree: int) -> model.Element | None:
    """A square root, if there is one. Every whole-point primitive has p = 3 mod 4."""
    p = square.p
    candidates = [model.Element(p, pow(square.re, (p + 1) // 4, p))]
    if degree == 2:
        norm = pow(square.re**2 + square.im**2, (p + 1) // 4, p)
        for n in (norm, -norm):
            if re := pow((square.re + n) * (p + 1) // 2, (p + 1) // 4, p):
                candidates.append(model.Element(p, re, square.im * pow(2 * re, -1, p) % p))
    return next((y for y in candidates if y * y == square), None)
