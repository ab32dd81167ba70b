"""Says which of a run's figures cannot be trusted, and why."""

from collections.abc import Collection, Iterable, Sequence

from scalarbench import stats
from scalarbench.doubt import (
    REPEATS,
    TOLERANCE,
    UNCONFIRMED,
    UNSTEADY,
    is_busy,
)
from scalarbench.runfile import Run

INTERRUPTED = "The run was interrupted, so figures may be missing or have too few rounds."
BUSY_FIRST_LOOK = "The core was never idle during the first look at X25519: disregard that table."


def warnings(run: Run, earlier: Sequence[Run] = (), restless: Collection[str] = ()) -> list[str]:
    """Sentences for the user, or none. `earlier` are stored runs.

    `restless` are the names that had enough tries on a quiet core.
    """
    found = []
    frame = stats.summary(run)
    # A row is disturbed if any compiler's figure in it is.
    frame["disturbed"] = frame.groupby(["name", "operation"])["disturbed"].transform("any")
    figures = stats.best(frame[frame["kind"] != "kernel"]).reset_index()
    if (figures["doubt"] == UNCONFIRMED).any():
        found.append(
            f"It takes {REPEATS} rounds to show that a figure repeats, and --rounds asked for"
            f" fewer: the figures are marked {UNCONFIRMED}."
        )
    unsteady = figures[figures["doubt"] == UNSTEADY]
    thin = unsteady["disturbed"] | (unsteady["rounds"] < REPEATS)
    thin &= ~unsteady["name"].isin(restless)
    if thin.any():
        names = _names(unsteady["name"][thin])
        found.append(
            f"The machine was too noisy: too few undisturbed rounds for {names}. Run bench again:"
            " it goes on from these rounds."
        )
    if not thin.all():
        names = _names(unsteady["name"][~thin])
        found.append(f"The rounds drift, or do not agree within {TOLERANCE:.0%}, for {names}.")
    right = [entry for entry in run.entries if entry.status != "failed"]
    untimed = [entry.name for entry in right if not all(entry.series.values())]
    if untimed:
        found.append(f"The counter stood still in every round of {_names(untimed)}.")
    same = [each for each in earlier if each.computer == run.computer]
    if is_busy(run.probe, stats.idle_load(same)):
        found.append("The machine was too noisy: the core was never as idle as in a stored run.")
    return found


def _names(found: Iterable[str]) -> str:
    names = sorted(set(found))
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
