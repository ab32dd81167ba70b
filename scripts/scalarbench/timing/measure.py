"""Times checked programs in interleaved rounds, a new process each. See docs/method.md."""

import contextlib
import itertools
import json
import math
import os
import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scalarbench import stats
from scalarbench.doubt import (
    LOAD_SLACK,
    REPEATS,
    TOLERANCE,
    UNSTEADY,
    counted,
)
from scalarbench.errors import Failure
from scalarbench.native import compiling, cpu
from scalarbench.native.program import Program
from scalarbench.native.subject import Slot, Subject
from scalarbench.native.toolchain import Setting
from scalarbench.runfile import Counter, Round, Run

LOAD_READINGS = 10_000
# The idle load of drivers/core.h's loops is a constant of a core's design. These were measured
# with the time-stamp counter.
IDLE_LOADS = {"Ice Lake": 0.636, "Zen 3": 0.539, "Zen 5": 0.477}
# Before any round, the load is read on so many CPUs in turn: one may have a busy sibling.
FIRST_LOOKS = 4
# Readings of the chain that are this close were taken at the same clock rate.
CLOCK_DRIFT = 0.015
# The usual warm-up, and the one that shows whether the usual one is enough, in microseconds.
WARM_UP, LONG_WARM_UP = 4_000, 25_000
# How long a round waits for a quiet sample: at first, and when it replaces another.
PATIENCE, LONG_PATIENCE = 5_000, 80_000
# The whole time for all rounds, with replacements: this much, and this much for each round wanted.
# Replacements get the first of the two in any case.
RETRY_SECONDS, RETRY_SECONDS_EACH = 10, 0.004
# Jobs with fewer good rounds than this come first, and have this much in place of RETRY_SECONDS.
MIN_ROUNDS, RESCUE_SECONDS = 4, 50
# For three runs to agree within 1%, a figure's interval must be about this narrow.
PRECISION = 0.004
# Replacements go round so many programs at a time, so that a busy machine finishes some figures.
PROGRAMS_AT_ONCE = 12
# A job is given up when a quiet core has not made it steady in so many tries for each round wanted.
TRIES_EACH = 6
# The least time between two looks at the core's idle load.
LOOK_SECONDS = 2
# A process takes so many jobs at most, so that a busy CPU is soon left.
JOBS_AT_ONCE = 3
# The hardware counter is used if it passes one of so many tests.
COUNTER_TESTS = 5
# Linux lets a process count its own cycles in user mode at level 2; Debian and Ubuntu go higher.
ALLOW_COUNTER = "sudo sysctl kernel.perf_event_paranoid=2"
PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")


def scaled_counter(abi: str, reason: str) -> Counter:
    name, source = ("tsc", "time-stamp") if abi == "amd64" else ("cntvct", "generic timer")
    description = f"{source} ticks scaled to core cycles (no hardware counter: {reason})"
    return Counter(f"{name}-scaled", "cycles", description)


@contextlib.contextmanager
def pinned() -> Iterator[Callable[[], None]]:
    """Keep this thread and its children on one CPU. Gives a function that moves on to another.

    It starts on the last allowed CPU, since the first takes more interrupts. Where the cores
    differ, as on Intel's hybrid parts, only the fastest kind is used.
    """
    allowed = os.sched_getaffinity(0)
    top = max(map(cpu.top_frequency, allowed))
    fastest = [number for number in allowed if cpu.top_frequency(number) == top]
    turns = itertools.cycle(sorted(fastest, reverse=True))

    def move() -> None:
        os.sched_setaffinity(0, {next(turns)})

    move()
    try:
        yield move
    finally:
        os.sched_setaffinity(0, allowed)


@dataclass
class Job:
    """One operation of one subject, and what its rounds have shown so far."""

    name: str
    slot: Slot
    # The rounds that had the long warm-up.
    patient: list[Round] = field(default_factory=list)
    # How many of its rounds ended on a quiet core, whether they count or not.
    tries: int = 0

    def lacks(self, rounds: int, precision: float = math.inf) -> bool:
        """Rounds that disagree, or leave a wider interval, are taken up to twice as often."""
        if self.tries >= TRIES_EACH * rounds:
            return False
        good = len(counted(self.slot.rounds))
        if good >= 2 * rounds or good < rounds:
            return good < rounds
        doubt = stats.estimate(self.slot.rounds).doubt
        return (
            doubt == UNSTEADY if doubt else stats.estimate(self.slot.rounds).uncertainty > precision
        )

    @property
    def is_restless(self) -> bool:
        """Whether it is the job, and not the machine, that keeps its figure unsteady."""
        enough = self.tries >= TRIES_EACH * REPEATS
        return enough and stats.estimate(self.slot.rounds).doubt == UNSTEADY

    @property
    def warm_up(self) -> int:
        """A slow start may be a plateau, where samples look level. A longer run finds its end."""
        quiet = [taken for taken in self.slot.rounds if not taken.disturbed]
        long = [r.level for r in quiet if any(r is other for other in self.patient)]
        usual = [r.level for r in quiet if all(r is not other for other in self.patient)]
        if not long or not usual:
            return WARM_UP if long else LONG_WARM_UP
        enough = statistics.median(usual) <= statistics.median(long) * (1 + TOLERANCE / 2)
        return WARM_UP if enough else LONG_WARM_UP


