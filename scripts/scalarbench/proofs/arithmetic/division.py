"""divide.h's number_divide gives x / z, if the bound on the number of steps that it cites is true.

divsteps.py shows that a batch takes the steps of the definition on the low digits of f and g. Here
an update applies the batch's matrix to the long numbers, divstep_low gives the next low digits, and
number_divide joins those three, from (1/2, p, z) on, for enough steps. So f ends as 1 or -1. An
update keeps z d = x f and z e = x g modulo p, so the quotient is f d."""

import functools
from collections.abc import Sequence
from typing import Any

import z3

from scalarbench.proofs.arithmetic import divsteps, symbolic
from scalarbench.proofs.arithmetic.symbolic import TermMachine, contents
from scalarbench.proofs.bounds import integers, memory, words
from scalarbench.proofs.bounds.contracts import Numbers
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import require
from scalarbench.proofs.solver import terms
from scalarbench.proofs.solver.linear import Linear

GROWTH_BITS = 6  # a number grows by p at most in each batch
_PARTS = "halved", "pack", "unpack", "steps", "multiple", "piece", "low"


def _multiple(machine: TermMachine, numbers: Numbers) -> None:
    """divstep_multiple gives a digit m that makes a x + b y + m p a multiple of the radix."""
    polynomial, radix = divsteps.Polynomials(), 2**numbers.digit_bits
    a, b = terms.unknown(64), terms.unknown(64)
    x, y = (symbolic.unknowns(numbers.count) for _ in range(2))
    m = terms.term(machine.call("divstep_multiple", a, x, b, y), 64)
    mask = terms.term(radix - 1, 64)
    require(m.name == "and_" and mask in m.operands, "the multiple of p is no digit")
    total = polynomial(m.operands[m.operands[0] is mask]) * numbers.p
    total += polynomial(a) * polynomial(contents(x)[0]) + polynomial(b) * polynomial(contents(y)[0])
    require(all(c % radix == 0 for c in total.coeffs()), "the multiple of p is wrong")


