"""What a run of `bounds` shows of a directory: all that the other proofs take from it."""

from collections.abc import Iterable
from dataclasses import dataclass

from scalarbench.proofs.arithmetic import calls
from scalarbench.proofs.arithmetic.calls import Buffers, Sites
from scalarbench.proofs.arithmetic.layouts import Layouts
from scalarbench.proofs.bounds import proof as bounds
from scalarbench.proofs.claims.coverage import Coverage
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.spec.primitives import Primitive


@dataclass(frozen=True)
class Survey:
    # The calls of each claimed function by signature, and of each routine that is in assembly.
    claimed: dict[str, dict[str, Sites | Unsupported]]
    routines: dict[str, list[Buffers]]
    # The functions that ran, need a claim, and have none.
    unclaimed: list[str]
    # The summarized functions that multiply.
    products: list[str]
    # The size of each constant that was read.
    constants: dict[str, int]
    # The functions whose contracts were used, each with its public arguments.
    contracts: set[tuple[str, tuple[int, ...]]]


def of(
    primitive: Primitive, layouts: Layouts, covered: Coverage, routines: Iterable[str]
) -> Survey:
    machine = layouts.new_machine(coarse=True)
    numbers = bounds.add_contracts(machine)
    watched = {
        name: {each.signature: calls.parameters(each.signature, layouts) for each in claims}
        for name, claims in covered.claimed.items()
    }
    recorder = calls.Recorder(machine, watched)
    buffers = calls.BufferRecorder(machine, routines)
    if bounds.run(machine, primitive):
        raise Unsupported("code whose bounds are not proved")
    return Survey(
        recorder.calls,
        buffers.sites,
        [name for name in covered.unclaimed if machine.has_run(name)],
        [name for name, summary in machine.summaries.items() if summary.multiplies],
        machine.constants_read(),
        numbers.used,
    )
