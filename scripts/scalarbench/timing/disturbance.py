"""Learns the load of an idle core, and marks the rounds that were taken under a higher one."""

import math
from collections.abc import Sequence

from scalarbench import stats
from scalarbench.doubt import LOAD_SLACK, is_busy
from scalarbench.native import cpu
from scalarbench.runfile import Round, Run
from scalarbench.timing.counter import HARDWARE, Meter

READINGS = 10_000
# The idle load of drivers/core.h's loops is a constant of a core's design. These were measured
# with the time-stamp counter.
IDLE_LOADS = {"Ice Lake": 0.636, "Zen 3": 0.539, "Zen 4": 0.265, "Zen 5": 0.477}


class Watch:
    def __init__(self, meter: Meter, earlier: Sequence[Run]) -> None:
        """`earlier` are runs of this machine. They expose a sibling that is never idle now."""
        self._meter = meter
        self._seen = math.inf
        self._known = stats.idle_load(earlier)
        if meter.counter != HARDWARE:
            self._known = min(self._known, IDLE_LOADS.get(cpu.core(), math.inf))
        # Each round that was steady, with its load.
        self._steady: list[tuple[Round, float]] = []

    @property
    def idle(self) -> float:
        return self._known if is_busy(self._seen, self._known) else self._seen

    @property
    def limit(self) -> float:
        return self.idle * LOAD_SLACK

    @property
    def probe(self) -> float | None:
        """The idle load to store: the one that the good rounds were held to, if there are any."""
        load = self._seen if all(taken.disturbed for taken, _ in self._steady) else self.idle
        return load if math.isfinite(load) else None

    def look(self) -> None:
        """Read the idle load. If it is lower than before, earlier rounds are judged again."""
        idle, loads = self.idle, self._meter.loads.run(self._meter.source, 0, 0, READINGS).split()
        self._seen = min(self._seen, _lowest_shared(sorted(map(float, loads))))
        if self.idle != idle:
            for taken, load in self._steady:
                taken.disturbed = is_busy(load, self.idle)

    def judge(self, taken: Round, load: float, steady: bool = True) -> None:
        taken.disturbed = is_busy(load, self.idle) or not steady
        if steady:
            self._steady.append((taken, load))


def _lowest_shared(loads: Sequence[float]) -> float:
    """The lowest load that a hundredth of the sorted readings share.

    A stall in the chain makes a reading too low, but such readings scatter.
    """
    pairs = zip(loads, loads[len(loads) // 100 :], strict=False)
    return next((high for low, high in pairs if high <= low * 1.01), math.inf)
