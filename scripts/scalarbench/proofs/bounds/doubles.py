"""Unknown doubles, as integers times a power of two.

A result that fits 53 bits is exact. One that may not is the exact result plus an unknown error, and
owes that error: a later operation must subtract the rounded value from the exact one. Both the
add-and-subtract carry and the product split by FMA do; any other rounding is a fault.
"""

from fractions import Fraction
from typing import NamedTuple

from scalarbench.proofs.bounds import integers
from scalarbench.proofs.bounds.integers import Int, Note, Terms

PRECISION = 53
BIAS = 1075  # the bits of a double are sign, exponent + BIAS, and significand - 2^52
NO_GRAIN = 2000  # zero is a multiple of everything


class Real(NamedTuple):
    """n 2^exponent, and known to be a multiple of 2^grain. A wild one may be any double at all, or
    no number: its n only leads to the fault, and whatever is computed from it is wild too."""

    n: Int
    exponent: int
    grain: int
    wild: bool = False

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other


def _wild(message: str, cause: Int) -> Real:
    return Real(integers.faulty(-1, 1, message, (cause,)), 0, 0, True)


def exactly(n: int, exponent: int) -> Real:
    if not n:
        return Real(integers.constant(0), NO_GRAIN, NO_GRAIN)
    zeros = (n & -n).bit_length() - 1
    return Real(integers.constant(n >> zeros), exponent + zeros, exponent + zeros)


def from_bits(x: Int) -> Real:
    """The double with this encoding, whose sign and exponent must be known."""
    top = integers.window(x, 52)
    if x.lo == x.hi and x.lo % 2**63 == 0:
        return exactly(0, 0)
    if top is None or top % 2048 in (0, 2047):
        return _wild("an integer in {} is read as a double", x)
    n = integers.scale(integers.offset(x, (1 - top) << 52), -1 if top & 2048 else 1)
    exponent = top % 2048 - BIAS
    return exactly(n.lo, exponent) if n.lo == n.hi else Real(n, exponent, exponent)


def to_bits(x: Real) -> Int:
    n = integers.tighten(x.n)
    if x.wild:
        return Int(0, 2**64 - 1, (n,))
    if n.lo == n.hi == 0:
        return n
    sign = n.hi < 0
    n = integers.scale(n, -1 if sign else 1)
    if n.lo <= 0 or n.lo.bit_length() != n.hi.bit_length():
        return integers.faulty(0, 2**64 - 1, "a double of unknown exponent is read as bits", (n,))
    exponent = x.exponent + n.hi.bit_length() - PRECISION
    significand = in_units(x._replace(n=n), exponent)
    return integers.offset(significand, (sign << 63) + (exponent + BIAS - 1 << 52))


def in_units(x: Real, exponent: int) -> Int:
    """x / 2^exponent, which must be whole."""
    if exponent <= x.exponent:
        return integers.scale(x.n, 1 << (x.exponent - exponent))
    n, shift = integers.tighten(x.n), exponent - x.exponent
    return integers.defined(Int(-(-n.lo >> shift), n.hi >> shift, (n,)), n.terms, shift)


def add(x: Real, y: Real) -> Real:
    if x.wild or y.wild:
        return x if x.wild else y
    exponent = min(x.exponent, y.exponent)
    n = integers.add(in_units(x, exponent), in_units(y, exponent))
    if (
        x.n.terms
        and y.n.terms
        and (pending := [m[0] for m in n.terms if len(m) == 1 and m[0].rounds])
    ):
        integers.recover(n, max(pending, key=lambda atom: atom.serial))
    return Real(n, exponent, min(x.grain, y.grain))


def multiply(x: Real, y: Real) -> Real:
    if x.wild or y.wild:
        product = Int(-1, 1, (x.n, y.n))
        product.products = 1
        return Real(product, 0, 0, True)
    if not x.n.terms or not y.n.terms:
        return exactly(0, 0)
    return Real(integers.multiply(x.n, y.n), x.exponent + y.exponent, x.grain + y.grain)


def negate(x: Real) -> Real:
    return x._replace(n=integers.scale(x.n, -1))


def join(options: list[Real], chosen_by: tuple[Int, ...], how: object = None) -> Real:
    if wild := [x for x in options if x.wild]:
        return wild[0]
    grain = min(x.grain for x in options)
    return Real(integers.hull([in_units(x, grain) for x in options], chosen_by, how), grain, grain)


def _is_scaled_double(n: Int) -> bool:
    """Whether n is a rounded value times a power of two."""
    (monomial, c), *others = n.terms.items()
    return (
        not others and len(monomial) == 1 and "double" in monomial[0].cache and c.bit_count() == 1
    )


def _open_chain(n: Int) -> Terms:
    """n's polynomial, with a rounded sum of products replaced by the exact sum and its errors. The
    products of a chain of FMAs may cancel each other, so this also narrows n's range."""
    terms: Terms = {}
    meet = False
    for monomial, c in n.terms.items():
        inner = monomial[0].cache.get("chain") if len(monomial) == 1 else None
        for m, d in (inner or {monomial: 1}).items():
            meet |= len(m) == 2 and m in terms
            terms[m] = terms.get(m, 0) + c * d
    if meet:
        opened = Int(n.lo, n.hi, (), terms)
        opened.loose = True
        n.lo, n.hi = integers.tighten(opened).lo, opened.hi
    return terms


def rounded(x: Real, mode: str) -> Real:
    """x as a double. `mode` is "nearest", "down", "up", or "any" for all four at once."""
    if x.wild:
        return x
    n = integers.tighten(x.n)
    chained = any(len(m) == 2 or (m and m[0].cache.get("chain")) for m in n.terms)
    chain = _open_chain(n) if chained else None
    size = max(-n.lo, n.hi)
    if n.lo == n.hi:
        x = exactly(n.lo, x.exponent)
        n, size = x.n, abs(x.n.lo)
    if size and (x.exponent + size.bit_length() > 1023 or x.grain < -1022):
        return _wild("a double may overflow or be subnormal", n)
    if size <= 1 << (PRECISION + x.grain - x.exponent) or _is_scaled_double(n):
        return x
    ulp = 1 << (size.bit_length() - PRECISION)
    if n.lo == n.hi and mode == "nearest":
        return exactly(round(Fraction(n.lo, ulp)) * ulp, x.exponent)
    errors = {"nearest": (-ulp // 2, ulp // 2), "down": (1 - ulp, 0), "up": (0, ulp - 1)}
    below, above = errors.get(mode, (1 - ulp, ulp - 1))
    r = Int(max(n.lo // ulp * ulp, n.lo + below), min(-(-n.hi // ulp) * ulp, n.hi + above), (n,))
    r.cache["double"] = True
    r.cache["chain"] = chain and chain | {(Int(below, above),): 1}
    debt = object()
    # What recovers this error will subtract the operands as they were, whatever cancelled in n.
    as_computed = Int(n.lo, n.hi, (n,), n.cache["unopened"]) if "unopened" in n.cache else n
    r.rounds = 1, as_computed, below, above, debt
    needed = size.bit_length() + x.exponent - x.grain
    r.note = Note(debt, (), integers.explain("a double needs {} bits", needed))
    least = max(n.lo, -n.hi, 0)
    return Real(r, x.exponent, max(x.grain, x.exponent + least.bit_length() - PRECISION))
