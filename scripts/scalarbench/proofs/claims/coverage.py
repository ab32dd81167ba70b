"""Which functions of a directory need a claim, and which of those have one."""

from dataclasses import dataclass, field

from scalarbench.proofs.bounds.contracts import PARAMETERS
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.proof import BATCHES, SINGLES
from scalarbench.proofs.claims import edwards, ladders, operations, points
from scalarbench.proofs.claims.claim import CLAIMS, Claim

# Importing these registers their claims.
SOURCES = edwards, ladders, operations, points
# Functions that multiply elements and have no claim. Each operation in them is proved, and that
# they make the right sequence of operations is tested. docs/soundness.md lists them.
COMPOSITIONS = {"table_build", "comb_total", "comb_sum", "batch_chunk"}
# These are proved within the claim of the step that uses their result.
WITHIN_A_STEP = {"prepare_x1"}


@dataclass
class Coverage:
    """The functions that the entry points reach without passing through a claimed one."""

    claimed: dict[str, Claim] = field(default_factory=dict)
    # Those that belong to a field or multiply its elements, and have no claim.
    unclaimed: list[str] = field(default_factory=list)


def source(machine: Machine, name: str) -> tuple[str, str]:
    """The folder and the header of a function."""
    path, _ = machine.module.location(machine.module.functions[name].header) or ("", 0)
    folder, _, header = path.rpartition("/")
    return folder.removesuffix("/parts").rpartition("/")[2], header


def of(machine: Machine) -> Coverage:
    coverage = Coverage()
    names = [name for name in SINGLES + BATCHES if name in machine.module.functions]
    for name in names:
        folder, header = source(machine, name)
        callees = machine.callees(name)
        found = CLAIMS.get(f"{header}:{name}") or (CLAIMS.get(name) if folder == "field" else None)
        if found:
            coverage.claimed[name] = found
        elif name not in PARAMETERS and name not in WITHIN_A_STEP:
            of_a_field = folder == "field" and not machine.is_arithmetic(name)
            # comb_quad.h has a function of this name too, which multiplies points.
            multiplies = any(
                callee in operations.PRODUCTS and source(machine, callee)[1] != "comb_quad.h"
                for callee in callees
            )
            if (of_a_field or multiplies) and name not in COMPOSITIONS:
                coverage.unclaimed.append(name)
            names += [callee for callee in dict.fromkeys(callees) if callee not in names]
    return coverage
