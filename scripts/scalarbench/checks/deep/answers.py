"""Right answers: all that `check` does, and a sample of it under every compiler and level."""

from scalarbench.checks import answers
from scalarbench.checks.deep.candidate import Build, Candidate, for_each
from scalarbench.errors import Failure


def check(candidate: Candidate) -> None:
    for_each(candidate.timed, lambda built: _whole(candidate, built))
    for_each(candidate.limited, _sample)


def _whole(candidate: Candidate, built: Build) -> None:
    found = answers.checked(
        candidate.implementation, built.setting, candidate.vectors, candidate.emulated, listed=True
    )
    if found.deviation:
        raise Failure(found.deviation)


def _sample(built: Build) -> None:
    built.must_answer(built.program(), [*built.sample(60, 6), *built.batches()])
