"""Decides which job takes the next round, and when to stop. See docs/method.md."""

import json
import math
import random
import time
from collections.abc import Callable, Collection, Iterator, Sequence

from scalarbench.doubt import REPEATS
from scalarbench.errors import Failure
from scalarbench.native.subject import Subject
from scalarbench.timing.counter import Meter
from scalarbench.timing.disturbance import Watch
from scalarbench.timing.job import TRIES_EACH, WARM_UP, Job
from scalarbench.timing.pinning import pinned

# The default time for the figures that are needed, and then for replacing any other round. With
# the rounds between the two, that makes about ten minutes at most.
NEEDED_SECONDS, SPARE_SECONDS = 540, 15
# A needed figure gets so many good rounds before any other gets one.
FIRST_ROUNDS = 4
# How long a round waits for a quiet sample, in microseconds: if it may, and if it may not.
LONG_PATIENCE, PATIENCE = 200_000, 5_000
# A kernel that follows another of its set finds the core at the same work, and warms up this long.
FOLLOWING = 1_000
# A process takes so many calls, or so many kernels, so that it stays within its time limit.
CALLS_AT_ONCE, KERNELS_AT_ONCE = 3, 16
# Before any round, the load is read on so many CPUs in turn: one may have a busy sibling.
FIRST_LOOKS = 4
# The time between two later looks.
LOOK_SECONDS = 2


class Timer:
    def __init__(self, meter: Meter, watch: Watch) -> None:
        self.meter, self.watch = meter, watch
        with pinned() as move:
            for _ in range(FIRST_LOOKS):
                watch.look()
                move()
        self._looked = time.monotonic()

    def measure(
        self,
        jobs: Sequence[Job],
        needed: Collection[Job],
        rounds: int,
        wait: float | None,
        say: Callable[[str], None],
        enough: int = REPEATS,
    ) -> None:
        """Give each job `rounds` good rounds, unless it has `enough` from earlier runs.

        `wait` is the most time to spend on rounds that wait for a quiet core.
        """

        def is_open(job: Job) -> bool:
            if job.carried and not job.attempts and not job.mark and job.good >= enough:
                return False
            return bool(job.subject.slots) and job.tries < TRIES_EACH * rounds

        def in_doubt(job: Job) -> bool:
            return job in needed and (job.good < min(rounds, FIRST_ROUNDS) or bool(job.mark))

        def untried(job: Job) -> bool:
            return job.attempts < rounds and (job.good < rounds or bool(job.mark))

        def short(job: Job) -> bool:
            return job.good < rounds or (job.good < 2 * rounds and job.is_rough)

        def work(lacks: Callable[[Job], bool], end: float, patience: int, words: str) -> None:
            while time.monotonic() < end and (left := [j for j in jobs if is_open(j) and lacks(j)]):
                say(words.format(len(left)))
                self._pass(left, end, patience, move)

        def settle(seconds: float) -> float:
            """Work on the needed figures. Returns what is left of the time."""
            end = time.monotonic() + seconds
            # With fewer rounds than REPEATS there is no sound figure, however long one waits.
            if rounds >= REPEATS:
                work(in_doubt, end, LONG_PATIENCE, "{} left that a record or a claim needs")
            return end - time.monotonic()

        with pinned() as move:
            left = settle(NEEDED_SECONDS if wait is None else wait)
            work(untried, math.inf, PATIENCE, "{} left to take their rounds")
            start, spare = time.monotonic(), SPARE_SECONDS if wait is None else left
            work(short, start + spare, LONG_PATIENCE, "{} left to replace a round")
            # Later rounds, or a lower idle load, can put a figure in doubt again.
            settle(left - (time.monotonic() - start))

    def _pass(
        self, jobs: Sequence[Job], end: float, patience: int, move: Callable[[], None]
    ) -> None:
        """A round of each job, in a new order."""
        groups = list(_groups(random.sample(jobs, len(jobs))))
        for group in random.sample(groups, len(groups)):
            if time.monotonic() > end:
                return
            if time.monotonic() > self._looked + LOOK_SECONDS:
                self.watch.look()
                self._looked = time.monotonic()
            subject = group[0].subject
            try:
                if subject.slots and not self._round(subject, group, patience):
                    move()
            except Failure as failure:
                for slot in subject.slots.values():
                    slot.entry.status, slot.entry.detail = "failed", f"{failure} while timed"
                    slot.entry.series.clear()
                subject.slots.clear()

    def _round(self, subject: Subject, jobs: Sequence[Job], patience: int) -> bool:
        """A round of each job, in one process. Returns whether the core stayed quiet."""
        limit, warm_up = self.watch.limit, jobs[0].warm_up
        following = FOLLOWING if subject.counts and warm_up == WARM_UP else warm_up
        limits = f"{limit},{warm_up},{patience},{following}"
        arguments: list[object] = [self.meter.source, random.getrandbits(63), limits]
        for job in jobs:
            arguments += [job.name, subject.counts[job.name]] if subject.counts else [job.name]
        lines = subject.program.run("time", *arguments).splitlines()
        if len(lines) != len(jobs):
            raise Failure("exits early")
        quiet = True
        for job, result in zip(jobs, map(json.loads, lines), strict=True):
            # The driver passes over the jobs that follow one which ran out of patience.
            if not result:
                return False
            quiet = result["load"] <= limit
            job.attempts, job.tries = job.attempts + 1, job.tries + quiet
            # A counter that stands still gives no samples, and says nothing about the subject.
            if min(result["chains"]) > 0:
                taken = self.meter.round(result, job.slot.operations)
                self.watch.judge(taken, result["load"], result["steady"])
                job.slot.rounds.append(taken)
                job.taken[warm_up].append(taken)
        return quiet


def _groups(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    """Jobs that can share a process."""
    alike: dict[tuple[int, int], list[Job]] = {}
    for job in jobs:
        alike.setdefault((id(job.subject), job.warm_up), []).append(job)
    for group in alike.values():
        size = KERNELS_AT_ONCE if group[0].subject.counts else CALLS_AT_ONCE
        yield from (group[start : start + size] for start in range(0, len(group), size))
