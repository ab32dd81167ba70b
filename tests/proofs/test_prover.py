"""The prover itself. Random programs run on unknowns and on values drawn from their ranges: each
value must lie in its unknown's range and satisfy its polynomial. Z3 proves the rounding rule."""

import math
import random
import struct
from fractions import Fraction

import pytest
import z3

from scalarbench.proofs.bounds import doubles, integers, intrinsics, summaries, words
from scalarbench.proofs.bounds.doubles import Real
from scalarbench.proofs.bounds.floats import Floats
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.ir.reader import Type
from scalarbench.proofs.solver import terms

ONES = 2**64 - 1
MODES = {"nearest": round, "down": math.floor, "up": math.ceil, "zero": math.trunc}


class Opaque(Exception):
    """An atom of which only the range is known."""


def signed(x, w=64):
    return x - (x >> (w - 1) << w)


def to_double(x, mode):
    """A Fraction, rounded to 53 bits."""
    ulp = Fraction(2) ** (abs(x.numerator).bit_length() - x.denominator.bit_length() - 52)
    return MODES[mode](x / ulp) * ulp


class World:
    """One value for each input, and so for every unknown that has an exact meaning."""

    def __init__(self, rng, mode="nearest"):
        self.rng, self.mode, self.values = rng, mode, {}

    def draw(self, x):
        self.values[x] = self.rng.choice([x.lo, x.hi, self.rng.randint(x.lo, x.hi)])
        return self.values[x]

    def polynomial(self, polynomial):
        return sum(c * math.prod(map(self.value, m)) for m, c in polynomial.items())

    def value(self, x):
        if x not in self.values:
            self.values[x] = self._meaning(x)
            if x.parts:
                low, shift, high = x.parts
                assert self.values[x] == self.value(low) + (self.value(high) << shift)
            if x.rounds:
                unit, exact, lo, hi, _ = x.rounds
                assert lo <= unit * self.values[x] - self.value(exact) <= hi
        assert integers.tighten(x).lo <= self.values[x] <= x.hi
        return self.values[x]

    def _meaning(self, x):
        if (x,) not in x.terms:
            return self.polynomial(x.terms)
        if x.equals:
            quotient, rest = divmod(self.polynomial(x.equals[0]), 1 << x.equals[1])
            assert rest == 0
            return quotient
        if x.view:
            root, a, b = x.view
            return self.value(root) >> a if b is None else self.value(root) % (1 << b) >> a
        if x.rounds:
            return int(to_double(Fraction(self.value(x.rounds[1])), self.mode))
        for values, index in words.outcomes(x.chosen[0]) if x.chosen else ():
            if all(self.value(selector) == v for selector, v in values.items()):
                return self.value(x.chosen[1][index])
        raise Opaque

    def holds(self, word, concrete, w=64):
        """Asserts that the word may be that value. Returns whether it is known to be just that."""
        n = words.number(word, w)
        try:
            assert self.value(n) % 2**w == concrete
        except Opaque:
            assert n.lo + (concrete - n.lo) % 2**w <= integers.tighten(n).hi
            return False
        return True


def vector(name, *operands):
    lanes = [
        x if name.startswith("avx512.pternlog") and i == 3 else [x] for i, x in enumerate(operands)
    ]
    result = Type("vector", bits=64)
    return intrinsics.call(intrinsics.RANGES, Floats(), f"llvm.x86.{name}", result, lanes)[0]


def halves(d, operation, x, y):
    """As on two 32-bit lanes."""
    parts = zip(*(words.regroup([v], 64, 32) for v in (x, y)), strict=True)
    return words.regroup([getattr(d, operation)(a, b, 32) for a, b in parts], 32, 64)[0]


def wide_product(d, x, y, extend, n):
    product = d.mul(extend(x, 64, 128), extend(y, 64, 128), 128)
    return d.trunc(d.ashr(product, n, 128), 128, 64)


def choose(d, mask, x, y):
    return d.xor(y, d.and_(mask, d.xor(x, y, 64), 64), 64)


