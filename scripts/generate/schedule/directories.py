"""The assembly files that directories ask for, and the orders that the search found for them."""

import functools
import hashlib
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generate.schedule.emit import STAMP, emit
from generate.schedule.machine import DESCRIBED, Core
from generate.schedule.search import HEAT, able, first_order, search
from generate.schedule.trace import ROUTINES, Routine, Step, trace
from scalarbench.errors import Failure, UserError
from scalarbench.files import write_atomically
from scalarbench.native import catalog

ORDERS = Path(__file__).with_name("orders")


@dataclass(frozen=True)
class Scheduled:
    name: str
    routine: Routine
    # The directory's files, and the places of the assembly and of its order.
    files: dict[str, bytes]
    path: Path
    order_file: Path

    @functools.cached_property
    def step(self) -> Step:
        try:
            return trace(self.files, self.routine)
        except Failure as failure:
            function = self.routine.function.replace("ladder_steps", "ladder_step")
            raise UserError(
                f"{self.name}: {function} cannot be scheduled. It must keep to its "
                f"interface and to the operations of record.h, on which it {failure}"
            ) from failure

    @property
    def digest(self) -> str:
        """Of the graph's shape, so that an order outlives a change of constants."""
        shape = [(node.name.partition(":")[0], node.operands) for node in self.step.nodes]
        return hashlib.sha256(repr(shape).encode()).hexdigest()[:16]

    def _stored(self) -> list[str]:
        """The order file's words: the digest, the cores, and the numbers of the operations."""
        return (self.order_file.read_text().split() if self.order_file.exists() else []) or [""]

    def stored_order(self) -> list[int]:
        digest, *words = self._stored()
        if digest != self.digest:
            raise UserError(f"the C for {self.name} has changed: search with --fresh")
        order = [word for word in words if word not in DESCRIBED]
        if sorted(x.removeprefix("-") for x in order) != sorted(map(str, self.step.source_order)):
            raise UserError(f"{self.order_file} is no order of {self.name}: delete it")
        return list(map(int, order))

    def stored_cores(self) -> list[str]:
        return [word for word in self._stored() if word in DESCRIBED]

    def reorder(
        self,
        fresh: bool,
        moves: int,
        seed: int,
        heat: int = HEAT,
        cores: Sequence[str] = (),
        span: int = 0,
    ) -> float:
        """Search from the C code's order or the stored one, store the result unless the stored
        order is no worse, and give the cost.

        Those of the named cores that can run the step replace the stored ones.
        """
        fitting = [name for name in cores if DESCRIBED[name] in able(self.step)]
        if cores and not fitting:
            raise UserError(f"{self.name} needs a core with {self.step.lanes} lanes and its units")
        names = list(dict.fromkeys(fitting)) or self.stored_cores()
        fresh, described = fresh or not self.order_file.exists(), _described(names)
        start = first_order(self.step) if fresh else self.stored_order()
        schedule = search(self.step, start, moves, heat, seed, described, span)
        if self._stored()[0] == self.digest:
            stored = search(self.step, self.stored_order(), cores=described)
            schedule = min(stored, schedule, key=lambda each: each.cost)
        numbers = textwrap.wrap(" ".join(map(str, schedule.order)), 100)
        lines = [" ".join([self.digest, *names]), *numbers, ""]
        write_atomically(self.order_file, "\n".join(lines).encode())
        return schedule.cost

    def assembly(self, shorten: bool = True) -> str:
        """What the file should hold."""
        schedule = search(self.step, self.stored_order(), cores=_described(self.stored_cores()))
        return emit(self.routine, self.step, schedule, shorten)

    def write(self) -> None:
        if self.path.exists() and not self.path.read_bytes().startswith(STAMP.encode()):
            raise UserError(f"{self.path} is not generated: move it away first")
        write_atomically(self.path, self.assembly().encode())


def _described(names: Sequence[str]) -> list[Core]:
    return [DESCRIBED[name] for name in names]


def of(implementation: catalog.Implementation) -> list[Scheduled]:
    """The routines that its smult.c asks for. A user's directory keeps its own orders."""
    files, found = implementation.files(), []
    for routine in ROUTINES:
        if re.search(rf"(?m)^#.*\b{routine.marker}\b".encode(), files.get("smult.c", b"")):
            name, path = f"{implementation.name}/{routine.file}", implementation.path / routine.file
            stored = ORDERS / name.replace("/", "-").replace(".S", ".txt")
            order = path.with_suffix(".order") if implementation.kind == "foreign" else stored
            found.append(Scheduled(name, routine, files, path, order))
    return found


def select(patterns: Sequence[str] = (), own: Sequence[Path] = ()) -> list[Scheduled]:
    """Of those directories, or else of ours. A pattern must not name one with nothing to write."""
    subjects: list[catalog.Named] = []
    for each in catalog.foreign(own) if own else catalog.ours():
        subjects += of(each) or [each]
    found: dict[str, Scheduled] = {}
    for chosen in [[pattern] for pattern in patterns] or [[]]:
        matches = catalog.select(subjects, chosen)
        if not any(isinstance(each, Scheduled) for each in matches):
            raise UserError(
                f"{matches[0].name} has nothing to schedule. A ladder_step can be scheduled "
                "if it is on an fv field, not on fe or fe4, and smult.c includes ladder_scheduled.h"
            )
        found |= {each.name: each for each in matches if isinstance(each, Scheduled)}
    return list(found.values())
