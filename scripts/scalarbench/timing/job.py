"""One operation of one program, and what its rounds have shown so far."""

import statistics
from dataclasses import dataclass, field

from scalarbench import doubt, stats
from scalarbench.native.subject import Slot, Subject
from scalarbench.runfile import Round

# The usual warm-up, and the one that shows whether the usual one is enough, in microseconds.
WARM_UP, LONG_WARM_UP = 4_000, 25_000
# For three runs to agree within 1%, a figure's interval must be about this narrow.
PRECISION = 0.004
# A job is given up when a quiet core has not made it steady in so many tries for each round wanted.
TRIES_EACH = 6


@dataclass(eq=False)
class Job:
    subject: Subject
    # As the driver knows it.
    name: str
    slot: Slot
    # The rounds that it has from earlier runs.
    carried: list[Round] = field(default_factory=list)
    # Its rounds of this run, by their warm-up.
    taken: dict[int, list[Round]] = field(default_factory=lambda: {WARM_UP: [], LONG_WARM_UP: []})
    # How often it was run, and how often that ended on a quiet core.
    attempts: int = 0
    tries: int = 0

    @property
    def good(self) -> int:
        return len(doubt.counted(self.slot.rounds))

    @property
    def mark(self) -> str:
        """A key of doubt.DOUBTS, or empty for a sound figure."""
        return stats.estimate(self.slot.rounds).doubt if self.slot.rounds else doubt.UNCONFIRMED

    @property
    def is_rough(self) -> bool:
        """Whether its rounds disagree, or leave a wider interval than PRECISION."""
        if self.good < doubt.REPEATS:
            return False
        return bool(self.mark) or stats.estimate(self.slot.rounds).uncertainty > PRECISION

    @property
    def is_restless(self) -> bool:
        """Whether it is the job, and not the machine, that keeps its figure unsteady."""
        return self.tries >= TRIES_EACH * doubt.REPEATS and self.mark == doubt.UNSTEADY

    @property
    def warm_up(self) -> int:
        """A slow start may be a plateau, where samples look level. A longer run finds its end."""
        usual, long = ([r.level for r in each if not r.disturbed] for each in self.taken.values())
        if not long or not usual:
            return WARM_UP if long else LONG_WARM_UP
        enough = statistics.median(usual) <= statistics.median(long) * (1 + doubt.TOLERANCE / 2)
        return WARM_UP if enough else LONG_WARM_UP

    def close(self, wanted: int) -> None:
        """Disturbed rounds are stored only as far as they stand in for good ones."""
        rounds = self.slot.rounds
        disturbed = sorted((taken for taken in rounds if taken.disturbed), key=lambda r: r.level)
        missing = max(0, wanted - (len(rounds) - len(disturbed))) if self.mark else 0
        surplus = {id(taken) for taken in disturbed[missing:]}
        rounds[:] = [taken for taken in rounds if id(taken) not in surplus]
        if kept := sum(id(taken) not in surplus for taken in self.carried):
            self.slot.entry.carried[self.slot.operation] = kept
