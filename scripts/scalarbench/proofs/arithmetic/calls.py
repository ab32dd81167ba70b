"""The calls that a directory makes of its claimed functions, with the ranges of their arguments.

These come from a run of `bounds`, so they cover every scalar and point."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scalarbench.proofs.arithmetic.layouts import Layout, Layouts
from scalarbench.proofs.bounds import integers, summaries, words
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.summaries import Range, Shape
from scalarbench.proofs.ir.reader import Unsupported


@dataclass(frozen=True)
class Parameter:
    """`kind` is "buffer", "int" for a public value, "mask", "masks" for a vector, or "unused"."""

    kind: str
    read: bool = False
    written: bool = False
    # What lies in a buffer: each offset and layout.
    members: tuple[tuple[int, Layout], ...] = ()

    @property
    def size(self) -> int:
        return sum(layout.size for _, layout in self.members)

    @property
    def cells(self) -> list[tuple[int, Layout]]:
        return [(at + i, x) for at, x in self.members for i in range(0, x.size, x.cell)]


def parameters(signature: str, layouts: Layouts) -> list[Parameter]:
    """A word for each parameter of the IR, where a returned struct comes first. A buffer has < if
    it is read and > if it is written, then its members: "<>fv*7+masks". "*lanes" is VEC_LANES,
    and "*batch" is BATCH_LANES."""
    found = []
    for word in signature.split():
        members, size = [], 0
        for member in word.lstrip("<>").split("+") if word[0] in "<>" else ():
            name, _, count = member.partition("*")
            vector = {"lanes": "masks", "batch": "fb"}.get(count)
            lanes = len(layouts.named(vector).lanes) if vector else int(count or 1)
            for layout in [layouts.named(name)] * lanes:
                members.append((size, layout))
                size += layout.size
        kind = "buffer" if members else word
        found.append(Parameter(kind, "<" in word, ">" in word, tuple(members)))
    return found


class Site(NamedTuple):
    """What calls must share to be proved as one."""

    control: int
    # For each parameter: a public value; or the first buffer that it lies in, and where.
    arguments: tuple[Any, ...]


# For each parameter, the shape of each word that it passes, or None for an uninitialized one.
Inputs = tuple[tuple[Shape | None, ...], ...]


Sites = dict[Site, dict[Inputs, None]]


class Recorder:
    """Reads each call of a function as each of its signatures would have it."""

    def __init__(self, machine: Machine, watched: dict[str, dict[str, list[Parameter]]]) -> None:
        self.machine, self.watched = machine, watched
        # By name and signature: the calls, or why one of them does not fit.
        self.calls: dict[str, dict[str, Sites | Unsupported]] = {}
        machine.watchers = dict.fromkeys(watched, self._watch)

    def _watch(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            seen = self.calls.setdefault(name, {})
            for signature, parameters in self.watched[name].items():
                if isinstance(sites := seen.setdefault(signature, {}), dict):
                    try:
                        self._record(sites, list(zip(parameters, arguments, strict=True)))
                    except Unsupported as misfit:
                        seen[signature] = misfit
            return function(*arguments)

        return call

    def _record(self, sites: Sites, pairs: list[tuple[Parameter, Any]]) -> None:
        site = Site(self.machine.floats.control, tuple(_place(*pair, pairs) for pair in pairs))
        sites.setdefault(site, {})[tuple(_shapes(*pair) for pair in pairs)] = None


def _place(parameter: Parameter, x: Any, pairs: list[tuple[Parameter, Any]]) -> Any:
    if parameter.kind == "int":
        return words.public(x, 65)
    if parameter.kind != "buffer":
        return None
    if x[1] + parameter.size > x[0].size:
        raise Unsupported(f"a buffer that is smaller than its claim says at {integers.where()}")
    overlapping = [
        (-other.size, i, x[1] - y[1])
        for i, (other, y) in enumerate(pairs)
        if other.kind == "buffer" and y[0] is x[0] and -parameter.size < x[1] - y[1] < other.size
    ]
    size, index, offset = min(overlapping)
    if not 0 <= offset <= -size - parameter.size:
        raise Unsupported(f"buffers that partly overlap at {integers.where()}")
    return index, offset


def _shapes(parameter: Parameter, x: Any) -> tuple[Shape | None, ...]:
    if parameter.kind in ("mask", "masks"):
        return tuple(summaries.describe(lane, 64, []) for lane in (x if type(x) is list else [x]))
    if not parameter.read:
        return ()
    block, start = x
    return tuple(
        summaries.describe(block.read(start + at, layout.cell), 8 * layout.cell, [])
        if block.is_set(start + at, layout.cell)
        else None
        for at, layout in parameter.cells
    )


def widest(parameters: Sequence[Parameter], calls: Sequence[Inputs]) -> Inputs:
    """Inputs that cover all of these."""
    joined = []
    for parameter, passed in zip(parameters, zip(*calls, strict=True), strict=True):
        layouts: list[Layout | None] = [layout for _, layout in parameter.cells]
        layouts = layouts or [None] * len(passed[0])
        joined.append(tuple(map(_hull, layouts, zip(*passed, strict=True))))
    return tuple(joined)


def _hull(layout: Layout | None, shapes: Sequence[Shape | None]) -> Shape | None:
    distinct = [shape for shape in dict.fromkeys(shapes) if shape is not None]
    if len(distinct) < 2 or None in shapes:
        return None if None in shapes else distinct[0]
    options = [summaries.instantiate(shape, fresh) for shape in distinct]
    choice = words.Cases(Int(0, len(options) - 1), options)
    word = words.real(choice) if layout and layout.reading == "double" else choice
    return summaries.describe(word, 8 * layout.cell if layout else 64, [])


def fresh(bounds: Range) -> Int:
    return integers.limb(bounds.lo, bounds.hi)


class Buffers(NamedTuple):
    """The arguments of an assembled routine: each an integer, or a buffer's index and an offset."""

    arguments: tuple[Any, ...]
    # How much of each buffer is there, at the least.
    sizes: tuple[int, ...]


class BufferRecorder:
    def __init__(self, machine: Machine, names: Iterable[str]) -> None:
        self._sizes: dict[str, dict[tuple[Any, ...], list[int]]] = {name: {} for name in names}
        self._others = dict(machine.watchers)
        machine.watchers |= dict.fromkeys(self._sizes, self._watch)

    def _watch(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        inner = self._others[name](name, function) if name in self._others else function

        def call(*arguments: Any) -> Any:
            starts: dict[Block, int] = {}
            pointers: list[Pointer] = [x for x in arguments if type(x) is tuple]
            for block, offset in pointers:
                starts[block] = min(offset, starts.get(block, offset))
            key = tuple(
                (list(starts).index(x[0]), x[1] - starts[x[0]])
                if type(x) is tuple
                else words.public(x, 65)
                for x in arguments
            )
            sizes = [block.size - start for block, start in starts.items()]
            self._sizes[name][key] = list(map(min, sizes, self._sizes[name].get(key, sizes)))
            return inner(*arguments)

        return call

    @property
    def sites(self) -> dict[str, list[Buffers]]:
        return {
            name: [Buffers(key, tuple(sizes)) for key, sizes in each.items()]
            for name, each in self._sizes.items()
        }
