"""Runs code on words of which it only knows whether they are public, secret or uninitialized.

That is enough to find a secret branch, a secret address and an access out of bounds, in code whose
results `bounds` takes from a contract."""

from collections.abc import Callable
from typing import Any

from scalarbench.proofs.bounds import integers, intrinsics, words
from scalarbench.proofs.bounds.floats import Floats
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir import inline
from scalarbench.proofs.ir.reader import Module, Type, Unsupported

SECRET = object()
_RANKS = {int: 0, tuple: 0, str: 0, object: 1}
# These only move words about, or insist on public ones.
_UNCHANGED = {"UNDEFINED", "regroup", "public", "divide", "shift_count"}


def _rank(x: Any) -> int:
    """0 for public, 1 for secret, and 2 if some part is uninitialized."""
    if type(x) is list:
        return max(map(_rank, x), default=0)
    if type(x) is words.Slice:
        return _rank(x.whole)
    if type(x) is words.Concat:
        return max(_rank(piece) for piece, _ in x.pieces)
    return _RANKS.get(type(x), 2)


def is_initialized(x: Word) -> bool:
    return _rank(x) < 2


def _unknown(rank: int) -> Word:
    return words.UNDEFINED if rank == 2 else SECRET


class _Blinded:
    """The instructions of `target`, which now run only on public operands."""

    def __init__(self, target: Any) -> None:
        self._target = target

    def __getattr__(self, name: str) -> Any:
        known: Callable[..., Word] = getattr(self._target, name)

        def instruction(*operands: Any) -> Word:
            rank = max(map(_rank, operands))
            return _unknown(rank) if rank else known(*operands)

        setattr(self, name, known if name in _UNCHANGED else instruction)
        return getattr(self, name)


class BlindMachine(Machine):
    domain = _Blinded(words)

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.summarizes = False
        self.floats: Any = _Blinded(Floats())

    def intrinsic(self, name: str, result: Type, arguments: list[Any]) -> Any:
        if not (rank := _rank(arguments)) or any(type(x) is tuple for x in arguments):
            return intrinsics.call(self.vectors, Floats(), name, result, arguments)
        if result.kind not in ("int", "double", "vector") or not name.startswith("llvm."):
            raise Unsupported(f"a call of {name} at {integers.where()}")
        return [_unknown(rank)] * result.count if result.count else _unknown(rank)

    def assembly(self, statement: inline.Statement, arguments: list[Any]) -> Any:
        ranks = [1]
        return statement.run(
            arguments, lambda x: ranks.append(_rank(x)), lambda: _unknown(max(ranks))
        )
