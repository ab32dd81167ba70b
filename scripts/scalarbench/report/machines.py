"""Combines the runs of each machine into its current figures."""

import gc
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from scalarbench import runfile, stats
from scalarbench.doubt import (
    TOLERANCE,
    UNSTEADY,
    is_busy,
)
from scalarbench.operations import SINGLE, TRY, VARIABLE
from scalarbench.runfile import Counter, Entry, Run
from scalarbench.stats import Figure
from scalarbench.supercop import tree, witnesses
from scalarbench.supercop.datafile import SPLIT, UNKNOWN_CPU

# The deep checks whose failure makes a figure meaningless.
LEAK_CHECKS = ("taint", "trace")
ANSWER_CHECKS = ("answers", "buffers", "rounding", "bounds", "field")
# A busy sibling thread slows code down by this factor at most.
WORST_SLOWDOWN = 3


@dataclass(frozen=True, eq=False)
class Timing:
    entry: Entry
    run: Run
    median: float
    uncertainty: float
    disturbed: bool
    # A key of doubt.DOUBTS, or empty for a sound figure.
    doubt: str = ""

    def may_beat(self, other: "Timing") -> bool:
        """Whether it is in doubt, and might prove the lower. A disturbed figure reads too high."""
        slowdown = WORST_SLOWDOWN if self.disturbed else 1
        return bool(self.doubt) and self.median <= other.median * slowdown


@dataclass
class Digest(Run):
    """A run whose samples have been dropped for their figures, so that hundreds fit in memory."""

    figures: list[Figure] = field(default_factory=list)


@dataclass(eq=False)
class Machine:
    """One host, CPU, source and counter: all that may share a column."""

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
    # By name: the verdicts of `check --deep` on the same host and CPU.
    checks: dict[str, Entry] = field(default_factory=dict)
    # The lowest idle load of its runs. One that stayed well above it has only disturbed figures.
    idle: float = math.inf
    # By a run's identity, name and operation: the best median, even if a later run has replaced it.
    # It is None if that figure is in doubt.
    _medians: dict[tuple[int, str, str], float | None] = field(default_factory=dict)
    # SUPERCOP's figures of each name's present code, from all runs.
    _pools: witnesses.Pools = field(default_factory=witnesses.Pools)
    # By a run's identity: the names of which it had a figure in doubt.
    _doubted: dict[int, set[str]] = field(default_factory=dict)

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
        return f"{self.label}: measured by {harness} on {self.cpu}; medians; {counter}."

    @property
    def subtitle(self) -> str:
        """The legend, cut down to fit a chart."""
        harness = "SUPERCOP's " if self.source == "supercop" else ""
        counter = f"{harness}{self.counter.name} counter" if self.counter else "no counter"
        return f"Measured on {self.cpu}; median {self.unit}; {counter}"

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

    def absorb(self, run: Run, *newer: Run) -> None:
        """Let each run replace what it speaks of, and only that. SUPERCOP's runs add up."""
        for each in (run, *newer):
            self._absorb(each)
        for name, sightings in self._pools.judged():
            for operation in (*SINGLE, TRY):
                self.timings.pop((name, operation.name), None)
            for seen in sightings:
                timing = _timing(seen.figure, seen.entry, seen.run)
                self.timings.setdefault((name, seen.figure.operation), []).append(timing)

    def _absorb(self, run: Run) -> None:
        self.runs.append(run)
        named = by_name(run)
        self.entries |= named
        for name, entries in named.items():
            self.barred.pop(name, None)
            if cause := disqualification(entries):
                self.bar(name, cause)
        figures = run.figures if isinstance(run, Digest) else stats.figures(run)
        usable = [each for each in figures if each.name not in self.barred and each.median > 0]
        if is_busy(run.probe, self.idle):
            usable = [each._replace(disturbed=True, doubt=UNSTEADY) for each in usable]
        self._doubted[id(run)] = {figure.name for figure in usable if figure.doubt}
        if run.source == "supercop":
            self._pools.add(run, usable)
        else:
            self._replace(run, usable, named)

    def _replace(self, run: Run, figures: list[Figure], named: dict[str, list[Entry]]) -> None:
        settings = {(entry.name, entry.compiler): entry for entry in run.entries}
        fresh: dict[tuple[str, str], list[Timing]] = {}
        for figure in sorted(figures, key=lambda figure: (figure.median, figure.compiler)):
            timing = _timing(figure, settings[figure.name, figure.compiler], run)
            fresh.setdefault((figure.name, figure.operation), []).append(timing)
            sound = None if figure.doubt else figure.median
            self._medians.setdefault((id(run), figure.name, figure.operation), sound)
        for key, timings in fresh.items():
            tried = {entry.compiler for entry in named[key[0]]}
            current = {timing.entry.compiler: timing for timing in timings}
            for old in self.timings.get(key, []):
                compiler = old.entry.compiler
                stands = compiler not in tried or _outlasts(old, current.get(compiler))
                if stands and not old.doubt and _same_code(old, run, tried):
                    current[compiler] = old
            self.timings[key] = sorted(current.values(), key=lambda timing: timing.median)

    def rerun(self) -> list[str]:
        """The arguments of each call of do-part that might confirm a figure."""
        doubted = {
            timings[0].entry.name
            for (_, operation), timings in self.timings.items()
            if timings[0].doubt and operation != TRY.name and self.source == "supercop"
        }
        return sorted({part for name in doubted for part in _parts(self.entries[name], name)})

    def standing(self, run: Run) -> list[str]:
        """A run's warnings, less those about figures that other runs have all made good."""
        best = (timings[0] for timings in self.timings.values())
        left = {timing.entry.name for timing in best if timing.doubt and timing.run is run}
        doubted = self._doubted[id(run)]

        def stands(warning: str) -> bool:
            named = doubted & set(re.findall(r"[^\s,]*[^\s,.]", warning))
            return not named or bool(left if re.search(r"and \d+ more", warning) else left & named)

        return list(filter(stands, run.warnings))

    def bar(self, name: str, cause: str) -> None:
        self.barred[name] = cause
        self._pools.drop(name)
        self.timings = {key: value for key, value in self.timings.items() if key[0] != name}


