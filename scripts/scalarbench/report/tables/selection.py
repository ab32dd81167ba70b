"""The machines, rows and tables that a user asks the report for."""

import difflib
import fnmatch
from collections.abc import Iterator, Sequence

from scalarbench.errors import UserError
from scalarbench.native import catalog
from scalarbench.operations import BY_NAME, KERNEL, SINGLE
from scalarbench.report.machines import Machine
from scalarbench.report.tables import names, rankings, sides, values
from scalarbench.report.tables.cells import Cell, Column, Table, listing
from scalarbench.report.tables.charts import MOST_MACHINES, Chart, Panel, Series
from scalarbench.runfile import Entry


def machines(found: Sequence[Machine], wanted: Sequence[str]) -> list[Machine]:
    """In the order asked for. A word is a column's label, or else part of a label, CPU or host."""
    chosen: list[Machine] = []
    for word in wanted:
        text = word.lower()
        exact = [machine for machine in found if machine.label.lower() == text]
        partial = [
            machine
            for machine in found
            for name in (machine.label, names.slug(machine.label), machine.cpu, machine.host)
            if fnmatch.fnmatchcase(name.lower(), f"*{text}*")
        ]
        if not exact and not partial:
            labels = listing((repr(machine.label) for machine in found), 20)
            raise UserError(f"--machine: nothing matches {word!r}; the runs have {labels}")
        chosen += exact or partial
    return list(dict.fromkeys(chosen)) if wanted else list(found)


def parts(found: Sequence[Table | Chart], patterns: Sequence[str]) -> list[Table | Chart]:
    """The tables and charts whose names match."""
    known = sorted({part.name for part in found})
    for pattern in patterns:
        if not fnmatch.filter(known, pattern):
            close = difflib.get_close_matches(pattern, known, 3, 0.4)
            advice = f"; the nearest are {', '.join(close)}" if close else ""
            raise UserError(f"--table: no table or chart matches {pattern!r}{advice}")
    return [part for part in found if any(fnmatch.fnmatchcase(part.name, p) for p in patterns)]


def rows(found: Sequence[Machine], patterns: Sequence[str]) -> list[Entry]:
    """In the order of the patterns, and each pattern's matches fastest first."""
    ranked = [t for machine in found for operation in BY_NAME for t in machine.ranking(operation)]
    entries = [timing.entry for timing in ranked]
    entries += [own[0] for machine in found for own in machine.entries.values()]
    chosen: dict[str, Entry] = {}
    for pattern in patterns:
        try:
            matches = catalog.select(entries, [pattern])
        except UserError:
            advice = values.nearest(pattern, [entry.name for entry in entries])
            advice = "; `scalarbench bench` times it" if values.exists(pattern, []) else advice
            raise UserError(f"no run has a name that matches {pattern!r}{advice}") from None
        # "p261" means the primitive, and not the kernels of its field as well.
        for entry in [entry for entry in matches if entry.kind != "kernel"] or matches:
            chosen.setdefault(entry.name, entry)
    return list(chosen.values())


def own_table(
    name: str,
    title: str,
    entries: Sequence[Entry],
    found: Sequence[Machine],
    operations: Sequence[str],
    named: str | None,
) -> Iterator[Table | Chart]:
    """A table of these rows on each machine that has any of them, and each machine's chart."""
    calls = [entry for entry in entries if entry.kind != "kernel"]
    wanted = list(dict.fromkeys(operations)) or [operation.name for operation in SINGLE]
    found = [machine for machine in found if any(e.name in machine.entries for e in entries)]
    labels = _labels(entries)
    table = Table(name, title, [Column("Implementation" if calls else "Kernel")], [])
    table.rows = [[Cell(label)] for label in labels]
    charts = []
    for machine, suffix in names.suffixes(found).items():
        baseline = rankings.baseline_of(machine, named) if calls else None
        legend = rankings.legend(machine, baseline)
        series: list[Series] = []
        for operation in wanted if calls else [KERNEL.name]:
            # A kernel among implementations goes in the first column.
            own = [operation if e in calls or series else KERNEL.name for e in entries]
            cells = [
                rankings.figure_or_reason(entry.name, each, machine)
                for entry, each in zip(entries, own, strict=True)
            ]
            head = BY_NAME[operation].title if calls else machine.unit
            group = f"{machine.label}, {machine.unit}" if calls else machine.label
            _add(table, Column(head, group, True, legend=legend), cells)
            if baseline and not series:
                timings = (machine.best(entry.name, operation) for entry in entries)
                ratios = [rankings.ratio(timing, machine, baseline) for timing in timings]
                _add(table, Column("ratio", group, True), ratios)
            series.append(Series(head if calls else "", cells))
        if any(cell.value for each in series for cell in each.cells):
            panels = [Panel(machine.unit, series)]
            charts.append(Chart(name + suffix, title, machine.subtitle, labels, panels))
    yield table
    yield from charts[:MOST_MACHINES]


def default_title(entries: Sequence[Entry]) -> str:
    if all(entry.kind == "kernel" for entry in entries):
        return "Cost of one operation"
    curve = _only_curve(entries)
    return f"Cost of {sides.title(curve) if curve else 'a scalar multiplication'}"


def _only_curve(entries: Sequence[Entry]) -> str:
    curves = {"" if entry.kind == "kernel" else sides.curve_of(entry.name) for entry in entries}
    return curves.pop() if len(curves) == 1 else ""


def _labels(entries: Sequence[Entry]) -> list[str]:
    """Without the primitive, if all have the same."""
    return [sides.directory(e.name) if _only_curve(entries) else e.name for e in entries]


def _add(table: Table, column: Column, cells: Sequence[Cell]) -> None:
    table.columns.append(column)
    for row, cell in zip(table.rows, cells, strict=True):
        row.append(cell)
