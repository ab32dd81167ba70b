"""Vector operations on terms.py's words, which an intrinsic and its instruction both come to."""

import itertools
import re
from collections.abc import Callable
from typing import Any

from scalarbench.proofs.bounds import words
from scalarbench.proofs.bounds.floats import Floats
from scalarbench.proofs.bounds.words import Word, each
from scalarbench.proofs.solver import terms

Lanes = list[Word]
SIGN = 1 << 63


def _without_sign(x: Word) -> tuple[Word, bool]:
    """x, or its negative and True."""
    if type(x) is int:
        return x % SIGN, x >= SIGN
    found, sign = terms.term(x, 64), terms.term(SIGN, 64)
    if found.name == "xor" and sign in found.operands:
        return found.operands[found.operands[0] is sign], True
    return x, False


class Doubles:
    """Stands in for bounds.floats.Floats, which still computes on constants. Operands commute,
    since `bounds` shows that none is a NaN."""

    def __init__(self, control: int) -> None:
        self._known = Floats()
        self._known.control = self.control = control

    def __getattr__(self, name: str) -> Callable[..., Word]:
        count = {"fma": 3, "fadd": 2, "fsub": 2, "fmul": 2, "fdiv": 2, "fcmp": 2}.get(name, 1)

        def instruction(*arguments: Any) -> Word:
            operands, (w, *rest) = arguments[:count], arguments[count:]
            if all(type(x) is int for x in operands):
                if type(result := getattr(self._known, name)(*arguments)) is int:
                    return result
            elif name == "fneg":
                return terms.xor(operands[0], SIGN, w)
            mode = [each for each in rest if each != 4]  # 4 asks for the current mode
            negative = False
            if name in ("fma", "fmul"):  # either factor may bear the product's sign
                (x, first), (y, second) = map(_without_sign, operands[:2])
                operands, negative = (x, y, *operands[2:]), first != second
            commuting = 2 * (name in ("fma", "fadd", "fmul"))
            return terms.apply(f"{name} {mode} {negative}", w, *operands, commuting=commuting)

        setattr(self, name, instruction)
        return instruction


def ifma(half: str, total: Lanes, x: Lanes, y: Lanes) -> Lanes:
    def lane(total: Word, x: Word, y: Word) -> Word:
        if type(x) is int is type(y):
            product = x % 2**52 * (y % 2**52)
            return terms.add(total, product % 2**52 if half == "l" else product >> 52, 64)
        return terms.apply(f"madd52{half}", 64, x, y, total, commuting=2)

    return each(lane, (total, x, y))


def pick(index: Word, lanes: Lanes, w: int) -> Word:
    """The lane that the low bits of the index name."""
    for bit in range(len(lanes).bit_length() - 1):
        flag = words.piece(index, w, bit, 1)
        lanes = [terms.select(flag, b, a, w) for a, b in zip(lanes[::2], lanes[1::2], strict=True)]
    return lanes[0]


def permute_pairs(x: Lanes, controls: Lanes) -> Lanes:
    """vpermilpd by a register."""
    flags = [words.piece(control, 64, 1, 1) for control in controls]
    return [terms.select(flag, x[i | 1], x[i & ~1], 64) for i, flag in enumerate(flags)]


def blend(x: Lanes, y: Lanes, masks: Lanes, w: int) -> Lanes:
    return each(terms.select, ([words.piece(mask, w, w - 1, 1) for mask in masks], y, x), w)


def ternary(x: Lanes, y: Lanes, z: Lanes, table: int, w: int) -> Lanes:
    def choose(mask: Word, if_set: Word, if_clear: Word) -> Word:
        return terms.xor(if_clear, terms.and_(mask, terms.xor(if_set, if_clear, w), w), w)

    def general(operands: tuple[Word, ...], table: int) -> Word:
        if not operands:
            return -(table & 1) % (1 << w)
        high, low = (general(operands[1:], table >> at) for at in (2 ** len(operands) // 2, 0))
        return choose(operands[0], high, low)

    # A plain choice is written as vec_choose writes it, which spares Z3 the comparison.
    for order in itertools.permutations(range(3)):
        if choose(*((0xF0, 0xCC, 0xAA)[i] for i in order)) == table:
            return each(choose, tuple((x, y, z)[i] for i in order))
    return [general(lane, table) for lane in zip(x, y, z, strict=True)]


def intrinsic(name: str, w: int, arguments: list[Any]) -> Lanes | None:
    """None for those that bounds/intrinsics.py can do on any words."""
    x, *rest = arguments or [None]
    if found := re.match(r"llvm\.x86\.\w+\.ps(ll|rl|ra)([iv])\.", name):
        shift = {"ll": terms.shl, "rl": terms.lshr, "ra": terms.ashr}[found[1]]
        return each(shift, (x, rest[0] if found[2] == "v" else rest * len(x)), w)
    if found := re.match(r"llvm\.x86\.avx512\.vpmadd52([lh])", name):
        return ifma(found[1], x, *rest)
    if re.match(r"llvm\.x86\.(avx2\.perm(d|ps)$|avx512\.permvar\.)", name):
        return [pick(index, x, w) for index in rest[0]]
    if name.startswith("llvm.x86.avx512.vpermi2var."):
        return [pick(index, x + rest[1], w) for index in rest[0]]
    if re.match(r"llvm\.x86\.avx(512)?\.vpermilvar\.pd", name):
        return permute_pairs(x, rest[0])
    if re.match(r"llvm\.x86\.\w+\.(blendv\.p|pblendvb)", name):
        return blend(x, rest[0], rest[1], w)
    if name.startswith("llvm.x86.avx512.pternlog."):
        return ternary(x, rest[0], rest[1], rest[2], w)
    return None
