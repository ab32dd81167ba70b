"""The decoder's registers as the engine's places, and native code that runs one instruction."""

import functools
import struct
from collections.abc import Mapping
from types import ModuleType
from typing import NamedTuple

from iced_x86 import Register, RegisterExt

from scalarbench.proofs.constant_time.steps import VALUES, Place, low


class Part(NamedTuple):
    """The bytes of a place that a register names."""

    place: int
    size: int
    offset: int = 0

    @property
    def bytes(self) -> int:
        return low(self.size) << self.offset

    @property
    def is_vector(self) -> bool:
        return Place.VECTORS <= self.place < Place.MASKS


def names(module: ModuleType) -> dict[int, str]:
    """One of the decoder's enumerations."""
    return {value: name for name, value in vars(module).items() if isinstance(value, int)}


def _parts() -> dict[int, Part]:
    families = (Register.RAX, 0, 16), (Register.ZMM0, Place.VECTORS, 32), (Register.K0, 48, 8)
    places = {first + i: place + i for first, place, count in families for i in range(count)}
    high = Register.AH, Register.CH, Register.DH, Register.BH
    return {
        register: Part(places[full], RegisterExt.size(register), register in high)
        for name, register in vars(Register).items()
        if name.isupper() and (full := RegisterExt.full_register(register)) in places
    }


# The general, vector and mask registers. An instruction that uses any other is refused.
PARTS = _parts()
WORD_SIZES = {"b": 1, "w": 2, "d": 4, "q": 8}
_CALLEE_SAVED = {Place.RBX, Place.RBP, 12, 13, 14, 15}
_RETURN, _VZEROUPPER = b"\xc3", b"\xc5\xf8\x77"


def at(field: int, place: int, offset: int = 0) -> bytes:
    """The ModRM operand that is a place's value, beside a register or an opcode's extension."""
    return struct.pack("<BBI", field % 8 << 3 | 4, 0x25, VALUES + 64 * place + offset)


@functools.cache
def move(register: int, size: int, store: bool, place: int | None = None) -> bytes:
    """Loads or stores `size` bytes of a register, at its own place unless another is given."""
    place = register if place is None else place
    if register < Place.VECTORS:
        return bytes([0x48 | register // 8 << 2, 0x89 if store else 0x8B]) + at(register, place)
    if register >= Place.MASKS:
        return b"\xc4\xe1\xf8" + bytes([0x90 + store]) + at(register, place)  # kmovq
    number = register - Place.VECTORS
    if size == 64 or number >= 16:
        extension = (number & 8) << 4 | number & 16
        prefix = bytes([0x62, 0xF1 ^ extension, 0x7C, 0x08 | size // 32 << 5])
    elif size == 32:
        prefix = bytes([0xC5, 0xFC ^ (number & 8) << 4])
    else:
        prefix = bytes([0x40 | number // 8 << 2, 0x0F])
    return prefix + bytes([0x10 + store]) + at(number, place)  # movups


@functools.cache
def zero_above(place: int, size: int) -> bytes:
    """Clears a vector's value from byte `size` on. It changes xmm0."""
    stores = (b"\x0f\x11" + at(0, place, offset) for offset in range(size, 64, 16))
    return b"\x0f\x57\xc0" + b"".join(stores) if size < 64 else b""


def function(
    code: bytes,
    loads: Mapping[int, int],
    stores: Mapping[int, int],
    pointer: int | None = None,
    after: bytes = b"",
) -> bytes:
    """Runs `code` between loads and stores of places, each with its size in bytes.

    The register `pointer` gets the address of the operand in memory.
    """
    used = {*loads, *stores, pointer}
    saved = sorted(_CALLEE_SAVED & used)
    before = [bytes([0x40 | each // 8, 0x50 + each % 8]) for each in saved]
    behind = [bytes([0x40 | each // 8, 0x58 + each % 8]) for each in reversed(saved)]
    if Place.FLAGS in loads:
        before.append(b"\xff" + at(6, Place.FLAGS) + b"\x9d")  # push, popfq
    if Place.FLAGS in stores:
        behind.insert(0, b"\x9c\x8f" + at(0, Place.FLAGS))  # pushfq, pop
    if Place.RSP in used:
        before.append(move(Place.RSP, 8, True, Place.ENGINE_RSP))
        behind.insert(0, move(Place.RSP, 8, False, Place.ENGINE_RSP))
    if pointer is not None:
        before.append(move(pointer, 8, False, Place.MEMORY))
    before += [move(place, size, False) for place, size in loads.items() if place != Place.FLAGS]
    results = [move(place, size, True) for place, size in stores.items() if place != Place.FLAGS]
    if any(size > 16 for size in (*loads.values(), *stores.values())):
        results.append(_VZEROUPPER)
    return b"".join([*before, code, *results, after, *behind, _RETURN])


def is_taken(short_branch: bytes) -> bytes:
    """Sets TEMPORARY to whether a branch is taken, given its bytes up to an 8-bit distance."""
    one, zero = (b"\x48\xc7" + at(0, Place.TEMPORARY) + struct.pack("<I", x) for x in (1, 0))
    return one + short_branch + bytes([len(zero)]) + zero
