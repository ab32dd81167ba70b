"""LLVM's floating-point instructions, under the rounding mode that the code can count on."""

import operator

from scalarbench.proofs.bounds import doubles, integers, words
from scalarbench.proofs.bounds.doubles import Real
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir.reader import Unsupported

ROUNDING_BITS = 0x6000  # of MXCSR; zero means to nearest
# The immediate operand of an AVX-512 instruction. The others leave the mode open.
EMBEDDED = {8: "nearest", 9: "down", 10: "up", 11: "any"}


class Floats:
    def __init__(self) -> None:
        # The caller's mode is unknown until the code clears ROUNDING_BITS.
        self.control = 0x1F80 | ROUNDING_BITS

    def _round(self, x: Real, embedded: int | None = None) -> Word:
        mode = "any" if self.control & ROUNDING_BITS else "nearest"
        x = doubles.rounded(x, EMBEDDED.get(embedded or 0, mode))
        return words.word(doubles.to_bits(x), 64) if x.n.lo == x.n.hi and not x.n.note else x

    def fadd(self, x: Word, y: Word, w: int, embedded: int | None = None) -> Word:
        return self._round(doubles.add(words.real(x), words.real(y)), embedded)

    def fsub(self, x: Word, y: Word, w: int, embedded: int | None = None) -> Word:
        return self._round(doubles.add(words.real(x), doubles.negate(words.real(y))), embedded)

    def fmul(self, x: Word, y: Word, w: int, embedded: int | None = None) -> Word:
        return self._round(doubles.multiply(words.real(x), words.real(y)), embedded)

    def fma(self, x: Word, y: Word, z: Word, w: int, embedded: int | None = None) -> Word:
        product = doubles.multiply(words.real(x), words.real(y))
        return self._round(doubles.add(product, words.real(z)), embedded)

    def fneg(self, x: Word, w: int) -> Word:
        return x ^ 1 << 63 if type(x) is int else doubles.negate(words.real(x))

    def fdiv(self, x: Word, y: Word, w: int) -> Word:
        divisor = words.real(words.public(y, w + 1))
        if divisor.wild or abs(divisor.n.lo) != 1:
            raise Unsupported(f"a division that may round at {integers.where()}")
        inverse = doubles.exactly(divisor.n.lo, -divisor.exponent)
        return self._round(doubles.multiply(words.real(x), inverse))

    def fcmp(self, x: Word, y: Word, w: int, relation: str) -> int:
        difference = doubles.add(words.real(x), doubles.negate(words.real(y)))
        n = difference.n
        if difference.wild or (n.lo <= 0 <= n.hi and n.lo != n.hi):
            raise Unsupported(f"a comparison of unknown doubles at {integers.where()}")
        return int(getattr(operator, relation[1:])(n.lo, 0))

    def sitofp(self, x: Word, w: int, new: int) -> Word:
        return self._round(Real(words.signed(x, w), 0, 0))

    def uitofp(self, x: Word, w: int, new: int) -> Word:
        return self._round(Real(words.unsigned(x, w), 0, 0))

    def fptosi(self, x: Word, w: int, new: int) -> Word:
        return self._whole(words.real(x), -1 << (new - 1), new)

    def fptoui(self, x: Word, w: int, new: int) -> Word:
        return self._whole(words.real(x), 0, new)

    def _whole(self, x: Real, least: int, w: int) -> Word:
        n, most = integers.tighten(doubles.in_units(x, 0)), least + (1 << w) - 1
        if x.wild or x.grain < 0 or n.lo < least or n.hi > most:
            return integers.faulty(least, most, "a double does not fit its integer", (x.n,))
        return words.word(n, w)
