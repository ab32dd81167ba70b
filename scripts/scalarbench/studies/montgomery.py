"""Checks a Montgomery curve y^2 = x^3 + A x^2 + x, and derives its entry for curves.json."""

from dataclasses import dataclass
from typing import Any

from scalarbench.errors import UserError
from scalarbench.spec.model import montgomery_ladder
from scalarbench.studies.primes import is_probable_prime

# The limits of common/number.h and field/reference.h.
BITS = range(127, 1025)
OFFSET_BITS = 20
# A header gives A as one digit of a number.
A_BITS = 60
# curve/xonly.h holds the base point in a byte, and clears bits of one byte of the scalar.
BASES = range(1, 256)
MOST_CLEARED_BITS = 8
# Below this embedding degree, a pairing moves the discrete logarithm into a small field.
LEAST_EMBEDDING_DEGREE = 100
FORMS = (
    f"2^k - c or 2^k - 2^m - c, with k from {BITS[0]} to {BITS[-1]}, c from 1 to"
    f" 2^{OFFSET_BITS} - 1, and m from {OFFSET_BITS} to k/2 + 1"
)


@dataclass(frozen=True)
class Prime:
    """2^bits - 2^middle - offset, without the middle term where `middle` is 0."""

    bits: int
    middle: int
    offset: int

    @staticmethod
    def of(p: int) -> "Prime | None":
        """None unless p has one of FORMS."""
        bits = p.bit_length()
        high, offset = divmod(2**bits - p, 2**OFFSET_BITS)
        middle = high and high.bit_length() - 1 + OFFSET_BITS
        fits = bits in BITS and offset and high.bit_count() <= 1 and middle <= bits // 2 + 1
        return Prime(bits, middle, offset) if fits else None

    @property
    def value(self) -> int:
        return (1 << self.bits) - (self.middle and 1 << self.middle) - self.offset

    def __str__(self) -> str:
        return f"2^{self.bits} - {f'2^{self.middle} - ' if self.middle else ''}{self.offset}"


def prime(p: int) -> Prime:
    if not (found := Prime.of(p)):
        raise UserError(f"the fields take a prime {FORMS}")
    if not is_probable_prime(p):
        raise UserError(f"{found} is not prime")
    return found


def entry(field: Prime, a: int, order: int | None, base: int | None = None) -> dict[str, Any]:
    """`order` is that of the curve or of its large subgroup. The base defaults to the smallest.

    A point whose prime order r exceeds 4 sqrt(p) fixes the order of its group, which is the one
    multiple of r in Hasse's interval. So the given order is proved, not trusted.
    """
    p = field.value
    if a < 0:
        raise UserError(f"give A = {-a}: by x -> -x, that is the same curve or its twist")
    if a >> A_BITS:
        raise UserError(f"A must be below 2^{A_BITS}")
    if (a * a - 4) % p == 0:
        raise UserError(f"the curve with A = {a} is singular")
    if not order or order < 0:
        count = f"ellcard(ellinit([0, {a}, 0, 1, 0], {field}))"
        raise UserError(f"give the number of points with --order. PARI/GP counts them: {count}")
    r = order // (order & -order)
    order = (p + 1 + r // 2) // r * r
    if r * r <= 16 * p or (p + 1 - order) ** 2 > 4 * p or (order // r).bit_count() != 1:
        raise UserError(
            "that is not the order of a curve over this field, or of its large subgroup"
        )
    curve, twist = _group(p, a, order, "curve"), _group(p, a, 2 * p + 2 - order, "twist")
    cofactor = max(int(group["cofactor"]) for group in (curve, twist))
    if cofactor > 2**MOST_CLEARED_BITS:
        raise UserError(f"a cofactor is {cofactor}, and the limit is {2**MOST_CLEARED_BITS}")
    candidates = BASES if base is None else [base]
    x = next((x for x in candidates if x in BASES and _has_order(p, a, x, r)), None)
    if x is None:
        raise UserError(f"the base must have the large prime order, and an x below {BASES.stop}")
    return {
        "cleared_bits": str(cofactor.bit_length() - 1),
        "model": "montgomery",
        "equation": f"y^2 = x^3 + {a}x^2 + x",
        "A": str(a),
        **curve,
        "twist": twist,
        "base": {"x": str(x), "y": str(_root(x**3 + a * x * x + x, p))},
    }


def _group(p: int, a: int, order: int, which: str) -> dict[str, Any]:
    cofactor = order & -order
    r = order // cofactor
    if not is_probable_prime(r) or r * r <= 16 * p:
        why = ": a ladder accepts its points too" if which == "twist" else ""
        raise UserError(f"the order of the {which} must be a large prime times a power of 2{why}")
    side = 1 if which == "curve" else p - 1
    points = [x for x in range(2, 100) if pow(x**3 + a * x * x + x, p // 2, p) == side]
    if not _has_order(p, a, montgomery_ladder(p, a, cofactor, points[0]), r):
        raise UserError(f"the {which} with A = {a} does not have that order")
    if r == p or any(pow(p, k, r) == 1 for k in range(1, LEAST_EMBEDDING_DEGREE)):
        raise UserError(f"the {which} has an embedding degree below {LEAST_EMBEDDING_DEGREE}")
    # The group is cyclic unless it has three points of order 2. The ladder gives 0 for one of
    # those as for the identity, so what shows that [e r]P is the identity is [e r + 1]P = P.
    exponent = cofactor
    while all(montgomery_ladder(p, a, exponent // 2 * r + 1, x) == x for x in points):
        exponent //= 2
    structure = [n for n in (exponent, cofactor // exponent) if n > 1]
    numbers = {"order": str(order), "cofactor": str(cofactor), "r": str(r)}
    return numbers | {"cofactor_structure": list(map(str, structure))}


def _has_order(p: int, a: int, x: int, r: int) -> bool:
    """For an odd prime r. The ladder gives 0 for (0, 0) too, which [r + 1] rules out."""
    return x != 0 and [montgomery_ladder(p, a, k, x) for k in (r, r + 1)] == [0, x]


def _root(square: int, p: int) -> int:
    """The smaller root, by Cipolla's method: (t + w)^((p + 1) / 2) for w^2 = t^2 - square."""
    t = next(t for t in range(p) if pow(t * t - square, p // 2, p) == p - 1)
    w2, u, v = t * t - square, 1, 0
    for bit in f"{(p + 1) // 2:b}":
        u, v = (u * u + v * v * w2) % p, 2 * u * v % p
        if bit == "1":
            u, v = (u * t + v * w2) % p, (u + v * t) % p
    return min(u, p - u)
