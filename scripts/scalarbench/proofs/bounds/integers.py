"""Unknown integers of unlimited size: a range, and a polynomial in other unknowns.

A machine word of w bits is such an integer modulo 2^w, so sums and products never fail here.
What can go wrong is taking bits out of one: see `bits`, and audit.py.
"""

import itertools
import math
import sys
from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

Monomial = tuple["Int", ...]
Terms = dict[Monomial, int]

HALF = 32  # where a lane that holds two limbs is divided
IFMA_BITS = 52
MAX_FACTOR_TERMS = 16
MAX_ROUNDINGS = 2
TABLE = 8  # so many constants to choose from count as a table
EXPLAINING = ContextVar("explaining", default=False)
_serials = itertools.count()


class Note(NamedTuple):
    """A value owes something, settles what another owes, or both. A debt that nothing can settle
    is an outright fault."""

    owes: object = None
    settles: tuple[object, ...] = ()
    message: str = ""


class Untaken(NamedTuple):
    """The debt for known bits, which leave no value behind to be live: reading them pays it."""

    whole: "Int"
    position: int

    @property
    def paid(self) -> bool:
        return ("taken", self.position) in self.whole.cache


class Int:
    """`terms` is its polynomial; an atom, which has no known one, is its own. One of `view`,
    `rounds`, `equals` and `chosen` may say exactly what an atom is.

    parents     what it was computed from
    limb        whether it depends on the point or on a product, not on the scalar alone
    loose       whether terms have cancelled since its range was last tightened
    products    how many products in a row made it from its parents
    parts       (low, s, high), if it is low + 2^s high
    view        (root, a, b), if it is bits a to b of root
    rounds      (scale, x, lo, hi, debt), if scale times it is x + e for some e from lo to hi
    equals      (terms, s), if 2^s times it is that polynomial
    chosen      (how, options), if it is the option that words.outcomes(how) selects
    """

    __slots__ = (
        *("terms", "lo", "hi", "parents", "limb", "serial", "loose", "products"),
        *("note", "parts", "view", "rounds", "equals", "chosen", "cache"),
    )

    def __init__(
        self, lo: int, hi: int, parents: tuple["Int", ...] = (), terms: Terms | None = None
    ) -> None:
        self.lo, self.hi, self.parents = lo, hi, parents
        self.terms: Terms = {(self,): 1} if terms is None else terms
        self.serial = next(_serials)
        self.limb = self.loose = False
        self.products = 0
        for parent in parents:
            self.limb |= parent.limb
        self.note: Note | None = None
        self.parts: tuple[Int, int, Int] | None = None
        self.view: tuple[Int, int, int | None] | None = None
        self.rounds: tuple[int, Int, int, int, object] | None = None
        self.equals: tuple[Terms, int] | None = None
        self.chosen: tuple[object, Sequence[Int]] | None = None
        self.cache: dict[Any, Any] = {}

    @property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)


def constant(c: int) -> Int:
    return Int(c, c, (), {(): c} if c else {})


def limb(lo: int, hi: int, parents: tuple[Int, ...] = ()) -> Int:
    x = Int(lo, hi, parents)
    x.limb = True
    return x


def defined(x: Int, terms: Terms, shift: int = 0) -> Int:
    """The atom x, now known to be that polynomial over 2^shift."""
    x.equals = terms, shift
    return x


def combined(*parts: tuple[int, Int]) -> Terms:
    """The polynomial of a sum of multiples."""
    terms: Terms = {}
    for factor, x in parts:
        for monomial, c in x.terms.items():
            terms[monomial] = terms.get(monomial, 0) + factor * c
    return terms


def where() -> str:
    """The C lines now being interpreted, innermost first, without the compiler's own headers."""
    places: list[str] = []
    frame = sys._getframe()
    while frame.f_back and len(places) < 4:
        if locations := frame.f_globals.get("locations"):
            place = locations[frame.f_lineno - 1]
            if place and not place[0].startswith("/"):
                places.append(f"{place[0].rpartition('/')[2]}:{place[1]}")
        frame = frame.f_back
    return " < ".join(places)


def span(x: Int) -> str:
    def power(n: int) -> str:
        return str(n) if abs(n) < 1024 else f"{'-' * (n < 0)}2^{math.log2(abs(n)):.2f}"

    return f"[{power(x.lo)}, {power(x.hi)}]"


