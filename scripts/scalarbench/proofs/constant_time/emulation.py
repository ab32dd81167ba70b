"""Scalar code for the AVX-512 instructions with which compilers make vectors of addresses.

On a CPU without AVX-512 the results of all others are unknown, which does for secrets.
"""

import re
import struct
from collections.abc import Sequence

from iced_x86 import Instruction, MemorySizeExt

from scalarbench.proofs.constant_time.registers import WORD_SIZES, Part, at, move, zero_above
from scalarbench.proofs.constant_time.steps import Place

# Each takes rax and rcx to rax.
_OPERATIONS = {
    "add": b"\x48\x01\xc8",
    "sub": b"\x48\x29\xc8",
    "and": b"\x48\x21\xc8",
    "or": b"\x48\x09\xc8",
    "xor": b"\x48\x31\xc8",
    "mull": b"\x48\x0f\xaf\xc1",
    "mulud": b"\x89\xc0\x89\xc9\x48\x0f\xaf\xc1",
}
_SHIFTS = {"sll": b"\x48\xc1\xe0", "srl": b"\x48\xc1\xe8"}
# By size: the opcodes that load with zero extension, and with sign extension.
_LOADS = {
    1: (b"\x0f\xb6", b"\x48\x0f\xbe"),
    2: (b"\x0f\xb7", b"\x48\x0f\xbf"),
    4: (b"\x8b", b"\x48\x63"),
    8: (b"\x48\x8b", b"\x48\x8b"),
}
_ALL_ONES, _PUSH, _POP, _RETURN = b"\x48\x83\xc8\xff", b"\x50", b"\x58", b"\xc3"


def function(instruction: Instruction, name: str, parts: Sequence[Part | None]) -> bytes:
    """A function that does the instruction's work on the engine's values. Empty if it has none."""
    target, *sources = (each for each in parts if each)
    lanes = [] if instruction.op_mask else _lanes(instruction, name, target, sources)
    if not lanes:
        return b""
    size = target.size // len(lanes)
    # All lanes are computed before any is stored, since the target may be a source.
    code = [move(Place.RSI, 8, False, Place.MEMORY), *(lane + _PUSH for lane in lanes)]
    store = b"\x48\x89" if size == 8 or target.place < Place.VECTORS else b"\x89"
    code += [_POP + store + _operand(0, target, size * i) for i in reversed(range(len(lanes)))]
    zeros = zero_above(target.place, target.size) if target.is_vector else b""
    return b"".join([*code, zeros, _RETURN])


def _lanes(instruction: Instruction, name: str, target: Part, sources: list[Part]) -> list[bytes]:
    """For each lane of the result, of four or eight bytes, code that leaves it in rax."""
    size, constant = WORD_SIZES.get(name[-1], 4), instruction.immediate8
    lanes, words = range(0, target.size, size), range(0, target.size, 4)

    def lane(source: Part, offset: int, register: int = 0) -> bytes:
        return _load(source, offset % source.size, size, register=register)

    if found := re.fullmatch(r"vp(\w+)[dq]", name):
        if operation := _OPERATIONS.get(found[1]):
            return [lane(sources[0], i) + lane(sources[1], i, 1) + operation for i in lanes]
        if found[1] in _SHIFTS and len(sources) == 1 and constant < 8 * size:
            return [lane(sources[0], i) + _SHIFTS[found[1]] + bytes([constant]) for i in lanes]
        if found[1] == "ternlog" and constant == 0xFF:
            return [_ALL_ONES for _ in lanes]
        if found[1] in ("unpcklqd", "unpckhqd"):
            return [lane(sources[i // 8 % 2], i // 16 * 16 + 8 * ("h" in name)) for i in lanes]
    if found := re.fullmatch(r"vpmov([sz])x([bwd])[dq]", name):
        narrow = WORD_SIZES[found[2]]
        return [_load(sources[0], i // size * narrow, narrow, found[1] == "s") for i in lanes]
    if re.fullmatch(r"vpbroadcast[dq]|vbroadcast\w+", name):
        period = size if name.startswith("vp") else MemorySizeExt.size(instruction.memory_size)
        return [_load(sources[0], i % period, 4) for i in words]
    if re.fullmatch(r"vpextr[dq]|vextract[if]\w+", name):
        start = constant * target.size % sources[0].size
        return [lane(sources[0], start + i) for i in lanes]
    if re.fullmatch(r"vpinsr[dq]|vinsert[if]\w+", name):
        whole, piece = sources
        start = constant * piece.size % target.size
        inside = range(start, start + piece.size)
        return [_load(piece, i - start, 4) if i in inside else _load(whole, i, 4) for i in words]
    return []


def _load(part: Part, offset: int, size: int, signed: bool = False, register: int = 0) -> bytes:
    return _LOADS[size][signed] + _operand(register, part, offset)


def _operand(register: int, part: Part, offset: int) -> bytes:
    if part.place == Place.MEMORY:
        return struct.pack("<BB", 0x40 | register << 3 | Place.RSI, offset)
    return at(register, part.place, offset)
