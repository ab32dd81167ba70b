import shutil
from collections.abc import Sequence
from pathlib import Path

import click

from scalarbench.errors import UserError
from scalarbench.operations import CALLS
from scalarbench.report import machines, output
from scalarbench.report.machines import Machine
from scalarbench.report.render import screen
from scalarbench.report.render.paper_size import LNCS, PaperSize
from scalarbench.report.tables import document, names, papers, selection, tablefile
from scalarbench.report.tables.cells import Table, listing
from scalarbench.report.tables.charts import Chart
from scalarbench.runfile import Run
from scalarbench.terminal import console, options

SELECTION = "selection"


def _page(_context: click.Context, _option: click.Parameter, length: str) -> PaperSize:
    try:
        return PaperSize.of(length)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


@click.command("report")
@options.patterns
@options.out
@click.option(
    "--baseline",
    metavar="NAME",
    help="Give ratios to this implementation, as curve25519/sandy2x, in place of the usual rows.",
)
@click.option(
    "--machine",
    "wanted",
    multiple=True,
    metavar="NAME",
    help="Show only this machine: its heading, or part of its CPU's or host's name. Repeatable.",
)
@click.option("--reference", is_flag=True, help="Also show the project's own runs.")
@click.option(
    "--table",
    "tables",
    multiple=True,
    metavar="PATTERN",
    help="Write only the tables and charts of this name, as 'hisil-table-1*'. Repeatable.",
)
@click.option(
    "--to",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help=f"Where to write. Default: the results folder, or its {SELECTION}/ for a selection.",
)
@click.option("--name", default=SELECTION, help="With patterns: the stem of the table's files.")
@click.option("--title", help="With patterns: the table's caption.")
@click.option(
    "--operation",
    "operations",
    multiple=True,
    type=click.Choice([operation.name for operation in CALLS]),
    help="With patterns: a column of the table. Repeatable. Default: variable, fixed.",
)
@click.option(
    "--width",
    "page",
    default="122mm",
    callback=_page,
    metavar="LENGTH",
    help="The width of your paper's column, as 88mm. Default: 122mm, that of LNCS.",
)
def command(
    out: Path,
    baseline: str | None,
    reference: bool,
    patterns: tuple[str, ...] = (),
    wanted: tuple[str, ...] = (),
    tables: tuple[str, ...] = (),
    to: Path | None = None,
    name: str = SELECTION,
    title: str | None = None,
    operations: tuple[str, ...] = (),
    page: PaperSize = LNCS,
) -> None:
    """Write the records, leaderboards and papers' tables and charts from the stored runs.

    With patterns, write a table and a chart of the implementations or kernels that they match.
    """
    if not patterns and (name != SELECTION or title or operations):
        raise UserError("--name, --title and --operation are for a table of patterns; give one")
    if fault := names.fault(name):
        raise UserError(f"--name: {fault}")
    runs = _stored(out, reference)
    found = selection.machines(machines.combine(runs), wanted)
    if wanted:
        runs = [run for run in runs if run.computer in {m.computer for m in found}]
    to = to or (out / SELECTION if patterns or tables or wanted else out)
    if not patterns and not tables:
        _write_all(runs, found, out, to, baseline, page=page)
        return
    report = document.sections(runs, baseline, found, _table_files(out, found) if tables else [])
    parts = selection.parts([part for section in report for part in section.parts], tables)
    if patterns:
        entries = selection.rows(found, patterns)
        title = title or selection.default_title(entries)
        own = list(selection.own_table(name, title, entries, found, operations, baseline))
        screen.print_table(next(part for part in own if isinstance(part, Table)))
        parts += own
    _write_some(parts, to, page)


def finish(run: Run, out: Path) -> None:
    """Write the report after a stored run, and end with the answer for that run's machine."""
    runs = _stored(out)
    _write_all(runs, machines.combine(runs), out, out, None, run)


def _stored(out: Path, reference: bool = False) -> list[Run]:
    if not (runs := machines.load(out)):
        console.paragraph(
            f"There is no run in {out / 'runs'}, so this shows the project's reference figures."
            " `bench` and `import` make your own.",
            "yellow",
        )
    return runs + (machines.reference() if reference or not runs else [])


def _table_files(out: Path, found: Sequence[Machine]) -> list[tablefile.File]:
    files = tablefile.load(out)
    for paper in files:
        for sentence in papers.unknown_names(paper, found):
            console.warn(sentence)
    return files


def _write_all(
    runs: Sequence[Run],
    found: Sequence[Machine],
    out: Path,
    to: Path,
    baseline: str | None,
    latest: Run | None = None,
    page: PaperSize = LNCS,
) -> None:
    files = _table_files(out, found)
    outcome = output.write(
        document.sections(runs, baseline, found, files), to, _has_gnuplot(), page
    )
    own = [machine for machine in found if latest and any(_same(latest, r) for r in machine.runs)]
    for machine in (own or found)[:1]:
        screen.show(machine, [file for file in files if file.table])
    _say_omitted(outcome, to)
    front = f"the report in {to}" if "README.md" in outcome.kept else to / "README.md"
    console.paragraph(f"Wrote {front} from {len(runs)} run(s).", "bold")


def _write_some(parts: Sequence[Table | Chart], to: Path, page: PaperSize) -> None:
    outcome = output.write_parts(parts, to, _has_gnuplot(), page)
    for name in outcome.written:
        console.say(f"Wrote {to / name}")
    _say_omitted(outcome, to)


def _same(a: Run, b: Run) -> bool:
    return (a.source, a.date, a.computer) == (b.source, b.date, b.computer)


def _has_gnuplot() -> bool:
    return bool(shutil.which("gnuplot"))


def _say_omitted(outcome: output.Outcome, to: Path) -> None:
    if outcome.kept:
        console.paragraph(
            f"Left alone in {to}, since they are not as `report` wrote them:"
            f" {listing(outcome.kept, 20)}. Move or delete one to have it written again.",
            "yellow",
        )
    if outcome.undrawn:
        console.paragraph(
            f"gnuplot is not installed: skipped the SVG and PDF of {len(outcome.undrawn)} chart(s)."
            f" Their scripts are in {to / 'figures'}.",
            "yellow",
        )
