"""Puts the report together: its sections, and the pages that they go on."""

from collections.abc import Iterator, Sequence

from scalarbench.errors import UserError
from scalarbench.operations import BATCHES, FIXED, KEY_BATCHES, VARIABLE
from scalarbench.report import machines
from scalarbench.report.machines import Machine
from scalarbench.report.render.markdown import escape_markdown
from scalarbench.report.tables import claims, names, overview, papers, rankings, records, tablefile
from scalarbench.report.tables.cells import Table
from scalarbench.report.tables.charts import MOST_MACHINES, Chart
from scalarbench.report.tables.sections import Page, Section
from scalarbench.report.tables.tablefile import File
from scalarbench.runfile import Run

LEADERBOARDS = Page(
    "pages/leaderboards.md", "Leaderboards", "Every implementation, ranked within its curve"
)
SPEED = Page(
    "pages/speed.md",
    "Speed in detail",
    "Each instruction set, the cycle budgets, and peers' published figures",
)
KERNELS = Page(
    "pages/kernels.md", "Kernels", "Field operations and the other parts of a scalar multiplication"
)
CHECKS = Page(
    "pages/checks.md",
    "Checks and runs",
    "What failed or could not run, the deep checks, and the runs",
)


def sections(
    runs: Sequence[Run],
    baseline: str | None,
    found: Sequence[Machine] | None = None,
    files: Sequence[File] | None = None,
) -> list[Section]:
    """`found` are the machines to show, and `files` the table files: by default, the suite's."""
    found = machines.combine(runs) if found is None else found
    files = tablefile.load() if files is None else files
    if baseline and not any(machine.best(baseline) for machine in found):
        raise UserError(f"--baseline: no run has a variable-base figure for {baseline!r}")
    found = found or [Machine(*runs[-1].computer, "bench", None, "No timed run")]
    mirrored = [file for file in files if file.table]
    result = [
        *_front(found, mirrored),
        *_leaderboards(found, baseline),
        Section("By instruction set", [records.speed(found)], page=SPEED),
        Section("Cycle budgets", [records.budgets(found)], page=SPEED),
        Section("Published figures", [records.published_records(files)], page=SPEED),
        *(section for paper in mirrored for section in _paper(paper, found, baseline)),
        Section("Field operations", [overview.kernels(found)], page=KERNELS),
        Section("All kernels", [overview.all_kernels(found)], page=KERNELS),
        *_checks(runs, found),
    ]
    for section in result:
        section.parts = [part for part in section.parts if part.rows]
    return result


def _front(found: Sequence[Machine], mirrored: Sequence[File]) -> Iterator[Section]:
    warnings = [f"{m.label}: {text}" for m in found for text in overview.warnings(m)]
    if warnings:
        yield Section("Warnings", [], "\n".join(f"- {escape_markdown(text)}" for text in warnings))
    suffixes = names.suffixes(found[:MOST_MACHINES])
    charts = [records.chart(machine, suffix) for machine, suffix in suffixes.items()]
    yield Section("Records", [records.records(found), *charts])
    yield Section("Verdicts", [claims.counts(mirrored, found), claims.summary(mirrored, found)])


def _leaderboards(found: Sequence[Machine], baseline: str | None) -> Iterator[Section]:
    suffixes = names.suffixes(found[:MOST_MACHINES])
    for operation in (VARIABLE, FIXED):
        parts: list[Table | Chart] = [rankings.leaderboard(found, operation.name, baseline)]
        parts += [c for m, end in suffixes.items() for c in rankings.charts(m, operation.name, end)]
        yield Section(operation.heading, parts, page=LEADERBOARDS)
    yield Section(
        "Batches", [rankings.batches(found, s) for s in (BATCHES, KEY_BATCHES)], page=LEADERBOARDS
    )


def _paper(paper: File, found: Sequence[Machine], baseline: str | None) -> Iterator[Section]:
    page = Page(f"papers/{names.slug(paper.path.stem) or 'tables'}.md", paper.authors, paper.title)
    for spec in paper.table:
        heading = spec.source or spec.title
        parts = list(papers.mirror(paper, spec, found, baseline))
        yield Section(heading[:1].upper() + heading[1:], parts, page=page)


def _checks(runs: Sequence[Run], found: Sequence[Machine]) -> Iterator[Section]:
    yield Section("Problems", [overview.problems(found)], page=CHECKS)
    matrices: list[Table | Chart] = [*overview.matrices(runs)]
    hint = "No stored run has any: `scalarbench check --deep --out DIR` saves one."
    yield Section("Checks", matrices, "" if matrices else hint, CHECKS)
    yield Section("Runs", [overview.history(runs)], page=CHECKS)