# Each on a domain, two words, a mask and a count; and then on Python's integers.
OPERATIONS = {
    "add": (lambda d, x, y, m, n: d.add(x, y, 64), lambda x, y, m, n: x + y),
    "sub": (lambda d, x, y, m, n: d.sub(x, y, 64), lambda x, y, m, n: x - y),
    "mul": (lambda d, x, y, m, n: d.mul(x, y, 64), lambda x, y, m, n: x * y),
    "and": (lambda d, x, y, m, n: d.and_(x, y, 64), lambda x, y, m, n: x & y),
    "or": (lambda d, x, y, m, n: d.or_(x, y, 64), lambda x, y, m, n: x | y),
    "xor": (lambda d, x, y, m, n: d.xor(x, y, 64), lambda x, y, m, n: x ^ y),
    "not": (lambda d, x, y, m, n: d.xor(x, ONES, 64), lambda x, y, m, n: ~x),
    "flip high bits": (
        lambda d, x, y, m, n: d.xor(x, 5 << n & ONES, 64),
        lambda x, y, m, n: x ^ 5 << n,
    ),
    "shl": (lambda d, x, y, m, n: d.shl(x, n, 64), lambda x, y, m, n: x << n),
    "lshr": (lambda d, x, y, m, n: d.lshr(x, n, 64), lambda x, y, m, n: x >> n),
    "ashr": (lambda d, x, y, m, n: d.ashr(x, n, 64), lambda x, y, m, n: signed(x) >> n),
    "mask": (lambda d, x, y, m, n: d.and_(x, 2**n - 1, 64), lambda x, y, m, n: x % 2**n),
    "round down": (
        lambda d, x, y, m, n: d.sub(x, d.shl(d.ashr(x, n, 64), n, 64), 64),
        lambda x, y, m, n: x % 2**n,
    ),
    "pack": (
        lambda d, x, y, m, n: d.or_(d.and_(x, 2**n - 1, 64), d.shl(y, n, 64), 64),
        lambda x, y, m, n: x % 2**n | y << n,
    ),
    "zext": (lambda d, x, y, m, n: d.zext(d.trunc(x, 64, 32), 32, 64), lambda x, *_: x % 2**32),
    "sext": (
        lambda d, x, y, m, n: d.sext(d.trunc(x, 64, 32), 32, 64),
        lambda x, *_: signed(x % 2**32, 32),
    ),
    "bytes": (
        lambda d, x, y, m, n: words.concat(
            [(words.piece(x, 64, 8, 24), 24), (words.piece(y, 64, 0, 40), 40)]
        ),
        lambda x, y, m, n: x >> 8 & 2**24 - 1 | y << 24,
    ),
    "add halves": (
        lambda d, x, y, m, n: halves(d, "add", x, y),
        lambda x, y, m, n: (x + y) % 2**32 | (x >> 32) + (y >> 32) << 32,
    ),
    "sub halves": (
        lambda d, x, y, m, n: halves(d, "sub", x, y),
        lambda x, y, m, n: (x - y) % 2**32 | (x >> 32) - (y >> 32) << 32,
    ),
    "unsigned product": (
        lambda d, x, y, m, n: wide_product(d, x, y, d.zext, n),
        lambda x, y, m, n: x * y >> n,
    ),
    "signed product": (
        lambda d, x, y, m, n: wide_product(d, x, y, d.sext, n),
        lambda x, y, m, n: signed(x) * signed(y) >> n,
    ),
    "below": (
        lambda d, x, y, m, n: d.zext(d.icmp(x, y, 64, "ult"), 1, 64),
        lambda x, y, m, n: x < y,
    ),
    "at least": (
        lambda d, x, y, m, n: d.sext(d.icmp(x, y, 64, "sge"), 1, 64),
        lambda x, y, m, n: -(signed(x) >= signed(y)),
    ),
    "select": (
        lambda d, x, y, m, n: d.select(d.icmp(m, 0, 64, "ne"), x, y, 64),
        lambda x, y, m, n: x if m else y,
    ),
    "choose": (lambda d, x, y, m, n: choose(d, m, x, y), lambda x, y, m, n: x if m else y),
    "negate if": (
        lambda d, x, y, m, n: d.sub(d.xor(x, m, 64), m, 64),
        lambda x, y, m, n: -x if m else x,
    ),
}
INTRINSICS = {
    "low 52": (
        lambda d, x, y, m, n: vector("avx512.vpmadd52l.uq.256", n, x, y),
        lambda x, y, m, n: n + x * y % 2**52,
    ),
    "high 52": (
        lambda d, x, y, m, n: vector("avx512.vpmadd52h.uq.256", n, x, y),
        lambda x, y, m, n: n + (x % 2**52 * (y % 2**52) >> 52),
    ),
    "shift out": (
        lambda d, x, y, m, n: vector("avx2.psrlv.q.256", x, -n % 2**64),
        lambda x, y, m, n: 0,
    ),
    "blend": (
        lambda d, x, y, m, n: vector("avx.blendv.pd.256", x, y, m),
        lambda x, y, m, n: y if m else x,
    ),
    "ternary": (
        lambda d, x, y, m, n: vector("avx512.pternlog.q.256", x, m, y, 0xB8),
        lambda x, y, m, n: y if m else x,
    ),
}


