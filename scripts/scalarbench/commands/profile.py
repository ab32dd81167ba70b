import collections
import dataclasses
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from scalarbench import doubt, paths, stats
from scalarbench.errors import Failure, UserError
from scalarbench.native import catalog, cpu, toolchain
from scalarbench.native.catalog import Implementation
from scalarbench.native.identify import DH
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting
from scalarbench.operations import BATCHES, FIXED, KEY_BATCHES, VARIABLE, Operation
from scalarbench.pipeline import prepare
from scalarbench.terminal import console, display, options
from scalarbench.timing import counts, perf, pinning, sources
from scalarbench.timing.counts import Counts
from scalarbench.timing.recorder import Recorder

TRIAL_CALLS = 200
# The rounds for a figure, and the seconds to wait for a quiet core.
ROUNDS, WAIT = 5, 3
LONGEST_LINE = 60


@dataclass
class Profile:
    directory: Implementation
    program: Program
    figure: stats.Figure
    # Each stays empty where it cannot be had.
    counted: Counts | None = None
    samples: collections.Counter[int] = field(default_factory=collections.Counter)


@click.command("profile")
@click.argument("patterns", metavar="IMPLEMENTATION [OTHER]...", nargs=-1, required=True)
@options.directories
@click.option("--fixed", is_flag=True, help="Profile the fixed-base function.")
@click.option(
    "--batch",
    type=click.Choice([each.count for each in BATCHES]),
    help="Profile batches of this count.",
)
@click.option("--cc", metavar="CC", help="The compiler. Default: gcc, or else clang.")
@click.option("--cflags", metavar="FLAGS", help="Flags in place of those that bench would take.")
@click.option(
    "--seconds",
    type=click.FloatRange(0.05, perf.LONGEST_SECONDS),
    default=1,
    show_default=True,
    help="About how long to sample each.",
)
@click.option(
    "--top",
    type=click.IntRange(0),
    help="Hot functions and lines to show of each. Default: 12 of one directory, 0 of several.",
)
def command(
    patterns: tuple[str, ...],
    directories: tuple[Path, ...],
    fixed: bool,
    cc: str | None,
    cflags: str | None,
    seconds: float,
    top: int | None,
    batch: int | None,
) -> None:
    """Show where an implementation spends its time, or why one is slower than another."""
    single, batches = (FIXED, KEY_BATCHES) if fixed else (VARIABLE, BATCHES)
    operation = next((each for each in batches if each.count == batch), single)
    known = catalog.ours() + catalog.foreign(directories)
    chosen = [_one(pattern, known) for pattern in patterns]
    setting = toolchain.settings([cc] if cc else [], [cflags] if cflags else [])[0]
    # At a fixed address, an instruction's address is the one in the debugging information.
    recorder = Recorder([dataclasses.replace(setting, libraries=("-no-pie",))], paths.RESULTS, True)
    profiles = _timed(chosen, operation, recorder, declared=not cflags)
    missing = [_examine(each, operation, setting, seconds) for each in profiles]

    counter = recorder.timer.meter.counter
    _side_by_side(profiles, operation, counter.unit)
    builds = "; ".join(dict.fromkeys(each.setting.label for each in recorder.outcomes))
    console.sentence(f"Measured on {cpu.name()} with {builds}: {counter.description}.")
    for mark in sorted({each.figure.doubt for each in profiles} - {""}):
        console.sentence(f"? {doubt.DOUBTS[mark]}", "yellow")
    for reason in dict.fromkeys(reason for reasons in missing for reason in reasons):
        console.sentence(reason, "yellow")
    for each in profiles:
        _hot_spots(each, 12 * (len(profiles) == 1) if top is None else top)


def _one(pattern: str, known: Sequence[Implementation]) -> Implementation:
    found = catalog.select(known, [pattern])
    own = [each for each in found if each.kind == "foreign"]
    if len(found := own or found) > 1:
        names = ", ".join(each.name for each in found[:4]) + ", ..." * (len(found) > 4)
        raise UserError(f"{pattern!r} matches {len(found)} implementations: {names}")
    if found[0].unsupported:
        raise UserError(f"{found[0].name} {found[0].unsupported}")
    return found[0]


def _timed(
    chosen: Sequence[Implementation], operation: Operation, recorder: Recorder, declared: bool
) -> list[Profile]:
    """Built, checked and timed as by `bench`. Ends the command if one fails."""
    outcomes = prepare.prepare(chosen, recorder.settings, declared=declared)
    entries = [outcome.entries[0] for outcome in outcomes]
    for entry, subject in ((each.entries[0], each.subject) for each in outcomes):
        if subject and operation.name in subject.slots:
            subject.slots = {operation.name: subject.slots[operation.name]}
        elif subject:
            entry.status, entry.detail = "failed", f"has no operation {operation.name}"
    if all(entry.status != "failed" for entry in entries):
        recorder.add(outcomes)
        recorder.measure(recorder.jobs, [], ROUNDS, WAIT, ROUNDS)
    display.problems(entries)
    if not all(entry.series.get(operation.name) and entry.status != "failed" for entry in entries):
        sys.exit(1)
    for entry in (entry for entry in entries if entry.status == "ok" and entry.detail):
        console.say(f"{entry.name}: {entry.detail}")
    return [
        Profile(directory, job.subject.program, stats.estimate(job.slot.rounds))
        for directory, job in zip(chosen, recorder.jobs, strict=True)
    ]


