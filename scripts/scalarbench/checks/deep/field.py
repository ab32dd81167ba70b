"""Each field operation, as it is compiled for timing, agrees with Python's integers."""

from scalarbench.checks import fieldtest
from scalarbench.checks.deep.candidate import Candidate, NotApplicable, for_each
from scalarbench.native import makeup


def check(candidate: Candidate) -> None:
    if not makeup.is_on_common(candidate.implementation):
        raise NotApplicable("not written on common/")
    for_each(candidate.timed, lambda b: fieldtest.compare(b.implementation, b.setting, b.runnable))
