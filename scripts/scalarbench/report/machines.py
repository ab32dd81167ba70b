"""Combines the runs of each machine into its current figures.

One rule decides what is current: on each machine the newest code of a name stands, and only the
figures and verdicts of that code count.
"""

import gc
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from scalarbench import paths, runfile, stats
from scalarbench.doubt import (
    UNSTEADY,
    is_busy,
    lowest_truth,
)
from scalarbench.operations import BY_NAME, SINGLE, TRY, VARIABLE
from scalarbench.runfile import Computer, Counter, Entry, Run
from scalarbench.stats import Figure
from scalarbench.supercop import tree, witnesses
from scalarbench.supercop.datafile import SPLIT

# The deep checks whose failure makes a figure meaningless.
LEAK_CHECKS = ("taint", "trace")
ANSWER_CHECKS = ("answers", "buffers", "rounding", "bounds", "field")
# Goes before the `machine` of the project's own runs, so that none joins a user's.
REFERENCE = "reference "


@dataclass(frozen=True, eq=False)
class Timing:
    entry: Entry
    run: Run
    operation: str
    median: float
    uncertainty: float
    disturbed: bool
    # A key of doubt.DOUBTS, or empty for a sound figure.
    doubt: str = ""

    def may_beat(self, other: "Timing") -> bool:
        """Whether it is in doubt, and might prove the lower."""
        return bool(self.doubt) and lowest_truth(self.median, self.disturbed) <= other.median


@dataclass
class Digest(Run):
    """A run whose samples have been dropped for their figures, so that hundreds fit in memory."""

    figures: list[Figure] = field(default_factory=list)


