"""The two saturated fields whose elements are bounded as wholes, and not limb by limb.

Each operation is proved alone, under the bounds that its comment states: it loses no carry, so its
result is right modulo p, and that result keeps its own bound."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from scalarbench.proofs.arithmetic.residues import Residues
from scalarbench.proofs.bounds import integers, memory, words
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.ir import inline
from scalarbench.proofs.ir.reader import Module
from scalarbench.proofs.solver.linear import Linear
from scalarbench.proofs.x86 import statements
from scalarbench.proofs.x86.processor import Processor
from scalarbench.spec.primitives import Primitive

# An element: one integer, or the real and the imaginary part.
Parts = Sequence[Int]


def _sum(*multiples: tuple[int, Parts]) -> Parts:
    scaled = ([integers.scale(x, c) for x in parts] for c, parts in multiples)
    return [_total(column) for column in zip(*scaled, strict=True)]


def _total(values: Sequence[Int]) -> Int:
    return integers.add(values[0], _total(values[1:])) if values else integers.constant(0)


@dataclass(frozen=True)
class Operation:
    # For each way to call it, a letter for each parameter: C or A for a carried or any operand, and
    # c or a for such a result. R is an operand that is overwritten with a carried result.
    uses: str
    # From the parameters, with the results in their places, to what must be 0 modulo p.
    zeros: Callable[..., Sequence[Parts]]


def _linear(uses: str, *rows: Sequence[int]) -> Operation:
    return Operation(uses, lambda *xs: [_sum(*zip(row, xs, strict=True)) for row in rows])


def _product(r: Parts, a: Parts, b: Parts) -> Sequence[Parts]:
    return [_sum((-1, r), (1, [integers.multiply(a[0], b[0])]))]


def _times_mu(r: Parts, a: Parts) -> Sequence[Parts]:
    return [_sum((-1, r), (2, a), (1, [integers.scale(a[1], -1), a[0]]))]


# By the prime. Carried is below p in the first field, and at most p in each part of the second.
OPERATIONS = {
    2**256 - 189: {
        "fe_add": _linear("aCA aAC", (-1, 1, 1)),
        "fe_sub": _linear("aAC cCC", (-1, 1, -1)),
        "fe_carry": _linear("R", (-1, 1)),
        "fe_mul3": _linear("aC", (-1, 3)),
        "fe_neg": _linear("aC", (1, 1)),
        "fe_div2": _linear("aA cC", (-2, 1)),
        "fe_sub_twice": _linear("cCC", (-1, 1, -2)),
        "fe_sub_sub_twice": _linear("ccCCC", (-1, 0, 1, -1, 0), (0, -1, 1, -1, -2)),
        "fe_mul": Operation("cAA", _product),
        "fe_square": Operation("cA", lambda r, a: _product(r, a, a)),
    },
    2**127 - 1: {
        "fe_add": _linear("cCC", (-1, 1, 1)),
        "fe_sub": _linear("cCC", (-1, 1, -1)),
        "fe_mul2": _linear("cC", (-1, 2)),
        "fe_sub_twice": _linear("cCC", (-1, 1, -2)),
        "fe_add_then_sub": _linear("cCCC", (-1, 1, 1, -1)),
        "fe_add_and_sub": _linear("ccCC", (-1, 0, 1, 1), (0, -1, 1, -1)),
        "fe_mul3_div2": _linear("cC", (-2, 3)),
        "fe_mul_mu": Operation("cC", _times_mu),
        "fe_conjugate": Operation(
            "cC", lambda r, a: [_sum((-1, r), (1, [a[0], integers.scale(a[1], -1)]))]
        ),
    },
}


class _Machine(Machine):
    def __init__(self, module: Module, cc: str) -> None:
        super().__init__(module)
        self.cc, self.summarizes = cc, False

    def assembly(self, statement: inline.Statement, arguments: list[Any]) -> Any:
        return statements.run(statement, arguments, Processor(words), self.cc)


def _prove(machine: Machine, primitive: Primitive, name: str, operation: Operation) -> None:
    p, size = primitive.p, 4 // primitive.degree
    carried = p - 1 if primitive.degree == 1 else p

    def parts(pointer: memory.Pointer) -> Parts:
        limbs = [words.unsigned(pointer[0].read(8 * i, 8), 64) for i in range(4)]
        scaled = [integers.scale(x, 1 << 64 * (i % size)) for i, x in enumerate(limbs)]
        return [_total(scaled[first : first + size]) for first in range(0, 4, size)]

    def operand(letter: str) -> memory.Pointer:
        top = carried >> 64 * (size - 1) if letter == "C" else 2**64 - 1
        limits = ([2**64 - 1] * (size - 1) + [top]) * primitive.degree
        return memory.holding([integers.limb(0, limit) for limit in limits], 8)

    for use in operation.uses.split():
        linear = Linear()
        pointers = list(map(operand, use))
        before = list(map(parts, pointers))
        machine.call(name, *pointers)
        values: list[Parts] = []
        for letter, old, new in zip(use, before, map(parts, pointers), strict=True):
            linear.facts += [linear.of(x.terms) <= carried for x in old if letter == "C"]
            values += {"R": [new, old], "A": [old], "C": [old]}.get(letter, [new])
        for zero in (x for each in operation.zeros(*values) for x in each):
            left = Residues(p).expand(zero.terms)
            nearest = {monomial: (c + p // 2) % p - p // 2 for monomial, c in left.items()}
            linear.prove(linear.of(nearest) % p == 0, "a carry is lost")
        for letter, pointer in zip(use, pointers, strict=True):
            for x in parts(pointer) if letter in "cR" else ():
                linear.prove(linear.of(x.terms) <= carried, "a result is not carried")


def of(module: Module, primitive: Primitive, cc: str) -> Iterator[tuple[str, Callable[[], None]]]:
    """For a saturated field. Nothing, unless it has one of the two primes."""
    machine = _Machine(module, cc)
    for name, operation in OPERATIONS.get(primitive.p, {}).items():
        if name in module.functions:
            yield name, partial(_prove, machine, primitive, name, operation)
