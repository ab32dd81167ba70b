"""Pools SUPERCOP's figures of one directory, and checks each against independent ones.

The `cycles` lines of a run come from one process within some ten milliseconds, so they agree with
each other even when all are wrong. Only what was taken at another time can confirm them: `try`
under each compiler, and other runs. See docs/supercop.md.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from scalarbench.doubt import DISPUTED, UNCONFIRMED
from scalarbench.operations import SINGLE, TRY
from scalarbench.runfile import Entry, Run
from scalarbench.stats import Figure

# How far a witness may lie from a figure. A tick is not a cycle, and the clock moves.
AGREEMENT = 0.05
# `try` repeats one input, which lets the branch predictor learn variable-time code.
AGREEMENT_VARIABLE_TIME = 0.10
# By unit: no figure is known better than this, as SUPERCOP watches neither sibling nor clock.
LEAST_UNCERTAINTY = {"cycles": 0.01, "ticks": 0.03}
# A run was noisy if its own `try` lines fail to confirm more than this share of its figures.
NOISY_SHARE = 0.1
# A run with fewer directories cannot show that by itself: the day's other runs speak for it.
FEW = 3
# The fact that holds the total of the `objsize` lines.
OBJECT_BYTES = "object-bytes"
# The fact that marks an entry whose `try` is of another day than its run's other figures.
TRIED_APART = "tried-apart"
# Starts a code that was told without the sources, and so may hide an edit.
_BY_OBJECTS = "objects-"


def code_by_objects(release: str, entries: Iterable[Entry]) -> str:
    """As near to a directory's code as the data alone comes: its objects' sizes, by compiler."""
    sizes = {(e.compiler, e.facts.get(OBJECT_BYTES, 0.0)) for e in entries if e.status == "ok"}
    text = repr([release, *((compiler, int(size)) for compiler, size in sorted(sizes))])
    return _BY_OBJECTS + hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Sighting:
    figure: Figure
    entry: Entry
    run: Run
    # Whether its run was noisy. Then two figures of that run may well agree by accident.
    noisy: bool = False

    @property
    def tolerance(self) -> float:
        return AGREEMENT if self.entry.constant_time else AGREEMENT_VARIABLE_TIME

    @property
    def is_sharp(self) -> bool:
        """A sibling thread that comes and goes smears the samples."""
        return self.figure.q3 - self.figure.q1 <= self.tolerance * self.figure.median

    def can_confirm(self, other: "Sighting") -> bool:
        is_try = [each.figure.operation == TRY.name for each in (self, other)]
        apart = is_try == [True, False] and TRIED_APART in self.entry.facts
        independent = self.run is not other.run or apart or not self.noisy
        return self is not other and self.is_sharp and independent


@dataclass
class _Pool:
    """The figures of one directory's present code. One imported twice is no witness of itself."""

    sightings: dict[Figure, Sighting] = field(default_factory=dict)
    code: str = ""
    # The compilers' versions, as far as the data has them.
    versions: dict[str, str] = field(default_factory=dict)

    def add(self, run: Run, new: Sequence[Sighting]) -> None:
        """The first release stored no code, so for its runs that is worked out here."""
        code = new[0].entry.code or code_by_objects(run.commit, (each.entry for each in new))
        upgraded = any(self.versions.get(label, v) != v for label, v in run.compilers.items())
        if code != self.code or upgraded:
            self.sightings, self.code, self.versions = {}, code, {}
        self.versions |= run.compilers
        for each in new:
            self.sightings.setdefault(each.figure, each)


@dataclass
class Pools:
    """All of one machine's figures, by directory."""

    _pools: dict[str, _Pool] = field(default_factory=dict)
    # By day: the name of each figure, and whether its own run left it unconfirmed.
    _days: dict[str, list[tuple[str, bool]]] = field(default_factory=dict)
    # The identities of the runs with few directories.
    _small: set[int] = field(default_factory=set)

    def add(self, run: Run, figures: Sequence[Figure]) -> None:
        named, misses = _alone(run, figures)
        self._days.setdefault(run.date[:10], []).extend(misses)
        if len({name for name, _ in misses}) < FEW:
            self._small.add(id(run))
        for name, new in named.items():
            self._pools.setdefault(name, _Pool()).add(run, new)

    def drop(self, name: str) -> None:
        self._pools.pop(name, None)

    def judged(self) -> Iterator[tuple[str, list[Sighting]]]:
        for name, pool in self._pools.items():
            noisy_days = {
                day
                for day, misses in self._days.items()
                if _is_noisy(miss for other, miss in misses if other != name)
            }
            sightings = [
                replace(each, noisy=True)
                if id(each.run) in self._small and each.run.date[:10] in noisy_days
                else each
                for each in pool.sightings.values()
            ]
            yield name, judged(sightings)


