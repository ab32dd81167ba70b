import contextlib
import dataclasses
import datetime
import itertools
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from scalarbench import runfile
from scalarbench.commands import report
from scalarbench.doubt import DOUBTS
from scalarbench.errors import UserError
from scalarbench.native import catalog
from scalarbench.operations import FIXED, TRY, VARIABLE
from scalarbench.report import machines
from scalarbench.report.machines import Machine, Timing
from scalarbench.report.tables import rankings, values
from scalarbench.report.tables.cells import number
from scalarbench.runfile import Run
from scalarbench.supercop import datafile, parts, tree
from scalarbench.terminal import console, display, options

# The printed table draws on this many stored runs at most. `report` pools them all.
POOLED_RUNS = 64


@click.command("import")
@click.argument(
    "sources", nargs=-1, required=True, metavar="TREE|FILE...", type=click.Path(path_type=Path)
)
@options.out
@click.option("--baseline", metavar="NAME", help="Print ratios to this implementation.")
@click.option("--report", "then_report", is_flag=True, help="Write the report, and sum it up.")
def command(sources: tuple[Path, ...], out: Path, baseline: str | None, then_report: bool) -> None:
    """Turn SUPERCOP's data into run files, and print their medians.

    Name a tree, or data files, which may be packed with gzip, xz or bzip2. Repeated runs on one
    host are pooled. The exit status is 1 if there is no figure to use.
    """
    found = {_content(run): run for source in sources for run in _runs(source)}
    runs, new = _dated(list(found.values()), out)
    combined = machines.combine(_with_stored(runs, out))
    usable = [run for run in runs if _has_figure(run)]
    if usable and baseline and not any(machine.best(baseline) for machine in combined):
        raise UserError(f"--baseline: the data has no variable-base figure for {baseline!r}")
    try:
        saved = [runfile.save(run, out) for run in new]
    finally:
        for machine in combined:
            _show(machine, baseline)
    for path in saved:
        console.say(f"Saved {path}")
    trees = [source for source in sources if source.is_dir()]
    for machine in combined:
        _advise(machine, trees[0] if trees else None, out)
    if then_report:
        # The last call of do-part may have failed, after others that did not.
        timed = usable or [r for r in machines.load(out) if r.source == "supercop" and r.counter]
        if timed:
            report.finish(timed[-1], out)
    if not usable:
        console.say("There is no figure to use in this data.", "red")
        sys.exit(1)


def _runs(source: Path) -> list[Run]:
    """Of a tree or a file."""
    ours, warnings = {each.name for each in catalog.ours()}, list[str]()
    files = tree.data_files(source) if source.is_dir() else [source]
    runs = [run for path in files for run in datafile.read(path, ours, warnings.append)]
    for text in warnings:
        console.sentence(text, "yellow")
    if not runs and not warnings:
        if not source.is_dir():
            raise UserError(f"{source} has no crypto_scalarmult or crypto_dh results")
        lacking = parts.missing(source)
        cause = parts.advice(lacking) if lacking else "Its last call of do-part timed none."
        console.sentence(f"{source} has no crypto_scalarmult or crypto_dh results. {cause}")
    return runs


def _has_figure(run: Run) -> bool:
    sound = (own for own in machines.by_name(run).values() if not machines.disqualification(own))
    return any(entry.series for own in sound for entry in own)


def _content(run: Run) -> str:
    """The same for the same results, whenever and from wherever they were imported."""
    results = {(e.name, e.compiler, e.status, e.detail, repr(e.series)) for e in run.entries}
    return repr([_day(run), run.host, run.cpu, sorted(results)])


def _dated(runs: Sequence[Run], out: Path) -> tuple[list[Run], list[Run]]:
    """All the runs, oldest first; and those of them that are not stored yet.

    SUPERCOP records only the day, so the seconds count the imports of that day. A run that is
    stored already keeps its place and its code, and so importing it again changes nothing.
    """
    stored, new = [], []
    for day, its_runs in itertools.groupby(sorted(runs, key=_day), _day):
        dates = {path: runfile.date_of(path) for path in runfile.stored(out, f"{day}-supercop-*")}
        last = max(dates.values(), default="")
        times = (datetime.datetime.min + datetime.timedelta(seconds=n) for n in range(86400))
        free = (date for time in times if (date := f"{day}T{time:%H:%M:%S}Z") > last)
        for run in its_runs:
            if twin := _twin(run, dates):
                stored.append(twin)
            else:
                new.append(dataclasses.replace(run, date=next(free, last)))
    return sorted([*stored, *new], key=lambda run: run.date), new


def _twin(run: Run, paths: Iterable[Path]) -> Run | None:
    """The stored run of the same results. Only a file with its first samples is parsed."""
    rounds = (taken for entry in run.entries for own in entry.series.values() for taken in own)
    mark = next((",".join(map(str, taken.samples)).encode() for taken in rounds), b"")
    for path in paths:
        with contextlib.suppress(UserError, OSError):
            if mark in path.read_bytes() and _content(old := runfile.load(path)) == _content(run):
                return old
    return None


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
    display.problems([entry for entries in machine.entries.values() for entry in entries])


def _advise(machine: Machine, path: Path | None, out: Path) -> None:
    """Say what the figures in doubt need."""
    if again := machine.rerun():
        doubts = {own[0].doubt for (_, op), own in machine.timings.items() if op != TRY.name}
        for doubt in sorted(doubts - {""}):
            console.sentence(f"{DOUBTS[doubt]} It decides no claim.", "yellow")
        if path:
            console.say("To time those again, run:", "yellow")
            console.say(f"  {parts.line(path, [each.replace(' ', '/') for each in again], out)}")
        else:
            console.say("Run these again, and import the data after each:", "yellow")
            for arguments in again:
                console.say(f"  ./do-part {shlex.join(arguments.split(' '))}")
