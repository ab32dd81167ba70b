"""LLVM's integer instructions on words that are known, or unknown in one of these ways.

    Int, Real   see integers.py and doubles.py
    Cases       a value for each value of a small unknown: how masks, swaps and scans stay exact
    Xor         an exclusive or, kept apart so that a ^ (a ^ b) is b
    Slice       some bytes of a wider word; Concat, several narrower words side by side

A known word is a Python int in [0, 2^w). Every instruction takes the width w after its operands.
"""

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from scalarbench.proofs.bounds import doubles, integers
from scalarbench.proofs.bounds.doubles import Real
from scalarbench.proofs.bounds.integers import HALF, Int
from scalarbench.proofs.ir.reader import Fault

Word = Any
MAX_CASES = 130


@dataclass(eq=False, slots=True)
class Cases:
    selector: Int
    options: list[Word]  # one for each value of the selector, from the lowest
    known: bool = False  # whether they are all known words
    number: Int | None = None
    real: Real | None = None
    flat: Word = None


@dataclass(eq=False, slots=True)
class Xor:
    operands: frozenset[Word]
    known: int
    number: Int | None = None


@dataclass(eq=False, slots=True)
class Slice:
    whole: Word
    start: int
    total: int
    number: Int | None = None


@dataclass(eq=False, slots=True)
class Concat:
    pieces: list[tuple[Word, int]]
    number: Int | None = None


def undefined(w: int) -> Int:
    """It counts as a limb, so that what it selects depends on it."""
    x = integers.limb(0, (1 << w) - 1)
    x.note = integers.Note("fault", (), "uninitialized memory is read")
    return x


UNDEFINED = undefined(128)


def _signed(x: int, w: int) -> int:
    return x - (x >> (w - 1) << w)


def public(x: Word, w: int) -> int:
    """A branch condition or an index, as a signed integer."""
    if type(x) is not int:
        raise Fault(f"a branch or address depends on a secret at {integers.where()}")
    return x - (x >> (w - 1) << w)


def word(x: Int, w: int) -> Word:
    return x.lo % (1 << w) if x.lo == x.hi else x


def number(x: Word, w: int) -> Int:
    """An integer that is congruent to the word."""
    if type(x) is Int:
        return x
    if type(x) is int:
        # A constant has no sign of its own. Only the top quarter of words is taken as negative.
        return integers.constant(_signed(x, w) if 4 * x >> w == 3 else x)
    if type(x) is Real:
        return doubles.to_bits(x)
    if x.number is None:
        x.number = _RESOLVERS[type(x)](x, w)
    result: Int = x.number
    return result


def beyond_the_scalar(lanes: list[Word]) -> list[Int]:
    """Those that can be at fault. A function of the scalar alone may cut and mix bits at will."""
    return [x for x in (number(lane, 64) for lane in lanes) if x.limb]


def unsigned(x: Word, w: int) -> Int:
    return integers.bits(number(x, w), 0, w)


def signed(x: Word, w: int) -> Int:
    return integers.signed(number(x, w), w)


def real(x: Word) -> Real:
    if type(x) is Real:
        return x
    if type(x) is Cases:
        if x.real is None:
            options = leaves(x)
            x.real = doubles.join([real(v) for v in options], _deciders(x), (x, options))
        return x.real
    if type(x) is Xor and len(x.operands) == 1 and x.known == 1 << 63:
        return doubles.negate(real(*x.operands))
    return doubles.from_bits(number(x, 64))


def is_real(x: Word) -> bool:
    if type(x) is Cases:
        return any(map(is_real, leaves(x)))
    return type(x) is Real or (type(x) is Xor and any(map(is_real, x.operands)))


def _tables(x: Cases) -> Iterator[Cases]:
    yield x
    for option in () if x.known else dict.fromkeys(x.options):
        if type(option) is Cases:
            yield from _tables(option)


def leaves(x: Cases) -> list[Word]:
    options = (v for table in _tables(x) for v in table.options if type(v) is not Cases)
    return list(dict.fromkeys(x.options if x.known else options))


def outcomes(how: Any) -> Iterator[tuple[dict[Int, int], int]]:
    """For an Int's `chosen`: each set of selectors' values, with the index of the option then."""
    table, options = how
    for value, option in enumerate(table.options, table.selector.lo):
        if type(option) is not Cases:
            yield {table.selector: value}, options.index(option)
            continue
        for values, index in outcomes((option, options)):
            if values.get(table.selector, value) == value:
                yield values | {table.selector: value}, index


