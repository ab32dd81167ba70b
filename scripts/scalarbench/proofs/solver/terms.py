"""Words as expressions that are kept just as they were computed, for Z3 to compare.

The functions are those of bounds/words.py, so the same translated code runs on these. Equal
expressions are one object. Floating-point and IFMA operations are left uninterpreted."""

import functools
import hashlib
import itertools
import operator
import random
import re
from collections.abc import Callable, Sequence
from typing import Any

import z3

from scalarbench.proofs.bounds import words
from scalarbench.proofs.bounds.words import UNDEFINED as UNDEFINED
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.bounds.words import divide as divide
from scalarbench.proofs.bounds.words import public as public
from scalarbench.proofs.bounds.words import regroup as regroup
from scalarbench.proofs.bounds.words import shift_count as shift_count
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import Refuted, require

# Z3 gives up after so much work. Unlike a time, this is the same on every machine.
EFFORT = 100_000_000
_serials = itertools.count()


class Term:
    __slots__ = ("name", "operands", "serial", "width")

    def __init__(self, name: str, width: int, *operands: "Term") -> None:
        self.name, self.width, self.operands, self.serial = name, width, operands, next(_serials)


_shared = functools.cache(Term)


def unknown(w: int) -> Term:
    return Term("unknown", w)


def term(x: Word, w: int) -> Term:
    """Of whatever memory holds."""
    if type(x) is Term:
        return x
    if type(x) is int:
        return _shared(str(x), w)
    if type(x) is words.Slice:
        return _shared(f"bits {x.start}", w, term(x.whole, x.total))
    if type(x) is words.Concat:
        return _shared("concat", w, *(term(*piece) for piece in reversed(x.pieces)))
    if type(x) is tuple:
        raise Unsupported("arithmetic on an address")
    return unknown(w)


def apply(name: str, w: int, *operands: Word, commuting: int = 0) -> Term:
    """The first `commuting` operands may be in any order."""
    found = [term(x, w) for x in operands]
    found[:commuting] = sorted(found[:commuting], key=lambda x: x.serial)
    return _shared(name, w, *found)


def _binary(name: str, commuting: int, neutral: int | None) -> Callable[[Word, Word, int], Word]:
    known = getattr(words, name)

    def instruction(x: Word, y: Word, w: int) -> Word:
        if type(x) is int is type(y):
            return known(x, y, w)
        if commuting and type(x) is int:
            x, y = y, x
        if type(y) is int and neutral is not None and y == neutral % (1 << w):
            return x
        if name == "and_" and y == 0:
            return 0
        if name == "shl" and y == 1:
            return add(x, x, w)
        return apply(name, w, x, y, commuting=commuting)

    return instruction


add, sub, mul = _binary("add", 2, 0), _binary("sub", 0, 0), _binary("mul", 2, 1)
and_, or_, xor = _binary("and_", 2, -1), _binary("or_", 2, 0), _binary("xor", 2, 0)
shl, lshr, ashr = (_binary(name, 0, 0) for name in ("shl", "lshr", "ashr"))


def icmp(x: Word, y: Word, w: int, relation: str) -> Word:
    if {type(x), type(y)} <= {int, tuple}:
        return words.icmp(x, y, w, relation)
    return _shared(relation, 1, term(x, w), term(y, w))


def select(flag: Word, yes: Word, no: Word, w: int) -> Word:
    if type(flag) is int:
        return yes if flag else no
    first, second = term(yes, w), term(no, w)
    return yes if first is second else _shared("select", w, term(flag, 1), first, second)


def trunc(x: Word, w: int, new: int) -> Word:
    return words.piece(x, w, 0, new)


def zext(x: Word, w: int, new: int) -> Word:
    return words.concat([(x, w), (0, new - w)])


def sext(x: Word, w: int, new: int) -> Word:
    return words.sext(x, w, new) if type(x) is int else _shared("sext", new, term(x, w))


