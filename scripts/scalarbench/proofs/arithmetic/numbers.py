"""The functions of number.h and the look-ups keep the contracts of bounds/contracts.py."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import z3

from scalarbench.proofs.arithmetic import division, symbolic
from scalarbench.proofs.arithmetic.residues import Residues
from scalarbench.proofs.arithmetic.symbolic import TermMachine, contents
from scalarbench.proofs.bounds import contracts, integers, memory, words
from scalarbench.proofs.bounds.contracts import Numbers
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.outcome import require
from scalarbench.proofs.solver import terms
from scalarbench.proofs.solver.linear import Linear


class Prover:
    """Each public method is named after the C function that it proves."""

    def __init__(self, numbers: Numbers, cc: str) -> None:
        self.numbers, self.p, self.cc = numbers, numbers.p, cc
        # Carries are left to Z3's integers, and moves of bits to its bit vectors.
        self.sums = Machine(numbers.machine.module)
        self.sums.summarizes = False
        self.bits = TermMachine(numbers.machine.module, cc)

    def _prove_carried(self, n: Pointer, bits: int, linear: Linear) -> Int:
        """Gives the number."""
        digits = [words.signed(x, 64) for x in contents(n)]
        for digit, top in zip(digits, self.numbers.tops(bits), strict=True):
            if digit.lo < 0 or digit.hi > top:
                x = linear.of(digit.terms)
                linear.prove(z3.And(x >= 0, x <= top), "a digit is out of range")
        return self.numbers.whole(digits)

    def _loaded(self, name: str) -> tuple[Pointer, Int]:
        source = memory.holding(
            [integers.limb(0, 255) for _ in range(self.numbers.sizes["bytes"])], 1
        )
        self.sums.call(name, n := (Block(self.numbers.sizes["number"]), 0), source)
        return n, words.unsigned(source[0].read(0, source[0].size), self.numbers.loaded_bits)

    def number_load(self) -> None:
        (n, value), linear = self._loaded("number_load"), Linear()
        found = self._prove_carried(n, self.numbers.loaded_bits, linear)
        linear.prove(linear.of(found.terms) == linear.of(value.terms), "the value is wrong")

    def number_load_reduced(self) -> None:
        (n, value), linear = self._loaded("number_load_reduced"), Linear()
        found = linear.of(self._prove_carried(n, self.numbers.p_bits, linear).terms)
        low = linear.of(integers.bits(value, 0, self.numbers.p_bits).terms)
        linear.prove(found == z3.If(low < self.p, low, low - self.p), "the value is wrong")

    def number_reduce(self) -> None:
        total = 2 ** (self.numbers.p_bits + contracts.REDUCE_SPARE_BITS)
        limits = [2**63 - contracts.CARRY_ROOM] * (self.numbers.count - 1)
        limits.append(2**contracts.REDUCE_TOP_BITS)
        sizes = [min(limit, total >> self.numbers.digit_bits * i) for i, limit in enumerate(limits)]
        digits = [integers.limb(1 - size, size - 1) for size in sizes]
        self.sums.call("number_reduce", n := memory.holding(digits, 8))
        found = self._prove_carried(n, self.numbers.p_bits, linear := Linear())
        difference = integers.combined((1, found), (-1, self.numbers.whole(digits)))
        require(not Residues(self.p).expand(difference), "the value changes modulo p")
        linear.prove(linear.of(found.terms) < self.p, "the result is p or more")

    def number_below_p(self) -> None:
        digits = [integers.limb(0, top) for top in self.numbers.tops(self.numbers.loaded_bits)]
        mask = words.signed(self.sums.call("number_below_p", memory.holding(digits, 8)), 64)
        linear = Linear()
        below = linear.of(self.numbers.whole(digits).terms) < self.p
        linear.prove(linear.of(mask.terms) == z3.If(below, -1, 0), "the mask is wrong")

    def number_divide(self) -> None:
        division.prove(self.numbers, self.cc)

    def _carried(self, bits: int) -> tuple[Pointer, Any]:
        """Any carried number of so many bits, and its value."""
        widths = [top.bit_length() for top in self.numbers.tops(bits)]
        parts = [(terms.unknown(w), w) for w in widths]
        n = memory.holding([terms.zext(x, w, 64) for x, w in parts], 8)
        return n, terms.vectors([words.concat(parts)], bits)[0]

    def number_is_zero(self) -> None:
        n, value = self._carried(self.numbers.p_bits)
        [mask] = terms.vectors([self.bits.call("number_is_zero", n)], 64)
        terms.prove(mask == z3.If(value == 0, z3.BitVecVal(-1, 64), 0), "the mask is wrong")

    def number_store(self) -> None:
        n, value = self._carried(self.numbers.p_bits)
        self.bits.call("number_store", (target := Block(self.numbers.sizes["bytes"]), 0), n)
        [stored] = terms.vectors([target.read(0, target.size)], 8 * target.size)
        terms.prove(stored == z3.ZeroExt(stored.size() - value.size(), value), "a byte is wrong")

    def number_bits(self, ranges: Sequence[tuple[int, ...]]) -> None:
        n, value = self._carried(self.numbers.loaded_bits)
        found = terms.vectors([self.bits.call("number_bits", n, *each) for each in ranges], 64)
        wanted = (z3.Extract(63, 0, z3.LShR(value, at)) & 2**count - 1 for at, count in ranges)
        terms.prove(z3.And([x == y for x, y in zip(found, wanted, strict=True)]), "a bit is wrong")

    def _looks_up(self, count: int, call: Callable[[Pointer, list[Word]], list[Word]]) -> None:
        indices, row = [terms.unknown(5) for _ in range(count)], symbolic.unknowns(32)
        found = terms.vectors(call(row, [terms.zext(index, 5, 64) for index in indices]), 64)
        entries = terms.vectors(contents(row), 64)
        for index, x in zip(terms.vectors(indices, 5), found, strict=True):
            cases = [z3.Implies(index == i, x == entry) for i, entry in enumerate(entries)]
            terms.prove(z3.And(cases), "it finds another entry")

    def _lanes(self, name: str) -> int:
        return self.bits.module.object_sizes(name)[-1] // 8

    def wide_lookup32(self) -> None:
        self._looks_up(self._lanes("wide_lookup32"), partial(self.bits.call, "wide_lookup32"))

    def vec_lookup32(self) -> None:
        def call(row: Pointer, indices: list[Word]) -> list[Word]:
            quads = indices * (self._lanes("vec_lookup32") // 4)
            self.bits.call("vec_lookup32", found := (Block(32), 0), row, quads)
            return contents(found)

        self._looks_up(4, call)
