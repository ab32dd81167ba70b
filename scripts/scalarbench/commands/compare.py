import math
import sys
from dataclasses import dataclass
from pathlib import Path

import click

from scalarbench import runfile
from scalarbench.doubt import (
    is_busy,
)
from scalarbench.errors import UserError
from scalarbench.native import catalog
from scalarbench.report import machines
from scalarbench.report.machines import Machine, Timing
from scalarbench.report.tables import values
from scalarbench.report.tables.cells import number
from scalarbench.report.tables.values import Value
from scalarbench.runfile import Run
from scalarbench.terminal import console, options


@dataclass(frozen=True)
class Subject:
    name: str
    operation: str


@click.command("compare")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@options.patterns
@click.option(
    "--threshold",
    type=click.FloatRange(0),
    default=3,
    show_default=True,
    metavar="PERCENT",
    help="The slowdown past which a change is a regression.",
)
@click.option(
    "--baseline",
    metavar="NAME",
    help="Compare each run's ratios to this implementation, which cancels a difference of units.",
)
def command(
    old: Path, new: Path, patterns: tuple[str, ...], threshold: float, baseline: str | None
) -> None:
    """Show what changed between two run files. The exit status is 1 after a regression."""
    if math.isnan(threshold):
        raise UserError("--threshold must be a number")
    runs = {path: runfile.load(path) for path in (old, new)}
    before, after = (_machine(path, runs, baseline) for path in (old, new))
    subjects = catalog.select([Subject(*key) for key in sorted(before.timings)], patterns)
    # Ticks against cycles would show a change that is only the counter's.
    comparable = bool(baseline) or before.unit == after.unit
    rows, regressions, missing = [], 0, []
    for subject in subjects:
        was, now = (machine.best(subject.name, subject.operation) for machine in (before, after))
        assert was
        if not now:
            missing.append(subject.name)
            continue
        change = _value(now, after, baseline).combined("/", _value(was, before, baseline))
        # The baseline's figures are part of the change, and so are their doubts.
        word = ", ".join(dict.fromkeys(timing.doubt for timing in change.timings if timing.doubt))
        if comparable and not word:
            word = _judge(change, threshold / 100, now.entry.kind == "peer")
        regressions += word == "REGRESSION"
        medians = (number(timing.median).text for timing in (was, now))
        figures = f"{change.number - 1:+.1%}", f"{change.error:.1%}"
        rows.append([subject.name, subject.operation, *medians, *figures, word])
    failed = [name for name in dict.fromkeys(missing) if name in after.barred]
    if not rows and not failed:
        raise UserError("the two runs have no timed name in common")
    columns = ["", "", f">old, {before.unit}", f">new, {after.unit}", ">change", ">+/-", ""]
    console.table(
        "Change in " + (f"the ratio to {baseline}" if baseline else "time"), columns, rows
    )
    console.say("\nMedians under each run's fastest compiler; +/- is a 95% interval.")
    for name in failed:
        console.say(f"REGRESSION {name} now {after.barred[name]}", "red")
    added = {name for name, _ in after.timings} - {name for name, _ in before.timings}
    for side, names in (("old", {*missing} - {*failed}), ("new", added)):
        if names and not patterns:
            console.say(f"Only in the {side} run: {len(names)} name(s), such as {min(names)}.")
    for warning in _warnings(before, after, comparable):
        console.say(f"Warning: {warning}", "yellow")
    console.say(f"{regressions + len(failed)} regression(s) past {threshold:g}%.")
    sys.exit(regressions + len(failed) > 0)


def _machine(path: Path, runs: dict[Path, Run], baseline: str | None) -> Machine:
    found = machines.combine([runs[path]], others=list(runs.values()))
    if not found:
        raise UserError(f"{path} holds the verdicts of `check`, and no timings")
    if baseline and not found[0].best(baseline):
        raise UserError(f"--baseline: {path} has no variable-base figure for {baseline!r}")
    return found[0]


def _value(timing: Timing, machine: Machine, baseline: str | None) -> Value:
    divisor = machine.best(baseline) if baseline else None
    return values.of(timing).combined("/", values.of(divisor)) if divisor else values.of(timing)


def _judge(change: Value, threshold: float, library: bool) -> str:
    """A system library that slows down is no regression of the suite."""
    if abs(change.number - 1) <= change.error:
        return "within noise"
    if change.number < 1:
        return "faster"
    return "REGRESSION" if change.number - 1 > threshold and not library else "slower"


def _warnings(before: Machine, after: Machine, comparable: bool) -> list[str]:
    found = []
    if before.cpu != after.cpu:
        found.append(f"the CPUs differ: {before.cpu}, then {after.cpu}.")
    if before.counter and after.counter and before.unit != after.unit:
        advice = "" if comparable else " No change is judged; --baseline NAME compares ratios."
        found.append(f"the units differ: {before.unit}, then {after.unit}.{advice}")
    elif before.counter and after.counter and before.counter.name != after.counter.name:
        found.append(f"the counters differ: {before.counter.name}, then {after.counter.name}.")
    for side, machine in (("old", before), ("new", after)):
        if is_busy(machine.runs[0].probe, machine.idle):
            found.append(f"in the {side} run, the core was never as idle as in the other.")
        found += [f"in the {side} run: {warning}" for warning in machine.runs[0].warnings]
    return found