@dataclass(frozen=True)
class _Goal:
    """So many good rounds of each job of a subject."""

    subject: Subject
    jobs: list[Job]
    rounds: int
    precision: float = PRECISION

    @property
    def lacking(self) -> list[Job]:
        return [job for job in self.jobs if job.lacks(self.rounds, self.precision)]


class Timer:
    """The counter that works here, and what is known of the core's idle load."""

    def __init__(self, setting: Setting, earlier: Sequence[Run] = ()) -> None:
        """`earlier` are runs of this machine. They expose a sibling that is never idle now."""
        self.loads = Program(
            compiling.link([compiling.driver(setting, "loads.c", "timing.c")], setting)
        )
        self.idle = math.inf
        # The names with a job that a quiet core did not make steady.
        self.restless: set[str] = set()
        self.taken: list[tuple[Round, float, bool]] = []
        self._looked = -math.inf
        # The seconds spent on rounds that ended on a busy core.
        self._lost = 0.0
        self.source = "perf"
        self.counter = Counter("perf", "cycles", "core cycles from perf's hardware counter")
        # What the user can do to get the hardware counter, if anything.
        self.advice = ""
        if reason := self._test_counter():
            self.source, self.counter = "ticks", scaled_counter(cpu.abi(), reason)
            if "Permission denied" in reason and _is_paranoid():
                self.advice = f"To allow the hardware counter: {ALLOW_COUNTER}"
        self._known_idle = stats.idle_load(earlier)
        if self.source == "ticks":
            self._known_idle = min(self._known_idle, IDLE_LOADS.get(cpu.core(), math.inf))

    def measure(
        self,
        subjects: Sequence[Subject],
        rounds: int,
        advance: Callable[[], None],
        wait: float | None = None,
    ) -> None:
        """Give each entry `rounds` rounds; then replace those that do not count, for `wait` s."""
        goals = [
            _Goal(subject, [Job(name, slot) for name, slot in subject.slots.items()], rounds)
            for subject in _by_urgency(subjects)
        ]
        try:
            with pinned() as move:
                for _ in range(FIRST_LOOKS):
                    self._look()
                    move()
            with pinned() as move:
                self._reach(goals, rounds, advance, wait, move)
        finally:
            jobs = [job for goal in goals for job in goal.jobs]
            self.restless = {job.slot.entry.name for job in jobs if job.is_restless}
            for job in jobs:
                _drop_surplus(job.slot.rounds, rounds)

    @property
    def probe(self) -> float | None:
        """The idle load to store: the one that the good rounds were held to, if there are any."""
        load = self.idle if all(taken.disturbed for taken, _, _ in self.taken) else self._reference
        return load if math.isfinite(load) else None

    @property
    def _reference(self) -> float:
        return self.idle if self.idle <= self._known_idle * LOAD_SLACK else self._known_idle

    @property
    def _limit(self) -> float:
        return self._reference * LOAD_SLACK

    def _test_counter(self) -> str:
        """Why the hardware counter cannot be used; empty if it can."""
        for _ in range(COUNTER_TESTS):
            try:
                with pinned():
                    self.loads.run("perf", 0, 0, 0)
                return ""
            except Failure as failure:
                reason = str(failure)
        return reason

    def _reach(
        self,
        goals: Sequence[_Goal],
        rounds: int,
        advance: Callable[[], None],
        wait: float | None,
        move: Callable[[], None],
    ) -> None:
        start, self._lost = time.monotonic(), 0.0
        due = start + RETRY_SECONDS_EACH * rounds * sum(len(goal.jobs) for goal in goals)
        for number in range(1, rounds + 1):
            self._pass(goals, move)
            advance()
            swamped = self._lost > max(RETRY_SECONDS, (time.monotonic() - start) / 2)
            if swamped and wait is None and number >= REPEATS:
                break
        now = time.monotonic()
        rescue = end = max(now, due) + RETRY_SECONDS if wait is None else now + wait
        # With fewer rounds than REPEATS there is no sound figure, however long one waits.
        if wait is None and rounds >= REPEATS:
            rescue = max(end, due + RESCUE_SECONDS)
        needs = [
            _Goal(goal.subject, goal.jobs, min(rounds, least), precision)
            for least, precision in ((REPEATS, math.inf), (MIN_ROUNDS, PRECISION))
            for goal in goals
        ]
        self._replace(needs, move, rescue)
        self._replace(goals, move, end)

    def _replace(self, goals: Sequence[_Goal], move: Callable[[], None], end: float) -> None:
        """Work on the first few goals that are not met, until all are or the time is up."""
        waiting = iter(goals)
        current: list[_Goal] = []
        while time.monotonic() < end:
            unmet = (goal for goal in itertools.chain(current, waiting) if goal.lacking)
            if not (current := list(itertools.islice(unmet, PROGRAMS_AT_ONCE))):
                return
            self._pass(current, move, end)

    def _pass(
        self, goals: Sequence[_Goal], move: Callable[[], None], end: float | None = None
    ) -> None:
        """One round of each job that still needs one, in a new order.

        A pass that has a time to `end` by is patient: its rounds wait for a quiet moment.
        """
        if not end or time.monotonic() > self._looked + LOOK_SECONDS:
            self._look()
        for goal in random.sample(goals, len(goals)):
            if end and time.monotonic() > end:
                break
            try:
                for group in _groups(goal.lacking):
                    start = time.monotonic()
                    if not self._round(goal.subject, group, LONG_PATIENCE if end else PATIENCE):
                        self._lost += time.monotonic() - start
                        move()
            except Failure as failure:
                for job in goal.jobs:
                    job.slot.entry.status = "failed"
                    job.slot.entry.detail = f"{failure} while timed"
                    job.slot.entry.series.clear()
                goal.subject.slots.clear()
                goal.jobs.clear()

    def _look(self) -> None:
        """Read the idle load. If it is lower than before, earlier rounds are judged again."""
        limit, loads = self._limit, self.loads.run(self.source, 0, 0, LOAD_READINGS).split()
        self.idle = min(self.idle, _idle(sorted(map(float, loads))))
        if self._limit != limit:
            for taken, load, steady in self.taken:
                taken.disturbed = load > self._limit or not steady
        self._looked = time.monotonic()

    def _round(self, subject: Subject, jobs: Sequence[Job], patience: int) -> bool:
        """A round of each job, in one process. Returns whether the core was quiet in the end."""
        limit, warm_up = self._limit, jobs[0].warm_up
        limits = f"{limit},{warm_up},{patience}"
        arguments: list[object] = [self.source, random.getrandbits(63), limits]
        for job in jobs:
            arguments += [job.name, subject.counts[job.name]] if subject.counts else [job.name]
        lines = subject.program.run("time", *arguments).splitlines()
        if len(lines) != len(jobs):
            raise Failure("exits early")
        results = [json.loads(line) for line in lines]
        for job, result in zip(jobs, results, strict=True):
            # A counter that stands still gives no samples, and says nothing about the subject.
            if min(result["chains"]) > 0:
                taken = self._scaled(result, job.slot.operations)
                taken.disturbed = result["load"] > limit or not result["steady"]
                self.taken.append((taken, result["load"], result["steady"]))
                job.slot.rounds.append(taken)
                job.tries += result["load"] <= limit
                job.patient += [taken] * (warm_up == LONG_WARM_UP)
        return bool(results[-1]["load"] <= limit)

    def _scaled(self, result: dict[str, Any], operations: int) -> Round:
        """A sample from another clock rate than the round's usual one is converted to that."""
        samples, chains, cycles = result["samples"], result["chains"], 1.0
        if self.source != "perf":
            # A counter may move in coarse steps, so the readings at one rate are averaged.
            rates = [
                statistics.fmean(c for c in chains if abs(c - own) <= CLOCK_DRIFT * own + 1)
                for own in chains
            ]
            usual = statistics.median_low(rates)
            samples = [round(s * usual / rate) for s, rate in zip(samples, rates, strict=True)]
            cycles = result["chain_cycles"] / usual
        return Round(samples, float(f"{cycles / operations:.6g}"))


