"""Proves a function once for given ranges of its inputs, and reuses that for later calls.

This is what cuts the long loops short. Every iteration is followed, but once a step's output ranges
are its input ranges, each further step is a look-up.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from scalarbench.proofs.bounds import doubles, integers, words
from scalarbench.proofs.bounds.audit import Audit, Verdict
from scalarbench.proofs.bounds.doubles import Real
from scalarbench.proofs.bounds.floats import Floats
from scalarbench.proofs.bounds.integers import HALF, Int, Note
from scalarbench.proofs.bounds.memory import Block, Shadow
from scalarbench.proofs.bounds.words import Word


class Runner(Protocol):
    """What a summary needs of the machine that runs its function."""

    coarse: bool
    floats: Floats
    results: list[Int]

    @property
    def widths(self) -> Callable[[str], list[int]]: ...

    def bind(self, name: str, function: Callable[..., Any]) -> None: ...


# A function is no longer summarized after this many calls, or kinds of call, that gained nothing.
PATIENCE = 12
# A coarse machine rounds the ranges of products outward to so many bits, so that they look alike to
# the next function. After so many proofs of a function it also reuses them for narrower inputs.
COARSE_BITS = 12
EXACT_PROOFS = 4


class Range(NamedTuple):
    """What a summary knows of an unknown word. A known one is just its value."""

    lo: int
    hi: int
    limb: bool
    grain: int | None = None  # of a double, whose lo and hi are in units of 2^grain
    halves: tuple["Range", "Range"] | None = None
    wild: bool = False  # see doubles.Real
    spent: bool = False  # see integers.is_spent


Shape = Range | int
# Of a word in memory: the argument that points to it, its offset from there, and its size.
Place = tuple[int, int, int]


class Diverges(Exception):
    """A step is at fault in all that it gives, or again and again on ever new ranges. The message
    is its first fault."""


class Related(Exception):
    """Ranges alone would lose too much of this call: it has to be followed in place."""


def describe(x: Word, w: int, unknowns: list[Int]) -> Shape:
    """The shape of a word. The integers that it consists of are added to `unknowns`."""
    if type(x) is int:
        return x
    if type(x) is tuple or (type(x) is words.Slice and x.total > 64):
        raise Related
    if type(x) is words.Cases and len(x.options) > 2:
        options = words.leaves(x)
        if len(options) == 2 and all(type(option) is int for option in options):
            words.number(x, w).cache["exclusive"] = True
    if words.is_real(x):
        real = words.real(x)
        n = doubles.in_units(real, real.grain)
        if real.n.cache.get("chain"):
            n.cache["unfinished"] = True
        return _range(n, unknowns, real.grain, real.wild)
    n = words.number(x, w)
    if n.parts and n.parts[1] == HALF:
        halves = _range(n.parts[0], unknowns), _range(n.parts[2], unknowns)
        return Range(integers.tighten(n).lo, n.hi, n.limb, None, halves)
    return _range(n, unknowns)


def _range(n: Int, unknowns: list[Int], grain: int | None = None, wild: bool = False) -> Range:
    unknowns.append(integers.tighten(n))
    return Range(n.lo, n.hi, n.limb, grain, None, wild, integers.is_spent(n))


def instantiate(shape: Shape, make: Callable[[Range], Int]) -> Word:
    """A new word of that shape. `make` is called in the order in which `describe` adds."""
    if not isinstance(shape, Range):
        return shape
    if shape.halves:
        low, high = map(make, shape.halves)
        whole = Int(shape.lo, shape.hi, (low, high))
        whole.parts = low, HALF, high
        return integers.defined(whole, integers.combined((1, low), (1 << HALF, high)))
    n = make(shape)
    if shape.spent:
        n.cache["spent"] = n.cache["taken", integers.IFMA_BITS] = True
    return n if shape.grain is None else Real(n, shape.grain, shape.grain, shape.wild)


@dataclass
class Summary:
    writes: list[tuple[Place, Shape]]
    result: Any
    # One for each unknown of the writes and the result, and a last for what the call gave out.
    verdicts: list[Verdict]
    control: int
    depth: int

    @property
    def general(self) -> bool:
        """Whether it is worth reusing for narrower inputs."""
        return self.depth > 0 and not any(verdict.fault for verdict in self.verdicts)


@dataclass
class Summarized:
    """Stands in for a function."""

    machine: Runner
    name: str
    body: Callable[..., Any]
    # By the arguments, by the places read, and by what those held. None: follow it in place.
    known: dict[Any, dict[tuple[Place, ...], dict[Any, Summary | None]]] = field(
        default_factory=dict
    )
    proofs: int = 0
    reuses: int = 0
    refusals: int = 0
    faults: list[str] = field(default_factory=list)
    multiplies: bool = False  # whether some summary of it has a product
    shallow: bool = False  # known not to multiply a product again, as a whole step does

    def __call__(self, *arguments: Any) -> Any:
        try:
            summary, unknowns = self._find(arguments) or self._prove(arguments)
        except Related:
            summary = None
        if summary and (summary.depth > 1 or not fragile(unknowns)):
            return self._apply(summary, arguments, unknowns)
        self.refusals += 1
        if self.refusals > PATIENCE and not self.proofs:
            self.machine.bind(self.name, self.body)
        return self.body(*arguments)

    def _key(self, arguments: tuple[Any, ...], unknowns: list[Int]) -> tuple[Any, ...]:
        key: list[Any] = [self.machine.floats.control]
        for x, w in zip(arguments, self.machine.widths(self.name)[1:], strict=True):
            if type(x) is not tuple:
                key.append(_describe_value(x, w, unknowns))
            elif x[0].constant:
                key.append(x)
            else:
                first = _first_use(arguments, x[0])
                key.append((first, x[1] - arguments[first][1]))
        return tuple(key)

    def _find(self, arguments: tuple[Any, ...]) -> tuple[Summary | None, list[Int]] | None:
        passed: list[Int] = []
        for places, summaries in self.known.get(self._key(arguments, passed), {}).items():
            unknowns, shapes = passed.copy(), []
            for index, offset, size in places:
                block, start = arguments[index]
                if block.cells.get(start + offset, (0,))[0] != size:
                    break
                shapes.append(describe(block.value(start + offset), 8 * size, unknowns))
            else:
                if (held := tuple(shapes)) in summaries:
                    self.reuses += 1
                    return summaries[held], unknowns
                if self.machine.coarse and self.proofs >= EXACT_PROOFS:
                    for proved, summary in summaries.items():
                        if summary and summary.general and all(map(_within, held, proved)):
                            self.reuses += 1
                            return summary, unknowns
        if len(self.known) > 2 * PATIENCE and self.reuses < len(self.known):
            self.machine.bind(self.name, self.body)
        return None

    def _prove(self, arguments: tuple[Any, ...]) -> tuple[Summary | None, list[Int]]:
        """Run the body on new unknowns that have the ranges of the caller's."""
        machine, widths = self.machine, self.machine.widths(self.name)
        outer: list[Int] = []
        inner: list[Int] = []
        reads: dict[Place, Shape] = {}
        key = self._key(arguments, outer)

        def fresh(bounds: Range) -> Int:
            inner.append(_unknown(bounds, ()))
            return inner[-1]

        def shadow(index: int) -> Shadow:
            block, start = arguments[index]

            def fetch(offset: int, size: int) -> Word:
                shape = describe(block.value(offset), 8 * size, outer)
                if self.shallow and fragile(outer[-2:]):
                    raise Related
                reads[index, offset - start, size] = shape
                return instantiate(shape, fresh)

            return Shadow(block, fetch)

        shadows: dict[int, Shadow] = {}
        copies = []
        for x, shape in zip(arguments, key[1:], strict=True):
            if type(x) is not tuple:
                x = _instantiate_value(shape, fresh)
            elif not x[0].constant:
                shadows[shape[0]] = shadows.get(shape[0]) or shadow(shape[0])
                x = shadows[shape[0]], x[1]
            copies.append(x)
        saved = machine.results, machine.floats.control
        machine.results = []
        try:
            result = self.body(*copies)
            given_out, control = Int(0, 1, tuple(machine.results)), machine.floats.control
        finally:
            machine.results, machine.floats.control = saved

        summary = None
        outputs: list[Int] = []
        try:
            writes = [
                (place, describe(value, 8 * place[2], outputs))
                for place, value in _written(shadows, arguments)
            ]
            result = _describe_value(result, widths[0], outputs)
        except Related:
            pass
        else:
            audit = Audit([*outputs, given_out], inner)
            inputs = {(x,) for x in inner}
            linear = any(not inputs.isdisjoint(x.terms) for x in outputs)
            self.shallow = audit.depth < 2 and (self.shallow or not self.proofs)
            # The caller may settle a debt that is open here, or owe what is settled here.
            whole = not (fragile(outputs) or audit.debts or audit.credit) and (
                audit.depth or not linear
            )
            if whole or audit.depth > 1:
                verdicts = [audit.verdict(x) for x in (*outputs, given_out)]
                self.faults += [v.fault for v in verdicts if v.fault and audit.depth > 1][:1]
                spoilt = outputs and all(verdict.fault for verdict in verdicts[:-1])
                if len(self.faults) > PATIENCE or (spoilt and audit.depth > 1):
                    raise Diverges(self.faults[0])
                if machine.coarse and audit.depth:
                    writes = [(place, _coarsened(shape)) for place, shape in writes]
                summary = Summary(writes, result, verdicts, control, audit.depth)
                self.proofs += 1
                self.multiplies |= audit.depth > 0
        by_places = self.known.setdefault(key, {})
        by_places.setdefault(tuple(reads), {})[tuple(reads.values())] = summary
        return summary, outer

    def _apply(self, summary: Summary, arguments: tuple[Any, ...], unknowns: list[Int]) -> Any:
        verdicts = iter(summary.verdicts)
        sources: dict[int, Int] = {}

        def output(bounds: Range) -> Int:
            verdict = next(verdicts)
            if verdict.inputs not in sources:
                used = (x for i, x in enumerate(unknowns) if verdict.inputs >> i & 1)
                sources[verdict.inputs] = Int(0, 1, tuple(used))
                sources[verdict.inputs].products = summary.depth
            x = _unknown(bounds, (sources[verdict.inputs],))
            if verdict.fault:
                x.note = Note("fault", (), verdict.fault)
            return x

        for (index, offset, size), shape in summary.writes:
            block, start = arguments[index]
            block.write(start + offset, size, instantiate(shape, output))
        result = _instantiate_value(summary.result, output)
        self.machine.results.append(output(Range(0, 1, False)))
        self.machine.floats.control = summary.control
        return result


