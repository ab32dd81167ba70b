"""No limb or accumulator overflows, for any scalar and point."""

from scalarbench.checks.deep import proving
from scalarbench.checks.deep.candidate import Candidate
from scalarbench.errors import Failure
from scalarbench.proofs.bounds import proof


def check(candidate: Candidate) -> str | None:
    cc, target = proving.clang_for(candidate), candidate.implementation
    if not target.constant_time:
        return proving.VARIABLE_TIME
    fault = proving.apart(proof.prove, target.files(), target.features, target.primitive, cc)
    if fault.startswith(proof.CANNOT_FOLLOW):
        return f"{proving.NOT_PROVED}: {fault}"
    if fault:
        raise Failure(fault)
    return None
