"""The steps that the engine takes. Each instruction becomes a few; machine.h has their layout."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

# The engine keeps the value of place i in the 64 bytes at VALUES + 64 i, above the heap.
VALUES = 0x78000000
# It keeps the steps here, in memory that it shares with its copies.
STEPS = 1 << 32
REQUEST_WORDS, REPORT_WORDS = 11, 12
ALL = (1 << 64) - 1


class Place(IntEnum):
    """Where a value can be. The general registers come first, in the order of their encodings."""

    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI = range(8)
    VECTORS, MASKS = 16, 48
    # Its value is RFLAGS. Its taint has a bit for each flag, in the decoder's order.
    FLAGS = 56
    MXCSR = auto()
    # The operand in memory. Its value, as a place, is the operand's address.
    MEMORY = auto()
    TEMPORARY = auto()
    DESTINATION = auto()
    ZERO = auto()
    FS = auto()
    ENGINE_RSP = auto()


class Do(IntEnum):
    # Run `native`, and pass the sources' taint to the targets.
    RUN = auto()
    # `target` becomes `size` bytes of `source`, then zeros up to `width`.
    COPY = auto()
    # The same for the lanes, of `lane` bytes, that `mask` chooses. The rest come from `other`.
    BLEND = auto()
    # `target` becomes the low `width` bytes of the address.
    ADDRESS = auto()
    # Stop with `stop` unless the sources are public.
    REQUIRE = auto()
    # Go to the address. The last two also keep a list of callers, for messages.
    JUMP = auto()
    CALL = auto()
    RETURN = auto()
    # `movs` or `stos` from `source`, in units of `lane` bytes, repeated if `other` is RCX.
    STRING = auto()
    # Pass taint between MEMORY and `width` lanes, which lie at the indices in `source`.
    LANES = auto()
    # These two instructions, which also show the features that the engine stands in for.
    CPUID = auto()
    XGETBV = auto()
    REFUSE = auto()


class Rule(IntEnum):
    """How taint goes from sources that are not whole."""

    PLAIN = auto()
    # Also from each byte to all higher ones.
    CARRIES = auto()
    # Not where one of the sources has a public zero.
    AND = auto()


class Stop(IntEnum):
    """Why the engine reports back."""

    RETURNED = auto()
    UNTRANSLATED = auto()
    REFUSED = auto()
    BRANCH = auto()
    ADDRESS = auto()
    MASK = auto()
    COUNT = auto()
    SHIFT = auto()
    OPERAND = auto()
    MODE = auto()
    ARGUMENT = auto()


class Kind(IntEnum):
    """What an instruction does with the secrets that it touches."""

    MOVES = 0
    INTEGER_ARITHMETIC = auto()
    INTEGER_PRODUCTS = auto()
    VECTOR_ARITHMETIC = auto()
    VECTOR_PRODUCTS = auto()
    FLOATING_POINT = auto()
    DECLASSIFICATION = auto()


class Term(NamedTuple):
    """Some bytes of a place, with a bit for each.

    A `whole` source taints every byte of the result, and a `whole` target is tainted by every byte
    of the sources. Otherwise taint goes from byte i to byte i.
    """

    place: int
    bytes: int
    whole: bool = True
    # Of a target: the bytes whose old taint stays. All that are in neither set become public.
    kept: int = 0


@dataclass
class Step:
    do: Do
    # The address is base + index * scale + displacement + segment. None is the instruction's own.
    base: int = Place.ZERO
    index: int = Place.ZERO
    scale: int = 1
    displacement: int | None = 0
    segment: int = Place.ZERO
    # Whether the address must be public, and how many bytes there are MEMORY.
    addressed: bool = False
    size: int = 0
    writes: bool = False
    source: int = Place.ZERO
    target: int = Place.ZERO
    other: int = Place.ZERO
    mask: int = Place.ZERO
    width: int = 0
    lane: int = 0
    rule: Rule = Rule.PLAIN
    stop: Stop = Stop.ADDRESS
    # Whether REQUIRE lets a value pass that is unknown but no secret, and RUN runs on secrets.
    lenient: bool = False
    kind: Kind = Kind.MOVES
    sources: Sequence[Term] = ()
    targets: Sequence[Term] = ()
    # A function, or empty if this CPU cannot run the instruction.
    native: bytes = b""

    def packed(self) -> bytes:
        """All of `struct step` after the instruction's address and the displacement."""
        terms = b"".join(
            _TERM.pack(term.bytes, term.kept, term.place, term.whole)
            for term in (*self.sources, *self.targets)
        )
        tail = terms + self.native + bytes(-len(self.native) % 8)
        head = _STEP.pack(
            *(self.scale, START.size + _STEP.size + len(tail), self.do, bool(self.native)),
            *(self.base, self.index, self.segment, self.addressed, self.size, self.writes),
            *(self.source, self.target, self.other, self.mask, self.width, self.lane),
            *(self.rule, self.stop, self.lenient, self.kind),
            *(len(self.sources), len(self.targets)),
        )
        return head + tail


START = struct.Struct("<QQ")
_STEP = struct.Struct("<qI20B")
_TERM = struct.Struct("<QQII")


def low(count: int) -> int:
    """The first `count` bytes of a place."""
    return (1 << count) - 1


def definitions(*enums: type[IntEnum]) -> bytes:
    """A C header with the constants here and those of `enums`, as DO_COPY for Do.COPY."""
    numbers = "VALUES", "STEPS", "REQUEST_WORDS", "REPORT_WORDS"
    lines = [f"#define {name} {globals()[name]}ul\n" for name in numbers]
    own: list[type[IntEnum]] = [Place, Do, Rule, Stop, Kind]
    for enum in [*own, *enums]:
        lines += [f"#define {enum.__name__.upper()}_{each.name} {each.value}\n" for each in enum]
    return "".join(lines).encode()
