"""Carry chains in asm statements, run on the unknowns of `bounds`.

A chain ends by dropping a carry. Where ranges do not show that it is 0, Z3 must, from the ranges of
the statement's operands; or it stays an unknown, and the claim of the operation fails."""

from collections.abc import Iterable
from typing import Any

from scalarbench.proofs.bounds import integers, words
from scalarbench.proofs.bounds.audit import Audit
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.memory import Block
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir import inline
from scalarbench.proofs.ir.reader import Module
from scalarbench.proofs.outcome import Refuted
from scalarbench.proofs.solver.linear import Linear
from scalarbench.proofs.x86 import statements
from scalarbench.proofs.x86.processor import Processor

Place = tuple[Block, int]


class ChainMachine(Machine):
    def __init__(self, module: Module, cc: str, coarse: bool = False) -> None:
        super().__init__(module, coarse)
        self.cc = cc
        # By a statement and the ranges of its operands: which of the carries that it drops are 0,
        # and the ranges of what it writes.
        self._zeros: dict[object, list[bool]] = {}
        self._ranges: dict[object, list[Word]] = {}

    def assembly(self, statement: inline.Statement, arguments: list[Any]) -> Any:
        accesses = [
            (arguments[i][0], arguments[i][1] + at, out) for i, at, out in statement.accesses
        ]
        first: dict[Place, bool] = {}
        for block, at, out in accesses:
            first.setdefault((block, at), out)
        held = {place: place[0].read(place[1], 8) for place, out in first.items() if not out}
        written = list(dict.fromkeys((block, at) for block, at, out in accesses if out))
        operands = [_renamed(_any_like(x) if self.summarizes else x) for x in held.values()]
        key = (
            statement,
            tuple(list(first).index(access[:2]) for access in accesses),
            tuple((x.lo, x.hi) if type(x) is Int else x for x in operands),
            tuple(x for x in arguments if type(x) is int),
        )
        result, outputs = None, self._ranges.get(key)
        if outputs is None:
            _put(held, operands)
            result = statements.run(statement, arguments, Processor(words), self.cc)
            outputs = [block.read(at, 8) for block, at in written]
            _put(held, held.values())
            if not self.summarizes:
                self._drop_carries(key, outputs)
            elif not result:
                self._ranges[key] = outputs
        for (block, at), x in zip(written, outputs, strict=True):
            block.write(at, 8, _renamed(x))
        return result

    def _drop_carries(self, key: object, outputs: list[Word]) -> None:
        debts = Audit([words.unsigned(x, 64) for x in outputs]).debts
        views = [x.view for x in sorted(debts, key=lambda x: x.serial) if x.view]
        carries = [integers.bits(root, end or 0, None) for root, _, end in views]
        if key not in self._zeros:
            self._zeros[key] = list(map(_is_zero, carries))
        for carry, zero in zip(carries, self._zeros[key], strict=True):
            if zero and carry.view:
                integers.defined(carry, {})


def _is_zero(carry: Int) -> bool:
    linear = Linear(shallow=True)
    try:
        linear.prove(linear.of(carry.terms) == 0, "a carry is lost")
    except Refuted:
        return False
    return True


def _renamed(x: Word) -> Word:
    """A new atom of that range and meaning, which owes nothing."""
    if type(x) is int:
        return x
    n = integers.tighten(words.unsigned(x, 64))
    atom = integers.defined(integers.limb(n.lo, n.hi), n.terms)
    atom.cache["operand"] = True
    return words.word(atom, 64)


def _any_like(x: Word) -> Word:
    """A long constant as any word with the same top bit, so that one run serves a whole table."""
    return integers.limb(0, 2 ** max(x.bit_length(), 63) - 1) if type(x) is int and x >> 32 else x


def _put(places: Iterable[Place], values: Iterable[Word]) -> None:
    for (block, at), x in zip(places, values, strict=True):
        if block.cells.get(at, (0,))[0] == 8:
            block.cells[at] = 8, x
