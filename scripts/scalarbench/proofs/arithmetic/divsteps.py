"""A batch of divide.h's division steps gives the matrix of so many steps of the definition.

This has four links: one step; packing and unpacking; an induction over a run, on the
definition alone; and how divstep_steps joins them. The comments say what each gives the next."""

import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import flint
import z3

from scalarbench.proofs.arithmetic import symbolic
from scalarbench.proofs.arithmetic.symbolic import TermMachine, contents
from scalarbench.proofs.bounds import memory
from scalarbench.proofs.bounds.contracts import Numbers
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir.reader import Module
from scalarbench.proofs.outcome import require
from scalarbench.proofs.solver import terms

# A word is its low part less 2^21 and 2^42 times its row of the matrix.
SECOND, THIRD = 2**21, 2**42
WORD_LIMIT = 2**62 + 2**42


def _defined_step(excess: Any, f: Any, g: Any, odd: Any) -> tuple[Any, Any, Any, Any]:
    """Whether it swaps, the next delta - 1/2, the next f, and twice the next g."""
    swap = z3.And(excess >= 0, odd)
    twice_g = z3.If(swap, g - f, z3.If(odd, g + f, g))
    return swap, z3.If(swap, -excess, excess + 1), z3.If(swap, g, f), twice_g


def _wide(values: Sequence[Word]) -> list[Any]:
    """Signed words, with room for every sum below."""
    return [z3.SignExt(8, x) for x in terms.vectors(values, 64)]


def _within(limit: int, *values: Any) -> Any:
    return z3.And([z3.And(-limit < x, x <= limit) for x in values])


def _step(machine: TermMachine) -> None:
    """divstep_halved is the definition, on words up to WORD_LIMIT."""
    pointers = [symbolic.unknowns(1) for _ in range(3)]
    excess, half_f, g = _wide([contents(pointer)[0] for pointer in pointers])
    machine.call("divstep_halved", *pointers)
    found = _wide([contents(pointer)[0] for pointer in pointers])
    f = 2 * half_f + 1
    _, *wanted = _defined_step(excess, f, g, g & 1 == 1)
    right = found[0] == wanted[0], 2 * found[1] + 1 == wanted[1], 2 * found[2] == wanted[2]
    terms.prove(z3.And(*right), "a step is wrong", _within(WORD_LIMIT, excess, f, g))


def _unpacked(machine: TermMachine, half_f: Word, g: Word) -> list[Word]:
    machine.call("divstep_unpack", result := (Block(32), 0), half_f, g)
    return contents(result)


def _packing(machine: TermMachine, run: int) -> None:
    """divstep_pack gives the low bits and 2^run times the identity; divstep_unpack, the rows."""
    given = [terms.unknown(64), terms.unknown(64)]
    (f, g), (half_f, word_g) = _wide(given), _wide(machine.call("divstep_pack", *given))
    mask = 2**run - 1
    right = 2 * half_f + 1 == (f & mask) - SECOND * 2**run, word_g == (g & mask) - THIRD * 2**run
    terms.prove(z3.And(*right), "a packed word is wrong", f & 1 == 1)

    (half_f, word_g), found = _wide(given), _wide(_unpacked(machine, *given))
    for word, row in (2 * half_f + 1, found[:2]), (word_g, found[2:]):
        low, u, v = (z3.SignExt(50, x) for x in z3.BitVecs("low u v", 22))
        packed = word == low - SECOND * u - THIRD * v, _within(2**run, u, v)
        small = -(2**run) < low, low < 2**run
        terms.prove(z3.And(row[0] == u, row[1] == v), "a row is unpacked wrongly", *packed, *small)


def _run(run: int) -> None:
    """A step on the packed words is the same step on their low parts, and on the matrix that the
    steps so far have made. It is scaled by 2^run throughout."""
    excess, f, g, u, v, q, r = z3.Ints("excess f g u v q r")

    def invariant(steps: int, f: Any, g: Any, *matrix: Any) -> Any:
        rows = (z3.Abs(matrix[at]) + z3.Abs(matrix[at + 1]) <= 2**steps for at in (0, 2))
        return z3.And(
            *rows, _within(2**steps, *matrix), *(z3.And(-(2**run) < x, x < 2**run) for x in (f, g))
        )

    def packed(steps: int, low: Any, first: Any, second: Any) -> Any:
        return low - 2 ** (run - steps) * (SECOND * first + THIRD * second)

    odd = z3.Bool("odd")  # both of g and of its word, whose rows count an even number of times
    _, _, next_f, twice_g = _defined_step(excess, f, g, odd)
    (_, _, next_u, next_q), (_, _, next_v, next_r) = (
        _defined_step(excess, *column, odd) for column in ((u, q), (v, r))
    )
    next_g = z3.Int("next_g")
    for i in range(run):
        both = packed(i, f, u, v), packed(i, g, q, r)
        _, _, word_f, twice_word_g = _defined_step(excess, *both, odd)
        holds = [
            _within(WORD_LIMIT, *both),
            word_f == packed(i + 1, next_f, 2 * next_u, 2 * next_v),
            twice_word_g == 2 * packed(i + 1, next_g, next_q, next_r),
            invariant(i + 1, next_f, next_g, 2 * next_u, 2 * next_v, next_q, next_r),
        ]
        before = invariant(i, f, g, u, v, q, r), 2 * next_g == twice_g
        terms.prove(z3.And(holds), "a run overflows its words", *before)


