import copy
import functools
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from scalarbench import runfile
from scalarbench.commands import report
from scalarbench.doubt import (
    is_busy,
)
from scalarbench.errors import UserError
from scalarbench.native import catalog, provenance, toolchain
from scalarbench.native.catalog import Implementation
from scalarbench.native.toolchain import Setting
from scalarbench.operations import VARIABLE
from scalarbench.pipeline import prepare
from scalarbench.pipeline.prepare import Outcome
from scalarbench.pipeline.targets import Target, choose, select
from scalarbench.runfile import Run
from scalarbench.stats import YARDSTICK
from scalarbench.terminal import console, display, options
from scalarbench.timing import measure, noise
from scalarbench.timing.measure import Timer

FIRST_LOOK_ROUNDS, FIRST_LOOK_WAIT = 3, 3
# So many stored runs show how idle this machine's core can be.
EARLIER_RUNS = 5


@click.command("bench")
@options.patterns
@options.directories
@options.compilers
@options.out
@click.option(
    "--rounds",
    type=click.IntRange(1, 1000),
    default=8,
    show_default=True,
    help="Undisturbed rounds to take of each program, each in a new process.",
)
@click.option(
    "--wait",
    type=click.IntRange(0, 86400),
    metavar="SECONDS",
    help="The time for replacing disturbed rounds. Default: about a minute at most.",
)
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
    rounds: int,
    each_compiler: bool,
    then_report: bool,
    kernels: bool = False,
    wait: int | None = None,
) -> None:
    """Check implementations, time those that are right, and save the run."""
    targets = _with_peers(choose(patterns, directories))
    settings = toolchain.settings(cc, cflags, all_flags)
    runfile.require_writable(out)
    blank = provenance.new_run("bench", settings, [])
    earlier = [run for run in runfile.newest(out, blank, EARLIER_RUNS) if run.host == blank.host]
    # The counter is chosen once, and only if there is something to time.
    timer = functools.cache(lambda: measure.Timer(settings[0], earlier))

    # The whole suite takes minutes to build, so X25519 comes first and is shown at once.
    early = [] if patterns else [t for t in targets if t.name.startswith("curve25519/")]
    outcomes = prepare.prepare(early, settings) if early else []
    first_look = _first_look(outcomes, settings, timer) if early else blank
    outcomes += prepare.prepare([t for t in targets if t not in early], settings)

    interrupted = False
    try:
        _time(outcomes, rounds, timer, wait)
    except KeyboardInterrupt:
        if not any(any(e.series.values()) for outcome in outcomes for e in outcome.entries):
            raise
        interrupted = True
    run = _run(outcomes, settings, timer)
    restless = timer().restless if run.counter else set()
    run.warnings = [noise.INTERRUPTED] if interrupted else noise.warnings(run, earlier, restless)
    try:
        path = _save(run, out)
    finally:
        display.timings(run, each_compiler, kernels or _asks_for_kernels(patterns, targets))
        display.problems(run.entries)
    if run.probe and is_busy(first_look.probe, run.probe):
        console.sentence(noise.BUSY_FIRST_LOOK, "yellow")
    if run.counter and timer().advice:
        console.say(timer().advice)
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
    peers = [p for p in catalog.peers() if p.name == YARDSTICK or p.primitive in primitives]
    return targets + [peer for peer in peers if peer not in targets]


def _asks_for_kernels(patterns: Sequence[str], targets: Sequence[Target]) -> bool:
    """Whether some pattern matches nothing else."""
    matches = (select(targets, [pattern]) for pattern in patterns)
    return any(not any(isinstance(t, Implementation) for t in found) for found in matches)


def _first_look(
    outcomes: Sequence[Outcome], settings: Sequence[Setting], timer: Callable[[], Timer]
) -> Run:
    """Time the variable base alone, on copies, so that none of these rounds is kept."""
    console.say("A first look at X25519, while the rest is built:")
    copies = copy.deepcopy(outcomes)
    for subject in (outcome.subject for outcome in copies if outcome.subject):
        subject.slots = {VARIABLE.name: subject.slots[VARIABLE.name]}
    _time(copies, FIRST_LOOK_ROUNDS, timer, FIRST_LOOK_WAIT)
    run = _run(copies, settings, timer)
    display.timings(run)
    return run


def _time(
    outcomes: Sequence[Outcome], rounds: int, timer: Callable[[], Timer], wait: int | None
) -> None:
    if subjects := [outcome.subject for outcome in outcomes if outcome.subject]:
        with console.progress("Timing rounds", rounds) as advance:
            timer().measure(subjects, rounds, advance, wait)


def _run(
    outcomes: Sequence[Outcome], settings: Sequence[Setting], timer: Callable[[], Timer]
) -> Run:
    entries = [entry for outcome in outcomes for entry in outcome.entries]
    run = provenance.new_run("bench", settings, entries)
    if any(outcome.subject for outcome in outcomes):
        run.counter, run.probe = timer().counter, timer().probe
    return run


def _save(run: Run, out: Path) -> Path:
    """If the folder has filled up or gone since the start, the run goes to a temporary one."""
    try:
        return runfile.save(run, out)
    except OSError as error:
        spare = runfile.save(run, Path(tempfile.mkdtemp(prefix="scalarbench-")))
        raise UserError(f"cannot save to {out}: {error.strerror}. The run is in {spare}") from error
