"""Walks back from results to find the faults that reach them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scalarbench.proofs.bounds.integers import Int, Untaken


@dataclass(frozen=True)
class Verdict:
    """For one result: the inputs that it depends on, a bit each, and its earliest fault."""

    inputs: int
    fault: str


def _is_open(debt: object, settled: set[object]) -> bool:
    return not debt.paid if type(debt) is Untaken else debt not in settled


class Audit:
    """A value is live if a result depends on it. What a live value owes, another must settle."""

    def __init__(self, results: Iterable[Int], inputs: Sequence[Int] = ()) -> None:
        live = set(pending := list(results))
        while pending:
            for parent in pending.pop().parents:
                if parent not in live:
                    live.add(parent)
                    pending.append(parent)
        settled = {debt for x in live if x.note for debt in x.note.settles} | {None}
        self.debts = [x for x in live if x.note and _is_open(x.note.owes, settled)]
        owed = {x.note.owes for x in live if x.note}
        # Whether the upper part of a product is taken, and its lower part is not.
        self.credit = any(
            x.view and x.view[1] and x.view[0].products and x.note and x.note.settles[0] not in owed
            for x in live
        )
        self._inputs = {x: 1 << i for i, x in enumerate(inputs)}
        self._faults = {x: x for x in self.debts}
        depths: dict[Int, int] = {}
        for x in sorted(live, key=lambda x: x.serial):
            used = self._inputs.get(x, 0)
            for parent in x.parents:
                used |= self._inputs[parent]
            self._inputs[x] = used
            depths[x] = x.products + max(map(depths.__getitem__, x.parents), default=0)
            if self.debts and (found := [self._faults[p] for p in x.parents if p in self._faults]):
                self._faults[x] = min(found, key=lambda fault: fault.serial)
        # The most products that lie on one path to a result.
        self.depth = max(depths.values())

    def verdict(self, result: Int) -> Verdict:
        fault = self._faults.get(result)
        return Verdict(self._inputs[result], fault.note.message if fault and fault.note else "")
