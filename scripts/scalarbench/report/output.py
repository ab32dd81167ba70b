"""Renders the report's parts in every format, and stores them."""

import collections
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scalarbench.errors import UserError
from scalarbench.native import pool
from scalarbench.report.folder import CHOSEN, WHOLE, Folder
from scalarbench.report.render import gnuplot, latex, pages, spreadsheet
from scalarbench.report.render.paper_size import LNCS, PaperSize
from scalarbench.report.tables import names
from scalarbench.report.tables.cells import Table
from scalarbench.report.tables.charts import Chart
from scalarbench.report.tables.sections import Section
from scalarbench.terminal import console


@dataclass
class Outcome:
    written: list[str]
    # The charts that have no picture, for want of gnuplot.
    undrawn: list[str]
    # The files that were in the way, and are not as the report wrote them.
    kept: list[str]


def write(report: Sequence[Section], out: Path, draw: bool, page: PaperSize = LNCS) -> Outcome:
    """The whole report, in place of the last one."""
    parts = [part for section in report for part in section.parts]
    folder = Folder(out)
    files, undrawn = _files(parts, folder, draw, page)
    inputs = "".join(f"\\input{{{p.name}}}\\clearpage\n" for p in parts if isinstance(p, Table))
    files["tables/all.tex"] = f"{page.preamble}{inputs}\\end{{document}}\n".encode()
    files |= {path: text.encode() for path, text in pages.render(report, undrawn).items()}
    kept = folder.update(WHOLE, files, [*folder.lists[WHOLE], *_pictures(undrawn)])
    return Outcome([name for name in files if name not in kept], undrawn, kept)


def write_parts(
    parts: Sequence[Table | Chart], out: Path, draw: bool, page: PaperSize = LNCS
) -> Outcome:
    """Only these tables and charts, beside whatever `out` already has."""
    folder = Folder(out)
    files, undrawn = _files(parts, folder, draw, page)
    kept = folder.update(CHOSEN, files, _pictures(undrawn))
    return Outcome([name for name in files if name not in kept], undrawn, kept)


def _pictures(charts: Sequence[str]) -> list[str]:
    return [f"figures/{picture}" for chart in charts for picture in gnuplot.pictures(chart)]


def _files(
    parts: Sequence[Table | Chart], folder: Folder, draw: bool, page: PaperSize
) -> tuple[dict[str, bytes], list[str]]:
    """By path; and the charts that have no picture."""
    uses = collections.Counter((type(part), part.name) for part in parts)
    if twice := [name for (_, name), count in uses.items() if count > 1]:
        raise UserError(f'two tables or charts would be named "{twice[0]}"; rename yours')
    scripts = {part.name: gnuplot.script(part, page) for part in parts if isinstance(part, Chart)}
    texts = {f"figures/{name}.gp": text for name, text in scripts.items()}
    for each in (part for part in parts if isinstance(part, Table)):
        texts[f"tables/{each.name}.tex"] = latex.latex(each, page)
        texts[f"tables/{each.name}{names.BARE}.tex"] = latex.tabular(each, page)
        texts[f"tables/{each.name}.csv"] = spreadsheet.comma_separated(each)
    files = {name: text.encode() for name, text in texts.items()}

    if draw and scripts:
        with console.progress("Drawing", len(scripts)) as advance:
            drawn = pool.each(lambda item: gnuplot.draw(*item), scripts.items(), advance)
    else:
        drawn = [_still_current(folder, name, text) for name, text in scripts.items()]
    files |= {f"figures/{name}": data for each in drawn for name, data in each.items()}
    return files, [name for name, each in zip(scripts, drawn, strict=True) if not each]


def _still_current(folder: Folder, name: str, script: str) -> dict[str, bytes]:
    """Pictures from an earlier report stay as long as their script is the same."""
    old = {file: folder.own(f"figures/{file}") for file in gnuplot.pictures(name)}
    same = folder.own(f"figures/{name}.gp") == script.encode() and all(old.values())
    return {file: data for file, data in old.items() if data and same}