def integer_inputs(world):
    rng, pool = world.rng, []
    for _ in range(4):
        size = 2 ** rng.choice([1, 3, 8, 20, 26, 31, 32, 51, 52, 62])
        lo = rng.choice([0, 0, -size, size, rng.randrange(-size, size)])
        x = (integers.limb if rng.random() < 0.8 else Int)(lo, lo + size - 1)
        pool.append((x, world.draw(x) % 2**64))
    return pool + [(c, c) for c in (rng.choice([1, 19, ONES, 2**63, 2**32]), rng.getrandbits(64))]


@pytest.mark.parametrize("seed", range(8))
def test_every_integer_operation_holds_its_values(seed):
    rng, exact = random.Random(seed), set()
    table = OPERATIONS | INTRINSICS
    for _ in range(150):
        world = World(rng)
        pool, bits = integer_inputs(world), [Int(0, 1), Int(0, 1)]
        masks = [(words.sub(0, bit, 64), -world.draw(bit) % 2**64) for bit in bits]
        for name in rng.choices(list(table), k=12):
            (x, y), m = rng.choices(pool, k=2), rng.choice(masks)
            n = rng.choice([1, 8, 26, 32, 32, 51, 52, 63])
            abstract = table[name][0](words, x[0], y[0], m[0], n)
            concrete = table[name][1](x[1], y[1], m[1], n) % 2**64
            if world.holds(abstract, concrete):
                pool.append((abstract, concrete))
                exact.add(name)
            shape = summaries.describe(abstract, 64, [])
            if isinstance(shape, summaries.Range):
                assert shape.lo + (concrete - shape.lo) % 2**64 <= shape.hi
    assert exact == set(table)


@pytest.mark.parametrize("name", OPERATIONS)
def test_z3_is_given_what_each_operation_means(name):
    rng = random.Random(name)
    inputs = [terms.unknown(64) for _ in range(3)]
    for n in 1, 32, 51:
        [result] = terms.vectors([OPERATIONS[name][0](terms, *inputs, n)], 64)
        for _ in range(5):
            values = [rng.getrandbits(64), rng.getrandbits(64), rng.choice([0, ONES])]
            pairs = zip(terms.vectors(inputs, 64), terms.vectors(values, 64), strict=True)
            found = z3.simplify(z3.substitute(result, *pairs)).as_long()
            assert found == OPERATIONS[name][1](*values, n) % 2**64


def bits_of(x):
    return int.from_bytes(struct.pack("<d", x), "little")


