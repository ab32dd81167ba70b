"""From a run's raw samples to medians and quartiles."""

import numpy as np
import pandas as pd

from scalarbench.runfile import Round, Run

YARDSTICK = "curve25519/openssl"
COLUMNS = [
    *("name", "kind", "compiler", "operation"),
    *("median", "q1", "q3", "uncertainty", "rounds", "disturbed"),
]


def summary(run: Run) -> pd.DataFrame:
    """A row for each entry and operation that was timed. Failed entries have none.

    `uncertainty` is the half-width of a 95% interval for the median, as a fraction of it.
    `rounds` counts the rounds used; `disturbed` is set where none was undisturbed.
    """
    rows = [
        (entry.name, entry.kind, entry.compiler, operation, *_figures(rounds))
        for entry in run.entries
        if entry.status in ("ok", "deviates")
        for operation, rounds in entry.series.items()
        if rounds
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def best(frame: pd.DataFrame) -> pd.DataFrame:
    """The winning compiler's row for each name and operation, indexed by those two."""
    ranked = frame.sort_values(["median", "name", "compiler"], kind="stable")
    return ranked.drop_duplicates(["name", "operation"]).set_index(["name", "operation"])


def _figures(rounds: list[Round]) -> tuple[float, float, float, float, int, bool]:
    quiet = [r for r in rounds if not r.disturbed]
    scaled = [np.array(r.samples) * r.scale for r in quiet or rounds]
    pooled = np.concatenate(scaled)
    q1, median, q3 = np.percentile(pooled, [25, 50, 75])
    # Samples of one process are not independent, so the rounds' medians are the observations.
    # The interval is the notch of a box plot (McGill, Tukey and Larsen).
    observed = np.array([np.median(s) for s in scaled]) if len(scaled) > 1 else pooled
    low, high = np.percentile(observed, [25, 75])
    uncertainty = 1.58 * (high - low) / np.sqrt(len(observed)) / abs(median) if median else 0.0
    return median, q1, q3, uncertainty, len(scaled), not quiet
