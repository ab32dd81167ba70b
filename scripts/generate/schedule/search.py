"""Drives search.c.

Its input is integers: the search's parameters, each node, the results, a first order, and each
core. Its output is the cost, the results' registers, the operations that preload, and a line for
each instruction.

An order lists the operations by number. A negative number is one that preloads: it takes no operand
straight from memory.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generate.schedule.machine import DESCRIBED, INSTRUCTIONS, Core
from generate.schedule.trace import Node, Step
from scalarbench.errors import Failure
from scalarbench.native import compiling, toolchain
from scalarbench.native.program import Program

MEMORY = -1
HEAT = 64
DEFAULTS = "Zen 3", "Zen 5"
_SOURCES = ("search.c", "graph.h", "allocate.h", "simulate.h")


@dataclass(frozen=True)
class Placed:
    """Kind "o" computes a node, "l" loads it, "s" stores it, and "m" copies it from a register."""

    kind: str
    value: int
    register: int
    # The operand that is overwritten, or -1; and each operand's register, or MEMORY.
    tied: int
    sources: tuple[int, ...]


@dataclass
class Schedule:
    cost: float
    results: list[int]
    code: list[Placed]
    cores: Sequence[Core] = ()
    preloads: frozenset[int] = frozenset()

    @property
    def order(self) -> list[int]:
        numbers = [placed.value for placed in self.code if placed.kind == "o"]
        return [-number if number in self.preloads else number for number in numbers]


def first_order(step: Step) -> list[int]:
    """The source's order, except that whatever frees a register comes as soon as it can."""
    waiting, order = list(step.source_order), []
    done = {number for number, node in enumerate(step.nodes) if node.is_leaf}
    uses = Counter([*step.results, *(o for node in step.nodes for o in node.operands)])

    def frees(number: int) -> bool:
        operands = step.nodes[number].operands
        return done.issuperset(operands) and sum(uses[o] == 1 for o in operands) > 1

    while waiting:
        order.append(chosen := next(filter(frees, waiting), waiting[0]))
        waiting.remove(chosen)
        done.add(chosen)
        uses.subtract(step.nodes[chosen].operands)
    return order


def able(step: Step) -> list[Core]:
    """The cores that have the step's lanes and all of its instructions, the DEFAULTS first."""
    units = {INSTRUCTIONS[node.name].unit for node in step.nodes if not node.is_leaf} - {"load"}
    cores = sorted(DESCRIBED.values(), key=lambda core: core.name not in DEFAULTS)
    return [x for x in cores if x.lanes == step.lanes and units <= x.units.keys()]


def search(
    step: Step,
    order: list[int],
    moves: int = 0,
    heat: int = HEAT,
    seed: int = 0,
    cores: Sequence[Core] = (),
    span: int = 0,
) -> Schedule:
    """Anneal for that many moves. With none, just allocate registers for `order`.

    The cost is the mean over the cores, or else that of the first able one.
    With a span, that many operations move at a time.
    """
    cores = cores or able(step)[:1]
    if not cores:
        raise Failure("no core is described that has all of its instructions")
    words = [moves, heat, span, seed, min(core.registers for core in cores)]
    words += [len(step.nodes), len(step.results), len(order)]
    for node in step.nodes:
        form = INSTRUCTIONS["swap" if node.is_leaf else node.name]
        masks = (sum(1 << k for k in operands) for operands in (form.memory, form.tied))
        words += [int(node.is_leaf and node.name != "state"), *masks]
        words += [len(node.operands), *node.operands]
    words += [*step.results, *order, len(cores)]
    for core in cores:
        words += [core.width, core.window, int(core.cautious), core.store_cost]
        words += [word for node in step.nodes for word in _unit(core, node)]
    request = " ".join(map(str, words)).encode()

    setting = toolchain.Setting("gcc", ("-O3",))
    source = {name: Path(__file__).with_name(name).read_bytes() for name in _SOURCES}
    program = Program(
        compiling.link([compiling.compile_files(source, setting)], setting), slowdown=1000
    )
    cost, results, preloads, *lines = program.run(stdin=request).decode().splitlines()
    code = []
    for kind, *numbers in map(str.split, lines):
        value, register, tied, *sources = map(int, numbers)
        code.append(Placed(kind, value, register, tied, tuple(sources)))
    registers = [int(word) for word in results.split()]
    return Schedule(int(cost) / 1024, registers, code, cores, frozenset(map(int, preloads.split())))


def _unit(core: Core, node: Node) -> list[int]:
    """The latency, the number of operations, and the number of pipes followed by each."""
    if node.is_leaf or node.name == "swap":
        return [1, 1, 0]
    unit = INSTRUCTIONS[node.name].unit
    latency, pipes = core.units[unit]
    return [latency, 1 + (unit in core.doubled), len(pipes), *map(int, pipes)]