def _examine(each: Profile, operation: Operation, setting: Setting, seconds: float) -> list[str]:
    """Count and sample. Returns a sentence on each of the two that cannot be done."""
    loop, missing = [str(each.program.path.resolve()), "loop", operation.name], []
    fixed = FIXED in (operation, operation.single)
    if each.directory.operation == DH:
        function = "subject_keypair" if fixed else "subject_dh"
    elif operation.single:
        function = "subject_base_batch" if fixed else "subject_batch"
    else:
        function = "subject_base" if fixed else "subject_mult"
    with pinning.pinned(), console.status(f"Profiling {each.directory.name}"):
        try:
            if cpu.abi() != "amd64":
                raise Failure("that needs x86-64")
            each.counted = counts.count([*loop, "2"], function, setting)
        except Failure as failure:
            missing.append(f"The instructions of {each.directory.name} are not counted: {failure}.")
        trial, start = max(TRIAL_CALLS // operation.count, 1), time.monotonic()
        try:
            each.program.run(*loop[1:], trial)
            calls = max(round(trial * seconds / (time.monotonic() - start)), 1)
            each.samples = perf.sample([*loop, str(calls)])
        except (Failure, perf.Unavailable) as reason:
            missing.append(f"No shares of the time: {reason}.")
    return missing


def _side_by_side(profiles: Sequence[Profile], operation: Operation, unit: str) -> None:
    """With two, the last column is the second less the first."""
    rows: list[list[str]] = []

    def row(label: str, values: Sequence[float], form: str = ",.0f") -> None:
        if any(values):
            difference = [f"{values[1] - values[0]:+{form}}"] if len(values) == 2 else []
            rows.append([label, *(f"{value:{form}}" for value in values), *difference])

    def by_part(title: str, wholes: Sequence[float], shares: Sequence[list[float]]) -> None:
        rows.append([title])
        for index, part in reversed(list(enumerate(counts.PARTS))):
            own = [each[index] for each in shares]
            row(f"  {part}", [whole * share for whole, share in zip(wholes, own, strict=True)])
            for column, share in enumerate(own if any(own) else [], 1):
                rows[-1][column] += f" {f'({share:.0%})':>6}"

    medians = [each.figure.median for each in profiles]
    row(f"{unit}, median", medians)
    for column, each in enumerate(profiles, 1):
        rows[-1][column] += "?" * bool(each.figure.doubt)
    if len(counted := [each.counted for each in profiles if each.counted]) == len(profiles):
        totals = [each.kinds.total() / operation.count for each in counted]
        row("instructions", totals)
        for kind in counts.KINDS:
            row(f"  {kind}", [each.kinds[kind] / operation.count for each in counted])
        operands = [each.stack_operands / operation.count for each in counted]
        row("stack operands of arithmetic", operands)
        per_unit = [total / median for total, median in zip(totals, medians, strict=True)]
        row(f"instructions per {unit.removesuffix('s')}", per_unit, ".2f")
        by_part("instructions by part", totals, [each.shares() for each in counted])
        if all(each.samples for each in profiles):
            shares = [own.shares(each.samples) for own, each in zip(counted, profiles, strict=True)]
            by_part(f"{unit} by part, from samples", medians, shares)
    names = [">" + each.directory.name.replace("/", "/\n") for each in profiles]
    console.table(operation.heading, ["", *names, *[">difference"] * (len(names) == 2)], rows)


def _hot_spots(each: Profile, top: int) -> None:
    """Inlined code counts for itself, not its caller."""
    if not top or not (total := each.samples.total()):
        return
    functions, lines = (collections.Counter[tuple[str, ...]]() for _ in range(2))
    for address, chain in sources.frames(each.program.path, each.samples).items():
        frame = sources.author(chain)
        function = frame.function if address else "a shared library"
        text = frame.text if len(frame.text) <= LONGEST_LINE else frame.text[:LONGEST_LINE] + "..."
        functions[function,] += each.samples[address]
        lines[frame.place, function, text] += each.samples[address]
    for title, heads, found in (
        ("Functions", ["function"], functions),
        ("Source lines", ["line", "in", "source"], lines),
    ):
        rows = [[f"{n / total:.1%}", *place] for place, n in found.most_common(top)]
        title = f"{title} of {each.directory.name}, in {total:,} samples"
        console.table(title, [">share", *heads], rows, ["in"])
