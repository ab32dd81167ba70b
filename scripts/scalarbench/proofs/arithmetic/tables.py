"""Every entry of a fixed table, as it is compiled, is the multiple of the base that it should be.

The multiples come from spec/model.py's affine group law. The generators are not involved."""

import itertools
import re
from collections.abc import Callable, Iterator

from scalarbench.proofs.arithmetic.layouts import TO_NEAREST, Layouts
from scalarbench.proofs.bounds import memory
from scalarbench.proofs.bounds.memory import Block
from scalarbench.proofs.claims import edwards
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import require
from scalarbench.spec import model
from scalarbench.spec.primitives import Primitive

# A constant of so many bytes is a table, and needs a claim.
LARGE = 2048
Check = Callable[[Primitive, Layouts], None]


def _integer(block: Block, first: int, stride: int, count: int) -> int:
    """From `count` words, the lowest at word `first`."""
    return sum(block.read(8 * (first + stride * i), 8) << 64 * i for i in range(count))


def _montgomery_comb(primitive: Primitive, layouts: Layouts) -> None:
    """[term / 8][entry][word][term % 8], as comb.h describes it."""
    p, cleared, block = (
        primitive.p,
        primitive.cleared_bits or 0,
        layouts.machine.block("comb_table"),
    )
    words, a = -(-p.bit_length() // 64), int(primitive.curve["A"])
    d = edwards.of_comb(a, p).d

    def point(term: int, entry: int) -> tuple[int, int]:
        first = (term // 8 * 8 + entry) * 3 * words * 8 + term % 8
        plus, minus, t = (_integer(block, first + 8 * words * c, 8, words) for c in range(3))
        x, y = ((plus + sign * minus) * pow(2, -1, p) % p for sign in (-1, 1))
        require(t == 2 * d * x * y % p and max(plus, minus) < p, f"term {term} has a wrong word")
        return x, y

    def add(first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
        x, y = edwards.of_comb(a, p).add(first, second)
        return x.top * pow(x.bottom, -1, p) % p, y.top * pow(y.bottom, -1, p) % p

    x, y = start = unit = point(0, 0)
    u = model.montgomery_ladder(p, a, 1 << cleared - 1, int.from_bytes(primitive.base, "little"))
    on_curve = (y * y - x * x - 1 - d * x * x * y * y) % p == 0
    require(on_curve and (1 + y - u * (1 - y)) % p == 0, "the first entry is wrong")
    nibbles, spare_bits = divmod(primitive.scalar_bits - cleared, 4)
    for term in range(nibbles):
        multiples = list(itertools.accumulate([unit, *[add(unit, unit)] * 7], add))
        require([point(term, i) for i in range(8)] == multiples, f"term {term} has a wrong entry")
        unit = add(multiples[-1], unit)
    # A nibble m below 8 takes the negative of entry 7 - m.
    wanted = add(unit, (-start[0], start[1]))
    for m in range(2**spare_bits):
        require(add(point(nibbles, 7 - m), wanted) == (0, 1), "the last term has a wrong entry")
        wanted = add(add(wanted, unit), unit)
    spare = range(nibbles + 1, block.size // (8 * 8 * 3 * words))
    require(all(point(term, 7) == (0, 1) for term in spare), "a spare term is not the identity")


def _unpacked_one(layouts: Layouts, words: int) -> int:
    """The element that a table's integer 1 becomes. A claim shows that this is linear."""
    factors = set()
    layouts.machine.floats.control = TO_NEAREST
    for function, name in ("comb_element", "fe"), ("quad_unpack", "quad"), ("fb_unpack", "fb"):
        if function in layouts.module.functions:
            layout = layouts.named(name)
            element, lanes = (Block(layout.size), 0), len(layout.lanes)
            one = memory.holding([1] * lanes + [0] * lanes * (words - 1), 8)
            layouts.machine.call(function, element, one)
            factors.add(layout.element(element, 0, layouts.p).get((), 0) % layouts.p)
    require(len(factors) == 1, "two fields read the table differently")
    return factors.pop()


def _batch_comb(primitive: Primitive, layouts: Layouts) -> None:
    """The combs of comb_quad.h, on the Edwards curve of comb.h."""
    p, block = primitive.p, layouts.machine.block("batch_comb_table")
    words, curve = -(-p.bit_length() // 64), edwards.of_comb(int(primitive.curve["A"]), p)
    factor = _unpacked_one(layouts, words)

    def entry(comb: int, index: int) -> tuple[int, int]:
        firsts = ((3 * comb + c) * words * 32 + index for c in range(3))
        plus, minus, t = (factor * _integer(block, first, 32, words) for first in firsts)
        x, y = ((plus + sign * minus) * pow(2, -1, p) % p for sign in (-1, 1))
        require((t - 2 * curve.d * x * y) % p == 0, f"entry {index} of comb {comb} is wrong")
        return x, y

    def add(first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
        x, y = curve.add(first, second)
        return x.top * pow(x.bottom, -1, p) % p, y.top * pow(y.bottom, -1, p) % p

    # Entries 1 and 0 differ by twice the base, which fixes the sign of its x.
    u = int.from_bytes(primitive.base, "little")
    (x, y), base_y = entry(0, 0), (u - 1) * pow(u + 1, -1, p) % p
    twice_x, _ = add(entry(0, 1), (-x, y))
    xx = (base_y**2 - 1) * pow(curve.d * base_y**2 + 1, -1, p)
    tooth = twice_x * (base_y**2 - xx) * pow(2 * base_y, -1, p) % p, base_y
    require(curve.equation(tooth).top % p == 0, "the first entries are wrong")
    for comb in range(block.size // (8 * 3 * words * 32)):
        teeth = []
        for _ in range(6):
            teeth.append(tooth)
            for _ in range(4):
                tooth = add(tooth, tooth)
        points = [teeth.pop()]
        for x, y in teeth:
            points = [add(point, term) for term in ((-x, y), (x, y)) for point in points]
        require([entry(comb, i) for i in range(32)] == points, f"comb {comb} has a wrong entry")


def _entry(group: model.Group, point: model.Point) -> list[int]:
    assert point
    x, y = point
    if not group.edwards:
        return [x.re, y.re]
    two = group.element(2)
    x, y = two * x * y / (y * y - x * x), (y * y + x * x) / (two - y * y - x * x)
    return [((y - x) / two).re, ((y + x) / two).re, ((group.c - group.one) * x * y).re]


def _quad_comb(primitive: Primitive, layouts: Layouts) -> None:
    """[comb][coordinate][word][entry], as comb_quad.h describes it."""
    declared = layouts.module.globals["comb_table"]
    if not (shape := re.search(r"constant \[(\d+) x \[(\d+) x \[(\d+) x \[(\d+) x i64", declared)):
        raise Unsupported("a table of another shape than comb_quad.h's")
    combs, coordinates, words, entries = map(int, shape.groups())
    group, block = model.Group(primitive), layouts.machine.block("comb_table")
    factor, tooth = _unpacked_one(layouts, words), group.decode(primitive.base)
    for comb in range(combs):
        teeth = []
        for _ in range(entries.bit_length()):
            teeth.append(tooth)
            tooth = group.multiply(16, tooth)
        points = [teeth.pop()]
        for term in teeth:
            signed = group.multiply(-1, term), term
            points = [group.add(point, each) for each in signed for point in points]
        for index, point in enumerate(points):
            rows = range(comb * coordinates, (comb + 1) * coordinates)
            held = (_integer(block, row * words * entries + index, entries, words) for row in rows)
            found = [factor * value % primitive.p for value in held]
            require(found == _entry(group, point), f"entry {index} of comb {comb} is wrong")


def _precomputed_ladder(primitive: Primitive, layouts: Layouts) -> None:
    """x(B - S) for x(S) = 1, then (x + 1) / (x - 1) for each 2^i B."""
    p, a, block = primitive.p, int(primitive.curve["A"]), layouts.machine.block("precomputed")
    start, *mus = (_integer(block, first, 1, 4) for first in range(0, block.size // 8, 4))
    x = int.from_bytes(primitive.base, "little")
    # The quadratic whose roots are x(B + S) and x(B - S).
    residue = (x - 1) ** 2 * (start * start + 1) - 2 * ((x + 1) ** 2 + 2 * a * x) * start
    require(residue % p == 0, "the starting point is wrong")
    for i, mu in enumerate(mus):
        require((mu * (x - 1) - x - 1) % p == 0, f"entry {i} is wrong")
        x = model.montgomery_ladder(p, a, 2, x)


def _unclaimed(primitive: Primitive, layouts: Layouts) -> None:
    raise Unsupported("a table of which nothing is claimed")


def of(primitive: Primitive, sizes: dict[str, int]) -> Iterator[tuple[str, Check]]:
    """Given the size of each constant that the directory reads."""
    comb = _quad_comb if primitive.whole_point else _montgomery_comb
    checks: dict[str, Check] = {"comb_table": comb, "precomputed": _precomputed_ladder}
    checks["batch_comb_table"] = _batch_comb
    return ((name, checks.get(name, _unclaimed)) for name, size in sizes.items() if size >= LARGE)
