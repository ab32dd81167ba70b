"""Which element a type's limbs stand for: a weighted sum, with the weights that its own function
`to_number` gives them. A wrong weight proves nothing false, since that function and `from_number`
are themselves proved under the weights."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from scalarbench.proofs.arithmetic.residues import Residues
from scalarbench.proofs.arithmetic.saturated import ChainMachine
from scalarbench.proofs.bounds import doubles, integers, memory, proof, summaries, words
from scalarbench.proofs.bounds.contracts import Numbers
from scalarbench.proofs.bounds.integers import HALF, IFMA_BITS, Int, Terms
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.summaries import Range
from scalarbench.proofs.ir.reader import Module, Unsupported

TO_NEAREST = 0x1F80


class Limb(NamedTuple):
    offset: int
    weight: int
    bits: tuple[int, int] | None = None  # from and to, where it is only a part of its word


@dataclass(frozen=True)
class Layout:
    size: int
    cell: int  # the size of a word
    lanes: tuple[tuple[Limb, ...], ...]
    reading: str = "signed"  # or "unsigned", or "double"
    bias: int = 0  # what is added to each weighted sum

    def element(self, pointer: Pointer, lane: int, p: int) -> Terms:
        """The weighted sum of that lane's limbs."""
        block, start = pointer
        parts = [(self.bias, integers.constant(1))]
        for offset, weight, bits in self.lanes[lane]:
            word = block.read(start + offset, self.cell)
            if self.reading == "double":
                real = words.real(word)
                parts.append((weight * pow(2, real.exponent, p), real.n))
            elif bits:
                parts.append((weight, integers.bits(words.number(word, 64), *bits)))
            else:
                read = words.signed if self.reading == "signed" else words.unsigned
                parts.append((weight, read(word, 8 * self.cell)))
        return integers.combined(*parts)


