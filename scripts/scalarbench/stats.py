"""From a run's raw samples to medians and quartiles."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from scalarbench import doubt
from scalarbench.runfile import Round, Run

YARDSTICK = "curve25519/openssl"


class Figure(NamedTuple):
    """One operation of one entry."""

    name: str
    kind: str
    compiler: str
    operation: str
    median: float
    q1: float
    q3: float
    # The half-width of a 95% interval for the median, as a fraction of it.
    uncertainty: float
    # How many rounds count.
    rounds: int
    # Whether none was undisturbed.
    disturbed: bool
    # A key of doubt.DOUBTS, or empty for a sound figure.
    doubt: str


COLUMNS = list(Figure._fields)


def figures(run: Run) -> list[Figure]:
    """One for each entry and operation that was timed. Failed entries have none.

    A row's lowest figure is unsteady while another compiler's has no undisturbed round: that one
    may be lower.
    """
    found = [
        Figure(entry.name, entry.kind, entry.compiler, operation, *estimate(rounds)[4:])
        for entry in run.entries
        if entry.status in ("ok", "deviates")
        for operation, rounds in entry.series.items()
        if rounds
    ]
    open_rows = {(figure.name, figure.operation) for figure in found if figure.disturbed}
    for index in sorted(range(len(found)), key=lambda index: found[index].median):
        if (row := (found[index].name, found[index].operation)) in open_rows:
            open_rows.remove(row)
            found[index] = found[index]._replace(doubt=doubt.UNSTEADY)
    return found


def summary(run: Run) -> pd.DataFrame:
    """The figures as a frame, with a column for each field of Figure."""
    return pd.DataFrame(figures(run), columns=COLUMNS)


def best(frame: pd.DataFrame) -> pd.DataFrame:
    """The winning compiler's row for each name and operation, indexed by those two."""
    ranked = frame.sort_values(["median", "name", "compiler"], kind="stable")
    return ranked.drop_duplicates(["name", "operation"]).set_index(["name", "operation"])


def idle_load(runs: Iterable[Run]) -> float:
    """The lowest idle load in these runs of one machine; infinite if none gives it.

    A run that took a freak reading for idle has no sound figure, and is passed over.
    """
    for run in sorted((run for run in runs if run.probe), key=lambda run: run.probe or 0):
        if run.probe and is_credible(figures(run)):
            return run.probe
    return math.inf


def is_credible(found: Sequence[Figure]) -> bool:
    return not found or not all(figure.doubt for figure in found)


def estimate(rounds: Sequence[Round]) -> Figure:
    """The figure of these rounds, without its names."""
    good = doubt.counted(rounds)
    used = good or rounds
    pooled = [sample * taken.scale for taken in used for sample in taken.samples]
    q1, median, q3 = doubt.quartiles(pooled)
    # Samples of one process are not independent, so the rounds' medians are the observations.
    # The interval is the notch of a box plot (McGill, Tukey and Larsen).
    observed = [taken.level for taken in used] if len(used) > 1 else pooled
    notch = 1.58 * doubt.spread(observed) / math.sqrt(len(observed))
    uncertainty = notch / abs(median) if median else 0.0
    mark = doubt.mark(good, len(rounds), median, uncertainty)
    return Figure("", "", "", "", median, q1, q3, uncertainty, len(used), not good, mark)
