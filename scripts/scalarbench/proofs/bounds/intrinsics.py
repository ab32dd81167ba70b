"""The functions that clang leaves undefined: memory, and x86 instructions without generic IR."""

import re
from collections.abc import Callable
from typing import Any

from scalarbench.proofs.bounds import integers, memory, words
from scalarbench.proofs.bounds.floats import Floats
from scalarbench.proofs.bounds.words import Word, each
from scalarbench.proofs.ir.reader import Type, Unsupported

Lanes = list[Word]
_SHIFTS = {"l": words.shl, "r": words.lshr, "a": words.ashr}


def call(floats: Floats, name: str, result: Type, arguments: list[Any]) -> Any:
    for pattern, handler in _HANDLERS:
        if match := pattern.match(name):
            return handler(floats, match, result.bits, *arguments)
    raise Unsupported(f"a call of {name} at {integers.where()}")


_HANDLERS: list[tuple[re.Pattern[str], Callable[..., Any]]] = []


def _handles(pattern: str) -> Callable[[Callable[..., Any]], None]:
    return lambda handler: _HANDLERS.append((re.compile(pattern), handler))


@_handles(r"llvm\.fma\.|llvm\.x86\.avx512\.vfmadd\.pd")
def _fma(floats: Floats, _: Any, w: int, x: Any, y: Any, z: Any, *mode: int) -> Any:
    if type(x) is list:
        return each(floats.fma, (x, y, z), w, *mode)
    return floats.fma(x, y, z, w, *mode)


@_handles(r"llvm\.(cttz|ctlz|ctpop)\.i")
def _count_bits(_: Floats, match: re.Match[str], w: int, x: Word, *poison: int) -> int:
    n = words.public(x, w + 1)
    lowest = (n & -n or 1 << w).bit_length() - 1
    return {"cttz": lowest, "ctlz": w - n.bit_length(), "ctpop": n.bit_count()}[match[1]]


@_handles(r"llvm\.(memcpy|memmove)\.")
def _copy(_: Floats, __: Any, w: int, target: Any, source: Any, size: Word, volatile: int) -> None:
    memory.copy(target, source, words.public(size, 64))


@_handles(r"llvm\.memset\.")
def _fill(_: Floats, __: Any, w: int, target: Any, byte: Word, size: Word, volatile: int) -> None:
    memory.fill(target, byte, words.public(size, 64))


@_handles(r"llvm\.x86\.\w+\.ps(?:l(l)|(r)l|r(a))([iv])\.")
def _shift(_: Floats, match: re.Match[str], w: int, x: Lanes, counts: Any) -> Lanes:
    shift = _SHIFTS[match[1] or match[2] or match[3]]
    return each(shift, (x, counts if match[4] == "v" else [counts] * len(x)), w)


@_handles(r"llvm\.x86\.avx512\.vpmadd52([lh])")
def _ifma(_: Floats, match: re.Match[str], w: int, total: Lanes, x: Lanes, y: Lanes) -> Lanes:
    def lane(total: Word, x: Word, y: Word) -> Word:
        product = integers.multiply(*(integers.bits(words.number(v, w), 0, 52) for v in (x, y)))
        half = (
            integers.bits(product, 0, 52) if match[1] == "l" else integers.bits(product, 52, None)
        )
        return words.add(total, words.word(half, w), w)

    return each(lane, (total, x, y))


@_handles(r"llvm\.x86\.avx512\.(add|sub|mul)\.pd\.512")
def _rounding(floats: Floats, match: re.Match[str], w: int, x: Lanes, y: Lanes, mode: int) -> Lanes:
    return each(getattr(floats, f"f{match[1]}"), (x, y), w, mode)


def _pick(index: Word, lanes: Lanes, w: int) -> Word:
    if type(index) is int:
        return lanes[index % len(lanes)]
    if type(index) is not words.Cases:
        index = words.cases(words.number(index, w), w, limbs_too=True)
    if type(index) is not words.Cases:
        raise Unsupported(f"a permutation by an unknown index at {integers.where()}")
    return words.distribute(lambda i, *row: _pick(i, list(row), w), (index, *lanes))


@_handles(r"llvm\.x86\.(avx2\.perm(d|ps)$|avx512\.permvar\.)")
def _permute(_: Floats, __: Any, w: int, x: Lanes, indices: Lanes) -> Lanes:
    return [_pick(index, x, w) for index in indices]


@_handles(r"llvm\.x86\.avx512\.vpermi2var\.")
def _permute_two(_: Floats, __: Any, w: int, x: Lanes, indices: Lanes, y: Lanes) -> Lanes:
    return [_pick(index, x + y, w) for index in indices]


@_handles(r"llvm\.x86\.avx(512)?\.vpermilvar\.p([sd])")
def _permute_within(_: Floats, match: re.Match[str], w: int, x: Lanes, indices: Lanes) -> Lanes:
    count = 128 // w
    indices = [words.lshr(index, int(match[2] == "d"), w) for index in indices]
    return [_pick(index, x[i - i % count :][:count], w) for i, index in enumerate(indices)]


@_handles(r"llvm\.x86\.\w+\.(blendv\.p|pblendvb)")
def _blend(_: Floats, __: Any, w: int, x: Lanes, y: Lanes, masks: Lanes) -> Lanes:
    return each(words.select, ([words.icmp(mask, 0, w, "slt") for mask in masks], y, x), w)


@_handles(r"llvm\.x86\.avx2\.psign\.")
def _sign(_: Floats, __: Any, w: int, x: Lanes, signs: Lanes) -> Lanes:
    known = [words.public(sign, w) for sign in signs]
    return each(words.mul, (x, [((s > 0) - (s < 0)) % (1 << w) for s in known]), w)


@_handles(r"llvm\.x86\.avx512\.pternlog\.")
def _ternary(_: Floats, __: Any, w: int, x: Lanes, y: Lanes, z: Lanes, table: int) -> Lanes:
    def lane(*operands: Word) -> Word:
        """As an exclusive or of conjunctions, with known operands and masks decided first."""
        operands = tuple(words.cases(v, w) for v in operands)
        if any(type(v) is words.Cases for v in operands):
            return words.distribute(lane, operands)
        result = 0
        for subset in range(8):
            if sum(table >> row & 1 for row in range(8) if not row & ~subset) % 2:
                term = (1 << w) - 1
                for bit, operand in zip((4, 2, 1), operands, strict=True):
                    term = words.and_(term, operand, w) if subset & bit else term
                result = words.xor(result, term, w)
        return result

    return each(lane, (x, y, z))


@_handles(r"llvm\.x86\.sse\.(ld|st)mxcsr")
def _control(floats: Floats, match: re.Match[str], w: int, pointer: memory.Pointer) -> None:
    block, offset = pointer
    if match[1] == "st":
        block.write(offset, 4, floats.control)
    else:
        floats.control = words.public(block.read(offset, 4), 33)


@_handles(r"llvm\.(x86\.avx\.vzeroupper|prefetch|assume)")
def _nothing(*_: Any) -> None:
    pass