def _unknown(bounds: Range, parents: tuple[Int, ...]) -> Int:
    if bounds.lo == bounds.hi:
        return integers.constant(bounds.lo)
    x = Int(bounds.lo, bounds.hi, parents)
    x.limb = bounds.limb
    return x


def _within(narrow: Shape, wide: Shape) -> bool:
    if not isinstance(narrow, Range) or not isinstance(wide, Range) or narrow.halves:
        return narrow == wide
    return narrow[2:] == wide[2:] and wide.lo <= narrow.lo and narrow.hi <= wide.hi


def _coarsened(shape: Shape) -> Shape:
    if not isinstance(shape, Range) or shape.halves or shape.lo == shape.hi:
        return shape
    step = 1 << max((shape.hi - shape.lo).bit_length() - COARSE_BITS, 0)
    return shape._replace(lo=shape.lo & -step, hi=shape.hi | step - 1)


def fragile(unknowns: list[Int]) -> bool:
    """Whether a range says too little of one: an uncarried sum of products, rounded or not, whose
    terms may yet cancel, or one of several masks that exclude each other. Only a whole step may cut
    these."""
    return any(x.degree > 1 or "unfinished" in x.cache or "exclusive" in x.cache for x in unknowns)


def _first_use(arguments: tuple[Any, ...], block: Block) -> int:
    return next(i for i, x in enumerate(arguments) if type(x) is tuple and x[0] is block)


def _written(
    shadows: dict[int, Shadow], arguments: tuple[Any, ...]
) -> Iterator[tuple[Place, Word]]:
    for index, block in shadows.items():
        for offset in sorted(block.written):
            size, value = block.cells[offset]
            yield (index, offset - arguments[index][1], size), value


def _describe_value(x: Any, w: int, unknowns: list[Int]) -> Any:
    """Of an argument or a result, which may be a vector or nothing."""
    if type(x) is list:
        return tuple(_describe_value(lane, w, unknowns) for lane in x)
    if x is not None and not w:
        raise Related
    return x if x is None else describe(x, w, unknowns)


def _instantiate_value(shape: Any, make: Callable[[Range], Int]) -> Any:
    if type(shape) is tuple:
        return [_instantiate_value(lane, make) for lane in shape]
    return shape if shape is None else instantiate(shape, make)