def _deciders(x: Cases) -> tuple[Int, ...]:
    """A choice made by the scalar is free: any of its outcomes is allowed for."""
    return tuple(table.selector for table in _tables(x) if table.selector.limb)


def _resolve_cases(x: Cases, w: int) -> Int:
    options = leaves(x)
    unknown = [v for v in options if type(v) is not int]
    known = [v for v in options if type(v) is int]
    how = x, unknown + known
    if not unknown:
        as_signed = [_signed(v, w) for v in known]
        if max(as_signed) - min(as_signed) < 1 << (w - 2):
            known = as_signed
    numbers = [number(v, w) for v in unknown] + [integers.constant(v) for v in known]
    return integers.join(numbers, _deciders(x), w, how)


def _resolve_xor(x: Xor, w: int) -> Int:
    first, *others = sorted((number(v, w) for v in x.operands), key=lambda v: v.serial)
    for other in others:
        first = _merge(first, other, w)
    return _flip(first, x.known, w)


def _flip(x: Int, c: int, w: int) -> Int:
    """x ^ c, where that is a complement or changes bits that are known."""
    if c in (0, (1 << w) - 1):
        return integers.offset(integers.scale(x, -1), -1) if c else x
    lowest = (c & -c).bit_length() - 1
    if (known := integers.window(x, lowest)) is not None:
        return integers.offset(x, ((known ^ c >> lowest) - known) << lowest)
    if integers.tighten(x).lo >= 0 and not ~c & (1 << x.hi.bit_length()) - 1:
        return integers.offset(integers.scale(x, -1), c)
    if w > HALF and (integers.is_packed(x) or c % (1 << HALF) in (0, (1 << HALF) - 1)):
        low = _flip(integers.bits(x, 0, HALF), c % (1 << HALF), HALF)
        high = _flip(integers.bits(x, HALF, None), c >> HALF, w - HALF)
        return integers.pack(integers.bits(low, 0, HALF), HALF, high)
    return _merge(x, integers.constant(c), w)


def _merge(x: Int, y: Int, w: int) -> Int:
    """x | y or x ^ y, where no bit can be set in both."""
    for low, high in (x, y), (y, x):
        if high.lo == high.hi:
            shift = (high.lo & -high.lo or 1 << w).bit_length() - 1
            upper = integers.constant(high.lo >> shift)
        elif "shifted" in high.cache:
            shift, upper = high.cache["shifted"]
        elif high.parts and not high.parts[0].terms:
            _, shift, upper = high.parts
        else:
            continue
        if integers.window(low, shift) == 0:
            return integers.pack(low, shift, upper)
    return _mixed(x, y, w)


def _mixed(x: Int, y: Int, w: int) -> Int:
    width = min(max(x.hi, y.hi).bit_length(), w) if min(x.lo, y.lo) >= 0 else w
    message = "the bits of values in {} and {} are mixed"
    return integers.faulty(0, (1 << width) - 1, message, (x, y))


def _resolve_concat(x: Concat, w: int) -> Int:
    *lower, top = x.pieces
    result = number(*top)
    for piece, width in reversed(lower):
        result = integers.pack(unsigned(piece, width), width, result)
    return result


def _resolve_slice(x: Slice, w: int) -> Int:
    end = x.start + w
    return integers.bits(number(x.whole, x.total), x.start, end if end < x.total else None)


_RESOLVERS: dict[type, Callable[[Any, int], Int]] = {
    Cases: _resolve_cases,
    Xor: _resolve_xor,
    Concat: _resolve_concat,
    Slice: _resolve_slice,
}


def cases(x: Word, w: int, limbs_too: bool = False) -> Word:
    """x as a table of known words, if it depends on one small unknown; else x."""
    if type(x) is not Int or (x.limb and not limbs_too):
        return x
    if ("cases", w) not in x.cache:
        x.cache["cases", w] = _tabulate(x, w)
    return x.cache["cases", w]


