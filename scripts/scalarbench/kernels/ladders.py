"""The 4x1 fields, the parts of their products, and Hisil et al.'s ladder on any curve."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from scalarbench.errors import Failure
from scalarbench.kernels.fieldkernels import PRIMES
from scalarbench.kernels.kernel import Kernel, KernelSet, includes, operands
from scalarbench.native import binutils, compiling
from scalarbench.spec import model
from scalarbench.spec.primitives import PRIMITIVES

LANES = 4
# The header in common/field/, by prime and limbs.
FIELDS = {
    ("p25519", 9): "fe4_p25519_karatsuba",
    ("p25519", 10): "fe4_schoolbook",
    ("p2519", 9): "fe4_schoolbook",
    ("p2663", 10): "fe4_schoolbook",
    ("p261", 10): "fe4_p261",
}

# The rows of the thesis's Tables 5.3 to 5.5. A row takes in the same operation on other lane
# widths and in other encodings, among which compilers choose freely.
KINDS = {
    "vpmuludq": r"vpmul\w+",
    "vpaddq": r"vpadd[dq]",
    "vpsubq": r"vpsub[dq]",
    "vpsllq": r"vpsll[dq]",
    "vpsrlq": r"vpsrl[dq]",
    "vpand": r"vpand[dq]?|vandp[sd]",
    "vmovdqa": r"vmov(dq[au]\d*|[au]p[sd])",
}

Operation = Callable[[int, int], int]


def _elements(block: bytes, p: int) -> list[int]:
    return [value % p for value in operands(block, (p.bit_length() + 7) // 8, p.bit_length())]


def _bytes(values: list[int], p: int) -> bytes:
    return b"".join((value % p).to_bytes((p.bit_length() + 7) // 8, "little") for value in values)


def _products(prime: str) -> dict[str, Operation]:
    factor = 2 if prime == "p261" else 1
    return {"mul": lambda x, y: factor * x * y, "square": lambda x, _: factor * x * x}


def _set(name: str, prime: str, limbs: int, kernels: list[Kernel], **macros: object) -> KernelSet:
    headers = f"common/prime/{prime}.h", f"common/field/{FIELDS[prime, limbs]}.h", "fe4_field.h"
    return KernelSet(name, includes(*headers, **macros), kernels, ("avx2",), ("amd64",))


def _chains(name: str, p: int, chains: int, step: Operation) -> Kernel:
    def run(block: bytes, count: int) -> bytes:
        values = _elements(block, p)
        xs, ys = values[: LANES * chains], values[LANES * chains :]
        for _ in range(count):
            xs = [step(x, ys[i % LANES]) % p for i, x in enumerate(xs)]
        return _bytes(xs, p)

    return Kernel(name, run, 128 // chains, chains, lambda _: {"elements": LANES})


def _field(prime: str, limbs: int) -> KernelSet:
    kernels = [
        _chains(f"{name}-{kind}", PRIMES[prime], chains, step)
        for name, step in (_products(prime) | {"carry": lambda x, _: x << 20}).items()
        for kind, chains in (("latency", 1), ("throughput", 4))
    ]
    return _set(f"field/{prime}/avx2-4x1-{limbs}limb", prime, limbs, kernels)


def instruction_counts(function: str, unit: compiling.Unit) -> Mapping[str, float]:
    """The instructions of a function by kind. It must run each of them exactly once."""
    code = binutils.disassemble(f"--disassemble={function}", *unit.objects)
    if not code or any(instruction.is_branch for instruction in code):
        raise Failure(f"cannot count instructions: {function} is not straight-line code")
    return {
        kind: sum(bool(re.fullmatch(pattern, instruction.mnemonic)) for instruction in code)
        for kind, pattern in KINDS.items()
    } | {"elements": LANES}


def _thesis(prime: str, limbs: int) -> KernelSet:
    p = PRIMES[prime]

    def part(name: str, result: Callable[[int, int, int], int]) -> Kernel:
        def run(block: bytes, count: int) -> bytes:
            values = _elements(block, p)
            return _bytes([result(values[i], values[LANES + i], count) for i in range(LANES)], p)

        return Kernel(name, run, 128, facts=partial(instruction_counts, f"part_{name}"))

    products = _products(prime)
    kernels = [
        part("mul", lambda x, y, count: products["mul"](x + count, y)),
        part("square", lambda x, y, count: products["square"](x + count, y)),
        part("carry", lambda x, _, count: (x << 20) + count),
    ]
    return _set(f"thesis/{prime}", prime, limbs, kernels, WITHOUT_CARRIES="")


def any_curve(
    name: str, field: str, features: tuple[str, ...] = ("avx2",), primitive: str = "curve25519"
) -> KernelSet:
    """The ladder on common/field/`field`.h, with the primitive's own A and with a random one."""
    p, own = PRIMITIVES[primitive].p, int(PRIMITIVES[primitive].curve["A"])

    def run(small: bool, block: bytes, count: int) -> bytes:
        k = next(operands(block, (p.bit_length() + 7) // 8, p.bit_length())) & ~1
        x, a = _elements(block, p)[1:3]
        for _ in range(count):
            x = model.montgomery_ladder(p, own if small else a, k, x)
        return _bytes([x], p)

    source = includes(f"common/params/{primitive}.h", f"common/field/{field}.h", "any_curve.h")
    kernels = [
        Kernel("small-a", partial(run, True), 1),
        Kernel("full-size-a", partial(run, False), 1),
    ]
    return KernelSet(f"anycurve/{name}", source, kernels, features, ("amd64",))


SETS = [
    *(_field(prime, limbs) for prime, limbs in FIELDS),
    *(_thesis(*field) for field in FIELDS if field != ("p25519", 9)),
    *(any_curve(f"avx2-4x1-{limbs}limb", FIELDS["p25519", limbs]) for limbs in (9, 10)),
]
