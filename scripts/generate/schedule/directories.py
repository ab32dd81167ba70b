"""The directories that have a scheduled step, and the orders that the search found for them."""

import hashlib
import textwrap
from pathlib import Path

from generate.schedule.emit import emit
from generate.schedule.search import search
from generate.schedule.trace import Step, trace
from generate.schedule.verify import verify
from scalarbench import catalog
from scalarbench.catalog import Implementation
from scalarbench.errors import UserError
from scalarbench.files import write_atomically


def scheduled() -> list[Implementation]:
    return [i for i in catalog.ours() if "common/curve/ladder_scheduled.h" in i.files()]


def stored_order(implementation: Implementation, step: Step) -> list[int]:
    path = _order_file(implementation)
    digest, *numbers = path.read_text().split() if path.exists() else [""]
    if digest != _digest(step):
        raise UserError(f"the step of {implementation.name} has changed: search with --fresh")
    return [int(number) for number in numbers]


def store_order(implementation: Implementation, step: Step, order: list[int]) -> None:
    lines = [_digest(step), *textwrap.wrap(" ".join(map(str, order)), 100), ""]
    write_atomically(_order_file(implementation), "\n".join(lines).encode())


def assembly(implementation: Implementation) -> str:
    """What ladder.S should hold."""
    step = trace(implementation.path)
    text = emit(step, search(step, stored_order(implementation, step)))
    if not verify(step, text):
        raise UserError(f"the assembly for {implementation.name} does not compute its C step")
    return text


def _order_file(implementation: Implementation) -> Path:
    return Path(__file__).with_name("orders") / f"{implementation.name.replace('/', '-')}.txt"


def _digest(step: Step) -> str:
    """Of the graph's shape, so that an order outlives a change of constants."""
    shape = [(node.name.partition(":")[0], node.operands) for node in step.nodes]
    return hashlib.sha256(repr(shape).encode()).hexdigest()[:16]