def explain(message: str, *values: Int | int) -> str:
    """The message with the values' ranges and the place. Nearly all debts are settled, so this
    takes the time only if EXPLAINING is set."""
    if not EXPLAINING.get():
        return message
    return f"{message.format(*(v if isinstance(v, int) else span(v) for v in values))} at {where()}"


def faulty(lo: int, hi: int, message: str, parents: tuple[Int, ...] = ()) -> Int:
    """A value that must not reach a result. It may be computed in a lane that nothing reads."""
    x = Int(lo, hi, parents)
    x.note = Note("fault", (), explain(message, *parents))
    return x


def add(x: Int, y: Int) -> Int:
    if not y.terms or not x.terms:
        return y if y.terms else x
    if len(x.terms) < len(y.terms):
        x, y = y, x
    terms, loose = x.terms.copy(), x.loose or y.loose
    for monomial, c in y.terms.items():
        if old := terms.get(monomial):
            loose |= (old < 0) != (c < 0) and bool(monomial)
            c += old
        if c:
            terms[monomial] = c
        else:
            del terms[monomial]
    r = Int(x.lo + y.lo, x.hi + y.hi, (x, y), terms)
    r.loose = loose
    for operand in (y, x):
        if len(operand.terms) == 1:
            ((monomial, c),) = operand.terms.items()
            if len(monomial) == 1 and monomial[0].view and abs(c) > 1:
                recover(r, monomial[0])  # as in x - (x >> k << k)
    if is_packed(x) or is_packed(y):
        (a, b), (c0, d) = _halves(x), _halves(y)
        r.parts = add(a, c0), HALF, add(b, d)
    return r


def error_of(rounded: Int) -> Int:
    """The e of `rounds`."""
    assert rounded.rounds
    unit, x, lo, hi, _ = rounded.rounds
    return defined(Int(lo, hi, (rounded,)), combined((unit, rounded), (-1, x)))


def recover(r: Int, rounded: Int) -> None:
    """Use that `rounded`, an atom of r, is some x plus a small error, where r subtracts that x.

    If all of x cancels, r holds just the error, and settles the rounding's debt. If part of x does,
    r's range still narrows. An x that was itself rounded is opened in turn.
    """
    terms = r.terms.copy()
    debts: list[object] = []
    while rounded.rounds and len(debts) < MAX_ROUNDINGS:
        unit, x, _, _, debt = rounded.rounds
        times, rest = divmod(terms.pop((rounded,), 0), unit)
        if rest or not times:
            return
        cancels = [terms.get(m) == -times * c for m, c in x.terms.items() if m]
        for monomial, c in x.terms.items():
            terms[monomial] = terms.get(monomial, 0) + times * c
        terms[(error_of(rounded),)] = times
        debts.append(debt)
        if all(cancels) or any(cancels):
            opened = Int(r.lo, r.hi, (), {m: c for m, c in terms.items() if c})
            opened.loose = True
            r.lo, r.hi = tighten(opened).lo, opened.hi
            if all(cancels):
                r.cache["unopened"] = r.terms
                r.terms, r.note = opened.terms, Note(None, tuple(debts))
            return
        inner = [m[0] for m in x.terms if m]
        if len(inner) != 1:
            return
        rounded = inner[0]


def scale(x: Int, c: int) -> Int:
    if c in (0, 1):
        return x if c else constant(0)
    lo, hi = (x.lo * c, x.hi * c) if c > 0 else (x.hi * c, x.lo * c)
    r = Int(lo, hi, (x,), {monomial: c * k for monomial, k in x.terms.items()})
    r.loose = x.loose
    if x.parts and x.parts[1] == HALF and abs(c) < 1 << HALF:
        r.parts = scale(x.parts[0], c), HALF, scale(x.parts[2], c)
    return r


def offset(x: Int, c: int) -> Int:
    return add(x, constant(c)) if c else x