def _naming(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        for block in {x[0] for x in arguments if type(x) is tuple and not x[0].constant}:
            for offset, (size, word) in block.cells.items():
                block.put(offset, size, _named(word, size))
        return function(*arguments)

    return call


def _named(word: words.Word, size: int) -> words.Word:
    def atom(bounds: Range) -> Int:
        x, old = integers.limb(bounds.lo, bounds.hi), parts.pop(0)
        x.cache["same"] = old
        return integers.defined(x, old.terms)

    parts: list[Int] = []
    if type(word) is int or (type(word) is words.Cases and word.known):
        return word
    try:
        shape = summaries.describe(word, 8 * size, parts)
    except summaries.Related:
        return word
    own = [word.n] if type(word) is doubles.Real else parts
    plain = type(word) in (Int, doubles.Real) and all(len(x.terms) == 1 for x in own)
    if plain or summaries.fragile(parts):
        return word
    return summaries.instantiate(shape, atom)


class Layouts:
    """By name: those of probes.h, "number", "words" and "masks"."""

    def __init__(self, module: Module, p: int, saturated: bool, cc: str) -> None:
        self.module, self.p, self.saturated, self.cc = module, p, saturated, cc
        self.machine, self.numbers = self._exact_machine()
        self.named = functools.cache(self._layout)

    def new_machine(self, coarse: bool = False) -> Machine:
        if self.saturated:
            return ChainMachine(self.module, self.cc, coarse)
        return Machine(self.module, coarse)

    def _exact_machine(self) -> tuple[Machine, Numbers]:
        """One that summarizes nothing, so that every value keeps its meaning."""
        machine = self.new_machine()
        machine.summarizes = False
        numbers = proof.add_contracts(machine, self.p)
        numbers.blind = None
        return machine, numbers

    def name_operands(self, functions: Iterable[str]) -> None:
        """Give each limb that enters one of these an atom of its own, as a summary does. Terms then
        cancel in their products as they did in `bounds`, and the atom's meaning is kept."""
        self.machine, self.numbers = self._exact_machine()
        self.machine.watchers = dict.fromkeys(functions, _naming)

    def canonical(self, count: int) -> Pointer:
        """So many unknown numbers."""
        tops = self.numbers.tops(self.numbers.p_bits)
        return memory.holding([integers.limb(0, top) for top in tops * count], 8)

    def _layout(self, name: str) -> Layout:
        if name == "number":
            bits, count = self.numbers.digit_bits, self.numbers.count
            return Layout(8 * count, 8, (tuple(Limb(8 * i, 1 << bits * i) for i in range(count)),))
        if name in ("words", "fe_words", "quad_words", "fb_words", "masks"):
            lanes = {"fe_words": 1, "quad_words": 4}.get(name) or self.machine.block(
                "layout_lanes"
            ).read(0, 4)
            lanes = len(self.named("fb").lanes) if name == "fb_words" else lanes
            count = 1 if name == "masks" else -(-self.numbers.p_bits // 64)
            limbs = (
                tuple(Limb(8 * (lanes * i + lane), 1 << 64 * i) for i in range(count))
                for lane in range(lanes)
            )
            return Layout(8 * lanes * count, 8, tuple(limbs), "unsigned")
        if name == "r52_operand":
            full = self.named("r52")
            cut = (tuple(x._replace(bits=(0, IFMA_BITS)) for x in lane) for lane in full.lanes)
            return replace(full, lanes=tuple(cut))
        if f"layout_{name}" not in self.module.globals:
            raise Unsupported(f"the type {name}, whose interface variant.toml does not name")
        size, cell, lanes = (self.machine.block(f"layout_{name}").read(4 * i, 4) for i in range(3))
        if name == "fe" and self.saturated:
            whole = tuple(Limb(at, 1 << 8 * at) for at in range(0, size, 8))
            return Layout(size, 8, (whole,), "unsigned")
        return self._probed(name, size, min(cell, 8), lanes)

    def _probed(self, name: str, size: int, cell: int, lanes: int) -> Layout:
        self.machine.floats.control = TO_NEAREST
        self.machine.call(f"layout_load_{name}", (loaded := Block(size), 0), self.canonical(lanes))
        shapes = [
            summaries.describe(loaded.read(at, cell), 8 * cell, []) for at in range(0, size, cell)
        ]
        real = any(isinstance(shape, Range) and shape.grain is not None for shape in shapes)
        if not real:
            shapes = [shape if isinstance(shape, Range) else Range(0, 1, True) for shape in shapes]
        weights, biases = zip(
            *(self._weights(name, shapes, cell, i) for i in range(lanes)), strict=True
        )
        return Layout(size, cell, weights, "double" if real else "signed", biases[0])

    def _weights(
        self, name: str, shapes: list[summaries.Shape], cell: int, lane: int
    ) -> tuple[tuple[Limb, ...], int]:
        cells = [summaries.instantiate(s, lambda r: integers.limb(r.lo, r.hi)) for s in shapes]
        number, layout = self.canonical(1), self.named("number")
        self.machine.call(f"layout_store_{name}", number, memory.holding(cells, cell), lane)
        form = Residues(self.p).expand(layout.element(number, 0, self.p))
        limbs = []
        for i, word in enumerate(cells):
            if type(word) is doubles.Real:
                weight = form.get((word.n,), 0) * pow(2, -word.exponent, self.p) % self.p
                limbs.append(Limb(cell * i, weight))
            elif type(word) is Int and word.parts:
                low, high = (form.get((half,), 0) for half in (word.parts[0], word.parts[2]))
                if high == (low << HALF) % self.p:
                    limbs.append(Limb(cell * i, low))
                else:
                    limbs += [Limb(cell * i, low, (0, HALF)), Limb(cell * i, high, (HALF, 64))]
            elif type(word) is Int:
                limbs.append(Limb(cell * i, form.get((word,), 0)))
        if not any(limb.weight for limb in limbs):
            raise Unsupported(f"how the type {name} becomes a number")
        return tuple(limb for limb in limbs if limb.weight), form.get((), 0)
