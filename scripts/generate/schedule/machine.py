"""The instructions that a step may use, and the cores that it can be scheduled for."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Instruction:
    unit: str
    # The operands, by index, that may be in memory; and those of which one is overwritten.
    memory: tuple[int, ...] = ()
    tied: tuple[int, ...] = ()
    immediate: bool = False
    # Whether its immediate is a mask of lanes, which a mask register holds.
    masked: bool = False


def _commutative(unit: str) -> Instruction:
    return Instruction(unit, memory=(0, 1))


FUSED = ("vfmadd", "vfmsub", "vfnmadd")
INSTRUCTIONS = {
    "swap": Instruction("load"),
    "output": Instruction("store"),
    "vpaddq": _commutative("simple"),
    **dict.fromkeys(["vandpd", "vorpd", "vxorpd"], _commutative("simple")),
    **dict.fromkeys(
        ["vpand", "vpor", "vpxor", "vpandq", "vporq", "vpxorq"], _commutative("simple")
    ),
    "vpsubq": Instruction("simple", memory=(1,)),
    "negate-odds": Instruction("simple", tied=(0,)),
    **dict.fromkeys(["vpsllq", "vpsrlq", "vpsraq"], Instruction("shift", immediate=True)),
    **dict.fromkeys(["vpshufd", "vpermilpd"], Instruction("shuffle", (0,), immediate=True)),
    **dict.fromkeys(["vpunpcklqdq", "vpunpckhqdq"], Instruction("shuffle", memory=(1,))),
    **dict.fromkeys(["vunpcklpd", "vunpckhpd"], Instruction("shuffle", memory=(1,))),
    **dict.fromkeys(["vshufpd", "vpalignr"], Instruction("shuffle", (1,), immediate=True)),
    "vpsllvq": Instruction("shift", memory=(1,)),
    "vpermd": Instruction("cross", memory=(1,)),
    "vpermq": Instruction("cross", memory=(1,)),
    "within-pairs": Instruction("variable shuffle", memory=(1,)),
    "vpermpd": Instruction("permute", (0,), immediate=True),
    **dict.fromkeys(
        ["masked-vpaddq", "masked-vpsubq"], Instruction("simple", (1,), (0,), masked=True)
    ),
    "vpblendmq": Instruction("simple", memory=(1,), masked=True),
    "flip": Instruction("cross"),
    "vpmuludq": _commutative("multiply"),
    **dict.fromkeys(["vpmadd52luq", "vpmadd52huq"], Instruction("ifma", (1, 2), tied=(0,))),
    "vaddpd": _commutative("add"),
    "vsubpd": Instruction("add", memory=(1,)),
    "vmulpd": _commutative("fma"),
    **dict.fromkeys(FUSED, Instruction("fma", memory=(0, 1, 2), tied=(0, 1, 2))),
    "vpternlogq": Instruction("simple", memory=(2,), tied=(0,), immediate=True),
    **dict.fromkeys(["vblendpd", "vpblendd"], Instruction("simple", (1,), immediate=True)),
    "vblendvpd": Instruction("choose", memory=(1,)),
}


@dataclass(frozen=True)
class Core:
    """A core as it runs vectors of one length."""

    name: str
    registers: int
    # The operations that can wait to be issued.
    window: int
    # By unit: the latency, and which pipes can take it. Pipe 4 only stores.
    units: dict[str, tuple[int, str]]
    lanes: int = 4
    # The instructions that it dispatches in a cycle.
    width: int = 6
    # The units that take an instruction as two operations.
    doubled: tuple[str, ...] = ()
    # Whether to assume, as llvm-mca does, that a copy between registers takes a cycle, and that an
    # instruction loads its memory operand only once those that give its others have issued.
    cautious: bool = False
    # How many operations on pipes 0 and 1 a spill displaces.
    store_cost: int = 0


# Intel's pipes 0, 1 and 2 are its ports 0, 1 and 5. An operation is bound to its port long before
# it issues, which the model leaves out. Ice Lake's two ports suffer most from that, so it is given
# almost no window and a slower IFMA than it has: orders that need no reordering measure fastest.
DESCRIBED = {
    "zen3": Core(
        "Zen 3",
        registers=16,
        window=56,
        units={
            "store": (1, "4"),
            "fma": (4, "01"),
            "add": (3, "23"),
            "multiply": (3, "03"),
            "simple": (1, "0123"),
            "shift": (1, "12"),
            "shuffle": (2, "12"),
            "variable shuffle": (3, "01"),
            "cross": (3, "2"),
            "permute": (6, "12"),
            "choose": (2, "01"),
        },
        doubled=("permute",),
        cautious=True,
    ),
    "skylake": Core(
        "Skylake",
        registers=16,
        window=52,
        width=4,
        units={
            "store": (1, "4"),
            "fma": (4, "01"),
            "add": (4, "01"),
            "multiply": (5, "01"),
            "simple": (1, "201"),
            "shift": (1, "01"),
            "shuffle": (1, "2"),
            "variable shuffle": (1, "2"),
            "cross": (3, "2"),
            "permute": (3, "2"),
            "choose": (2, "201"),
        },
        doubled=("choose",),
        cautious=True,
    ),
    # It runs each half of a vector in turn, so its four pipes act as two.
    "zen4": Core(
        "Zen 4",
        lanes=8,
        registers=31,
        window=48,
        store_cost=3,
        units={
            "store": (1, "4"),
            "ifma": (4, "0"),
            "multiply": (3, "0"),
            "simple": (2, "10"),
            "shift": (2, "1"),
            "shuffle": (2, "10"),
            "cross": (5, "1"),
        },
    ),
    "zen5": Core(
        "Zen 5",
        lanes=8,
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
    "icelake": Core(
        "Ice Lake",
        lanes=8,
        registers=31,
        window=4,
        width=5,
        units={
            "store": (1, "4"),
            "ifma": (5, "20"),
            "multiply": (5, "20"),
            "simple": (1, "20"),
            "shift": (1, "0"),
            "shuffle": (1, "2"),
            "cross": (3, "2"),
        },
    ),
    "zen5-half": Core(
        "Zen 5",
        registers=31,
        window=56,
        units={
            "store": (1, "4"),
            "ifma": (4, "03"),
            "multiply": (3, "03"),
            "simple": (2, "1203"),
            "shift": (2, "12"),
            "shuffle": (2, "1203"),
            "variable shuffle": (2, "12"),
            "permute": (4, "12"),
        },
    ),
    "icelake-half": Core(
        "Ice Lake",
        registers=31,
        window=40,
        width=5,
        units={
            "store": (1, "4"),
            "ifma": (4, "01"),
            "multiply": (5, "01"),
            "simple": (1, "201"),
            "shift": (1, "01"),
            "shuffle": (1, "2"),
            "variable shuffle": (1, "2"),
            "permute": (3, "2"),
        },
    ),
}
# Code that outgrows the cache of decoded instructions is fetched at 16 bytes a cycle.
DESCRIBED["skylake-long"] = replace(
    DESCRIBED["skylake"], name="Skylake's decoder", width=3, window=72, cautious=False
)
