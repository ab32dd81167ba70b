"""Fills the tables of the table files with each machine's figures."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scalarbench.native import cpu
from scalarbench.report.machines import Machine
from scalarbench.report.tables import claims, tablefile, values
from scalarbench.report.tables.cells import Advice, Aside, Cell, Column, Table, doubt_notes, number
from scalarbench.report.tables.charts import MOST_MACHINES, Chart, Panel, Series
from scalarbench.report.tables.names import suffixes
from scalarbench.report.tables.tablefile import File, Published, Row
from scalarbench.report.tables.values import Absent


@dataclass(eq=False)
class Block:
    """A table's figures from one published CPU or one machine, by row and then by column."""

    heading: str
    unit: str
    legend: str
    cells: list[list[Cell]]
    machine: Machine | None = None

    @property
    def empty(self) -> bool:
        return all(cell.value is None for row in self.cells for cell in row)


def mirror(
    paper: File, spec: tablefile.Table, machines: Sequence[Machine], baseline: str | None
) -> Iterator[Table | Chart]:
    """The table, its claims and its charts."""
    measured = [_measured(spec, machine, baseline) for machine in machines]
    _drop_stale_advice([b for b in measured if b.machine and not b.machine.is_reference])
    shown = [block for block in measured if not block.empty] or measured[:1]
    blocks: list[Block] = []
    for index, source in enumerate(spec.published):
        blocks.append(_published(spec, index, baseline))
        blocks += [b for b in shown if b not in blocks and _belongs_beside(b.machine, source)]
    blocks += [block for block in shown if block not in blocks]

    columns = [Column(name) for name in spec.labels]
    rows = [_label(row) for row in spec.rows]
    for block in blocks:
        for index, column in enumerate(spec.columns):
            if any(cells[index].text for cells in block.cells):
                name = column.name.format(unit=block.unit)
                columns.append(Column(name, block.heading, True, legend=block.legend))
                for cells, own in zip(rows, block.cells, strict=True):
                    cells.append(own[index])
    legend = [*spec.notes, *_left_out([b for b in measured if b not in shown])]
    origin = f"{paper.authors}, {spec.source}" if spec.source else ""
    title = spec.title + (f" ({origin})" if origin else "")
    own_title = spec.latex_title
    yield Table(spec.name, title, columns, rows, legend, {}, len(spec.labels), own_title)
    if spec.claims:
        judges = [block.machine for block in shown if block.machine]
        title = f"Verdicts on {origin}" if origin else f"{spec.title}: verdicts"
        yield claims.table(spec, title, judges, _printed_figures(spec))
    shown = shown[:MOST_MACHINES]
    charted = [b for b in blocks if not b.empty and (b in shown or not b.machine)]
    yield from _charts(spec, charted, shown)


def unknown_names(paper: File, machines: Sequence[Machine]) -> Iterator[str]:
    """A sentence for each name in the file that neither the suite nor any run has."""
    measured = {name for machine in machines for name in machine.entries}
    for spec in paper.table:
        wanted = (name for each in spec.expressions for name in values.names(each))
        for name in dict.fromkeys(wanted):
            if not values.exists(name, measured):
                advice = values.nearest(name, measured)
                yield f"{paper.path}: in {spec.name}, nothing matches {name}{advice}"


def _label(row: Row) -> list[Cell]:
    latex = [*row.latex, *[""] * len(row.label)]
    cells = [Cell(text, latex=source) for text, source in zip(row.label, latex, strict=False)]
    cells[0] = dataclasses.replace(cells[0], notes=(row.note,) * bool(row.note))
    return cells


def _belongs_beside(machine: Machine | None, source: Published) -> bool:
    cores = source.cores
    if machine is None:
        return False
    return machine.core in cores or ("Skylake" in cores and cpu.has_skylake_core(machine.cpu))


def _drop_stale_advice(blocks: Sequence[Block]) -> None:
    """Nobody needs telling how to measure a row that another machine's column has."""
    for row in zip(*(block.cells for block in blocks), strict=True):
        for index, cells in enumerate(zip(*row, strict=True)):
            if any(cell.value is not None for cell in cells):
                for own in row:
                    own[index] = claims.without_advice(own[index])


