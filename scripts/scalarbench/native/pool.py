"""Spreads work that waits for child processes over all cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from scalarbench.native import process

T = TypeVar("T")
R = TypeVar("R")


def each(
    work: Callable[[T], R], items: Iterable[T], advance: Callable[[], None], spare: int = 0
) -> list[R]:
    """`work` on each item, with a call of `advance` after it. `spare` threads cover for waits."""
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)) + spare)
    try:
        futures = [pool.submit(work, item) for item in items]
        for future in futures:
            future.add_done_callback(lambda _: advance())
        return [future.result() for future in futures]
    finally:
        with process.interrupting():
            pool.shutdown(cancel_futures=True)
