"""Field operations, formulas, tables and assembly are right, for all inputs within the bounds."""

import importlib.util
import shlex
import sys

from scalarbench.checks.deep import proving
from scalarbench.checks.deep.candidate import Candidate, Skipped
from scalarbench.errors import Failure

# The package's extra `proof`: each module, and what installs it.
TOOLS = {"z3": "z3-solver", "flint": "python-flint", "capstone": "capstone"}


def check(candidate: Candidate) -> str | None:
    cc, target = proving.clang_for(candidate), candidate.implementation
    if missing := [tool for tool in TOOLS if not importlib.util.find_spec(tool)]:
        advice = shlex.join([sys.executable, "-m", "pip", "install", *(TOOLS[x] for x in missing)])
        raise Skipped(f"the module {missing[0]} is not installed: run {advice}")
    if not target.constant_time:
        return proving.VARIABLE_TIME
    from scalarbench.proofs.arithmetic import proof

    report = proving.apart(proof.prove, proof.Subject.of(target, cc))
    if report.refuted:
        raise Failure(report.refuted[0])
    if not report.unproved:
        return None
    more = len(report.unproved) - 1
    # Where the chains alone are proved, the one obstacle is the formulas that come after them.
    if "chains" in target.variant.get("proved", ()) and (more or not report.proved):
        raise Failure(f"its carry chains are declared proved, but {report.unproved[0]}")
    return f"{proving.NOT_PROVED}: {report.unproved[0]}" + f" (and {more} more)" * bool(more)