def multiply(x: Int, y: Int) -> Int:
    tighten(x)
    tighten(y)
    if x.lo == x.hi or y.lo == y.hi:
        return scale(y, x.lo) if x.lo == x.hi else scale(x, y.lo)
    left, right = (
        v.terms if len(v.terms) <= MAX_FACTOR_TERMS and v.degree < 2 else {(v,): 1} for v in (x, y)
    )
    terms: Terms = {}
    for m, c in left.items():
        for n, d in right.items():
            key = n + m if m and n and m[0].serial > n[0].serial else m + n
            terms[key] = terms.get(key, 0) + c * d
    lo, hi = _product(x.lo, x.hi, y.lo, y.hi)
    r = Int(max(lo, 0) if x is y else lo, hi, (x, y), {m: c for m, c in terms.items() if c})
    r.limb = True
    r.products = 1
    return r


def _product(a: int, b: int, c: int, d: int) -> tuple[int, int]:
    if a >= 0 and c >= 0:
        return a * c, b * d
    corners = a * c, a * d, b * c, b * d
    return min(corners), max(corners)


def tighten(x: Int) -> Int:
    """Bound the polynomial, now that its terms have cancelled."""
    if x.loose:
        x.loose = False
        slopes: dict[Int, list[int]] = {}
        for monomial, c in x.terms.items():
            for atom, other in zip(monomial, reversed(monomial), strict=True):
                lo, hi = _product(c, c, other.lo, other.hi) if len(monomial) == 2 else (c, c)
                slope = slopes.setdefault(atom, [0, 0])
                slope[0] += lo
                slope[1] += hi
        x.lo = max(x.lo, _extreme(x.terms, slopes, 0))
        x.hi = min(x.hi, _extreme(x.terms, slopes, 1))
    return x


def _extreme(terms: Terms, slopes: dict[Int, list[int]], side: int) -> int:
    """A lower (side 0) or upper bound. An atom whose slope has one sign goes to that end."""
    ranges = {}
    for atom, (least, most) in slopes.items():
        ends = atom.lo, atom.hi
        end = ends[side] if least >= 0 else ends[1 - side] if most <= 0 else None
        ranges[atom] = ends if end is None else (end, end)
    total = 0
    for monomial, c in terms.items():
        ends = c, c
        for atom in monomial:
            ends = _product(*ends, *ranges[atom])
        total += ends[side]
    return total


def is_packed(x: Int) -> bool:
    return x.parts is not None and x.parts[1] == HALF


def _halves(x: Int) -> tuple[Int, Int]:
    if x.parts and x.parts[1] == HALF:
        return x.parts[0], x.parts[2]
    high = x.lo >> HALF if x.lo == x.hi else 0
    return offset(x, -high << HALF), constant(high)


def pack(low: Int, shift: int, high: Int) -> Int:
    """low + 2^shift high, remembering the two."""
    if not high.terms or not shift:
        return add(low, high)
    if not low.terms and shift < HALF and is_packed(high):
        r = scale(high, 1 << shift)
        r.cache["shifted"] = shift, high
        return r
    r = add(low, scale(high, 1 << shift))
    r.parts = low, shift, high
    return r


def window(x: Int, width: int) -> int | None:
    """floor(x / 2^width), if that is known."""
    tighten(x)
    return x.lo >> width if x.lo >> width == x.hi >> width else None


def bits(x: Int, a: int, b: int | None) -> Int:
    """floor(x / 2^a) modulo 2^(b - a); without b, just the quotient.

    If x may have bits from b up, the result owes them: some live value must take them from there.
    """
    x.cache["taken", a] = True
    if b is not None and (above := window(x, b)) is not None:
        return bits(_without(x, above, b, "is cut to {} unsigned bits"), a, None)
    if a == 0 and b is None:
        return x
    if (a, b) not in x.cache:
        x.cache[a, b] = _from_parts(x, a, b) or _from_whole(x, a, b)
    result: Int = x.cache[a, b]
    return result


def _without(x: Int, above: int, position: int, what: str) -> Int:
    """x less its bits from that position up, which are known to be `above`."""
    r = offset(x, -above << position)
    if not above or not x.limb or x.lo == x.hi:
        return r
    debtor = Int(r.lo, r.hi, (r,), r.terms)
    debtor.parts = r.parts
    root, start, _ = x.view or (x, 0, None)
    debt = Untaken(root, start + position)
    debtor.note = Note(debt, (), explain(f"a value in {{}} {what}", x, position))
    return debtor


def is_spent(x: Int) -> bool:
    """Whether a carry has read its bits above the multiplier's, which may therefore ignore them."""
    if x.chosen:
        return all(window(option, IFMA_BITS) == 0 or is_spent(option) for option in x.chosen[1])
    return ("taken", IFMA_BITS) in x.cache and window(x, IFMA_BITS) != 0


