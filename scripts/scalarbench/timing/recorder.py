"""One run of `bench` as it grows: its jobs, with their rounds from earlier runs and from now."""

import functools
from collections.abc import Sequence
from pathlib import Path

from scalarbench import runfile
from scalarbench.native import provenance
from scalarbench.native.toolchain import Setting
from scalarbench.pipeline.prepare import Outcome
from scalarbench.runfile import Run
from scalarbench.terminal import console
from scalarbench.timing import counter, noise, stored
from scalarbench.timing.disturbance import Watch
from scalarbench.timing.job import Job
from scalarbench.timing.schedule import Timer

# So many stored runs show how idle this machine's core can be.
EARLIER_RUNS = 5


class Recorder:
    def __init__(self, settings: Sequence[Setting], out: Path, fresh: bool) -> None:
        self.settings, self.out, self.fresh = settings, out, fresh
        self.outcomes: list[Outcome] = []
        self.jobs: list[Job] = []
        blank = self.run()
        newest = runfile.newest(out, blank, EARLIER_RUNS)
        self.earlier = [run for run in newest if run.computer == blank.computer]

    @functools.cached_property
    def timer(self) -> Timer:
        """The counter is chosen once, and only if there is something to time."""
        meter = counter.choose(self.settings[0])
        return Timer(meter, Watch(meter, self.earlier))

    def add(self, outcomes: Sequence[Outcome]) -> None:
        subjects = [outcome.subject for outcome in outcomes if outcome.subject]
        jobs = [Job(subject, *item) for subject in subjects for item in subject.slots.items()]
        self.outcomes += outcomes
        self.jobs += jobs
        for job, taken, load in () if self.fresh else stored.rounds(self.out, self.run(), jobs):
            self.timer.watch.judge(taken, load)
            job.carried.append(taken)
            job.slot.rounds.append(taken)

    def measure(
        self, jobs: Sequence[Job], needed: Sequence[Job], rounds: int, wait: int | None, enough: int
    ) -> None:
        if jobs:
            with console.status("Timing figures") as say:
                self.timer.measure(jobs, set(needed), rounds, wait, say, enough)

    def run(self) -> Run:
        entries = [entry for outcome in self.outcomes for entry in outcome.entries]
        settings = [*self.settings, *(outcome.setting for outcome in self.outcomes)]
        run = provenance.new_run("bench", settings, entries)
        if self.jobs:
            run.counter, run.probe = self.timer.meter.counter, self.timer.watch.probe
        return run

    def close(self, rounds: int) -> Run:
        """The run to store."""
        jobs = [job for job in self.jobs if job.subject.slots]
        restless = {job.slot.entry.name for job in jobs if job.is_restless}
        for job in jobs:
            job.close(rounds)
        run = self.run()
        run.warnings = noise.warnings(run, self.earlier, restless)
        return run
