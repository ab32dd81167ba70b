"""The instructions that a step may use, and the model of the core that it is scheduled for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Instruction:
    unit: str
    # The operands, by index, that may be in memory; and those of which one is overwritten.
    memory: tuple[int, ...] = ()
    tied: tuple[int, ...] = ()
    immediate: bool = False


def _commutative(unit: str) -> Instruction:
    return Instruction(unit, memory=(0, 1))


INSTRUCTIONS = {
    "swap": Instruction("load"),
    "output": Instruction("store"),
    **dict.fromkeys(["vpaddq", "vpandq", "vpxorq", "vxorpd"], _commutative("simple")),
    "vpsubq": Instruction("simple", memory=(1,)),
    "negate-odds": Instruction("simple", tied=(0,)),
    **dict.fromkeys(["vpsllq", "vpsrlq"], Instruction("shift", immediate=True)),
    **dict.fromkeys(["vpshufd", "vpermilpd"], Instruction("shuffle", (0,), immediate=True)),
    "vpermq": Instruction("cross", memory=(1,)),
    "flip": Instruction("cross"),
    "vpmuludq": _commutative("multiply"),
    **dict.fromkeys(["vpmadd52luq", "vpmadd52huq"], Instruction("ifma", (1, 2), tied=(0,))),
    "vaddpd": _commutative("add"),
    "vsubpd": Instruction("add", memory=(1,)),
    "vmulpd": _commutative("fma"),
    "vfmadd": Instruction("fma", memory=(0, 1, 2), tied=(0, 1, 2)),
    "vblendpd": Instruction("simple", memory=(1,), immediate=True),
    "vblendvpd": Instruction("choose", memory=(1,)),
}


@dataclass(frozen=True)
class Core:
    name: str
    registers: int
    # The operations that can wait to be issued.
    window: int
    # By unit: the latency, and which pipes can take it. Pipe 4 only stores.
    units: dict[str, tuple[int, str]]


# By the number of lanes. Both dispatch six instructions a cycle; search.c has the rest.
CORES = {
    4: Core(
        "Zen 3",
        registers=16,
        window=56,
        units={
            "store": (1, "4"),
            "fma": (4, "01"),
            "add": (3, "23"),
            "simple": (1, "0123"),
            "shuffle": (2, "12"),
            "cross": (3, "2"),
            "choose": (2, "01"),
        },
    ),
    8: Core(
        "Zen 5",
        # The last of the 32 holds zero.
        registers=31,
        window=56,
        units={
            "store": (1, "4"),
            "ifma": (4, "03"),
            "multiply": (3, "03"),
            "simple": (2, "1203"),
            "shift": (2, "12"),
            "shuffle": (2, "1203"),
            "cross": (5, "12"),
        },
    ),
}
