"""One call of a function on unknown limbs, as a claim sees it: field elements in and out."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from scalarbench.proofs.arithmetic import calls
from scalarbench.proofs.arithmetic.calls import Inputs, Parameter, Site
from scalarbench.proofs.arithmetic.layouts import Layout, Layouts
from scalarbench.proofs.arithmetic.residues import Polynomial, Residues
from scalarbench.proofs.bounds import summaries, words
from scalarbench.proofs.bounds.integers import Int, Terms
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.summaries import Range, Shape
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import require
from scalarbench.spec.primitives import Primitive


@dataclass(frozen=True)
class Call:
    name: str
    parameters: Sequence[Parameter]
    site: Site
    inputs: Inputs


class Frame:
    """Parameters go by their index. A buffer's elements are numbered through all its members."""

    def __init__(self, primitive: Primitive, layouts: Layouts, call: Call) -> None:
        self.primitive, self.layouts, self.call = primitive, layouts, call
        self.residues = Residues(primitive.p)
        self.machine, self.numbers = layouts.machine, layouts.numbers
        self._selectors: dict[tuple[int, int], tuple[Int, Polynomial]] = {}
        self._given: dict[tuple[Block, int, int], Polynomial] = {}
        self._ran = False
        self.arguments: list[Any] = list(call.site.arguments)
        blocks = [Block(parameter.size) for parameter in call.parameters]
        for i, parameter in enumerate(call.parameters):
            if parameter.kind == "buffer":
                first, offset = call.site.arguments[i]
                self.arguments[i] = blocks[first], offset
                self._fill(i)
            elif parameter.kind == "unused":
                self.arguments[i] = blocks[i], 0
        written = {
            x[0] for x, each in zip(self.arguments, call.parameters, strict=True) if each.written
        }
        for block in blocks:
            block.writable = block in written

    def _fill(self, index: int) -> None:
        block, start = self.arguments[index]
        cells = self.call.parameters[index].cells
        for (at, layout), shape in zip(cells, self.call.inputs[index], strict=False):
            if shape is not None:
                block.write(start + at, layout.cell, summaries.instantiate(shape, calls.fresh))

    def _elements(self, index: int) -> list[tuple[Pointer, Layout, int]]:
        block, start = self.arguments[index]
        members = self.call.parameters[index].members
        return [((block, start + at), x, lane) for at, x in members for lane in range(len(x.lanes))]

    def _terms(self, pointer: Pointer, layout: Layout, lane: int) -> Terms:
        return layout.element(pointer, lane, self.primitive.p)

    def constant(self, value: int | str) -> Polynomial:
        return self.residues.constant(int(value))

    def variables(self, count: int) -> list[Polynomial]:
        return [self.residues.variable() for _ in range(count)]

    def count(self, index: int) -> int:
        return len(self._elements(index))

    def public(self, index: int) -> int:
        return int(self.arguments[index])

    def give(self, index: int, values: Sequence[Polynomial | None], first: int = 0) -> None:
        """Assume that the elements from `first` on are these. None leaves a lane as junk."""
        for (pointer, layout, lane), value in zip(
            self._elements(index)[first:], values, strict=False
        ):
            if value is None:
                continue
            terms = self._terms(pointer, layout, lane)
            if (*pointer, lane) in self._given or not any(self.residues.expand(terms)):
                if self.residues.lift(terms) != value:
                    raise Unsupported(f"{self.call.name} on constants that its claim lacks")
            else:
                self.residues.bind(terms, self.constant(0) + value)
                self._given[*pointer, lane] = value

    def _lanes(self, index: int) -> int:
        return len(self.call.parameters[index].members[0][1].lanes)

    def give_lane(self, index: int, lane: int, values: Sequence[Polynomial]) -> None:
        """The same for one lane of each member."""
        for member, value in enumerate(values):
            self.give(index, [value], member * self._lanes(index) + lane)

    def take(self, index: int, *wanted: int) -> list[Polynomial]:
        """Those input elements, or all. Each is a variable of its own, unless it is a constant."""
        values, elements = [], self._elements(index)
        for i in wanted or range(len(elements)):
            pointer, layout, lane = elements[i]
            terms = self._terms(pointer, layout, lane)
            if (*pointer, lane) not in self._given and any(self.residues.expand(terms)):
                self.give(index, self.variables(1), i)
            values.append(self.residues.lift(terms))
        return values

    def _mask(self, shape: Shape | None, key: tuple[int, int]) -> tuple[words.Word, Polynomial]:
        ends = (shape.lo, shape.hi) if isinstance(shape, Range) else (shape, shape)
        if not set(ends) <= {-1, 0, 2**64 - 1} or ends == (0, 2**64 - 1):
            raise Unsupported(f"{self.call.name} with a mask that may be neither 0 nor all ones")
        if key not in self._selectors:
            self._selectors[key] = (atom := Int(0, 1)), self.residues.bit(atom)
        selector, bit = self._selectors[key]
        return words.Cases(selector, [0, 2**64 - 1], True), bit

    def mask(self, index: int) -> Polynomial:
        """A mask argument as a variable that is 0 or 1. In a vector, all lanes must be alike."""
        pairs = [self._mask(shape, (index, 0)) for shape in self.call.inputs[index]]
        lanes = [word for word, _ in pairs]
        self.arguments[index] = lanes if self.call.parameters[index].kind == "masks" else lanes[0]
        return pairs[0][1]

    def masks(self, index: int, elements: int = 8) -> list[Polynomial]:
        """A variable for each lane of a vector of masks, which may be a buffer's last member. With
        fewer elements than lanes, the masks must repeat."""
        parameter, lanes = self.call.parameters[index], len(self.layouts.named("masks").lanes)
        shapes = self.call.inputs[index][0 if parameter.kind == "masks" else -lanes :]
        pairs = [self._mask(shape, (index, lane % elements)) for lane, shape in enumerate(shapes)]
        if parameter.kind == "masks":
            self.arguments[index] = [word for word, _ in pairs]
        else:
            block, start = self.arguments[index]
            for lane, (word, _) in enumerate(pairs):
                block.put(start + parameter.size - 8 * (lanes - lane), 8, word)
        return [bit for _, bit in pairs]

    def result(self, index: int, *wanted: int, layout: str = "") -> list[Polynomial]:
        """Those elements, or all, of a buffer after the call, which may change its layout."""
        self._run()
        elements = self._elements(index)
        if layout:
            elements = [(at, self.layouts.named(layout), lane) for at, _, lane in elements]
        chosen = [elements[i] for i in wanted] if wanted else elements
        return [self.residues.lift(self._terms(*element)) for element in chosen]

    def result_lane(self, index: int, lane: int, count: int | None = None) -> list[Polynomial]:
        """One lane of each member, or of the first `count`."""
        return self.result(index, *range(lane, self.count(index), self._lanes(index))[:count])

    def tested_for_zero(self) -> list[Polynomial]:
        """The different elements that the call gives to number_is_zero."""
        self._run()
        return [self.residues.lift(x.terms) for x in dict.fromkeys(self.numbers.tested)]

    def buffer(self, layout: str) -> Pointer:
        return Block(self.layouts.named(layout).size), 0

    def number(self, value: Polynomial) -> Pointer:
        """Any canonical number, which stands for that element."""
        pointer = self.layouts.canonical(1)
        self.residues.bind(self._terms(pointer, self.layouts.named("number"), 0), value)
        return pointer

    def aside(self, name: str, *arguments: Pointer) -> None:
        """Runs another function, which the claim covers."""
        if name not in self.machine.module.functions:
            raise Unsupported(f"{self.call.name} without a function {name}")
        if self.machine.kinds(name) != ["pointer"] * len(arguments):
            raise Unsupported(f"{name}, whose parameters are not those of its claim")
        self.machine.floats.control = self.call.site.control
        self.machine.call(name, *arguments)

    def read(self, pointer: Pointer, layout: str, count: int | None = None) -> list[Polynomial]:
        """The elements that such a function has left there, or the first `count`."""
        held = self.layouts.named(layout)
        lanes = range(len(held.lanes))[:count]
        return [self.residues.lift(self._terms(pointer, held, lane)) for lane in lanes]

    def _run(self) -> None:
        if self._ran:
            return
        self._ran = True
        self.machine.floats.control = self.call.site.control
        self.machine.results, self.numbers.quotients, self.numbers.tested = [], [], []
        self.machine.call(self.call.name, *self.arguments)
        # x / z is a new variable w with w z = x, so a claim holds wherever z is not 0.
        for quotient, x, z in self.numbers.quotients:
            [w] = self.variables(1)
            self.residues.bind(quotient.terms, w)
            relation = w * self.residues.lift(z.terms) - self.residues.lift(x.terms)
            self.residues.relations.insert(0, relation)

    def assume(self, zero: Polynomial) -> None:
        self.residues.relations.append(zero)

    def equal(self, found: Sequence[Polynomial], wanted: Sequence[Polynomial], what: str) -> None:
        for x, y in zip(found, wanted, strict=True):
            require(self.residues.reduced(x - y) == 0, f"{what} is wrong")

    def cases(
        self, bits: Sequence[Polynomial], values: Sequence[Polynomial]
    ) -> Iterator[tuple[tuple[int, ...], list[Polynomial]]]:
        """For each setting of the bits, what the values then are."""
        for setting in itertools.product((0, 1), repeat=len(bits)):
            chosen = {str(bit): value for bit, value in zip(bits, setting, strict=True)}
            yield setting, [x.subs(chosen) for x in values]
