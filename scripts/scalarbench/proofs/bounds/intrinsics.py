"""The functions that clang leaves undefined: memory, and x86 instructions without generic IR."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from scalarbench.proofs.bounds import integers, memory, words
from scalarbench.proofs.bounds.floats import Floats
from scalarbench.proofs.bounds.words import Word, each
from scalarbench.proofs.ir.reader import Type, Unsupported

Lanes = list[Word]
_HANDLERS: list[tuple[re.Pattern[str], Callable[..., Any]]] = []


class Domain(NamedTuple):
    """What intrinsics are made of, on one kind of unknown word."""

    words: Any
    # From the half of the product ("l" or "h"), the sum and the two factors of one lane.
    madd52: Callable[[str, Word, Word, Word], Word]
    # The lane that the low bits of an index name.
    pick: Callable[[Word, Lanes, int], Word]
    # From a truth table, a width, and a lane of each operand.
    ternary: Callable[..., Word]


def call(d: Domain, floats: Floats, name: str, result: Type, arguments: list[Any]) -> Any:
    for pattern, handler in _HANDLERS:
        if match := pattern.match(name):
            return handler(_Call(d, floats, match, result.bits), *arguments)
    raise Unsupported(f"a call of {name} at {integers.where()}")


class _Call(NamedTuple):
    d: Domain
    floats: Floats
    match: re.Match[str]
    w: int  # of a lane of the result


def _handles(pattern: str) -> Callable[[Callable[..., Any]], None]:
    return lambda handler: _HANDLERS.append((re.compile(pattern), handler))


@_handles(r"llvm\.fma\.|llvm\.x86\.avx512\.vfmadd\.pd")
def _fma(c: _Call, x: Any, y: Any, z: Any, *mode: int) -> Any:
    if type(x) is list:
        return each(c.floats.fma, (x, y, z), c.w, *mode)
    return c.floats.fma(x, y, z, c.w, *mode)


@_handles(r"llvm\.(cttz|ctlz|ctpop)\.i")
def _count_bits(c: _Call, x: Word, *poison: int) -> int:
    n = words.public(x, c.w + 1)
    lowest = (n & -n or 1 << c.w).bit_length() - 1
    return {"cttz": lowest, "ctlz": c.w - n.bit_length(), "ctpop": n.bit_count()}[c.match[1]]


@_handles(r"llvm\.mem(cpy|move|set)\.")
def _memory(c: _Call, target: memory.Pointer, source: Any, size: Word, volatile: int) -> None:
    (memory.fill if c.match[1] == "set" else memory.copy)(target, source, words.public(size, 64))


@_handles(r"llvm\.x86\.\w+\.ps(ll|rl|ra)([iv])\.")
def _shift(c: _Call, x: Lanes, counts: Any) -> Lanes:
    shift = getattr(c.d.words, {"ll": "shl", "rl": "lshr", "ra": "ashr"}[c.match[1]])
    return each(shift, (x, counts if c.match[2] == "v" else [counts] * len(x)), c.w)


@_handles(r"llvm\.x86\.avx512\.vpmadd52([lh])")
def _ifma(c: _Call, *operands: Lanes) -> Lanes:
    return each(partial(c.d.madd52, c.match[1]), operands)


@_handles(r"llvm\.x86\.avx512\.(add|sub|mul)\.pd\.512")
def _rounding(c: _Call, x: Lanes, y: Lanes, mode: int) -> Lanes:
    return each(getattr(c.floats, f"f{c.match[1]}"), (x, y), c.w, mode)


@_handles(r"llvm\.x86\.(avx2\.perm(d|ps)$|avx512\.(permvar|vpermi2var)\.)")
def _permute(c: _Call, x: Lanes, indices: Lanes, y: Sequence[Word] = ()) -> Lanes:
    return [c.d.pick(index, [*x, *y], c.w) for index in indices]


def permute_within(d: Domain, x: Lanes, indices: Lanes, w: int) -> Lanes:
    """vpermilps and vpermilpd by a register."""
    count, indices = 128 // w, [d.words.lshr(index, w // 64, w) for index in indices]
    return [d.pick(index, x[i - i % count :][:count], w) for i, index in enumerate(indices)]


def blend(d: Domain, x: Lanes, y: Lanes, masks: Lanes, w: int) -> Lanes:
    return each(d.words.select, ([d.words.icmp(mask, 0, w, "slt") for mask in masks], y, x), w)


_handles(r"llvm\.x86\.avx(512)?\.vpermilvar\.p")(lambda c, x, i: permute_within(c.d, x, i, c.w))
_handles(r"llvm\.x86\.\w+\.(blendv\.p|pblendvb)")(lambda c, x, y, m: blend(c.d, x, y, m, c.w))
_handles(r"llvm\.(x86\.avx\.vzeroupper|prefetch|assume)")(lambda *_: None)


@_handles(r"llvm\.x86\.avx2\.psign\.")
def _sign(c: _Call, x: Lanes, signs: Lanes) -> Lanes:
    known = [words.public(sign, c.w) for sign in signs]
    return each(c.d.words.mul, (x, [((s > 0) - (s < 0)) % (1 << c.w) for s in known]), c.w)


@_handles(r"llvm\.x86\.avx512\.pternlog\.")
def _logic(c: _Call, x: Lanes, y: Lanes, z: Lanes, table: int) -> Lanes:
    return each(partial(c.d.ternary, table, c.w), (x, y, z))


@_handles(r"llvm\.x86\.sse\.(ld|st)mxcsr")
def _control(c: _Call, pointer: memory.Pointer) -> None:
    block, offset = pointer
    if c.match[1] == "st":
        block.write(offset, 4, c.floats.control)
    else:
        c.floats.control = words.public(block.read(offset, 4), 33)


def _madd52(half: str, total: Word, x: Word, y: Word) -> Word:
    product = integers.multiply(*(integers.bits(words.number(v, 64), 0, 52) for v in (x, y)))
    part = integers.bits(product, 0, 52) if half == "l" else integers.bits(product, 52, None)
    return words.add(total, words.word(part, 64), 64)


def _pick(index: Word, lanes: Lanes, w: int) -> Word:
    if type(index) is int:
        return lanes[index % len(lanes)]
    if type(index) is not words.Cases:
        index = words.cases(words.number(index, w), w, limbs_too=True)
    if type(index) is not words.Cases:
        raise Unsupported(f"a permutation by an unknown index at {integers.where()}")
    return words.distribute(lambda i, *row: _pick(i, list(row), w), (index, *lanes))


def _ternary(table: int, w: int, *operands: Word) -> Word:
    """As an exclusive or of conjunctions, with known operands and masks decided first."""
    operands = tuple(words.cases(v, w) for v in operands)
    if any(type(v) is words.Cases for v in operands):
        return words.distribute(partial(_ternary, table, w), operands)
    result = 0
    for subset in range(8):
        if sum(table >> row & 1 for row in range(8) if not row & ~subset) % 2:
            term = (1 << w) - 1
            for bit, operand in zip((4, 2, 1), operands, strict=True):
                term = words.and_(term, operand, w) if subset & bit else term
            result = words.xor(result, term, w)
    return result


RANGES = Domain(words, _madd52, _pick, _ternary)
