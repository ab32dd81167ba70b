"""From a run's raw samples to medians and quartiles. The rules are in docs/method.md."""

import itertools
import math
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from scalarbench.runfile import Round, Run

YARDSTICK = "curve25519/openssl"
# Two rounds are on the same level if their medians are this close.
SAME_LEVEL = 0.01
# A round sits well above a level, and two figures disagree, from this much on.
TOLERANCE = 0.03
# The core counts as quiet while its load reads at most this many times its idle value.
LOAD_SLACK = 1.07
# The rounds that it takes to show that a figure repeats.
REPEATS = 3

UNSTEADY, UNCONFIRMED = "unsteady", "unconfirmed"
# Why a figure gets no verdict and no record.
DOUBTS = {
    UNSTEADY: "Unsteady: too few rounds of this figure were undisturbed, or they disagree.",
    UNCONFIRMED: "Unconfirmed: too few independent measurements agree with this figure.",
}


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
    # A key of DOUBTS, or empty for a sound figure.
    doubt: str


COLUMNS = list(Figure._fields)


def figures(run: Run) -> list[Figure]:
    """One for each entry and operation that was timed. Failed entries have none.

    A row's lowest figure is unsteady while another compiler's has no undisturbed round: that one
    may be lower.
    """
    found = [
        Figure(entry.name, entry.kind, entry.compiler, operation, *_statistics(rounds))
        for entry in run.entries
        if entry.status in ("ok", "deviates")
        for operation, rounds in entry.series.items()
        if rounds
    ]
    open_rows = {(figure.name, figure.operation) for figure in found if figure.disturbed}
    for index in sorted(range(len(found)), key=lambda index: found[index].median):
        if (row := (found[index].name, found[index].operation)) in open_rows:
            open_rows.remove(row)
            found[index] = found[index]._replace(doubt=UNSTEADY)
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


def was_never_idle(run: Run, idle: float) -> bool:
    """A sibling thread that is busy from start to end shows only against another run."""
    return bool(run.probe and run.probe > idle * LOAD_SLACK)


def level(taken: Round) -> float:
    return statistics.median(taken.samples) * taken.scale


def counted(rounds: Sequence[Round]) -> list[Round]:
    """The undisturbed rounds, less those that sit well above the lowest level that repeats.

    A disturbance only ever slows code down, so that level is the true one.
    """
    quiet = [(level(taken), taken) for taken in rounds if not taken.disturbed]
    pairs = itertools.pairwise(sorted(height for height, _ in quiet))
    repeated = next((low for low, high in pairs if high - low <= SAME_LEVEL * low), None)
    if repeated is None:
        return [taken for _, taken in quiet]
    # The levels of variable-time code scatter as its samples do.
    scatter = statistics.median(_spread(r.samples) * r.scale for h, r in quiet if h <= repeated)
    ceiling = repeated + max(TOLERANCE * repeated, 2 * scatter)
    return [taken for height, taken in quiet if height <= ceiling]


def doubt(rounds: list[Round]) -> str:
    return _statistics(rounds)[-1]


def interval(rounds: list[Round]) -> float:
    """The `uncertainty` of these rounds' figure."""
    return _statistics(rounds)[3]


def _quartiles(values: Sequence[float]) -> list[float]:
    return statistics.quantiles(values, method="inclusive") if values[1:] else [values[0]] * 3


def _spread(values: Sequence[float]) -> float:
    q1, _, q3 = _quartiles(values)
    return q3 - q1


def _statistics(rounds: list[Round]) -> tuple[float, float, float, float, int, bool, str]:
    quiet = counted(rounds)
    used = quiet or rounds
    pooled = [sample * taken.scale for taken in used for sample in taken.samples]
    q1, median, q3 = _quartiles(pooled)
    # Samples of one process are not independent, so the rounds' medians are the observations.
    # The interval is the notch of a box plot (McGill, Tukey and Larsen).
    levels = [level(taken) for taken in used]
    observed = levels if len(levels) > 1 else pooled
    notch = 1.58 * _spread(observed) / math.sqrt(len(observed))
    uncertainty = notch / abs(median) if median else 0.0
    if len(quiet) < REPEATS:
        mark = UNSTEADY if len(quiet) < len(rounds) else UNCONFIRMED
    else:
        half = len(levels) // 2
        drift = statistics.median(levels[:half]) - statistics.median(levels[half:])
        agree = uncertainty <= TOLERANCE / 2 and abs(drift) <= TOLERANCE * abs(median)
        mark = "" if agree else UNSTEADY
    return median, q1, q3, uncertainty, len(used), not quiet, mark