class _Wiring:
    """Stands in for the three functions above, and records which run takes what."""

    def __init__(self, excess: Word) -> None:
        self.excess, self.words = excess, list[Word]()
        # For each run: f and g, the number of steps, and the matrix.
        self.inputs: list[tuple[Word, Word]] = []
        self.lengths: list[int] = []
        self.matrices: list[list[Word]] = []

    def divstep_pack(self, f: Word, g: Word) -> list[Word]:
        self.inputs.append((f, g))
        self.lengths.append(0)
        self.words = [terms.unknown(64), terms.unknown(64)]
        return self.words

    def divstep_halved(self, *pointers: Pointer) -> None:
        held = [block.read(offset, 8) for block, offset in pointers]
        require(held == [self.excess, *self.words], "a step does not go on from the last")
        self.excess, *self.words = fresh = [terms.unknown(64) for _ in pointers]
        for (block, offset), x in zip(pointers, fresh, strict=True):
            block.write(offset, 8, x)
        self.lengths[-1] += 1

    def divstep_unpack(self, result: Pointer, *given: Word) -> None:
        require(list(given) == self.words, "a run does not end with its last step")
        memory.copy(result, matrix := symbolic.unknowns(4), 32)
        self.matrices.append(contents(matrix))


class Polynomials:
    """Words as polynomials modulo 2^64. Whatever is no sum or product is a variable."""

    def __init__(self) -> None:
        self.ring = flint.fmpz_mpoly_ctx.get(("w", 64))
        self.variables: dict[terms.Term, Any] = {}

    def __call__(self, word: Word) -> Any:
        x = terms.term(word, 64)
        if x.name in ("add", "sub", "mul"):
            return getattr(operator, x.name)(*map(self, x.operands))
        if x.name.isdigit():
            return self.ring.constant(int(x.name))
        return self.variables.setdefault(x, self.ring.gen(len(self.variables)))


def _joining(module: Module, cc: str, steps: int, run: int, count: int, update: Word) -> list[Any]:
    """Each run starts from the last one's matrix applied to f and g, of which `run` fewer low bits
    are then right; and the result is the product of the matrices. Gives each
    call of divstep_piece."""
    machine, excess, polynomial = TermMachine(module, cc), symbolic.unknowns(1), Polynomials()
    wiring, given = _Wiring(contents(excess)[0]), (terms.unknown(64), terms.unknown(64))
    for name in "divstep_pack", "divstep_halved", "divstep_unpack":
        machine.bind(name, getattr(wiring, name))
    pieces: list[Any] = []
    machine.bind("divstep_piece", lambda *arguments: pieces.append(arguments))
    machine.call("divstep_steps", result := (Block(32), 0), excess, *given, steps, update)
    lengths = [min(max(steps - run * i, 0), run) for i in range(count)]
    require(wiring.lengths == lengths and run * count <= 64, "a batch takes other steps than asked")
    require(
        contents(excess) == [wiring.excess] and wiring.inputs[0] == given, "a batch is miswired"
    )

    total: list[Any] = [1, 0, 0, 1]
    for inputs, matrix, following in itertools.zip_longest(
        wiring.inputs, wiring.matrices, wiring.inputs[1:]
    ):
        rows = [list(map(polynomial, matrix[at : at + 2])) for at in (0, 2)]
        total = [a * total[column] + b * total[2 + column] for a, b in rows for column in (0, 1)]
        for (a, b), word in zip(rows, following or (), strict=False):
            x, (f, g) = terms.term(word, 64), map(polynomial, inputs)
            shifted = x.name in ("lshr", "ashr") and x.operands[1].name == str(run)
            require(shifted and polynomial(x.operands[0]) == a * f + b * g, "a run starts wrongly")
    require(list(map(polynomial, contents(result))) == total, "the product of the runs is wrong")
    return pieces


def prove(numbers: Numbers, cc: str, batches: Iterable[int]) -> None:
    """For batches of those lengths."""
    module, run = numbers.machine.module, 20 if numbers.digit_bits == 60 else 15
    _step(machine := TermMachine(module, cc))
    _packing(machine, run)
    _run(run)
    for steps in sorted(set(batches)):
        require(steps <= numbers.digit_bits, "a batch is asked for more steps than it can take")
        for update in 0, (Block(0), 0):
            pieces = _joining(module, cc, steps, run, numbers.digit_bits // run, update)
            wanted = [(update, i) for i in range(4 * numbers.count)] if update else []
            require(pieces == wanted, "a batch does not take each piece of its update in turn")
