"""Vector operations on terms.py's words, which an intrinsic and its instruction both come to."""

import itertools
from collections.abc import Callable
from typing import Any

from scalarbench.proofs.bounds import intrinsics, words
from scalarbench.proofs.bounds.floats import Floats
from scalarbench.proofs.bounds.intrinsics import Lanes
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.solver import terms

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


def madd52(half: str, total: Word, x: Word, y: Word) -> Word:
    if type(x) is int is type(y):
        product = x % 2**52 * (y % 2**52)
        return terms.add(total, product % 2**52 if half == "l" else product >> 52, 64)
    return terms.apply(f"madd52{half}", 64, x, y, total, commuting=2)


def pick(index: Word, lanes: Lanes, w: int) -> Word:
    for bit in range(len(lanes).bit_length() - 1):
        flag = words.piece(index, w, bit, 1)
        lanes = [terms.select(flag, b, a, w) for a, b in zip(lanes[::2], lanes[1::2], strict=True)]
    return lanes[0]


def ternary(table: int, w: int, *operands: Word) -> Word:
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
            return choose(*(operands[i] for i in order))
    return general(operands, table)


TERMS = intrinsics.Domain(terms, madd52, pick, ternary)