@dataclass(eq=False)
class Machine:
    """One computer, source and counter: all that may share a column."""

    # As Run.machine.
    identity: str
    host: str
    cpu: str
    source: str
    counter: Counter | None
    # Short, and unique in a report.
    label: str = ""
    runs: list[Run] = field(default_factory=list)
    # By name and operation: each compiler's timing, fastest first.
    timings: dict[tuple[str, str], list[Timing]] = field(default_factory=dict)
    # By name: its entries in the newest run that has it.
    entries: dict[str, list[Entry]] = field(default_factory=dict)
    # By name: why it must not be ranked.
    barred: dict[str, str] = field(default_factory=dict)
    # The names whose figures went when `check` met newer code.
    outdated: set[str] = field(default_factory=set)
    # By name: the verdicts of `check --deep` on its code, on the same computer.
    checks: dict[str, Entry] = field(default_factory=dict)
    # The lowest idle load of its runs. One that stayed well above it has only disturbed figures.
    idle: float = math.inf
    # By a run's identity, name and operation: the best median, even if a later run has replaced it.
    # It is None if that figure is in doubt.
    _medians: dict[tuple[int, str, str], float | None] = field(default_factory=dict)
    # SUPERCOP's figures of each name's present code, from all runs.
    _pools: witnesses.Pools = field(default_factory=witnesses.Pools)

    @property
    def computer(self) -> Computer:
        return self.identity, self.host, self.cpu

    @property
    def is_reference(self) -> bool:
        return self.identity.startswith(REFERENCE)

    @property
    def core(self) -> str:
        """The core's name where it is known, as in "Zen 3"."""
        match = re.search(r"\(([^()]+)\)$", self.cpu)
        return match[1] if match else self.cpu

    @property
    def unit(self) -> str:
        return self.counter.unit if self.counter else "cycles"

    @property
    def legend(self) -> str:
        described = self.counter.description if self.counter else "nothing was timed"
        counter = described.partition(" (no hardware counter")[0]
        harness = "SUPERCOP" if self.source == "supercop" else "scalarbench"
        where = "the project's own " * self.is_reference + self.cpu
        return f"{self.label}: measured by {harness} on {where}; medians; {counter}."

    @property
    def subtitle(self) -> str:
        """The legend, cut down to fit a chart."""
        harness = "SUPERCOP's " if self.source == "supercop" else ""
        counter = f"{harness}{self.counter.name} counter" if self.counter else "no counter"
        measured = "Reference, measured" if self.is_reference else "Measured"
        return f"{measured} on {self.cpu}; median {self.unit}; {counter}"

    def best(self, name: str, operation: str = VARIABLE.name) -> Timing | None:
        return next(iter(self.timings.get((name, operation), [])), None)

    def ranking(self, operation: str) -> list[Timing]:
        """Each name's best timing, fastest first."""
        found = [timings[0] for (_, op), timings in self.timings.items() if op == operation]
        return sorted(found, key=lambda timing: (timing.median, timing.entry.name))

    def ratio(self, timing: Timing, baseline: str, operation: str = VARIABLE.name) -> float | None:
        """To the baseline as it was in the timing's own run of `bench`, if it was sound."""
        beside = self._medians.get((id(timing.run), baseline, operation))
        current = self.best(baseline, operation)
        divisor = beside or (current and current.median)
        return timing.median / divisor if divisor else None

    def absorb(self, runs: Sequence[Run]) -> None:
        """Let each run replace what it speaks of, and only that. SUPERCOP's runs add up."""
        for each in runs:
            named = by_name(each)
            for name, entries in named.items():
                self._renew(name, {entry.code for entry in entries}, each)
            if each.source != "check":
                self._absorb(each, named)
        for name, sightings in self._pools.judged():
            for operation in (*SINGLE, TRY):
                self.timings.pop((name, operation.name), None)
            for seen in sightings:
                timing = _timing(seen.figure, seen.entry, seen.run)
                self.timings.setdefault((name, seen.figure.operation), []).append(timing)

    def _renew(self, name: str, codes: set[str], run: Run) -> None:
        """Forget the name's other code. No two runs of `bench` are known to share unknown code."""
        if old := self.entries.get(name):
            unknown = run.source == "bench" and "" in codes
            if unknown or codes.isdisjoint(entry.code for entry in old):
                self._forget(name)
                self.barred.pop(name, None)
                del self.entries[name]
                self.outdated.add(name)

    def _absorb(self, run: Run, named: dict[str, list[Entry]]) -> None:
        self.runs.append(run)
        self.entries |= named
        self.outdated -= named.keys()
        for name, entries in named.items():
            self.barred.pop(name, None)
            if cause := disqualification(entries):
                self.bar(name, cause)
        figures = run.figures if isinstance(run, Digest) else stats.figures(run)
        usable = [each for each in figures if each.name not in self.barred and each.median > 0]
        if is_busy(run.probe, self.idle):
            usable = [each._replace(disturbed=True, doubt=UNSTEADY) for each in usable]
        if run.source == "supercop":
            self._pools.add(run, usable)
        else:
            self._replace(run, usable)

    def _replace(self, run: Run, figures: list[Figure]) -> None:
        """A run of `bench` holds all rounds so far of each build that it has."""
        settings = {(entry.name, entry.compiler): entry for entry in run.entries}
        for figure in sorted(figures, key=lambda figure: (figure.median, figure.compiler)):
            key = figure.name, figure.operation
            timings = [t for t in self.timings.get(key, []) if t.entry.compiler != figure.compiler]
            timings.append(_timing(figure, settings[figure.name, figure.compiler], run))
            self.timings[key] = sorted(timings, key=lambda timing: timing.median)
            self._medians.setdefault((id(run), *key), None if figure.doubt else figure.median)

    def rerun(self) -> list[str]:
        """The arguments of each call of do-part that might confirm a figure."""
        doubted = {
            timings[0].entry.name
            for (_, operation), timings in self.timings.items()
            if timings[0].doubt and operation != TRY.name and self.source == "supercop"
        }
        return sorted({part for name in doubted for part in _parts(self.entries[name], name)})

    def bar(self, name: str, cause: str) -> None:
        self.barred[name] = cause
        self._forget(name)

    def _forget(self, name: str) -> None:
        self._pools.drop(name)
        for operation in BY_NAME:
            self.timings.pop((name, operation), None)


def _timing(figure: Figure, entry: Entry, run: Run) -> Timing:
    estimate = figure.median, figure.uncertainty, figure.disturbed, figure.doubt
    return Timing(entry, run, figure.operation, *estimate)


def _parts(entries: Sequence[Entry], name: str) -> set[str]:
    """Where the tree has a directory: its operation and its primitive, which may be a split one."""
    operation = "crypto_dh" if name.startswith("crypto_dh/") else "crypto_scalarmult"
    primitive, _, inner = name.removeprefix("crypto_dh/").partition("/")
    suffixes = {tree.split_suffix(inner) * (SPLIT in entry.facts) for entry in entries}
    return {f"{operation} {primitive}{suffix}" for suffix in suffixes}


def by_name(run: Run) -> dict[str, list[Entry]]:
    named: dict[str, list[Entry]] = {}
    for entry in run.entries:
        named.setdefault(entry.name, []).append(entry)
    return named


def disqualification(entries: Sequence[Entry]) -> str:
    """A wrong answer, crash or leak under any setting; a compile error only if under all."""
    failed = [entry for entry in entries if entry.status == "failed"]
    grave = [entry for entry in failed if not entry.detail.startswith("does not compile")]
    works = any(entry.status in ("ok", "deviates") for entry in entries)
    causes = grave or ([] if works else failed)
    return f"failed: {causes[0].detail}" if causes else ""