class _Sums:
    """Any matrix, and any state (f, g, d, e) of numbers up to 2^GROWTH_BITS p."""

    def __init__(self, numbers: Numbers) -> None:
        self.numbers, self.radix = numbers, 2**numbers.digit_bits
        self.machine = Machine(numbers.machine.module)
        self.machine.summarizes = False
        self.limits = [self.radix] * (numbers.count - 1)
        self.limits.append(numbers.tops(numbers.p_bits + GROWTH_BITS)[-1])
        self.state = [[integers.limb(-top, top) for top in self.limits] for _ in range(4)]
        self.matrix = [integers.limb(-self.radix, self.radix) for _ in range(4)]
        self.source = memory.holding([x for n in self.state for x in n], 8, writable=False)

    def _products(self, row: int) -> list[tuple[int, Int]]:
        pairs = zip(self.matrix[row % 2 * 2 :][:2], self.state[row // 2 * 2 :][:2], strict=True)
        return [(self.radix**i, integers.multiply(a, x)) for a, n in pairs for i, x in enumerate(n)]

    def prove_row(self, row: int) -> None:
        """Its pieces make floor((a x + b y + m p) / radix), carried, and change nothing else but
        their own sum. The matrix and the multiple are such that nothing is rounded off."""
        count, m = self.numbers.count, integers.limb(0, self.radix - 1)
        (a, b), source = self.matrix[row % 2 * 2 :][:2], self.source[0]

        def multiple(*arguments: Any) -> Int:
            wanted = a, (source, 16 * count), b, (source, 24 * count)
            require(arguments == wanted, "a multiple of p is made for another row")
            return m

        header = [(target := Block(32 * count), 0), self.source, *self.matrix]
        update = memory.holding([*header, *(integers.limb(0, 2**64 - 1) for _ in range(4))], 8)
        self.machine.bind("divstep_multiple", multiple)
        for i in range(count):
            self.machine.call("divstep_piece", update, row * count + i)
        places = range(8 * count * row, 8 * count * (row + 1), 8)
        tidy = contents(update, 6) == header and sorted(target.cells) == list(places)
        require(tidy, "a row of the update writes elsewhere")
        digits = [words.signed(target.read(at, 8), 64) for at in places]
        require(all(x.lo >= 0 and x.hi < self.radix for x in digits[:-1]), "a row is not carried")
        added = [(self.numbers.p, m)] if row >= 2 else []
        found, linear = (-self.radix, self.numbers.whole(digits)), Linear()
        rest = linear.of(integers.combined(*self._products(row), *added, found))
        linear.prove(z3.And(rest >= 0, rest < self.radix), "a row of the update is wrong")

    def prove_low(self) -> None:
        """divstep_low is (a f + b g) / radix, modulo the radix."""
        found = words.number(self.machine.call("divstep_low", *self.matrix[:2], self.source), 64)
        linear = Linear()
        rest = linear.of(integers.combined(*self._products(0), (-self.radix, found)))
        linear.prove(rest % self.radix**2 < self.radix, "the low digit of a row is wrong")


class _Chain:
    """Stands in for the parts of a division. Each gives unknowns that depend on just what it reads,
    so two results are the same words only if they were made in the same way."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.made = functools.cache(lambda size, *how: contents(symbolic.unknowns(size)))
        self.batches: list[int] = []
        self.unreduced: list[Word] = []

    def steps(self, *how: Word) -> list[Word]:
        """From the excess, f, g and the number of steps, to the next excess and the matrix."""
        return self.made(5, "steps", *how)

    def low(self, a: Word, b: Word, state: Sequence[Word]) -> Word:
        return self.made(1, "low", a, b, *state[: 2 * self.count])[0]

    def row(self, row: int, matrix: Sequence[Word], state: Sequence[Word]) -> list[Word]:
        operands = state[row // 2 * 2 * self.count :][: 2 * self.count]
        return self.made(self.count, row, *matrix[row % 2 * 2 :][:2], *operands)

    def divstep_steps(self, result: Pointer, excess: Pointer, *given: Word) -> None:
        f, g, length, update = given
        self.batches.append(words.public(length, 33))
        found = memory.holding(self.steps(*contents(excess, 1), f, g, length), 8)
        for piece in range(4 * self.count) if update else ():
            self.divstep_piece(update, piece)
        memory.copy(excess, found, 8)
        memory.copy(result, (found[0], 8), 32)

    def divstep_low(self, a: Word, b: Word, state: Pointer) -> Word:
        return self.low(a, b, contents(state, 2 * self.count))

    def divstep_piece(self, update: Pointer, piece: int) -> None:
        (row, i), (target, source, *matrix) = divmod(piece, self.count), contents(update, 6)
        apart = target[0] is not source[0] or abs(target[1] - source[1]) >= 32 * self.count
        require(apart, "an update overwrites its own source")
        digits = self.row(row, matrix, contents(source, 4 * self.count))
        # The sum that a piece leaves for the next.
        sums = [self.made(1, "sum", j, target, *digits)[0] for j in (i, i + 1)]
        left = update[0], update[1] + 48
        require(not i or contents(left, 1) == sums[:1], "a piece does not go on from the last")
        left[0].write(left[1], 8, sums[1])
        for j, digit in enumerate(digits):
            known = digit if i == self.count - 1 else terms.unknown(64)
            target[0].write(target[1] + 8 * (row * self.count + j), 8, known)

    def number_reduce(self, n: Pointer) -> None:
        self.unreduced = contents(n, self.count)
        memory.copy(n, memory.holding(self.made(self.count, "reduced"), 8), 8 * self.count)


def _chained(numbers: Numbers, cc: str, result: int, limits: Sequence[int]) -> list[int]:
    """With the result in x, in z, or apart. Gives the length of each batch."""
    count, machine = numbers.count, TermMachine(numbers.machine.module, cc)
    machine.call("number_sub_p", modulus := memory.holding([0] * count, 8), 2**64 - 1)
    signed = [words.signed(digit, 64) for digit in contents(modulus)]
    small = all(abs(x.lo) <= top for x, top in zip(signed, limits, strict=True))
    require(small and numbers.whole(signed).lo == numbers.p, "f does not start as p")

    chain, buffers = _Chain(count), [symbolic.unknowns(count) for _ in range(3)]
    x, z = map(contents, buffers[:2])
    for name in "divstep_steps", "divstep_low", "divstep_piece", "number_reduce":
        machine.bind(name, getattr(chain, name))
    machine.call("number_divide", buffers[result], *buffers[:2])

    state = [*contents(modulus), *z, *[0] * count, *x]
    excess, f, g = 0, state[0], z[0]
    for length in chain.batches:
        excess, *matrix = chain.steps(excess, f, g, length)
        f, g = chain.low(matrix[0], matrix[1], state), chain.low(matrix[2], matrix[3], state)
        state = [digit for row in range(4) for digit in chain.row(row, matrix, state)]
    negative = words.piece(f, 64, 1, 1)
    wanted = [terms.select(negative, terms.sub(0, d, 64), d, 64) for d in state[2 * count :]]
    reduced = contents(buffers[result]) == chain.made(count, "reduced")
    require(reduced, "the quotient is not reduced")
    pairs = list(zip(chain.unreduced, wanted, strict=False))
    terms.prove_equal(pairs, "the batches and their updates do not chain to the quotient")
    return chain.batches


def prove(numbers: Numbers, cc: str) -> None:
    module = numbers.machine.module
    if not {f"divstep_{part}" for part in _PARTS} <= module.functions.keys():
        raise Unsupported("division steps of another design")
    sums, lengths = _Sums(numbers), set[int]()
    for result in range(3):
        lengths.update(batches := _chained(numbers, cc, result, sums.limits))
        require(4096 * sum(batches) >= 9437 * numbers.p_bits + 1, "there are too few steps")
        require(len(batches) < 2**GROWTH_BITS - 1, "d and e may outgrow their digits")
    _multiple(TermMachine(module, cc), numbers)
    sums.prove_low()
    for row in range(4):
        sums.prove_row(row)
    divsteps.prove(numbers, cc, lengths)
