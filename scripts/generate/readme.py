"""Writes the reference pages, and the tables of README.md, from the runs in results/reference.

python -m generate.readme
"""

import dataclasses
import re
from collections.abc import Sequence

from scalarbench import paths
from scalarbench.doubt import DOUBTS
from scalarbench.files import write_atomically
from scalarbench.report import machines
from scalarbench.report.render import gnuplot, markdown, pages
from scalarbench.report.tables import document, records, sides
from scalarbench.report.tables.cells import Cell, Table
from scalarbench.report.tables.charts import Chart
from scalarbench.report.tables.sections import Section

README = paths.ROOT / "README.md"
# The charts that the reference keeps.
CHARTS = re.compile(r"records|leaderboard(-nistp256)?|hisil-table-1|other-curves")
EXAMPLE = "hisil-table-1"
LESS_WORK = "This peer does less work than we do, such as x alone or no check of the point."


def generated() -> dict[str, str]:
    """The text of each page and gnuplot script of the reference, and of README.md, by its path."""
    report = document.sections(machines.reference(), None)
    for section in report:
        kept = (p for p in section.parts if isinstance(p, Table) or CHARTS.fullmatch(p.name))
        section.parts = list(kept)
    files = pages.render(report, downloads=False)
    charts = [part for section in report for part in section.parts if isinstance(part, Chart)]
    files |= {f"figures/{chart.name}.gp": gnuplot.script(chart) for chart in charts}
    files = {f"results/reference/{name}": text for name, text in files.items()}
    return files | {README.name: _readme(report)}


def _readme(report: Sequence[Section]) -> str:
    tables = {p.name: p for section in report for p in section.parts if isinstance(p, Table)}
    blocks = {"example": _example(tables[EXAMPLE]), "records": _records(tables["records-speed"])}
    text = README.read_text("utf-8")
    for name, table in blocks.items():
        start, end = f"<!-- {name}, written by generate.readme -->", f"<!-- end of {name} -->"
        before, after = text.split(start)[0], text.split(end)[1]
        text = "\n\n".join([before + start, markdown.markdown(table), end + after])
    return text


def _example(table: Table) -> Table:
    """The measured rows of a paper's table, without its notes and its last column."""
    rows = [[_brief(cell) for cell in row[:-1]] for row in table.rows if row[-2].value]
    return dataclasses.replace(table, columns=table.columns[:-1], rows=rows, legend=[])


def _records(table: Table) -> Table:
    """The first machine's part, whose legend can then do without a heading to hang from."""
    _, end, *_ = *table.headings, None
    rows = [[_brief(cell) for cell in row[:-1]] for row in table.rows[:end]]
    legend = [note.partition(" The libraries are ")[0] for note in table.headings[0].notes]
    return Table(table.name, table.title, table.columns[:-1], rows, legend)


def _brief(cell: Cell) -> Cell:
    """With only the notes that change what a figure means."""
    kept = (records.SINGLY, records.NATIVE, *sides.LEAK_NOTES, *DOUBTS.values())
    less = any(note.startswith(sides.DIFFERS) for note in cell.notes)
    notes = [note for note in cell.notes if note in kept] + [LESS_WORK] * less
    return dataclasses.replace(cell, notes=tuple(notes))


def main() -> None:
    files = {name: text.encode() for name, text in generated().items()}
    for name in [name for name in files if name.endswith(".gp")]:
        stem = name.rpartition("/")[2].removesuffix(".gp")
        files[name.removesuffix("gp") + "svg"] = gnuplot.draw(stem, files[name].decode())[
            f"{stem}.svg"
        ]
    for path in paths.REFERENCE.glob("*/*"):
        if path.parent.name != "runs" and path.relative_to(paths.ROOT).as_posix() not in files:
            path.unlink()
    for name, data in files.items():
        write_atomically(paths.ROOT / name, data)


if __name__ == "__main__":
    main()
