"""Keeps timed processes on one CPU."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterator

from scalarbench import schema
from scalarbench.native import cpu


@contextlib.contextmanager
def pinned() -> Iterator[Callable[[], None]]:
    """Keep this thread and its children on one CPU. Gives a function that moves on to another.

    It starts on the last allowed CPU, since the first takes more interrupts. Where the cores
    differ, as on Intel's hybrid parts, only the fastest kind is used.
    """
    allowed = os.sched_getaffinity(0)
    top = max(map(cpu.top_frequency, allowed))
    fastest = [number for number in allowed if cpu.top_frequency(number) == top]
    turns = itertools.cycle(sorted(fastest, reverse=True))
    _allow({next(turns)})
    try:
        yield lambda: _allow({next(turns)})
    finally:
        _allow(allowed)


def _allow(numbers: set[int]) -> None:
    try:
        os.sched_setaffinity(0, numbers)
    except OSError as error:
        schema.warn(f"timing unpinned, since pinning to a CPU is denied: {error.strerror}")