def boundary(x: Int, position: int) -> object:
    """Equal for two values if their bits from that position up differ only by a known amount."""
    unknown = frozenset(item for item in x.terms.items() if item[0])
    return unknown, x.terms.get((), 0) % (1 << position), position


def _from_parts(x: Int, a: int, b: int | None) -> Int | None:
    if not x.parts:
        return None
    low, s, high = x.parts
    carry = window(low, s)
    if b is not None and (b == s or (b < s and carry is not None)):
        return bits(low, a, b)
    end = None if b is None else b - s
    if carry is None:
        if a != HALF or s != HALF:
            return None
        message = "the low half of a lane, in {}, spills into the high half"
        return bits(add(high, faulty(low.lo >> s, low.hi >> s, message, (low,))), 0, end)
    if a >= s:
        return bits(offset(high, carry), a - s, end)
    return pack(bits(low, a, s), s - a, bits(offset(high, carry), 0, end))


def _from_whole(x: Int, a: int, b: int | None) -> Int:
    if (known := window(x, a)) is not None:
        return constant(known if b is None else known % (1 << (b - a)))
    if x.view:
        root, start, end = x.view
        return bits(root, start + a, end if b is None else start + b)
    r = Int(x.lo >> a, x.hi >> a, (x,)) if b is None else Int(0, (1 << (b - a)) - 1, (x,))
    r.view = x, a, b
    if b is None:
        r.rounds = 1 << a, x, 1 - (1 << a), 0, None
        r.note = Note(None, (boundary(x, a),))
    else:
        message = explain("a value in {} is cut to {} unsigned bits", x, b)
        spent = b == IFMA_BITS and (x.chosen or "spent" in x.cache) and is_spent(x)
        r.note = Note(None if spent else boundary(x, b), (boundary(x, a),), message)
    return r


def signed(x: Int, width: int) -> Int:
    """x as a signed word."""
    half = 1 << (width - 1)
    tighten(x)
    if (above := (x.lo + half) >> width) == (x.hi + half) >> width:
        return _without(x, above, width, "overflows {} signed bits")
    if x.view and x.view[2] == x.view[1] + width:
        return signed(bits(x.view[0], x.view[1], None), width)
    if x.parts and x.parts[1] >= width:
        return signed(x.parts[0], width)
    if x.parts and (carry := window(x.parts[0], x.parts[1])) is not None:
        low, s, high = x.parts
        return pack(bits(low, 0, s), s, signed(offset(high, carry), width - s))
    return faulty(-half, half - 1, f"a value in {{}} overflows {width} signed bits", (x,))


def join(options: Sequence[Int], chosen_by: tuple[Int, ...], width: int, how: object = None) -> Int:
    """Any one of the options, modulo 2^width."""
    options = _aligned(options, width)
    r = hull(options, chosen_by, how)
    # Constants do not say whether they are one limb or two.
    if any(map(is_packed, options)) or (r.hi >> HALF and all(x.lo == x.hi for x in options)):
        lows, highs = zip(*map(_halves, options), strict=True)
        r.parts = hull(lows, chosen_by, how), HALF, hull(highs, chosen_by, how)
    return r


def _aligned(options: Sequence[Int], width: int) -> list[Int]:
    """The options, moved by multiples of 2^width to lie near each other."""
    anchor = next((tighten(x) for x in options if x.lo != x.hi), None)
    if anchor is None:
        return list(options)
    middle = anchor.lo + anchor.hi + (1 << width)
    return [offset(x, (middle - tighten(x).lo - x.hi) >> (width + 1) << width) for x in options]


def hull(options: Sequence[Int], chosen_by: tuple[Int, ...], how: object = None) -> Int:
    lo, hi = min(tighten(x).lo for x in options), max(x.hi for x in options)
    if len(options) >= TABLE and all(x.lo == x.hi for x in options) and hi - lo >> 16:
        # Allow for any entries of this length, so that one proof serves all the tables of a comb.
        size = 1 << (max(hi, -lo) if lo < 0 < hi else lo ^ hi).bit_length()
        lo, hi = lo & -size, hi | size - 1
    r = Int(lo, hi, (*options, *chosen_by))
    r.chosen = (how, options) if how else None
    return r
