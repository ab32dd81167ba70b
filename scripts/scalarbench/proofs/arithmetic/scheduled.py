"""An assembled routine computes, bit for bit, what its C does, and keeps the calling convention.

Both run on the same unknown memory. A loop's step is compared once for any state and any swap; the
rest of the loop is followed through every round."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scalarbench.proofs.arithmetic import symbolic
from scalarbench.proofs.arithmetic.calls import Buffers
from scalarbench.proofs.arithmetic.layouts import TO_NEAREST
from scalarbench.proofs.arithmetic.symbolic import TermMachine, contents
from scalarbench.proofs.bounds import memory, words
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.words import UNDEFINED, Word
from scalarbench.proofs.ir.reader import Module, Unsupported
from scalarbench.proofs.outcome import require
from scalarbench.proofs.solver import terms
from scalarbench.proofs.x86 import avx, processor
from scalarbench.proofs.x86.objects import Instruction, Object

ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
PRESERVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
# The functions that a loop in C may call: state = step(state, swap, ...).
STEPS = {"ladder_step", "ladder_swap_and_step"}
DIFFERS = "it does not compute what its C does"


def _arguments(buffers: Buffers, blocks: Sequence[Block]) -> list[Any]:
    return [(blocks[x[0]], x[1]) if type(x) is tuple else x for x in buffers.arguments]


def _copies(blocks: Sequence[Block]) -> list[Block]:
    return [memory.copy_of((block, 0), block.size)[0] for block in blocks]


def _prove_alike(first: Sequence[Block], second: Sequence[Block]) -> None:
    found, wanted = ([x for b in blocks for x in contents((b, 0))] for blocks in (first, second))
    terms.prove_equal(list(zip(found, wanted, strict=True)), DIFFERS)


@dataclass
class _Loop:
    """What the C's loop does: from `start`, one step for each swap."""

    start: list[Word] = field(default_factory=list)
    swaps: list[Word] = field(default_factory=list)
    # A step takes any `state` and `swap` to `stepped`.
    state: list[Word] = field(default_factory=list)
    swap: Word = field(default_factory=lambda: terms.unknown(64))
    stepped: list[Word] = field(default_factory=list)
    last: list[Word] = field(default_factory=list)
    others: tuple[Any, ...] = ()

    def stand_in(self, name: str, body: Callable[..., Any]) -> Callable[..., Any]:
        def step(result: Pointer, state: Pointer, swap: list[Word], *others: Any) -> None:
            given = contents(state, count := result[0].size // 8)
            if not self.swaps:
                self.start, self.others = given, others
                self.state = contents(general := symbolic.unknowns(count))
                body(after := (Block(8 * count), 0), general, [self.swap] * len(swap), *others)
                self.stepped = contents(after)
            elif given != self.last or others != self.others:
                raise Unsupported("a loop in C that does more than repeat its step")
            if len(set(swap)) > 1:
                raise Unsupported("a loop whose lanes swap separately")
            self.swaps.append(swap[0])
            self.last = contents(fresh := symbolic.unknowns(count))
            memory.copy(result, fresh, 8 * count)

        return step


class _Run:
    def __init__(self, routine: Object, loop: _Loop, blocks: Sequence[Block]) -> None:
        self.code, self.loop, self.blocks = routine.code, loop, list(blocks)
        self.places = {instruction.address: i for i, instruction in enumerate(self.code)}
        self.cpu = avx.VectorProcessor(TO_NEAREST)
        self.cpu.alignments |= routine.alignments
        self.rounds = 0
        self.swaps: list[tuple[Word, Word]] = []  # as the assembly and the C have each
        self.slots: list[tuple[int, int]] = []  # the register and lane of each word of the state
        self.settled: Any = None  # what a step starts from, if a step has been proved from that

    def call(self, address: int, arguments: Sequence[Any], widths: Sequence[int]) -> None:
        cpu, stack = self.cpu, Block(processor.STACK_BYTES + 16)
        for register, x, w in zip(ARGUMENTS, arguments, widths, strict=False):
            cpu.registers[register] = x if w == 64 else words.concat([(x, w), (UNDEFINED, 64 - w)])
        saved = {register: terms.unknown(64) for register in PRESERVED}
        cpu.registers |= saved | {"rsp": (stack, stack.size - 8)}
        cpu.alignments[stack] = 16
        stack.write(stack.size - 8, 8, caller := terms.unknown(64))
        self._follow(self.places[address])
        require(
            cpu.pop() is caller and cpu.registers["rsp"] == (stack, stack.size), "it returns amiss"
        )
        require(saved.items() <= cpu.registers.items(), "it loses a register of its caller")
        require(self.rounds == len(self.loop.swaps), "it takes too few steps")
        terms.prove_equal(self.swaps, "it swaps where its C does not")

    def _step_places(self) -> range:
        """From the first to the last vector instruction within the loop."""
        jumps = [i for i, each in enumerate(self.code) if each.name.startswith("j")]
        if not jumps and not self.loop.swaps:
            return range(0)
        head = self.places.get(self.code[jumps[0]].operands[0].value, 0) if jumps else 0
        inside = [i for i in range(head, max(jumps, default=0)) if avx.is_vector(self.code[i])]
        if len(jumps) != 1 or not inside or len(inside) != inside[-1] + 1 - inside[0]:
            raise Unsupported("jumps that are not one loop around one step")
        return range(inside[0], inside[-1] + 1)

    def _follow(self, at: int) -> None:
        step = self._step_places()
        while at < len(self.code):
            instruction, at = self.code[at], at + 1
            if instruction.name == "ret" and not instruction.operands:
                return
            if at - 1 in step:
                self._step(self.code[step.start : step.stop])
                at = step.stop
            elif instruction.name.startswith("j"):
                if words.public(self.cpu.condition(instruction.name[1:]), 2):
                    at = self.places[instruction.operands[0].value]
            else:
                if avx.is_vector(instruction) and self.slots:
                    self._leave_loop()
                self.cpu.execute(instruction)
        require(False, "it does not return")

    def _memory(self) -> list[Block]:
        return [*self.blocks, *(block for block in self.cpu.alignments if block.writable)]

    def _put(self, state: Sequence[Word]) -> None:
        for (register, lane), x in zip(self.slots, state, strict=True):
            vector = self.cpu.vectors[register]
            self.cpu.vectors[register] = [*vector[:lane], x, *vector[lane + 1 :]]

    def _leave_loop(self) -> None:
        self._put(self.loop.last)
        self.slots = []

    def _step(self, code: Sequence[Instruction]) -> None:
        cpu, loop = self.cpu, self.loop
        require(self.rounds < len(loop.swaps), "it takes too many steps")
        if not self.rounds:
            held = {x: (r, i) for r, v in enumerate(cpu.vectors) for i, x in enumerate(v)}
            require(held.keys() >= set(loop.start), "its state is not in registers")
            self.slots = [held[x] for x in loop.start]
            self._put(loop.state)
        elif not self.slots:
            raise Unsupported("vector instructions between the steps of a loop")
        # The word at the top of the stack is the swap. Registers may serve the step as bases.
        top, offset = cpu.registers["rsp"]
        self.swaps.append((top.read(offset, 8), loop.swaps[self.rounds]))
        top.write(offset, 8, loop.swap)
        self.rounds += 1
        bases = {name: x for name, x in cpu.registers.items() if type(x) is tuple}
        cells = [block.cells.copy() for block in self._memory()]
        start = bases, cpu.masks.copy(), cpu.vectors.copy(), cells
        if start != self.settled:
            self._prove_step(code, bases)
            self._forget_changes(start[2], cells)
            if [block.cells for block in self._memory()] == cells and cpu.vectors == start[2]:
                self.settled = start
        top.write(offset, 8, UNDEFINED)

    def _prove_step(self, code: Sequence[Instruction], bases: dict[str, Word]) -> None:
        cpu, registers = self.cpu, self.cpu.registers
        cpu.registers = dict.fromkeys(registers, UNDEFINED) | bases
        for instruction in code:
            cpu.execute(instruction)
        cpu.registers = registers
        found = [cpu.vectors[register][lane] for register, lane in self.slots]
        terms.prove_equal(list(zip(found, self.loop.stepped, strict=True)), DIFFERS)

    def _forget_changes(self, vectors: list[list[Word]], cells: list[dict[int, Any]]) -> None:
        """Afterwards only the state's registers depend on the state, which is again any state."""
        for register, old in enumerate(vectors):
            if self.cpu.vectors[register] != old:
                self.cpu.vectors[register] = [UNDEFINED] * 8
        for block, before in zip(self._memory(), cells, strict=True):
            for offset, cell in block.cells.items():
                if before.get(offset) != cell:
                    block.put(offset, cell[0], UNDEFINED)
        self._put(self.loop.state)


def prove(module: Module, cc: str, routine: Object, name: str, sites: Sequence[Buffers]) -> None:
    """For each way in which the directory lays out the arguments."""
    for buffers in sites:
        machine, loop = TermMachine(module, cc), _Loop()
        machine.stand_ins = dict.fromkeys(STEPS.intersection(machine.callees(name)), loop.stand_in)
        wanted = [symbolic.unknowns(-(-size // 8))[0] for size in buffers.sizes]
        found = _copies(wanted)
        for blocks in wanted, found:
            for block, size in zip(blocks, buffers.sizes, strict=True):
                block.size = size
        machine.call(name, *_arguments(buffers, wanted))
        run = _Run(routine, loop, found)
        run.call(routine.functions[name], _arguments(buffers, found), machine.widths(name)[1:])
        _prove_alike(found, wanted)


def prove_inline(twin: Module, shipped: Module, cc: str, name: str, size: int) -> None:
    """For a function r = f(a, ...) on structs of that size, whose asm statement has a twin in C."""
    machines = TermMachine(shipped, cc), TermMachine(twin, cc)
    count = len(machines[0].widths(name)) - 1
    for result in range(count):
        blocks = [symbolic.unknowns(size // 8)[0] for _ in range(count)]
        outcomes = [_copies(blocks) for _ in machines]
        for machine, own in zip(machines, outcomes, strict=True):
            machine.call(name, (own[result], 0), *((block, 0) for block in own[1:]))
        _prove_alike(*outcomes)
