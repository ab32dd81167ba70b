"""Follows each entry point of a program that has drivers/subject.h and the engine."""

import collections
import functools
import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scalarbench.errors import Failure
from scalarbench.native import binutils
from scalarbench.proofs.constant_time import engine
from scalarbench.proofs.constant_time.engine import USUAL, Caller, Engine, Stopped
from scalarbench.proofs.constant_time.steps import Kind, Stop

# The arguments: the result q, or x if it is one coordinate; the scalar n, the point p, the count c,
# and one that is unused.
_ENTRIES = {"subject_base": "qn", "subject_mult": "qnp"}
_ENTRIES |= {"subject_batch": "qnpc", "subject_base_batch": "qn0c"}
# Only the library has these: see its adapter's others.c.
_ENTRIES |= {f"subject_{name}": "qn" for name in ("keypair", "no_entropy")}
_ENTRIES |= {f"subject_{name}": "xnp" for name in ("ecdh", "compressed", "bad_length")}
_ENTRIES |= {f"subject_cap_{level}": "" for level in ("portable", "avx2", "ifma")}
_BATCHES = {"subject_batch": "subject_has_batch", "subject_base_batch": "subject_has_base_batch"}
_SPACING = 1 << 18
_ROUNDS = 8
# So many states between calls are told apart. Later ones are merged with all that follow them.
_EXACT_STATES = 8
# The batches that run in all circumstances: less than any vector, and full ones with the most over.
_PLACED_COUNTS = 3, 15
_FRAME_BYTES = 1 << 14
# Each circumstance runs with all else as usual. The last of these offsets straddle pages.
_OFFSETS = *((i, i, i) for i in (4, 8, 16, 32)), (1, 3, 5), (32, 16, 48), (4095, 4088, 4080)
_RANKS = list(itertools.permutations((1, 2, 3)))
_CALLERS = [Caller(stack=deeper) for deeper in (16, 32, 48)]
# The other ways to round; and subnormal numbers as zero in results, in operands and in both.
_CALLERS += [Caller(mxcsr=USUAL.mxcsr | x) for x in (0x2000, 0x4000, 0x6000, 0x8000, 0x40, 0x8040)]
# Inputs that code tends to refuse.
_EXTREMES = (0, None), (None, 0), (255, None), (None, 255)
_DEPENDENTS = {
    Stop.BRANCH: "a branch",
    Stop.ADDRESS: "an address",
    Stop.MASK: "the mask of a memory operand",
    Stop.COUNT: "the count of a string instruction",
    Stop.SHIFT: "the count of a shift",
    Stop.OPERAND: "an instruction whose time varies with its operands",
    Stop.MODE: "the floating-point mode",
    Stop.ARGUMENT: "a size or a pointer for the allocator or for SUPERCOP",
}


class NeedsCpu(Exception):
    """The path depends on a public value that only a CPU with more instructions can compute."""


@dataclass(frozen=True)
class Call:
    entry: str
    count: int = 1
    # Those of the result, the scalar and the point from the start of a page.
    offsets: tuple[int, int, int] = (0, 0, 0)
    # Their order in memory, by each one's rank.
    ranks: tuple[int, ...] = _RANKS[0]
    # Whether each begins where the one before it ends; and whether they are in the caller's frame.
    packed: bool = False
    local: bool = False
    caller: Caller = USUAL
    # Which two of q, n and p are one buffer, if any.
    same: str = ""
    # Every byte of the scalar and of the point, where they are not ordinary ones.
    fills: tuple[int | None, int | None] = (None, None)


def _calls(entries: Sequence[str], counts: Sequence[int]) -> list[Call]:
    batches = [entry for entry in entries if entry in _BATCHES]
    calls = [Call(entry) for entry in entries if entry not in batches]
    calls += [Call(entry, count) for entry in batches for count in counts]
    for entry in filter(_ENTRIES.get, entries):
        has_point = "p" in _ENTRIES[entry]
        pairs, orders = (["qn", "qp", "np"], _RANKS[1:]) if has_point else (["qn"], [(2, 1, 3)])
        for count in _PLACED_COUNTS if entry in batches else [1]:
            calls += [Call(entry, count, offsets) for offsets in _OFFSETS]
            calls += [Call(entry, count, ranks=ranks) for ranks in orders]
            calls += [Call(entry, count, packed=True)]
            calls += [Call(entry, count, packed=True, local=True, caller=Caller(_FRAME_BYTES))]
            calls += [Call(entry, count, caller=caller) for caller in _CALLERS]
            calls += [Call(entry, count, (i, i, i), same=pair) for pair in pairs for i in (0, 1)]
    return calls


