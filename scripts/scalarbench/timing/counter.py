"""Chooses the counter, and turns its readings into cycles."""

import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scalarbench.errors import Failure
from scalarbench.native import compiling, cpu
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting
from scalarbench.runfile import Counter, Round
from scalarbench.timing.pinning import pinned

# The hardware counter is used if it passes one of so many tests.
TESTS = 5
# Readings of the chain that are this close were taken at the same clock rate.
CLOCK_DRIFT = 0.015
# Linux lets a process count its own cycles in user mode at level 2; Debian and Ubuntu go higher.
ALLOW = "To allow the hardware counter: sudo sysctl kernel.perf_event_paranoid=2"
PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")
HARDWARE = Counter("perf", "cycles", "core cycles from perf's hardware counter")


@dataclass(frozen=True)
class Meter:
    """The counter that works here."""

    counter: Counter
    # The program of drivers/loads.c.
    loads: Program
    # What the user can do to get the hardware counter, if anything.
    advice: str = ""

    @property
    def source(self) -> str:
        """The drivers' word for it."""
        return "perf" if self.counter == HARDWARE else "ticks"

    def round(self, result: dict[str, Any], operations: int) -> Round:
        """A sample from another clock rate than the round's usual one is converted to that."""
        samples, chains, cycles = result["samples"], result["chains"], 1.0
        if self.counter != HARDWARE:
            # A counter may move in coarse steps, so the readings at one rate are averaged.
            rates = [
                statistics.fmean(c for c in chains if abs(c - own) <= CLOCK_DRIFT * own + 1)
                for own in chains
            ]
            usual = statistics.median_low(rates)
            samples = [round(s * usual / rate) for s, rate in zip(samples, rates, strict=True)]
            cycles = result["chain_cycles"] / usual
        return Round(samples, float(f"{cycles / operations:.6g}"))


def choose(setting: Setting) -> Meter:
    loads = Program(compiling.link([compiling.driver(setting, "loads.c", "timing.c")], setting))
    for _ in range(TESTS):
        try:
            with pinned():
                loads.run("perf", 0, 0, 0)
            return Meter(HARDWARE, loads)
        except Failure as failure:
            reason = str(failure)
    name, source = ("tsc", "time-stamp") if cpu.abi() == "amd64" else ("cntvct", "generic timer")
    description = f"{source} ticks scaled to core cycles (no hardware counter: {reason})"
    forbidden = "Permission denied" in reason and int(PARANOID.read_text()) > 2
    return Meter(Counter(f"{name}-scaled", "cycles", description), loads, ALLOW * forbidden)
