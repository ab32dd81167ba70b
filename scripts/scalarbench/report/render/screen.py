"""The report's answer on one screen of the terminal."""

import itertools
from collections.abc import Sequence

from scalarbench.operations import VARIABLE
from scalarbench.report.machines import Machine
from scalarbench.report.tables import claims, overview, records, sides, values
from scalarbench.report.tables.cells import DOUBT_MARK, NOT_MEASURED, Cell, Table, doubt_legend
from scalarbench.report.tables.records import Contest
from scalarbench.report.tables.tablefile import File
from scalarbench.terminal import console, display


def show(machine: Machine, papers: Sequence[File]) -> None:
    """Our best against the best peer on each curve, the papers' verdicts, and any warning."""
    by_curve = itertools.groupby(records.contests(machine), lambda contest: contest.primitive)
    if rows := [_record(curve, list(contests)) for curve, contests in by_curve]:
        columns = ["", "our best", f">{machine.unit}", "best peer"]
        columns += [">ratio", ">fixed", ">batch", ">keys"]
        filled = [i for i in range(len(columns)) if any(row[i] for row in rows)]
        console.table(
            f"{'Reference records' if machine.is_reference else 'Records'} on {machine.cpu}",
            [columns[i] for i in filled],
            [[row[i] for i in filled] for row in rows],
        )
        counter = f"{machine.counter.name} counter" if machine.counter else "no counter"
        console.paragraph(f"Variable base; medians; {counter}. Ratios are to each job's best peer.")
        peers = [c.peer.entry for c in records.contests(machine) if c.peer]
        for name, word in {e.name: display.timing_class(e) for e in peers}.items():
            if word:
                console.paragraph(f"{name}: {word}.")
    heads = {values.HOLDS: "hold", values.FAILS: "fail", values.CLOSE: "in noise"}
    heads |= {values.DOUBTED: "in doubt", NOT_MEASURED: "not run"}
    tallies = [(paper.authors, claims.tally(paper, machine, claims.CLAIM)) for paper in papers]
    counts = [[name, *(str(tally[v]) for v in heads)] for name, tally in tallies if tally]
    console.table("", ["Claims of", *(f">{head}" for head in heads.values())], counts)
    for warning in overview.warnings(machine):
        console.paragraph(f"Warning: {warning}", "yellow")


def print_table(table: Table) -> None:
    """A table of the report, without its notes."""
    heads = [f"{'>' * c.numeric}{c.group}\n{c.name}" for c in table.columns]
    rows = [[_figure(cell) for cell in row] for row in table.rows]
    for shown, row in zip(rows, table.rows, strict=True):
        shown[0] = sides.marked(shown[0], (note for cell in row for note in cell.notes))
    console.table(table.title, heads, rows)
    legends = dict.fromkeys(column.legend for column in table.columns if column.legend)
    for text in [*legends, *doubt_legend(table.cells)]:
        console.paragraph(text)


def _record(curve: str, contests: Sequence[Contest]) -> list[str]:
    """The variable base in full, and the ratios of the other jobs."""
    jobs = {contest.operation: contest for contest in contests}
    row = [sides.title(curve), "", "", ""]
    if main := jobs.get(VARIABLE):
        # There is no room for a note, and the best sound figure alone would name a wrong winner.
        best = None if main.contenders else main.best
        row[1] = sides.directory(best.entry.name) if best else main.contenders[0].doubt
        row[3] = sides.directory(main.peer.entry.name) if main.peer else "none"
        row[2] = _figure(values.cell(best))
        if main.peer and main.peer_is_open and not main.peer.doubt:
            row[3] = next(timing.doubt for timing in main.peers if timing.doubt)
    return row + [_ratio(jobs.get(operation)) for operation in records.JOBS]


def _figure(cell: Cell) -> str:
    return cell.text + cell.mark


def _ratio(contest: Contest | None) -> str:
    if not contest or not contest.peer:
        return ""
    return DOUBT_MARK if contest.contenders else contest.ratio.text or DOUBT_MARK