def _left_out(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        notes = dict.fromkeys(note for row in block.cells for c in row for note in c.notes)
        reasons = "; ".join(note.removeprefix("Not measured: ").rstrip(".") for note in notes)
        yield Aside(f"Not measured on {block.heading}{': ' * bool(reasons)}{reasons}.")


def _printed_figures(spec: tablefile.Table) -> dict[str, float]:
    """The first published CPU's figures, by the expressions that they stand beside."""
    return {
        wanted: figure
        for row in spec.rows
        for column, figure in zip(spec.columns, spec.printed(row, 0), strict=True)
        if figure and (wanted := row.expression(column))
    }


def _published(spec: tablefile.Table, index: int, baseline: str | None) -> Block:
    source = spec.published[index]
    styles = ["percent" if c.style == "percent" else "exact" for c in spec.columns]
    cells = [list(map(number, spec.printed(row, index), styles)) for row in spec.rows]
    _derive(spec, cells, baseline, None)
    where = source.cpu + (f" ({source.detail})" if source.detail else "")
    legend = f"Published: {where}; {source.statistic}."
    return Block(f"Published, {source.cpu}", "cycles", legend, cells)


def _measured(spec: tablefile.Table, machine: Machine, baseline: str | None) -> Block:
    cells = []
    for row in spec.rows:
        own = [_cell(row, column, machine) for column in spec.columns]
        # A reason is spelled out once in a row, and again only beside a figure.
        if all(cell.value is None for cell in own):
            first = next((cell for cell in own if cell.text), None)
            own = [cell if cell is first else Cell() for cell in own]
        cells.append(own)
    _derive(spec, cells, baseline, machine)
    return Block(machine.label, machine.unit, machine.legend, cells, machine)


def _cell(row: Row, column: tablefile.Column, machine: Machine) -> Cell:
    if row.absent and column.measure:
        return Absent(row.absent).cell
    if (wanted := row.expression(column)) is None:
        return Cell()
    try:
        value = values.evaluate(wanted, machine)
    except Absent as reason:
        return Cell() if column.optional else reason.cell
    return number(value.number, row.style or column.style, value.notes)


def _derive(
    spec: tablefile.Table, cells: list[list[Cell]], named: str | None, machine: Machine | None
) -> None:
    """Fill in the ratios and savings."""
    rows = spec.rows
    for i, row in enumerate(rows):
        for j, column in enumerate(spec.columns):
            if row.over is not None:
                cells[i][j] = _quotient(cells[i - 1][j], cells[i - 1][row.over])
            elif column.saving:
                ratio = _quotient(*(cells[i][k] for k in column.saving))
                saving = None if ratio.value is None else 1 - ratio.value
                cells[i][j] = number(saving, "percent", ratio.notes)
            elif column.ratio is not None and (own := cells[i][column.ratio]).value is not None:
                base = cells[_baseline(rows, i, named)][column.ratio]
                cells[i][j] = _quotient(own, base)
                if machine and base.value is None:
                    cells[i][j] = _ratio_to_named(own, named, machine)


def _baseline(rows: list[Row], index: int, named: str | None) -> int:
    """A row marked as baseline serves the rows up to the next, and the first also those above."""
    marked = [i for i, row in enumerate(rows) if row.baseline]
    serving = [max((m for m in marked if m <= i), default=marked[0]) for i in range(len(rows))]
    chosen = [i for i, row in enumerate(rows) if named in row.of]
    return next((i for i in chosen if serving[i] == serving[index]), serving[index])


def _ratio_to_named(own: Cell, named: str | None, machine: Machine) -> Cell:
    if named and (timing := machine.best(named)):
        ratio = _quotient(own, values.cell(timing))
        note = f"The ratio is to {named}, as the table's baseline row is not measured."
        return dataclasses.replace(ratio, notes=(*ratio.notes, note))
    note = Advice("The baseline row is not measured; --baseline names another.")
    return Cell("-", notes=(note,), latex="--")


def _quotient(a: Cell, b: Cell) -> Cell:
    if a.value is None or not b.value:
        return Cell()
    return number(a.value / b.value, "ratio", doubt_notes([a, b]))


def _charts(
    spec: tablefile.Table, blocks: Sequence[Block], measured: Sequence[Block]
) -> Iterator[Chart]:
    labels = [spec.figure_label.format(*row.label) for row in spec.rows]
    if spec.figure == "ratios":
        yield from _ratios(spec, labels, blocks)
    elif spec.figure:
        ends = suffixes([block.machine for block in measured if block.machine])
        for block in measured:
            if block.machine and not block.empty:
                chart = _absolute(spec, labels, block)
                name = chart.name + ends[block.machine]
                yield dataclasses.replace(chart, name=name, subtitle=block.machine.subtitle)


def _absolute(spec: tablefile.Table, labels: list[str], block: Block) -> Chart:
    panels = []
    for panel in spec.panels:
        series = []
        for index in panel.columns:
            column = spec.columns[index]
            name = (column.series or column.name) if len(panel.columns) > 1 else ""
            series.append(Series(name, [row[index] for row in block.cells]))
        panels.append(Panel(panel.axis.format(unit=block.unit), series))
    positions = [row.x for row in spec.rows if row.x is not None]
    abscissa = spec.abscissa
    return Chart(spec.name, spec.title, "", labels, panels, abscissa, positions)


def _ratios(spec: tablefile.Table, labels: list[str], blocks: Sequence[Block]) -> Iterator[Chart]:
    """Ratios have no unit, so the first published CPU and all machines share one chart."""
    index = next(i for i, column in enumerate(spec.columns) if column.ratio is not None)
    chosen = [b for b in blocks if b.machine or b is blocks[0]]
    source = spec.columns[index].ratio or 0
    columns = [[_charted(row[index], row[source]) for row in block.cells] for block in chosen]
    measured = [cells for block, cells in zip(chosen, columns, strict=True) if block.machine]
    rows = [i for i in range(len(labels)) if any(cells[i].value for cells in measured)]
    series = [
        Series("Measured, " * bool(block.machine) + block.heading, [cells[i] for i in rows])
        for block, cells in zip(chosen, columns, strict=True)
        if any(cell.value for cell in cells)
    ]
    labels = [labels[i] for i in rows]
    if len(rows) > 1:
        sources = [b.machine.subtitle + "." if b.machine else b.legend for b in chosen]
        subtitle = " ".join(["Time relative to a baseline row, which shows 1.000.", *sources])
        yield Chart(spec.name, spec.title, subtitle, labels, [Panel("ratio", series)])


def _charted(ratio: Cell, figure: Cell) -> Cell:
    """A ratio to another baseline than the table's says so in a note, and is left out of charts."""
    if len(ratio.notes) > len(ratio.doubts):
        return Cell()
    return dataclasses.replace(ratio, notes=(*ratio.notes, *figure.notes))