def _timing(figure: Figure, entry: Entry, run: Run) -> Timing:
    return Timing(entry, run, figure.median, figure.uncertainty, figure.disturbed, figure.doubt)


def _parts(entries: Sequence[Entry], name: str) -> set[str]:
    """Where the tree has a directory: its operation and its primitive, which may be a split one."""
    operation = "crypto_dh" if name.startswith("crypto_dh/") else "crypto_scalarmult"
    primitive, _, inner = name.removeprefix("crypto_dh/").partition("/")
    suffixes = {tree.split_suffix(inner) * (SPLIT in entry.facts) for entry in entries}
    return {f"{operation} {primitive}{suffix}" for suffix in suffixes}


def _same_code(timing: Timing, run: Run, tried: set[str]) -> bool:
    """Whether an older figure is of the code that `run` built with the settings `tried`."""
    known = run.source == "bench" and not run.commit.endswith(("-dirty", "unknown"))
    entry = timing.entry
    # A peer gives its version in place of a setting. Nothing is known of a user's directory.
    same = entry.compiler in tried if entry.kind == "peer" else entry.kind != "foreign"
    versions = timing.run.compilers.items()
    upgraded = any(run.compilers.get(label, version) != version for label, version in versions)
    return known and same and not upgraded and timing.run.commit == run.commit


def _outlasts(old: Timing, new: Timing | None) -> bool:
    """A sound figure stands against one in doubt, unless that shows the code to be faster."""
    return bool(new and new.doubt and old.median <= new.median * (1 + TOLERANCE))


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


def _digest(run: Run) -> Run:
    digest = Digest(**vars(run), figures=stats.figures(run))
    if not stats.is_credible(digest.figures):
        digest.probe = None
    for entry in digest.entries:
        entry.series.clear()
    return digest


def combine(runs: Sequence[Run], others: Sequence[Run] = ()) -> list[Machine]:
    """From runs, oldest first. Our harness's machines lead, and the most recently used first.

    `others` give no figures, but may show that a run's core was never idle.
    """
    machines: dict[tuple[str, str, str, str], Machine] = {}
    timed = [run for run in runs if run.source != "check"]
    # A run in which everything failed names no counter, and SUPERCOP's not even a CPU.
    for run in sorted(timed, key=lambda run: run.counter is None):
        if run.counter or not any(_ran_on(run, machine) for machine in machines.values()):
            key = run.host, run.cpu, run.source, run.counter.name if run.counter else ""
            machines.setdefault(key, Machine(run.host, run.cpu, run.source, run.counter))
    verdicts = checked(runs)
    for machine in machines.values():
        machine.idle = stats.idle_load(run for run in (*timed, *others) if _ran_on(run, machine))
        machine.absorb(*(run for run in timed if _ran_on(run, machine)))
        machine.checks = verdicts.get((machine.host, machine.cpu), {})
        for name, entry in machine.checks.items():
            # Other people's code is timed, as in `bench`, even where it deviates on hard inputs.
            for check in LEAK_CHECKS + (ANSWER_CHECKS if entry.kind == "implementation" else ()):
                if name in machine.entries and entry.checks.get(check, "").startswith("fail"):
                    machine.bar(name, f"failed the deep check {check}{entry.checks[check][4:]}")
    order = sorted(machines.values(), key=lambda machine: machine.runs[-1].date, reverse=True)
    order.sort(key=lambda machine: machine.source)
    _label(order)
    return order


def checked(runs: Sequence[Run]) -> dict[tuple[str, str], dict[str, Entry]]:
    """By host and CPU, then by name: each check's newest verdict. A skip replaces no verdict."""
    found: dict[tuple[str, str], dict[str, Entry]] = {}
    for run in runs:
        for entry in run.entries if run.source == "check" else ():
            named = found.setdefault((run.host, run.cpu), {})
            old = named.get(entry.name, entry)
            skipped = {check for check, text in entry.checks.items() if text.startswith("skipped")}
            checks = old.checks | entry.checks | {c: old.checks[c] for c in skipped & {*old.checks}}
            named[entry.name] = replace(entry, checks=checks, facts=old.facts | entry.facts)
    return found


def _ran_on(run: Run, machine: Machine) -> bool:
    if (run.host, run.source) != (machine.host, machine.source):
        return False
    if run.counter is None:
        return run.cpu in (machine.cpu, UNKNOWN_CPU)
    return (run.cpu, run.counter.name) == (machine.cpu, machine.counter and machine.counter.name)


def _label(machines: Sequence[Machine]) -> None:
    """The core's name, with as much more as it takes to tell two machines apart."""
    parts = [[m.core, *(["SUPERCOP"] if m.source == "supercop" else [])] for m in machines]
    extras = [(m.host, m.counter.name if m.counter else "untimed", m.cpu) for m in machines]
    for level in range(3):
        labels = [tuple(each) for each in parts]
        for label, own, extra in zip(labels, parts, extras, strict=True):
            rivals = {e[level] for other, e in zip(labels, extras, strict=True) if other == label}
            if len(rivals) > 1:
                own.append(extra[level])
    for machine, own in zip(machines, parts, strict=True):
        machine.label = ", ".join(own)
