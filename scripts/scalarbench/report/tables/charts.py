"""A chart of the report, before it is drawn."""

from dataclasses import dataclass, field

from scalarbench.report.tables import sides
from scalarbench.report.tables.cells import Cell

# A chart tells so many machines apart, beside the published figures.
MOST_MACHINES = 6


@dataclass
class Series:
    name: str
    # One for each of the chart's rows; a cell without a value is not drawn.
    cells: list[Cell]


@dataclass
class Panel:
    axis: str
    series: list[Series]


@dataclass
class Chart:
    """Horizontal bars, or lines if it has an abscissa. Panels stand side by side."""

    name: str
    title: str
    # Says where the figures come from.
    subtitle: str
    rows: list[str]
    panels: list[Panel]
    abscissa: str = ""
    positions: list[float] = field(default_factory=list)

    def labels(self, longest: int) -> list[str]:
        """The rows, cut to a length, with a mark on each whose code is not constant-time."""
        cells = zip(
            *(series.cells for panel in self.panels for series in panel.series), strict=True
        )
        notes = ([note for cell in row for note in cell.notes] for row in cells)
        rows = (row if len(row) <= longest else f"{row[: longest - 3]}..." for row in self.rows)
        return list(map(sides.marked, rows, notes))