def double_step(rng, floats, pool, mode):
    """A random operation, or one of the two idioms that recover a rounding error."""

    def fma(x, y, z):
        return floats.fma(x[0], y[0], z[0], 64), to_double(x[1] * y[1] + z[1], mode)

    def add(x, y):
        return floats.fadd(x[0], y[0], 64), to_double(x[1] + y[1], mode)

    def sub(x, y):
        return floats.fsub(x[0], y[0], 64), to_double(x[1] - y[1], mode)

    x, y, z = rng.choices(pool, k=3)
    power = 3 << rng.choice([51, 72, 94, 97, 100])
    start = bits_of(power), Fraction(power)
    match rng.randrange(7):
        case 0:
            return [add(x, y), sub(x, y)]
        case 1:
            return [(floats.fmul(x[0], y[0], 64), to_double(x[1] * y[1], mode))]
        case 2:
            return [fma(x, y, z), (floats.fneg(x[0], 64), -x[1])]
        case 3 | 4:
            carry = sub(add(x, start), start)
            return [carry, sub(x, carry)]
    first = fma(x, y, start)
    second = fma(sub(z, x), y, first)
    return [second, fma(x, y, sub(start, first)), fma(sub(z, x), y, sub(first, second))]


@pytest.mark.parametrize("mode", MODES)
def test_every_operation_on_doubles_holds_its_values(mode):
    rng, checked = random.Random(mode), 0
    for _ in range(300):
        world, floats = World(rng, mode), Floats()
        if mode == "nearest" and rng.random() < 0.8:
            floats.control = 0x1F80
        pool = []
        for _ in range(3):
            size, exponent = 2 ** rng.choice([3, 21, 43, 47, 52]), rng.choice([0, 0, 21, -43])
            n = integers.limb(rng.choice([0, -size]), size)
            pool.append((Real(n, exponent, exponent), world.draw(n) * Fraction(2) ** exponent))
        for _ in range(4):
            for word, concrete in double_step(rng, floats, pool, mode):
                if not (real := words.real(word)).wild:
                    assert world.value(real.n) * Fraction(2) ** real.exponent == concrete
                    assert concrete % Fraction(2) ** real.grain == 0
                    if concrete:
                        world.holds(word, bits_of(concrete))
                    pool.append((word, concrete))
                    checked += 1
    assert checked > 2000


ROUNDINGS = {"nearest": [z3.RNE()], "down": [z3.RTN()], "up": [z3.RTP()]}
ROUNDINGS["any"] = [z3.RNE(), z3.RTN(), z3.RTP(), z3.RTZ()]
# All that fits; one bit more; a carry's sum with its constant; a split product's with its start.
RANGES = [(-(2**24), 2**24), (-(2**25), 2**24), (2**35 + 2**33, 2**36 - 2**33), (2**40, 2**43)]


@pytest.mark.parametrize("mode", ROUNDINGS)
@pytest.mark.parametrize(("lo", "hi"), RANGES)
def test_z3_proves_what_the_prover_says_of_a_rounding(lo, hi, mode, monkeypatch):
    """IEEE 754 defines each operation as its exact result, rounded. This is the rule for that
    rounding, at the precision of a float, where Z3 is quick."""
    monkeypatch.setattr(doubles, "PRECISION", 24)
    result = doubles.rounded(Real(Int(lo, hi), 0, 0), mode)
    below, above = result.n.rounds[2:4] if result.n.rounds else (0, 0)
    exact = z3.BitVec("exact", hi.bit_length() + 3)
    for rounding in ROUNDINGS[mode]:
        found = z3.fpToSBV(z3.RTZ(), z3.fpSignedToFP(rounding, exact, z3.Float32()), exact.sort())
        in_range = z3.And(result.n.lo <= found, found <= result.n.hi)
        error = z3.And(below <= found - exact, found - exact <= above)
        whole = found & 2**result.grain - 1 == 0
        terms.prove(z3.And(in_range, error, whole), "it rounds otherwise", lo <= exact, exact <= hi)
