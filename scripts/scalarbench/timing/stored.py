"""Finds the rounds that earlier runs took of the same code on the same machine."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scalarbench import runfile, schema
from scalarbench.runfile import Entry, Round, Run
from scalarbench.timing.job import Job


def rounds(out: Path, now: Run, jobs: Sequence[Job]) -> Iterator[tuple[Job, Round, float]]:
    """Each undisturbed round of the newest run that has the job, with that run's idle load.

    That run has in turn taken over those of the one before it.
    """
    wanted = {(*_build(job.slot.entry, now), job.slot.operation): job for job in jobs}
    codes = {job.slot.entry.code for job in jobs} - {""}
    for run in runfile.history(out, now, codes):
        counters = {each.counter and each.counter.name for each in (run, now)}
        if run.computer != now.computer or len(counters) > 1 or not run.probe:
            continue
        for entry in (entry for entry in run.entries if entry.code in codes):
            for operation, series in entry.series.items():
                good = [taken for taken in series if not taken.disturbed]
                if good and (job := wanted.pop((*_build(entry, run), operation), None)):
                    yield from ((job, taken, run.probe) for taken in good)
        codes &= {job.slot.entry.code for job in wanted.values()}


def _build(entry: Entry, run: Run) -> tuple[str, str, str, str | None]:
    return schema.as_json(entry.name), entry.code, entry.compiler, run.compilers.get(entry.compiler)
