import dataclasses
import datetime
import itertools
import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from scalarbench import runfile
from scalarbench.doubt import (
    DOUBTS,
    UNCONFIRMED,
)
from scalarbench.errors import UserError
from scalarbench.native import catalog
from scalarbench.operations import FIXED, TRY, VARIABLE
from scalarbench.report import machines
from scalarbench.report.machines import Machine, Timing
from scalarbench.report.tables import rankings, values
from scalarbench.report.tables.cells import number
from scalarbench.runfile import Run
from scalarbench.supercop import datafile
from scalarbench.terminal import console, display, options

# The printed table draws on this many stored runs at most. `report` pools them all.
POOLED_RUNS = 64


@click.command("import")
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path)
)
@options.out
@click.option("--baseline", metavar="NAME", help="Print ratios to this implementation.")
def command(files: tuple[Path, ...], out: Path, baseline: str | None) -> None:
    """Turn SUPERCOP's data files into run files, and print their medians.

    The files may be packed with gzip, xz or bzip2. Repeated runs on one host are pooled.
    """
    ours = {implementation.name for implementation in catalog.ours()}
    found: dict[str, Run] = {}
    for path in files:
        empty = True
        for run in datafile.read(path, ours, lambda text: console.say(text, "yellow")):
            empty = False
            found.setdefault(_content(run), run)
        if empty:
            raise UserError(f"{path} has no crypto_scalarmult or crypto_dh results")
    runs = _dated(list(found.values()), out)
    combined = machines.combine(_with_stored(runs, out))
    if baseline and not any(machine.best(baseline) for machine in combined):
        raise UserError(f"--baseline: the data has no variable-base figure for {baseline!r}")
    try:
        saved = [runfile.save(run, out) for run in runs]
    finally:
        for machine in combined:
            _show(machine, baseline)
    for path in saved:
        console.say(f"Saved {path}")


def _content(run: Run) -> str:
    """The same for the same results, whenever they were imported."""
    return repr(dataclasses.replace(run, date=run.date[:10]))


def _dated(runs: Sequence[Run], out: Path) -> list[Run]:
    """SUPERCOP records only the day, so the seconds count the imports of that day.

    A run that is stored already keeps its place, and so importing it again changes nothing.
    """
    for day, its_runs in itertools.groupby(sorted(runs, key=_day), _day):
        dates = {path: runfile.date_of(path) for path in runfile.stored(out, f"{day}-supercop-*")}
        last = max(dates.values(), default="")
        times = (datetime.datetime.min + datetime.timedelta(seconds=n) for n in range(86400))
        free = (date for time in times if (date := f"{day}T{time:%H:%M:%S}Z") > last)
        for run in its_runs:
            run.date = next(free, last)
            # Only a file of the same size can hold the same run, so no other is opened.
            size = len(runfile.dumps(run))
            for path, date in dates.items():
                if path.stat().st_size == size:
                    same = runfile.dumps(dataclasses.replace(run, date=date)) == path.read_text()
                    run.date = date if same else run.date
    return list(runs)


def _day(run: Run) -> str:
    return run.date[:10]


def _with_stored(runs: Sequence[Run], out: Path) -> list[Run]:
    """These runs and the recent ones that they pool with, oldest first."""
    hosts = {run.host for run in runs}
    kinds = {run.cpu: run for run in runs}.values()
    stored = [each for like in kinds for each in runfile.newest(out, like, POOLED_RUNS)]
    earlier = [run for run in stored if run.host in hosts and run not in runs]
    return sorted([*earlier, *runs], key=lambda run: run.date)


def _figure(timing: Timing | None) -> str:
    cell = values.cell(timing)
    return cell.text + cell.mark or "-"


def _show(machine: Machine, named: str | None) -> None:
    baseline = rankings.baseline_of(machine, named)
    ranked = [timing for each in (VARIABLE, TRY, FIXED) for timing in machine.ranking(each.name)]
    rows = []
    for name in dict.fromkeys(timing.entry.name for timing in ranked):
        timings = [machine.best(name, each.name) for each in (VARIABLE, FIXED, TRY)]
        entry = next(timing.entry for timing in timings if timing)
        variable, fixed = (_figure(timing) for timing in timings[:2])
        tried = number(timings[2].median).text if timings[2] else "-"
        ratio = rankings.ratio(timings[0], machine, baseline)
        notes = ["timingleaks"] * (entry.constant_time is False)
        notes += list(dict.fromkeys(t.doubt for t in timings[:2] if t and t.doubt))
        notes += [
            f"{c} {text.partition(':')[0]}" for c, text in entry.checks.items() if text != "pass"
        ]
        compiler = display.short(entry.compiler)
        rows.append(
            [name, variable, ratio.text + ratio.mark, fixed, tried, compiler, ", ".join(notes)]
        )
    title = f"{machine.cpu}, host {machine.host}"
    if rows and machine.counter:
        columns = ["", ">variable", ">ratio", ">fixed", ">try", "compiler", ""]
        console.table(f"{title}, {machine.unit}", columns, rows)
        ratios = f"Ratios are to {baseline}." if baseline else "--baseline NAME adds ratios."
        console.say(f"\nMedians in {machine.counter.description}. {ratios}")
        console.say(f"{rankings.TRY_MEANS} {rankings.TRY_ADVICE}")
    else:
        console.say(f"\n{title}: nothing to rank", "bold")
    if again := machine.rerun():
        console.say(f"\n{DOUBTS[UNCONFIRMED]} It decides no claim.", "yellow")
        console.say("Run these again, and import the data after each:", "yellow")
        for arguments in again:
            console.say(f"  ./do-part {shlex.join(arguments.split(' '))}")
    entries = [entry for entries in machine.entries.values() for entry in entries]
    display.problems(entries)