def prove(
    program: Path,
    counts: Sequence[int],
    lacking: tuple[str, ...] = (),
    level: str = "",
) -> tuple[set[Kind], bool]:
    """Returns what touches secrets, and whether there were batches. Raises Failure or NeedsCpu.

    `lacking` is as for the engine. A library must say that it runs at `level`.
    """
    symbols = binutils.symbols(program)
    # It is quicker not to compute the values of secrets, but a declassified one is needed.
    for exact in (False, True):
        try:
            with engine.started(program, lacking) as running:
                run = _Run(running, symbols, exact)
                if level and level not in run.library():
                    raise NeedsCpu(f"this CPU does not reach the level {level}")
                entries = run.entries()
                run.everything(_calls(entries, counts))
            return running.kinds, any(entry in _BATCHES for entry in entries)
        except Stopped as stopped:
            if stopped.stop == Stop.REFUSED:
                raise Failure(f"the proof cannot follow {stopped.where}") from None
            what, where, merged = _DEPENDENTS[stopped.stop], stopped.where, stopped.merged
            if stopped.secret:
                raise Failure(f"{what} depends on a secret: {where}") from None
    if lacking and not merged:
        raise NeedsCpu(f"{what} depends on a value that this CPU cannot compute: {where}")
    raise Failure(f"{what} depends on state that changes from call to call: {where}")


class _Run:
    def __init__(self, running: Engine, symbols: dict[str, int], exact: bool) -> None:
        self.engine, self.symbols, self.exact = running, symbols, exact
        self.point_bytes, self.scalar_bytes = (
            running.word(symbols[name]) for name in ("subject_bytes", "subject_scalarbytes")
        )
        # The first call's result, so that any primitive gets a point of its own.
        self.point = bytes(self.point_bytes)

    def entries(self) -> list[str]:
        """The program says which batches it has, since its symbols need not show them."""
        return [
            name
            for name in _ENTRIES
            if name in self.symbols
            and (name not in _BATCHES or self._follow(_BATCHES[name], (), True) & 1)
        ]

    def library(self) -> str:
        with self.engine.undone():
            text = self._follow("subject_library", (), exact=True)
            name = self.engine.read(text, 64)
        return name.partition(b"\0")[0].decode(errors="replace")

    def everything(self, calls: Sequence[Call]) -> None:
        self.engine.settle(widen=False)
        with self.engine.undone():
            self.point = self.follow(calls[0], exact=True)
            answers = [self.point, self.follow(calls[1], exact=True)]
        self._explore(calls, 0, {0})
        if Kind.DECLASSIFICATION in self.engine.kinds:
            extremes = [replace(call, fills=fills) for call in calls for fills in _EXTREMES]
            self._explore([*calls, *extremes], 0, {0})
        # An instruction that reads more than the prover loads for it would spoil an answer.
        if not self.engine.lacking and answers != [self._answer(call) for call in calls[:2]]:
            raise Failure("the proof's run gives another answer than the CPU's own")

    def _explore(self, calls: Sequence[Call], state: int, seen: set[int]) -> None:
        """Follows each call from this state, and from every state that calls lead to."""
        if len(seen) > _EXACT_STATES:
            if all(sum(self._change(c, widen=True) for c in calls) for _ in range(_ROUNDS)):
                raise Failure("the proof cannot follow state that grows from call to call")
            return
        pending = collections.deque(calls)
        while pending:
            with self.engine.undone():
                after = state
                while pending and after == state:
                    after ^= self._change(pending.popleft(), widen=False)
                if after not in seen:
                    seen.add(after)
                    self._explore(calls, after, seen)

    def _change(self, call: Call, widen: bool) -> int:
        self.follow(call, self.exact)
        return self.engine.settle(widen)

    def follow(self, call: Call, exact: bool) -> bytes:
        return self._make(call, functools.partial(self._follow, exact=exact, caller=call.caller))

    def _follow(
        self, name: str, arguments: Sequence[int], exact: bool, caller: Caller = USUAL
    ) -> int:
        return self.engine.follow(self.symbols[name], arguments, exact, caller)

    def _answer(self, call: Call) -> bytes:
        return self._make(call, lambda name, words: self.engine.call(self.symbols[name], words))

    def _make(self, call: Call, run: Callable[[str, Sequence[int]], object]) -> bytes:
        """Returns the first result."""
        places = zip(call.ranks, call.offsets, strict=True)
        q, n, p = (self.engine.buffers + _SPACING * rank + offset for rank, offset in places)
        letters = _ENTRIES[call.entry]
        if call.packed:
            q = self.engine.stack - _FRAME_BYTES if call.local else q
            n = q + call.count * self.point_bytes // (2 if "x" in letters else 1)
            p = n + call.count * self.scalar_bytes
        q, n = {"": (q, n), "qn": (n, n), "qp": (p, n), "np": (q, p)}[call.same]
        scalars = random.Random(call.entry).randbytes(call.count * self.scalar_bytes)
        points = self.point * call.count
        for address, data, fill in zip(
            (q, n, p), (points, scalars, points), (0, *call.fills), strict=True
        ):
            filled = data if fill is None else bytes([fill]) * len(data)
            self.engine.write(address, filled)
        if call.entry not in _BATCHES:
            run("subject_prepare", (n, p if "p" in letters else 0))
        words = {"q": q, "x": q, "n": n, "p": p, "c": call.count, "0": 0}
        run(call.entry, [words[letter] for letter in letters])
        return self.engine.read(q, self.point_bytes)