def _tabulate(x: Int, w: int) -> Word:
    terms = [(m[0], c) for m, c in x.terms.items() if m]
    if x.degree > 1 or math.prod(atom.hi - atom.lo + 1 for atom, _ in terms) > MAX_CASES:
        if integers.tighten(x).hi - x.lo >= MAX_CASES:
            return x
        return Cases(x, [v % (1 << w) for v in range(x.lo, x.hi + 1)])
    steps = [[c * v for v in range(atom.lo, atom.hi + 1)] for atom, c in terms]
    options = [sum(row, x.terms.get((), 0)) % (1 << w) for row in itertools.product(*steps)]
    return Cases(terms[0][0] if len(terms) == 1 else Int(0, len(options) - 1, (x,)), options)


def _flattened(x: Word, w: int) -> Word:
    """One table in place of a choice between small unknowns, such as a digit or its complement."""
    if type(x) is not Cases or not all(type(v) is Int for v in x.options):
        return cases(x, w)
    if x.flat is None:
        tables = [cases(v, w) for v in x.options]
        x.flat = x
        if all(type(table) is Cases for table in tables):
            values = sorted({v for table in tables for v in table.options})
            x.flat = Cases(Int(0, len(values) - 1, (number(x, w),)), values)
    return x.flat


def distribute(function: Callable[..., Word], operands: tuple[Word, ...], *rest: Any) -> Word:
    """Apply the function to each case of the newest selector among the operands."""
    tables = [x for x in operands if type(x) is Cases]
    top = max(tables, key=lambda x: x.selector.serial)
    columns = [
        x.options if type(x) is Cases and x.selector is top.selector else [x] * len(top.options)
        for x in operands
    ]
    rows = list(zip(*columns, strict=True))
    results = {row: function(*row, *rest) for row in dict.fromkeys(rows)}
    if len(distinct := set(results.values())) == 1:
        return results[rows[0]]
    return Cases(top.selector, [results[row] for row in rows], set(map(type, distinct)) == {int})


def _tabular(operation: Callable[[int, int], int], x: Word, y: Word) -> Word | None:
    """A short cut for `distribute` where all cases are known, as in the scan of a fixed table."""
    if type(x) is not Cases or not x.known:
        return None
    if type(y) is int:
        options = [operation(v, y) for v in x.options]
    elif type(y) is Cases and y.known and y.selector is x.selector:
        options = list(map(operation, x.options, y.options))
    else:
        return None
    return Cases(x.selector, options, True) if len(set(options)) > 1 else None


def _in_step(x: Word, y: Word) -> bool:
    """Whether arithmetic should keep the cases apart, as in (x ^ mask) - mask."""
    if type(x) is Cases:
        return type(y) is int or (type(y) is Cases and x.selector is y.selector)
    return type(x) is int and type(y) is Cases


def _with_mask(x: Word, y: Word, w: int) -> tuple[Word, Word]:
    """Where one operand is a table, make the other one too if it has the same selector."""
    if (type(x) is Cases) == (type(y) is Cases):
        return x, y
    a, b = cases(x, w), cases(y, w)
    return (a, b) if type(a) is type(b) and a.selector is b.selector else (x, y)


def add(x: Word, y: Word, w: int) -> Word:
    if type(x) is int is type(y):
        return (x + y) & (1 << w) - 1
    x, y = _with_mask(x, y, w)
    if _in_step(x, y):
        return distribute(add, (x, y), w)
    return word(integers.add(number(x, w), number(y, w)), w)


def sub(x: Word, y: Word, w: int) -> Word:
    if type(x) is int is type(y):
        return (x - y) & (1 << w) - 1
    x, y = _with_mask(x, y, w)
    if _in_step(x, y):
        return distribute(sub, (x, y), w)
    return word(integers.add(number(x, w), integers.scale(number(y, w), -1)), w)


def mul(x: Word, y: Word, w: int) -> Word:
    if type(x) is int is type(y):
        return (x * y) & (1 << w) - 1
    if _in_step(x, y):
        return distribute(mul, (x, y), w)
    return word(integers.multiply(number(x, w), number(y, w)), w)


def _shift(
    known: Callable[[int, int, int], int], unknown: Callable[[Word, int, int], Int], split: bool
) -> Callable[[Word, Word, int], Word]:
    def shift(x: Word, count: Word, w: int) -> Word:
        if type(x) is int is type(count):
            return known(x, min(count, w), w) & (1 << w) - 1
        x, count = cases(x, w) if split else x, cases(count, w)
        if type(x) is Cases or type(count) is Cases:
            table = _tabular(lambda v, n: known(v, min(n, w), w) & (1 << w) - 1, x, count)
            return table or distribute(shift, (x, count), w)
        return word(unknown(x, min(public(count, w + 1), w), w), w)

    return shift