_MEANINGS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "and_", "or_", "xor")},
    "shl": operator.lshift,
    "lshr": z3.LShR,
    "ashr": operator.rshift,
    "concat": z3.Concat,
    "select": lambda flag, yes, no: z3.If(flag == 1, yes, no),
}
_RELATIONS: dict[str, Callable[..., Any]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    **{f"s{name}": getattr(operator, name) for name in ("lt", "le", "gt", "ge")},
    **{f"u{name}": getattr(z3, f"U{name.upper()}") for name in ("lt", "le", "gt", "ge")},
}


def _meaning(x: Term, operands: Sequence[Any]) -> Any:
    if x.name.isdigit():
        return z3.BitVecVal(int(x.name), x.width)
    if x.name == "unknown":
        return z3.BitVec(f"x{x.serial}", x.width)
    if x.name == "sext":
        return z3.SignExt(x.width - operands[0].size(), operands[0])
    if found := re.fullmatch(r"bits (\d+)", x.name):
        return z3.Extract(int(found[1]) + x.width - 1, int(found[1]), operands[0])
    if x.name in _RELATIONS:
        return z3.If(_RELATIONS[x.name](*operands), z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))
    if x.name in _MEANINGS:
        return _MEANINGS[x.name](*operands)
    sorts = [operand.sort() for operand in operands]
    return z3.Function(f"{x.name} {x.width}", *sorts, z3.BitVecSort(x.width))(*operands)


def within(roots: Sequence[Term]) -> list[Term]:
    """All that they are made of, each after its operands."""
    found = set(pending := list(roots))
    while pending:
        new = set(pending.pop().operands) - found
        found |= new
        pending += new
    return sorted(found, key=lambda x: x.serial)


def vectors(values: Sequence[Word], w: int) -> list[Any]:
    """As Z3's bit vectors."""
    roots = [term(x, w) for x in values]
    made: dict[Term, Any] = {}
    for x in within(roots):
        made[x] = _meaning(x, [made[operand] for operand in x.operands])
    return [made[x] for x in roots]


def prove(statement: Any, failure: str, *assumptions: Any) -> None:
    """Raises Refuted with that message if Z3 finds a counterexample."""
    solver = z3.Solver()
    solver.set(rlimit=EFFORT)
    solver.add(*assumptions, z3.Not(statement))
    verdict = solver.check()
    if verdict == z3.sat:
        raise Refuted(failure)
    if verdict != z3.unsat:
        raise Unsupported(f"whether {failure}: Z3 gives up")


def _sample(x: Term, operands: Sequence[int], rng: random.Random) -> int:
    """One value that it may have. What is uninterpreted is taken to be a hash."""
    widths = [operand.width for operand in x.operands]
    if x.name.isdigit() or x.name == "unknown":
        return int(x.name) if x.name.isdigit() else rng.getrandbits(x.width)
    if x.name == "concat":
        return int(words.concat(list(zip(operands, widths, strict=True))[::-1]))
    if x.name == "sext":
        return int(words.sext(operands[0], widths[0], x.width))
    if x.name.startswith("bits "):
        return operands[0] >> int(x.name[5:]) & (1 << x.width) - 1
    if x.name in _RELATIONS:
        return int(words.icmp(operands[0], operands[1], widths[0], x.name))
    if x.name in _MEANINGS:
        return int(getattr(words, x.name)(*operands, x.width))
    return int.from_bytes(
        hashlib.shake_128(repr((x.name, operands)).encode()).digest(x.width // 8 or 1)
    ) % (1 << x.width)


def _differ(roots: Sequence[Term], seed: int) -> bool:
    """Whether random values tell neighbours apart. Z3 would take far longer to find such."""
    rng, values = random.Random(seed), dict[Term, int]()
    for x in within(roots):
        values[x] = _sample(x, [values[operand] for operand in x.operands], rng)
    return any(values[x] != values[y] for x, y in zip(roots[::2], roots[1::2], strict=True))


def prove_equal(pairs: Sequence[tuple[Word, Word]], failure: str) -> None:
    """Of 64-bit words."""
    found = [(term(x, 64), term(y, 64)) for x, y in pairs]
    different = [each for x, y in found if x is not y for each in (x, y)]
    require(not any(_differ(different, seed) for seed in range(4)), failure)
    if made := vectors(different, 64):
        prove(z3.And(*(x == y for x, y in zip(made[::2], made[1::2], strict=True))), failure)
