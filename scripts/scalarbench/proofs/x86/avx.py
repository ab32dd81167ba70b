"""The vector instructions, on the words of terms.py. A register is eight lanes of 64 bits."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from scalarbench.proofs.bounds.intrinsics import Lanes, blend, permute_within
from scalarbench.proofs.bounds.words import UNDEFINED, Word, each, regroup
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import require
from scalarbench.proofs.solver import lanes, terms
from scalarbench.proofs.x86.objects import Instruction, Operand
from scalarbench.proofs.x86.processor import Processor

_LOW = 2**32 - 1
_ALIGNED = ("vmovapd", "vmovaps", "vmovdqa", "vmovdqa64")
_MOVES = (*_ALIGNED, "vmovupd", "vmovups", "vmovdqu", "vmovdqu64")
_SHIFTS = {"vpsllq": terms.shl, "vpsrlq": terms.lshr, "vpsraq": terms.ashr}
_LANEWISE: dict[str, Callable[[Word, Word, int], Word]] = {
    "vpaddq": terms.add,
    "vpsubq": terms.sub,
    "vpsllvq": terms.shl,
    "vpsrlvq": terms.lshr,
    **dict.fromkeys(("vpand", "vpandq", "vandpd"), terms.and_),
    **dict.fromkeys(("vpor", "vporq", "vorpd"), terms.or_),
    **dict.fromkeys(("vpxor", "vpxorq", "vxorpd"), terms.xor),
    "vpmuludq": lambda x, y, w: terms.mul(terms.and_(x, _LOW, w), terms.and_(y, _LOW, w), w),
}


def is_vector(instruction: Instruction) -> bool:
    return instruction.name.startswith("v")


def _by_immediate(x: Lanes, control: int) -> Lanes:
    """Each group of four lanes, in the order that the pairs of bits give."""
    return [x[i - i % 4 + (control >> 2 * (i % 4) & 3)] for i in range(len(x))]


def _blended(x: Lanes, y: Lanes, control: int) -> Lanes:
    return [pair[control >> i & 1] for i, pair in enumerate(zip(x, y, strict=True))]


def _halves(x: Lanes) -> Lanes:
    return regroup(x, 64, 32)


def _move_lanes(name: str, x: Lanes, *rest: Any) -> Lanes | None:
    """The instructions that only move lanes about. An immediate is an int, and a vector a list."""
    match name, rest:
        case "vpshufd", [int(control)]:
            return regroup(_by_immediate(_halves(x), control), 32, 64)
        case "vpermq" | "vpermpd", [int(control)]:
            return _by_immediate(x, control)
        case "vpermq" | "vpermpd", [list(source)]:
            return [lanes.pick(index, source, 64) for index in x]
        case "vpermd", [list(source)]:
            source = _halves(source)
            return regroup([lanes.pick(index, source, 32) for index in _halves(x)], 32, 64)
        case "vpermilpd", [int(control)]:
            return [x[i & ~1 | control >> i & 1] for i in range(len(x))]
        case "vpermilpd", [list(controls)]:
            return permute_within(lanes.TERMS, x, controls, 64)
        case "vperm2f128" | "vperm2i128", [list(y), int(control)] if not control & 0x88:
            return [(x + y)[2 * (control >> 4 * (i // 2) & 3) + i % 2] for i in range(4)]
        case "vshufpd", [list(y), int(control)]:
            return [(x, y)[i % 2][i & ~1 | control >> i & 1] for i in range(len(x))]
        case "vpunpcklqdq" | "vunpcklpd" | "vpunpckhqdq" | "vunpckhpd", [list(y)]:
            return [(x, y)[i % 2][i & ~1 | ("ckh" in name)] for i in range(len(x))]
        case "vpalignr", [list(y), 8]:
            return [x[i - 1] if i % 2 else y[i + 1] for i in range(len(x))]
        case "vblendpd", [list(y), int(control)]:
            return _blended(x, y, control)
        case "vpblendd", [list(y), int(control)]:
            return regroup(_blended(_halves(x), _halves(y), control), 32, 64)
        case "vblendvpd", [list(y), list(masks)]:
            return blend(lanes.TERMS, x, y, masks, 64)
    return None


class VectorProcessor(Processor):
    def __init__(self, control: int) -> None:
        super().__init__(terms)
        self.doubles = lanes.Doubles(control)
        self.vectors: list[Lanes] = [[UNDEFINED] * 8] * 32
        self.masks: dict[str, int] = {}

    def _on_kmovw(self, w: int, target: Operand, source: Operand) -> None:
        if not target.register.startswith("k"):
            raise Unsupported("a move from a mask register")
        self.masks[target.register] = terms.public(self.read(source, 32), 33)

    def execute(self, instruction: Instruction) -> None:
        if not is_vector(instruction):
            return super().execute(instruction)
        if instruction.name == "vzeroupper":
            self.vectors[:16] = [x[:2] + [0] * 6 for x in self.vectors[:16]]
            return None
        for operand in instruction.operands:
            if operand.kind == "memory" and instruction.name in _ALIGNED:
                block, offset = self.address(operand)
                aligned = (
                    self.alignments.get(block, 64) >= operand.size and not offset % operand.size
                )
                require(aligned, f"`{instruction.text}` is not aligned")
        target, name = instruction.operands[0], instruction.name
        if instruction.mask and (instruction.mask not in self.masks or target.kind == "memory"):
            raise Unsupported(f"the mask of `{instruction.text}`")
        if name == "vpblendmq" and instruction.mask:
            x, y = map(self._lanes, instruction.operands[1:])
            return self._store(target, _blended(x, y, self.masks[instruction.mask]))
        result = self._compute(name, *instruction.operands)
        if result is None or (instruction.mask and not name.endswith(("q", "pd", "64"))):
            raise Unsupported(f"the instruction `{instruction.text}`")
        if instruction.mask:
            result = _blended(self._lanes(target), result, self.masks[instruction.mask])
        return self._store(target, result)

    def _lanes(self, operand: Operand) -> Any:
        if operand.kind == "constant":
            return operand.value & 0xFF
        if operand.kind == "memory":
            block, offset = self.place(operand)
            return [block.read(offset + at, 8) for at in range(0, operand.size, 8)]
        if operand.register[1:3] != "mm":
            raise Unsupported(f"a move from {operand.register} to a vector")
        return self.vectors[int(operand.register[3:])][: operand.size // 8]

    def _store(self, operand: Operand, x: Lanes) -> None:
        if operand.kind == "memory":
            block, offset = self.place(operand)
            for i, lane in enumerate(x):
                block.write(offset + 8 * i, 8, lane)
        else:
            self.vectors[int(operand.register[3:])] = x + [0] * (8 - len(x))

    def _compute(self, name: str, target: Operand, *operands: Operand) -> Lanes | None:
        x, *rest = sources = [self._lanes(operand) for operand in operands]
        if name in _MOVES:
            return list(x)
        if name in ("vpbroadcastq", "vbroadcastsd"):
            return [x[0]] * (target.size // 8)
        if name in _LANEWISE:
            cleared = "xor" in name and operands[0] == operands[1]
            return [0] * len(x) if cleared else each(_LANEWISE[name], (x, rest[0]), 64)
        if name in _SHIFTS and type(rest[0]) is int:
            return each(_SHIFTS[name], (x, rest * len(x)), 64)
        if name in ("vaddpd", "vsubpd", "vmulpd"):
            return each(getattr(self.doubles, f"f{name[1:4]}"), (x, rest[0]), 64)
        if found := re.fullmatch(r"vf(n?)m(add|sub)(132|213|231)pd", name):
            a, b, c = ((self._lanes(target), *sources)[int(digit) - 1] for digit in found[3])
            a = each(self.doubles.fneg, (a,), 64) if found[1] else a
            c = each(self.doubles.fneg, (c,), 64) if found[2] == "sub" else c
            return each(self.doubles.fma, (a, b, c), 64)
        if found := re.fullmatch(r"vpmadd52([lh])uq", name):
            return each(partial(lanes.madd52, found[1]), (self._lanes(target), x, rest[0]))
        if name == "vpternlogq":
            return each(partial(lanes.ternary, rest[1], 64), (self._lanes(target), x, rest[0]))
        return _move_lanes(name, x, *rest)
