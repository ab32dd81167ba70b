"""A chart of the report, before it is drawn."""

from dataclasses import dataclass, field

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
