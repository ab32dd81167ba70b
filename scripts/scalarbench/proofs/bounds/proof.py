"""Proves one directory: every entry point, for every scalar and point."""

import itertools
from collections.abc import Sequence
from typing import Any

from scalarbench.errors import Failure
from scalarbench.native import compiling, makeup, toolchain
from scalarbench.proofs.bounds import integers, memory, words
from scalarbench.proofs.bounds.contracts import PARAMETERS, Numbers
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.summaries import Diverges
from scalarbench.proofs.ir.reader import Fault, Module, Unsupported
from scalarbench.spec.primitives import Primitive

# No pass runs, so the IR is the C as written. Contraction is off: see docs/design/bounds.md.
FLAGS = (
    *("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-g"),
    *("-ffp-contract=off", "-DUNSCHEDULED", "-DCRYPTO_NAMESPACE(name)=crypto_scalarmult_##name"),
)
SIZES = b"\nconst int bounds_sizes[] = {P_BITS, DIGIT_BITS};\n"
SINGLES = "crypto_scalarmult", "crypto_scalarmult_base"
BATCHES = "crypto_scalarmult_batch", "crypto_scalarmult_base_batch"
# None, one alone, and whole groups of four or eight lanes followed by a partial one.
BATCH_COUNTS = (0, 1, 15)
CANNOT_FOLLOW = "the proof cannot follow"


def prove(
    files: dict[str, bytes], features: Sequence[str], primitive: Primitive, cc: str = "clang"
) -> str:
    """A fault in the directory of these files; or CANNOT_FOLLOW and the obstacle; or nothing.

    The first try rounds ranges outward, which is faster. Only if that fails does an exact one run,
    which also finds the fault's lines."""
    try:
        module = emit(files, features, cc)
        return run(machine_for(module, coarse=True), primitive) and _explain(module, primitive)
    except Failure as failure:
        return f"{CANNOT_FOLLOW} code that {failure}"
    except Unsupported as obstacle:
        return f"{CANNOT_FOLLOW} {obstacle}"


def _explain(module: Module, primitive: Primitive) -> str:
    token = integers.EXPLAINING.set(True)
    try:
        return run(machine_for(module), primitive)
    finally:
        integers.EXPLAINING.reset(token)


def emit(files: dict[str, bytes], features: Sequence[str], cc: str = "clang") -> Module:
    """The IR of smult.c among the files. Raises Failure."""
    sources = makeup.included(files)
    sources |= {"smult.c": files["smult.c"] + SIZES, "crypto_scalarmult.h": b""}
    [ir] = compiling.compile_files(sources, toolchain.limited(cc, features, "-O0"), FLAGS).objects
    return Module(ir.read_text())


def machine_for(module: Module, coarse: bool = False) -> Machine:
    """A machine that knows the contracts of number.h."""
    machine = Machine(module, coarse)
    add_contracts(machine)
    return machine


def add_contracts(machine: Machine, p: int = 0) -> Numbers:
    sizes = machine.block("bounds_sizes")
    numbers = Numbers(machine, sizes.read(0, 4), sizes.read(4, 4), p)
    machine.stand_ins |= dict.fromkeys(PARAMETERS, numbers.stand_in)
    return numbers


def run(machine: Machine, primitive: Primitive) -> str:
    """The first fault, or nothing. Raises Unsupported."""
    try:
        _call_entry_points(machine, primitive)
    except (Diverges, Fault) as fault:
        return str(fault)
    return ""


def _call_entry_points(machine: Machine, primitive: Primitive) -> None:
    def leave(pointer: Pointer, size: int) -> None:
        pieces = pointer[0].pieces(pointer[1], size)
        machine.results += [words.number(x, 8 * length) for x, length in pieces]

    def enter(name: str, size: int, *arguments: Any) -> None:
        output = Block(size), 0
        machine.results.append(words.number(machine.call(name, output, *arguments), 32))
        leave(output, size)
        if fault := machine.fault():
            raise Fault(fault)
        machine.results = []

    sizes = primitive.scalar_bytes, primitive.point_bytes

    def proved(output: Pointer, *inputs: Pointer) -> Int:
        """Where another entry point passes its work on, only the arguments are left to check."""
        for pointer, size in zip(inputs, sizes, strict=False):
            leave(pointer, size)
        memory.copy(output, _points(primitive.point_bytes), primitive.point_bytes)
        return integers.limb(-1, 0)

    def inputs(name: str, count: int) -> list[Pointer]:
        scalars = _scalars(count * primitive.scalar_bytes)
        return [scalars] if "_base" in name else [scalars, _points(count * primitive.point_bytes)]

    for name in SINGLES:
        enter(name, primitive.point_bytes, *inputs(name, 1))
        machine.bind(name, proved)
    for name, count in itertools.product(BATCHES, BATCH_COUNTS):
        if name in machine.module.functions:
            enter(name, count * primitive.point_bytes, *inputs(name, count), count)


def _scalars(size: int) -> Pointer:
    return memory.holding([Int(0, 255) for _ in range(size)], 1, writable=False)


def _points(size: int) -> Pointer:
    return memory.holding([integers.limb(0, 255) for _ in range(size)], 1, writable=False)
