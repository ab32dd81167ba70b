"""What number.h, divide.h and the look-ups promise. `bounds` checks their preconditions at each
call and takes their results from here; `arithmetic` proves those. Their arguments are the results
that must be free of faults. Each body also runs once, blind, on buffers of its contract's sizes."""

from collections.abc import Callable, Sequence
from typing import Any

from scalarbench.proofs.bounds import blind, integers, memory, words
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir.reader import Fault

REDUCE_SPARE_BITS = 40  # number_reduce takes magnitudes below 2^(P_BITS + 40)
REDUCE_TOP_BITS = 62  # and a top digit below 2^62
CARRY_ROOM = 2**34  # for what one digit takes from the one below
# Each parameter: a buffer of a number or of bytes that is read (<) or written (>); or a value.
PARAMETERS = {
    "number_load": (">number", "<bytes"),
    "number_load_reduced": (">number", "<bytes"),
    "number_reduce": ("<>number",),
    "number_divide": (">number", "<number", "<number"),
    "number_bits": ("<number", "public", "public"),
    "number_is_zero": ("<number",),
    "number_below_p": ("<number",),
    "number_store": (">bytes", "<number"),
    "vec_lookup32": (">quad", "<row", "vector"),
    "wide_lookup32": ("<row", "vector"),
}