def _shl(x: Word, count: int, w: int) -> Int:
    n = number(x if count < w else 0, w)
    if count == HALF and w == 2 * HALF and n.parts and n.parts[1] == HALF:
        n = n.parts[0]
    return integers.pack(integers.constant(0), count, n)


shl = _shift(lambda x, n, w: x << n, _shl, False)
lshr = _shift(lambda x, n, w: x >> n, lambda x, n, w: integers.bits(number(x, w), n, w), True)
ashr = _shift(
    lambda x, n, w: _signed(x, w) >> n, lambda x, n, w: integers.bits(signed(x, w), n, None), True
)


def shift_count(count: Word, w: int) -> Word:
    """Of a shift in C, which unlike an instruction's must be below the width."""
    table = cases(count, w)
    if any(type(n) is int and n >= w for n in (leaves(table) if type(table) is Cases else [table])):
        raise Fault(f"a word of {w} bits is shifted by as many or more at {integers.where()}")
    return count


def _is_mask(x: Word) -> bool:
    return type(x) is Int and integers.tighten(x).hi - x.lo == 1 and (x.lo == -1 or not x.limb)


def and_(x: Word, y: Word, w: int) -> Word:
    if type(x) is int:
        if type(y) is int:
            return x & y
        x, y = y, x
    if type(y) is int and y in (0, (1 << w) - 1):
        return y and x
    if type(y) is not int:
        x, y = (cases(v, w, _is_mask(v)) for v in (x, y))
    if type(x) is Cases or type(y) is Cases:
        return _tabular(operator.and_, x, y) or distribute(and_, (x, y), w)
    if type(y) is not int:
        a, b = number(x, w), number(y, w)
        return and_(a, b, w) if (a, b) != (x, y) and any(map(_is_mask, (a, b))) else _mixed(a, b, w)
    n = number(x, w)
    if n.lo < 0 and type(table := cases(n, w, _is_mask(n))) is Cases:
        return distribute(and_, (table, y), w)
    result = integers.constant(0)
    while y:
        start = (y & -y).bit_length() - 1
        end = ((y + (1 << start)) & ~y).bit_length() - 1
        run = integers.bits(n, start, end if end < w else None)
        if start > HALF and integers.is_packed(n):
            run, start = integers.scale(run, 1 << (start - HALF)), HALF
        result = integers.pack(result, start, run)
        y = y >> end << end
    return word(result, w)


def or_(x: Word, y: Word, w: int) -> Word:
    if type(x) is int:
        if type(y) is int:
            return x | y
        x, y = y, x
    if type(y) is int and y in (0, (1 << w) - 1):
        return y or x
    if type(x) is Cases or type(y) is Cases:
        return _tabular(operator.or_, x, y) or distribute(or_, _with_mask(x, y, w), w)
    a, b = cases(x, w), cases(y, w)
    if type(a) is Cases is type(b) and a.selector is b.selector:
        return distribute(or_, (a, b), w)
    return word(_merge(number(x, w), number(y, w), w), w)


def xor(x: Word, y: Word, w: int) -> Word:
    if type(x) is int:
        if type(y) is int:
            return x ^ y
        x, y = y, x
    if type(y) is int:
        if not y:
            return x
        x = _flattened(x, w)
    if type(x) is Cases or type(y) is Cases:
        return distribute(xor, _with_mask(x, y, w), w)
    (a, c), (b, d) = _xor_terms(x), _xor_terms(y)
    operands, known = a ^ b, c ^ d
    if not operands or (len(operands) == 1 and not known):
        return next(iter(operands), known)
    return Xor(operands, known)


def _xor_terms(x: Word) -> tuple[frozenset[Word], int]:
    if type(x) is Xor:
        return x.operands, x.known
    return (frozenset(), x) if type(x) is int else (frozenset([x]), 0)


def divide(x: Word, y: Word, w: int, name: str) -> int:
    a, b = (public(v, w + (name[0] == "u")) for v in (x, y))
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    return (quotient if name.endswith("div") else a - quotient * b) % (1 << w)