def judged(pool: Sequence[Sighting]) -> list[Sighting]:
    """The lowest figure of each operation and compiler, with its uncertainty and its doubt."""
    operations = dict.fromkeys(each.figure.operation for each in pool)
    lowest = [each for operation in operations for each in _lowest(pool, operation)]
    if pool[-1].entry.code.startswith(_BY_OBJECTS):
        return _against_the_latest(lowest, pool)
    return lowest


def _against_the_latest(lowest: list[Sighting], pool: Sequence[Sighting]) -> list[Sighting]:
    """Dispute the figures that the last day, on its own evidence, confirms to be higher."""
    latest = [each for each in pool if each.run.date[:10] == pool[-1].run.date[:10]]
    for operation in SINGLE:
        new = next(_lowest(latest, operation.name), None)
        for place, old in enumerate(lowest):
            if new and not new.figure.doubt and old.figure.operation == operation.name:
                gap = new.figure.median / old.figure.median - 1
                if gap > old.tolerance:
                    figure = old.figure._replace(uncertainty=gap, doubt=DISPUTED)
                    lowest[place] = replace(old, figure=figure)
    return lowest


def _alone(
    run: Run, figures: Sequence[Figure]
) -> tuple[dict[str, list[Sighting]], list[tuple[str, bool]]]:
    """The figures by name; and for each but `try`, whether the run leaves it unconfirmed."""
    entries = {(entry.name, entry.compiler): entry for entry in run.entries}
    named: dict[str, list[Sighting]] = {}
    for figure in figures:
        sighting = Sighting(figure, entries[figure.name, figure.compiler], run)
        named.setdefault(figure.name, []).append(sighting)
    misses = [
        (name, bool(winner.figure.doubt))
        for name, pool in named.items()
        for operation in SINGLE
        for winner in _lowest(pool, operation.name)
    ]
    if _is_noisy(miss for _, miss in misses):
        named = {name: [replace(s, noisy=True) for s in pool] for name, pool in named.items()}
    return named, misses


def _is_noisy(misses: Iterable[bool]) -> bool:
    found = list(misses)
    return sum(found) > NOISY_SHARE * len(found)


def _lowest(pool: Sequence[Sighting], operation: str) -> Iterator[Sighting]:
    lowest: dict[str, Sighting] = {}
    for each in _ranked(pool, operation):
        lowest.setdefault(each.figure.compiler, each)
    for place, (compiler, each) in enumerate(lowest.items()):
        # The best stands for the directory. Any other stands only for its compiler.
        evidence = [s for s in pool if place == 0 or s.figure.compiler == compiler]
        yield replace(each, figure=_judge(each, evidence))


def _ranked(pool: Sequence[Sighting], operation: str) -> list[Sighting]:
    chosen = [each for each in pool if each.figure.operation == operation]
    return sorted(chosen, key=lambda each: each.figure.median)


def _judge(subject: Sighting, pool: Sequence[Sighting]) -> Figure:
    figure, tolerance = subject.figure, subject.tolerance
    repeats = [s for s in _ranked(pool, figure.operation) if s.can_confirm(subject)]
    # How far from the figure each witness that agrees would put it.
    gaps = [gap for s in repeats if (gap := s.figure.median / figure.median - 1) <= tolerance]
    undercut = 0.0
    parts = [ranked[0] for operation in SINGLE if (ranked := _ranked(pool, operation.name))]
    tries = _ranked(pool, TRY.name)
    if tries and len(parts) == len(SINGLE):
        # `try` makes each call twice. It sees only their sum, so either may be to blame for a gap.
        predicted = 2 * sum(part.figure.median for part in parts)
        undercut = 1 - tries[0].figure.median / predicted
        if figure.operation == TRY.name:
            sound = all(part.can_confirm(subject) for part in parts)
            gaps += [abs(undercut)] if sound and abs(undercut) <= tolerance else []
            undercut = 0.0
        else:
            differences = [
                abs(s.figure.median - predicted) for s in tries if s.can_confirm(subject)
            ]
            gaps += [d / 2 / figure.median for d in differences if d <= tolerance * predicted]
    # A smeared figure was taken beside a busy sibling, and so may one witness have been.
    confirmed = len(gaps) >= (1 if subject.is_sharp else 2) and undercut <= tolerance
    least = LEAST_UNCERTAINTY[subject.run.counter.unit if subject.run.counter else "ticks"]
    # Two witnesses bound a figure better than its own lines, of which one may be far off.
    scatter = min([figure.uncertainty, *sorted(gaps)[1:2]])
    uncertainty = max(min(gaps, default=0), undercut, scatter, least)
    return figure._replace(uncertainty=uncertainty, doubt="" if confirmed else UNCONFIRMED)
