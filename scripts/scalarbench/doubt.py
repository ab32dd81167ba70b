"""Which rounds count, and when a figure is in doubt. docs/method.md explains these rules."""

import itertools
import statistics
from collections.abc import Sequence

from scalarbench.runfile import Round

UNSTEADY, UNCONFIRMED, DISPUTED = "unsteady", "unconfirmed", "disputed"
# Why a figure gets no verdict and no record.
DOUBTS = {
    UNSTEADY: "Unsteady: too few rounds of this figure were undisturbed, or they disagree.",
    UNCONFIRMED: "Unconfirmed: too few independent measurements agree with this figure.",
    DISPUTED: "Disputed: a later day finds this name slower, and SUPERCOP's data cannot tell"
    " whether its code has changed. Import the tree itself, which can.",
}
# Two rounds are on the same level if their medians are this close.
SAME_LEVEL = 0.01
# A round sits well above a level, and two figures disagree, from this much on.
TOLERANCE = 0.03
# The rounds that it takes to show that a figure repeats.
REPEATS = 3
# The core counts as quiet while its load reads at most this many times its idle value.
LOAD_SLACK = 1.07
# Code layout and clock scaling move a median by about this much, however many samples agree.
LEAST_UNCERTAINTY = 0.005
# A busy sibling thread often doubles a time, and at worst triples it.
DISTURBED_UNCERTAINTY, WORST_SLOWDOWN = 0.5, 3


def is_busy(load: float | None, idle: float) -> bool:
    """Also for a run's own idle load: a sibling that never rests shows only against another's."""
    return bool(load and load > idle * LOAD_SLACK)


def counted(rounds: Sequence[Round]) -> list[Round]:
    """The undisturbed rounds, less those that sit well above the lowest level that repeats.

    A disturbance only ever slows code down, so that level is the true one.
    """
    quiet = [(taken.level, taken) for taken in rounds if not taken.disturbed]
    pairs = itertools.pairwise(sorted(height for height, _ in quiet))
    repeated = next((low for low, high in pairs if high - low <= SAME_LEVEL * low), None)
    if repeated is None:
        return [taken for _, taken in quiet]
    # The levels of variable-time code scatter as its samples do.
    scatter = statistics.median(spread(r.samples) * r.scale for h, r in quiet if h <= repeated)
    ceiling = repeated + max(TOLERANCE * repeated, 2 * scatter)
    return [taken for height, taken in quiet if height <= ceiling]


def mark(good: Sequence[Round], taken: int, median: float, uncertainty: float) -> str:
    """A key of DOUBTS, or empty for a sound figure. `good` are those that count of `taken`."""
    if len(good) < REPEATS:
        return UNSTEADY if len(good) < taken else UNCONFIRMED
    levels, half = [each.level for each in good], len(good) // 2
    drift = statistics.median(levels[:half]) - statistics.median(levels[half:])
    agree = uncertainty <= TOLERANCE / 2 and abs(drift) <= TOLERANCE * abs(median)
    return "" if agree else UNSTEADY


def lowest_truth(median: float, disturbed: bool) -> float:
    """How low a figure in doubt might prove to be."""
    return median / WORST_SLOWDOWN if disturbed else median


def error(median: float, uncertainty: float, disturbed: bool) -> float:
    """The half-width of the interval that a verdict allows for."""
    return median * max(uncertainty, DISTURBED_UNCERTAINTY if disturbed else LEAST_UNCERTAINTY)


def quartiles(values: Sequence[float]) -> list[float]:
    return statistics.quantiles(values, method="inclusive") if values[1:] else [values[0]] * 3


def spread(values: Sequence[float]) -> float:
    q1, _, q3 = quartiles(values)
    return q3 - q1