def load(out: Path) -> list[Run]:
    """As runfile.load_all, but without the samples, which `combine` then does not need."""
    # Runs have no cycles, and looking for some among their many rounds would double the time.
    gc.disable()
    try:
        digests = [_digest(runfile.load(path)) for path in runfile.stored(out)]
    finally:
        gc.enable()
    return sorted(digests, key=lambda run: run.date)


def reference() -> list[Run]:
    """The project's own runs."""
    return [replace(run, machine=REFERENCE + run.machine) for run in load(paths.REFERENCE)]


def _digest(run: Run) -> Run:
    digest = Digest(**vars(run), figures=stats.figures(run))
    if not stats.is_credible(digest.figures):
        digest.probe = None
    for entry in digest.entries:
        entry.series.clear()
    return digest


def combine(runs: Sequence[Run], others: Sequence[Run] = ()) -> list[Machine]:
    """From runs, oldest first. Our harness's machines lead, and the most recently used first.

    The reference comes last. `others` give no figures, but may show that a core was never idle.
    """
    machines: list[Machine] = []
    timed = [run for run in runs if run.source != "check"]
    # A run in which everything failed names no counter.
    for run in sorted(timed, key=lambda run: run.counter is None):
        if not any(_ran_on(run, machine) for machine in machines):
            machines.append(Machine(*run.computer, run.source, run.counter))
    verdicts = _verdicts(runs)
    for machine in machines:
        machine.idle = stats.idle_load(run for run in (*timed, *others) if _ran_on(run, machine))
        machine.absorb([run for run in runs if _ran_on(run, machine)])
        for name, entries in machine.entries.items():
            keys = ((machine.computer, name, entry.code) for entry in entries)
            if entry := next(filter(None, map(verdicts.get, keys)), None):
                machine.checks[name] = entry
                _bar_if_failed(machine, entry)
    machines.sort(key=lambda machine: machine.runs[-1].date, reverse=True)
    machines.sort(key=lambda machine: (machine.is_reference, machine.source))
    _label(machines)
    return machines


def _bar_if_failed(machine: Machine, entry: Entry) -> None:
    # Other people's code is timed, as in `bench`, even where it deviates on hard inputs.
    for check in LEAK_CHECKS + (ANSWER_CHECKS if entry.kind == "implementation" else ()):
        if entry.checks.get(check, "").startswith("fail"):
            machine.bar(entry.name, f"failed the deep check {check}{entry.checks[check][4:]}")


def checked(runs: Sequence[Run]) -> dict[Computer, dict[str, Entry]]:
    """By computer and name: the verdicts on the newest code that any of its runs has."""
    newest: dict[tuple[Computer, str], set[str]] = {}
    for run in (run for run in runs if run.source != "supercop"):
        for name, entries in by_name(run).items():
            newest[run.computer, name] = {entry.code for entry in entries}
    found: dict[Computer, dict[str, Entry]] = {}
    for (computer, name, code), entry in _verdicts(runs).items():
        if code in newest[computer, name]:
            found.setdefault(computer, {})[name] = entry
    return found


def _verdicts(runs: Sequence[Run]) -> dict[tuple[Computer, str, str], Entry]:
    """By computer, name and code: each check's newest verdict. A skip replaces no verdict."""
    found: dict[tuple[Computer, str, str], Entry] = {}
    for run in runs:
        for entry in run.entries if run.source == "check" else ():
            old = found.get(key := (run.computer, entry.name, entry.code), entry)
            skipped = {check for check, text in entry.checks.items() if text.startswith("skipped")}
            checks = old.checks | entry.checks | {c: old.checks[c] for c in skipped & {*old.checks}}
            found[key] = replace(entry, checks=checks, facts=old.facts | entry.facts)
    return found


def _ran_on(run: Run, machine: Machine) -> bool:
    source = "bench" if run.source == "check" else run.source
    counter = run.counter is None or run.counter.name == (machine.counter and machine.counter.name)
    return (run.computer, source) == (machine.computer, machine.source) and counter


def _label(machines: Sequence[Machine]) -> None:
    """The core's name, with as much more as it takes to tell two machines apart."""
    parts = [
        ["Reference"] * m.is_reference + [m.core] + ["SUPERCOP"] * (m.source == "supercop")
        for m in machines
    ]
    extras = [
        (m.host, m.counter.name if m.counter else "untimed", m.cpu, m.identity[-4:] or "older runs")
        for m in machines
    ]
    for level in range(4):
        labels = [tuple(each) for each in parts]
        for label, own, extra in zip(labels, parts, extras, strict=True):
            rivals = {e[level] for other, e in zip(labels, extras, strict=True) if other == label}
            if len(rivals) > 1:
                own.append(extra[level])
    for machine, own in zip(machines, parts, strict=True):
        machine.label = ", ".join(own)