class Numbers:
    """The methods that PARAMETERS names stand in for the C functions of those names."""

    def __init__(self, machine: Machine, p_bits: int, digit_bits: int, p: int = 0) -> None:
        """Without p, nothing says what a reduced number is congruent to."""
        self.machine, self.p_bits, self.digit_bits, self.p = machine, p_bits, digit_bits, p
        self.count = p_bits // digit_bits + 1
        self.loaded_bits = (p_bits + 7) // 8 * 8
        self.sizes = {"number": 8 * self.count, "bytes": self.loaded_bits // 8}
        self.sizes |= {"quad": 32, "row": 256}
        # The functions whose contracts were used, each with its public arguments.
        self.used: set[tuple[str, tuple[int, ...]]] = set()
        self.blind: Machine | None = blind.BlindMachine(machine.module)
        # Each quotient so far, with its dividend and its divisor.
        self.quotients: list[tuple[Int, Int, Int]] = []
        self.tested: list[Int] = []  # for being zero
        self._wholes: dict[tuple[Int, ...], Int] = {}

    def stand_in(self, name: str, body: Callable[..., Any]) -> Callable[..., Any]:
        """The contract, except that a call on known numbers just runs."""
        contract = getattr(self, name)
        always = name == "number_divide" or "vector" in PARAMETERS[name]

        def call(*arguments: Any) -> Any:
            named = list(zip(PARAMETERS[name], arguments, strict=True))
            read = [(x, self.sizes[kind.lstrip("<>")]) for kind, x in named if kind[0] == "<"]
            held = (x for (block, start), size in read for x, _ in block.pieces(start, size))
            if not always and all(type(x) is int for x in held):
                return body(*arguments)
            public = tuple(words.public(x, 32) for kind, x in named if kind == "public")
            if (name, public) not in self.used:
                self.used.add((name, public))
                self._run_blind(name, arguments)
            return contract(*arguments)

        return call

    def _run_blind(self, name: str, given: Sequence[Any]) -> None:
        if not self.blind:
            return
        arguments: list[Any] = []
        for kind, x in zip(PARAMETERS[name], given, strict=True):
            if kind[0] == "<":
                size = self.sizes[kind.lstrip("<>")]
                step = 1 if kind.endswith("bytes") else 8
                x = memory.holding([blind.SECRET] * (size // step), step, ">" in kind)
            elif kind[0] == ">":
                x = Block(self.sizes[kind[1:]]), 0
            arguments.append([blind.SECRET] * len(x) if kind == "vector" else x)
        results = [self.blind.call(name, *arguments) or 0]
        results += [x[0].read(0, x[0].size) for x in arguments if type(x) is tuple]
        if not blind.is_initialized(results):
            raise Fault(f"{name} gives an uninitialized result at {integers.where()}")

    def _digits(self, n: Pointer) -> list[Int]:
        digits = [words.signed(n[0].read(n[1] + 8 * i, 8), 64) for i in range(self.count)]
        self.machine.results += digits
        return digits

    def _bytes(self, source: Pointer) -> Int:
        block, start = source
        whole = words.unsigned(block.read(start, self.sizes["bytes"]), self.loaded_bits)
        self.machine.results.append(whole)
        return whole

    def whole(self, digits: Sequence[Int]) -> Int:
        if (key := tuple(digits)) not in self._wholes:
            total = integers.constant(0)
            for i, digit in enumerate(digits):
                total = integers.add(total, integers.scale(digit, 1 << self.digit_bits * i))
            self._wholes[key] = total
        return self._wholes[key]

    def tops(self, bits: int) -> list[int]:
        """The largest digits of a carried number of that many bits."""
        lower = [2**self.digit_bits - 1] * (self.count - 1)
        return [*lower, 2 ** (bits - self.digit_bits * len(lower)) - 1]

    def _require(self, holds: bool, message: str, digits: list[Int]) -> None:
        if not holds:
            self.machine.results.append(integers.faulty(0, 1, message, tuple(digits)))

    def _carried(self, n: Pointer, bits: int) -> list[Int]:
        digits = self._digits(n)
        fits = all(
            x.lo >= 0 and x.hi <= top for x, top in zip(digits, self.tops(bits), strict=True)
        )
        self._require(fits, f"a number is not carried to {bits} bits", digits)
        return digits

    def _set(self, n: Pointer, bits: int, value: Int | None = None) -> None:
        digits = [integers.limb(0, top) for top in self.tops(bits)]
        if value:
            upper = ((-1 << self.digit_bits * i, x) for i, x in enumerate(digits) if i)
            integers.defined(digits[0], integers.combined((1, value), *upper))
        for i, digit in enumerate(digits):
            n[0].write(n[1] + 8 * i, 8, digit)

    def _set_reduced(self, n: Pointer, value: Int) -> None:
        if not self.p:
            return self._set(n, self.p_bits)
        times = Int(value.lo // self.p, value.hi // self.p)
        return self._set(n, self.p_bits, integers.add(value, integers.scale(times, -self.p)))

    def _part(self, whole: Int, position: int, count: int) -> Word:
        """Those bits, without a debt: a caller takes as many as it wants."""
        if (top := min(whole.hi >> position, 2**count - 1)) <= 0:
            return 0
        low, high = (integers.bits(whole, at, None) for at in (position, position + count))
        terms = integers.combined((1, low), (-1 << count, high))
        return integers.defined(integers.limb(0, top), terms)

    def number_load(self, n: Pointer, source: Pointer) -> None:
        self._set(n, self.loaded_bits, self._bytes(source))

    def number_load_reduced(self, n: Pointer, source: Pointer) -> None:
        self._set_reduced(n, words.number(self._part(self._bytes(source), 0, self.p_bits), 1024))

    def number_reduce(self, n: Pointer) -> None:
        digits = self._digits(n)
        sizes = [max(-x.lo, x.hi) for x in digits]
        total = sum(size << self.digit_bits * i for i, size in enumerate(sizes))
        fits = total < 2 ** (self.p_bits + REDUCE_SPARE_BITS) and max(sizes) < 2**63 - CARRY_ROOM
        fits &= sizes[-1] < 2**REDUCE_TOP_BITS
        self._require(fits, "a number is too large for number_reduce", digits)
        self._set_reduced(n, self.whole(digits))

    def number_divide(self, r: Pointer, x: Pointer, z: Pointer) -> None:
        top, bottom = (self.whole(self._carried(n, self.p_bits)) for n in (x, z))
        self._set(r, self.p_bits)
        self.quotients.append((self.whole(self._digits(r)), top, bottom))

    def number_bits(self, n: Pointer, position: Word, count: Word) -> Word:
        whole = self.whole(self._carried(n, self.loaded_bits))
        return self._part(whole, words.public(position, 32), words.public(count, 32))

    def number_is_zero(self, n: Pointer) -> Word:
        self.tested.append(self.whole(self._carried(n, self.p_bits)))
        return integers.limb(-1, 0)

    def number_below_p(self, n: Pointer) -> Word:
        """Where the mask is set, the top digit is no longer than p's."""
        top = self._carried(n, self.loaded_bits)[-1]
        mask = integers.limb(-1, 0)
        short = integers.limb(0, min(top.hi, self.tops(self.p_bits)[-1]))
        n[0].write(n[1] + 8 * (self.count - 1), 8, words.Cases(mask, [short, top]))
        return words.cases(mask, 64, limbs_too=True)

    def number_store(self, target: Pointer, n: Pointer) -> None:
        whole = self.whole(self._carried(n, self.p_bits))
        for i in range(self.sizes["bytes"]):
            target[0].write(target[1] + i, 1, self._part(whole, 8 * i, 8))

    def wide_lookup32(self, row: Pointer, indices: list[Word]) -> list[Word]:
        """Any words as long as the row's longest. So all rows look alike."""
        self.machine.results += words.beyond_the_scalar(indices)
        longest = max(words.public(row[0].read(row[1] + 8 * i, 8), 65) for i in range(32))
        return [integers.limb(0, 2 ** longest.bit_length() - 1) for _ in indices]

    def vec_lookup32(self, found: Pointer, row: Pointer, indices: list[Word]) -> None:
        memory.copy(found, memory.holding(self.wide_lookup32(row, indices)[:4], 8), 32)
