"""Runs C on the words of terms.py."""

from typing import Any

from scalarbench.proofs.arithmetic.layouts import TO_NEAREST
from scalarbench.proofs.bounds import memory
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.memory import Pointer
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir import inline
from scalarbench.proofs.ir.reader import Module
from scalarbench.proofs.solver import lanes, terms
from scalarbench.proofs.x86 import statements
from scalarbench.proofs.x86.avx import VectorProcessor


class TermMachine(Machine):
    domain, vectors = terms, lanes.TERMS

    def __init__(self, module: Module, cc: str) -> None:
        super().__init__(module)
        self.cc, self.summarizes = cc, False
        self.floats: Any = lanes.Doubles(TO_NEAREST)

    def assembly(self, statement: inline.Statement, arguments: list[Any]) -> Any:
        return statements.run(statement, arguments, VectorProcessor(TO_NEAREST), self.cc)


def unknowns(count: int, size: int = 8) -> Pointer:
    """A new array of so many unknown words."""
    return memory.holding([terms.unknown(8 * size) for _ in range(count)], size)


def contents(pointer: Pointer, count: int | None = None, size: int = 8) -> list[Word]:
    """So many words from there, or all to the end of the block."""
    block, start = pointer
    end = block.size - size + 1 if count is None else start + size * count
    return [block.read(at, size) for at in range(start, end, size)]