def _idle(loads: Sequence[float]) -> float:
    """The lowest load that a hundredth of the sorted readings share.

    A stall in the chain makes a reading too low, but such readings scatter.
    """
    pairs = zip(loads, loads[len(loads) // 100 :], strict=False)
    return next((high for low, high in pairs if high <= low * 1.01), math.inf)


def _by_urgency(subjects: Sequence[Subject]) -> list[Subject]:
    """Curve by curve, those with other people's code first; and then the kernels."""
    curves: dict[tuple[bool, str], list[Subject]] = {}
    rivalled = set()
    for subject in subjects:
        for slot in itertools.islice(subject.slots.values(), 1):
            key = bool(subject.counts), slot.entry.name.partition("/")[0]
            curves.setdefault(key, []).append(subject)
            if slot.entry.kind in ("peer", "foreign"):
                rivalled.add(key)
    order = sorted(curves, key=lambda key: (key[0], key not in rivalled))
    return [subject for key in order for subject in curves[key]]


def _groups(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    """Jobs that can share a process."""
    by_warm_up: dict[int, list[Job]] = {}
    for job in jobs:
        by_warm_up.setdefault(job.warm_up, []).append(job)
    for alike in by_warm_up.values():
        for start in range(0, len(alike), JOBS_AT_ONCE):
            yield alike[start : start + JOBS_AT_ONCE]


def _is_paranoid() -> bool:
    return int(PARANOID.read_text()) > 2


def _drop_surplus(rounds: list[Round], wanted: int) -> None:
    """Disturbed rounds are stored only as far as they stand in for good ones."""
    disturbed = [taken for taken in rounds if taken.disturbed]
    missing = max(0, wanted - (len(rounds) - len(disturbed)))
    surplus = {id(taken) for taken in sorted(disturbed, key=lambda r: r.level)[missing:]}
    rounds[:] = [taken for taken in rounds if id(taken) not in surplus]
