"""What the checks that are proofs share: their compiler, their process and their third verdict."""

import gc
import multiprocessing
import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from scalarbench.checks.deep.candidate import Candidate, NotApplicable, Skipped, need_amd64
from scalarbench.errors import Failure
from scalarbench.native import makeup

# The code may well be right, so this fails only where the directory declares the proof.
NOT_PROVED = "not proved"
VARIABLE_TIME = f"{NOT_PROVED}: the proof cannot follow code that branches on the scalar"
T = TypeVar("T")


def clang_for(candidate: Candidate) -> str:
    """The first clang that --cc names, or else the default one. Raises if no proof can run."""
    if not makeup.is_on_common(candidate.implementation):
        raise NotApplicable("not written on common/")
    if candidate.implementation.features:
        need_amd64()
    for setting in candidate.settings:
        if "clang" in setting.version:
            return setting.cc
    if not shutil.which("clang"):
        raise Skipped("clang is not installed")
    return "clang"


def collect_rarely() -> None:
    """A proof makes millions of objects that stay alive, which each collection would visit."""
    gc.set_threshold(1_000_000, 10, 10)


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """A proof is mostly Python, so it needs a process of its own to use another core."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), collect_rarely) as pool:
        try:
            return pool.submit(function, *arguments).result()
        except (Failure, FileNotFoundError):
            raise
        except Exception as crash:
            raise Failure(f"the prover crashes with {crash!r}") from crash
