"""The assembly files that directories ask for, and the orders that the search found for them."""

import functools
import hashlib
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generate.schedule.emit import emit
from generate.schedule.machine import DESCRIBED, Core
from generate.schedule.search import HEAT, first_order, search
from generate.schedule.trace import ROUTINES, Routine, Step, trace
from scalarbench.errors import UserError
from scalarbench.files import write_atomically
from scalarbench.native import catalog, makeup


@dataclass(frozen=True)
class Scheduled:
    directory: Path
    routine: Routine

    @property
    def name(self) -> str:
        return f"{self.directory.parent.name}/{self.directory.name}/{self.routine.file}"

    @property
    def path(self) -> Path:
        return self.directory / self.routine.file

    @functools.cached_property
    def step(self) -> Step:
        return trace(self.directory, self.routine)

    @property
    def order_file(self) -> Path:
        name = self.name.removesuffix(".S").replace("/", "-")
        return Path(__file__).with_name("orders") / f"{name}.txt"

    @property
    def digest(self) -> str:
        """Of the graph's shape, so that an order outlives a change of constants."""
        shape = [(node.name.partition(":")[0], node.operands) for node in self.step.nodes]
        return hashlib.sha256(repr(shape).encode()).hexdigest()[:16]

    def _stored(self) -> list[str]:
        """The order file's words: the digest, the cores, and the numbers of the operations."""
        return self.order_file.read_text().split() if self.order_file.exists() else [""]

    def stored_order(self) -> list[int]:
        digest, *words = self._stored()
        if digest != self.digest:
            raise UserError(f"the C for {self.name} has changed: search with --fresh")
        return [int(word) for word in words if word not in DESCRIBED]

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
        """Search from the C code's order or the stored one, store the result, and give its cost.

        Those of the named cores that have the step's lanes replace the stored ones.
        """
        fitting = [name for name in cores if DESCRIBED[name].lanes == self.step.lanes]
        if cores and not fitting:
            raise UserError(f"{self.name} has {self.step.lanes} lanes, and no such core is named")
        names = list(dict.fromkeys(fitting)) or self.stored_cores()
        start = first_order(self.step) if fresh else self.stored_order()
        schedule = search(self.step, start, moves, heat, seed, _described(names), span)
        numbers = textwrap.wrap(" ".join(map(str, schedule.order)), 100)
        lines = [" ".join([self.digest, *names]), *numbers, ""]
        write_atomically(self.order_file, "\n".join(lines).encode())
        return schedule.cost

    def assembly(self, shorten: bool = True) -> str:
        """What the file should hold."""
        schedule = search(self.step, self.stored_order(), cores=_described(self.stored_cores()))
        return emit(self.routine, self.step, schedule, shorten)


def _described(names: Sequence[str]) -> list[Core]:
    return [DESCRIBED[name] for name in names]


def scheduled() -> list[Scheduled]:
    """Those that a variant.toml lists. If two routines share a file, smult.c chooses."""
    return [
        Scheduled(implementation.path, routine)
        for implementation in catalog.ours()
        for routine in ROUTINES
        if routine.file in makeup.of(implementation).scheduled
        and re.search(rf"\b{routine.marker}\b", (implementation.path / "smult.c").read_text())
    ]
