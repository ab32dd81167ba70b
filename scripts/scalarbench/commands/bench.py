import dataclasses
import functools
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from scalarbench import runfile
from scalarbench.commands import report
from scalarbench.doubt import REPEATS, is_busy
from scalarbench.errors import UserError
from scalarbench.native import catalog, library, toolchain
from scalarbench.native.catalog import Implementation
from scalarbench.operations import VARIABLE
from scalarbench.pipeline import prepare
from scalarbench.pipeline.targets import Target, choose, select
from scalarbench.report.tables import needs, tablefile
from scalarbench.runfile import Run
from scalarbench.stats import YARDSTICK
from scalarbench.terminal import console, display, options, peers
from scalarbench.timing import noise
from scalarbench.timing.recorder import Recorder

ROUNDS = 6
FIRST_LOOK_ROUNDS, FIRST_LOOK_WAIT = 3, 3


@click.command("bench")
@options.patterns
@options.directories
@peers.option
@options.compilers
@options.out
@click.option(
    "--rounds",
    type=click.IntRange(1, 1000),
    help=f"Undisturbed rounds to take of each figure, each in a new process. Default: {ROUNDS}.",
)
@click.option(
    "--wait",
    type=click.IntRange(0, 86400),
    metavar="SECONDS",
    help="The most time to wait for a quiet core. Default: up to ten minutes, if figures need it.",
)
@click.option("--fresh", is_flag=True, help="Take no rounds over from earlier runs.")
@click.option("--each-compiler", is_flag=True, help="Print a row for each compiler setting.")
@click.option("--kernels", is_flag=True, help="Print the kernels' figures, as well as saving them.")
@click.option("--report", "then_report", is_flag=True, help="End with `scalarbench report`.")
def command(
    patterns: tuple[str, ...],
    directories: tuple[Path, ...],
    cc: tuple[str, ...],
    cflags: tuple[str, ...],
    all_flags: bool,
    out: Path,
    rounds: int | None,
    fresh: bool,
    each_compiler: bool,
    then_report: bool,
    kernels: bool,
    wait: int | None,
) -> None:
    """Check implementations, time those that are right, and save the run."""
    targets = _with_peers(choose(patterns, directories))
    # No record or claim needs the library, which is slow to build.
    targets = [t for t in targets if patterns or t not in library.rows()]
    settings = toolchain.settings(cc, cflags, all_flags)
    runfile.require_writable(out)
    is_needed = needs.named if patterns else needs.of(tablefile.load(out))
    build = functools.partial(
        prepare.prepare, settings=settings, declared=not (cflags or all_flags)
    )
    recorder = Recorder(settings, out, fresh)

    # The whole suite takes minutes to build, so X25519 comes first and is shown at once.
    early = [] if patterns else [t for t in targets if t.name.startswith("curve25519/")]
    first_load = None
    if early:
        recorder.add(build(early))
        first_load = _first_look(recorder, min(rounds or ROUNDS, FIRST_LOOK_ROUNDS))
    recorder.add(build([t for t in targets if t not in early]))

    needed = [j for j in recorder.jobs if is_needed(j.slot.entry, j.slot.operation)]
    interrupted = False
    try:
        recorder.measure(recorder.jobs, needed, rounds or ROUNDS, wait, rounds or REPEATS)
    except KeyboardInterrupt:
        if not any(job.attempts for job in recorder.jobs):
            raise
        interrupted = True
    run = recorder.close(rounds or ROUNDS)
    if interrupted:
        run.warnings = [noise.INTERRUPTED]
    try:
        path = _save(run, out)
    finally:
        display.timings(run, each_compiler, kernels or _asks_for_kernels(patterns, targets))
        display.problems(run.entries)
    if run.probe and is_busy(first_load, run.probe):
        console.sentence(noise.BUSY_FIRST_LOOK, "yellow")
    if run.counter and recorder.timer.meter.advice:
        console.say(recorder.timer.meter.advice)
    if kept := sum(bool(job.carried) and not job.attempts for job in recorder.jobs):
        console.sentence(f"{kept} figures were sound in earlier runs; --fresh times them again.")
    console.say(f"Saved {path}")
    if then_report and not interrupted:
        report.finish(run, out)
    else:
        for warning in run.warnings:
            console.sentence(warning, "yellow")
    if interrupted:
        raise click.Abort
    sys.exit(any(entry.status == "failed" for entry in run.entries))


def _with_peers(targets: list[Target]) -> list[Target]:
    """The yardstick and the peers of each chosen primitive are always timed."""
    primitives = {t.primitive for t in targets if isinstance(t, Implementation)}
    rivals = [p for p in catalog.peers() if p.name == YARDSTICK or p.primitive in primitives]
    return targets + [peer for peer in rivals if peer not in targets]


def _asks_for_kernels(patterns: Sequence[str], targets: Sequence[Target]) -> bool:
    """Whether some pattern matches nothing else."""
    matches = (select(targets, [pattern]) for pattern in patterns)
    return any(not any(isinstance(t, Implementation) for t in found) for found in matches)


def _first_look(recorder: Recorder, rounds: int) -> float | None:
    """Time and show the variable base alone. Returns the idle load that it was held to."""
    console.say("A first look at X25519, while the rest is built:")
    jobs = [job for job in recorder.jobs if job.slot.operation == VARIABLE.name]
    recorder.measure(jobs, jobs, rounds, FIRST_LOOK_WAIT, REPEATS)
    run = recorder.run()
    run.entries = [
        dataclasses.replace(job.slot.entry, series={VARIABLE.name: job.slot.rounds}) for job in jobs
    ]
    display.timings(run)
    return run.probe


def _save(run: Run, out: Path) -> Path:
    """If the folder has filled up or gone since the start, the run goes to a temporary one."""
    try:
        return runfile.save(run, out)
    except OSError as error:
        spare = runfile.save(run, Path(tempfile.mkdtemp(prefix="scalarbench-")))
        raise UserError(f"cannot save to {out}: {error.strerror}. The run is in {spare}") from error