def icmp(x: Word, y: Word, w: int, relation: str) -> Word:
    test = getattr(operator, relation[-2:])
    if type(x) is int is type(y):
        return int(test(_signed(x, w), _signed(y, w)) if relation[0] == "s" else test(x, y))
    if type(x) is tuple or type(y) is tuple:
        return int(test(x, y))
    x, y = cases(x, w), cases(y, w)
    if type(x) is Cases or type(y) is Cases:
        return distribute(icmp, (x, y), w, relation)
    read = signed if relation[0] == "s" else unsigned
    if relation in ("eq", "ne"):
        return Int(0, 1, (read(x, w), read(y, w)))
    # As the borrow of a subtraction, so that a carry found by comparing is known exactly.
    a, b = (read(v, w) for v in ((x, y) if relation[1] == "l" else (y, x)))
    difference = integers.offset(integers.add(a, integers.scale(b, -1)), -(relation[2] == "e"))
    borrow = integers.combined((-1, integers.bits(difference, w + 1, None)))
    return integers.defined(Int(0, 1, (a, b)), borrow)


def select(flag: Word, yes: Word, no: Word, w: int) -> Word:
    if type(flag) is int:
        return yes if flag else no
    if type(flag) is not Cases:
        flag = cases(word(unsigned(flag, 1), 1), 1, limbs_too=True)
    return distribute(select, (flag, yes, no), w) if type(flag) is Cases else yes if flag else no


def trunc(x: Word, w: int, new: int) -> Word:
    if type(x) is int:
        return x & (1 << new) - 1
    if type(x) is Cases:
        return distribute(trunc, (x,), w, new)
    if type(x) is Concat and x.pieces[0][1] >= new:
        return piece(x, w, 0, new)
    return number(x, w)


def zext(x: Word, w: int, new: int) -> Word:
    if type(x) is int:
        return x
    if type(x) is Xor:
        return Concat([(x, w), (0, new - w)])
    if type(x) is Int and x.lo < 0:
        x = cases(x, w)
    return distribute(zext, (x,), w, new) if type(x) is Cases else word(unsigned(x, w), new)


def sext(x: Word, w: int, new: int) -> Word:
    if type(x) is int:
        return _signed(x, w) % (1 << new)
    if w == 1:
        return select(x, (1 << new) - 1, 0, new)
    return distribute(sext, (x,), w, new) if type(x) is Cases else word(signed(x, w), new)


def piece(x: Word, total: int, start: int, w: int) -> Word:
    """w bits from `start` up, of a word of `total` bits."""
    if type(x) is int:
        return x >> start & (1 << w) - 1
    if w == total:
        return x
    x = cases(x, total)
    if type(x) is Cases:
        return distribute(piece, (x,), total, start, w)
    if type(x) is Slice:
        return Slice(x.whole, x.start + start, x.total)
    if type(x) is not Concat:
        return Slice(x, start, total)
    found, at = [], 0
    for part, width in x.pieces:
        first, last = max(start, at), min(start + w, at + width)
        if first < last:
            found.append((piece(part, width, first - at, last - first), last - first))
        at += width
    return concat(found)


def concat(pieces: list[tuple[Word, int]]) -> Word:
    """Words and their widths, the lowest first, as one word."""
    merged: list[tuple[Word, int]] = []
    for x, w in pieces:
        if merged:
            last, width = merged[-1]
            if type(x) is int is type(last):
                x, w = merged.pop()[0] | x << width, w + width
            elif (
                type(x) is Slice is type(last)
                and x.whole is last.whole
                and x.start == last.start + width
            ):
                merged.pop()
                x, w = Slice(last.whole, last.start, last.total), w + width
        merged.append((x.whole if type(x) is Slice and w == x.total else x, w))
    if len(merged) == 1:
        return merged[0][0]
    values, widths = zip(*merged, strict=True)
    if len({x.selector for x in values if type(x) is Cases}) == 1:
        return distribute(lambda *row: concat(list(zip(row, widths, strict=True))), values)
    return Concat(merged)


def regroup(lanes: list[Word], old: int, new: int) -> list[Word]:
    """A vector with lanes of another width."""
    if new < old:
        return [piece(x, old, start, new) for x in lanes for start in range(0, old, new)]
    step = new // old
    return [concat([(x, old) for x in lanes[i : i + step]]) for i in range(0, len(lanes), step)]


def each(function: Callable[..., Word], vectors: tuple[list[Word], ...], *rest: Any) -> list[Word]:
    return [function(*lane, *rest) for lane in zip(*vectors, strict=True)]
