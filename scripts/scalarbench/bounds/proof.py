"""Proves one directory: both entry points, for every scalar and point."""

import contextlib
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scalarbench.bounds import integers, words
from scalarbench.bounds.contracts import Numbers, look_up
from scalarbench.bounds.integers import Int
from scalarbench.bounds.ir import Module, Unsupported
from scalarbench.bounds.machine import Machine
from scalarbench.bounds.memory import Block, Pointer
from scalarbench.bounds.summaries import Diverges
from scalarbench.primitives import Primitive

# No pass runs, so the IR is the C as written. Contraction is off: see docs/bounds.md.
FLAGS = ("-S", "-emit-llvm", "-O0", "-Xclang", "-disable-llvm-passes", "-gline-tables-only")
FLAGS_OF_C = ("-fwrapv", "-ffp-contract=off", "-DUNSCHEDULED", "-I.")
PROBE = b'#include "smult.c"\nconst int bounds_sizes[] = {P_BITS, DIGIT_BITS};\n'


def prove(files: dict[str, bytes], features: Sequence[str], primitive: Primitive) -> str:
    """A fault in the directory of these files, or nothing.

    The first try rounds ranges outward, which is faster. Only if that fails does an exact one run,
    which also finds the fault's lines."""
    try:
        module = emit(files | {"probe.c": PROBE}, features)
        if not run(machine_for(module, coarse=True), primitive):
            return ""
        with contextlib.ExitStack() as stack:
            stack.callback(integers.EXPLAINING.reset, integers.EXPLAINING.set(True))
            return run(machine_for(module), primitive)
    except Unsupported as obstacle:
        return f"the proof cannot follow {obstacle}"


def emit(files: dict[str, bytes], features: Sequence[str]) -> Module:
    """The IR of probe.c among the files."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in ({"crypto_scalarmult.h": b""} | files).items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(data)
        targets = [f"-m{feature}" for feature in features]
        command = ["clang", *FLAGS, *FLAGS_OF_C, *targets, "probe.c", "-o", "-"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, errors="replace")
    if done.returncode:
        causes = [line for line in done.stderr.splitlines() if "error" in line]
        raise Unsupported(f"code that does not compile: {next(iter(causes), done.returncode)}")
    return Module(done.stdout)


def machine_for(module: Module, coarse: bool = False) -> Machine:
    """A machine that knows the contracts of number.h."""
    machine = Machine(module, coarse)
    sizes = machine.block("bounds_sizes")
    numbers = Numbers(machine, sizes.read(0, 4), sizes.read(4, 4))
    machine.stand_ins = {n: numbers.stand_in for n in dir(Numbers) if n.startswith("number_")}
    machine.stand_ins["vec_lookup32"] = lambda *_: look_up
    return machine


def run(machine: Machine, primitive: Primitive) -> str:
    """The first fault, or nothing. Raises Unsupported."""
    try:
        _call_both(machine, primitive)
    except Diverges as fault:
        return str(fault)
    return machine.fault()


def _call_both(machine: Machine, primitive: Primitive) -> None:
    scalar = _bytes([Int(0, 255) for _ in range(primitive.scalar_bytes)])
    point = _bytes([integers.limb(0, 255) for _ in range(primitive.point_bytes)])
    output = Block(primitive.point_bytes)
    machine.call("crypto_scalarmult", (output, 0), scalar, point)
    machine.results += [words.number(x, 8 * size) for x, size in output.pieces(0, output.size)]
    # Where the fixed-base function passes its point on, that call is already proved.
    machine.bind("crypto_scalarmult", lambda *_: 0)
    machine.call("crypto_scalarmult_base", (output, 0), scalar)
    machine.results += [words.number(x, 8 * size) for x, size in output.pieces(0, output.size)]


def _bytes(values: list[Int]) -> Pointer:
    block = Block(len(values))
    for i, value in enumerate(values):
        block.write(i, 1, value)
    return block, 0
