"""Remembers the proofs that many directories share, in the cache of builds."""

import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from scalarbench import paths
from scalarbench.proofs.bounds.machine import Machine


@functools.cache
def _prover() -> bytes:
    files = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return b"".join(path.read_bytes() for path in files)


def _code(machine: Machine, name: str) -> str:
    """The IR of a function and of all that it uses, less the numbers of its metadata."""
    module, names = machine.module, [name]
    for each in names:
        names += [callee for callee in dict.fromkeys(machine.callees(each)) if callee not in names]
    lines = [
        line for n in names for line in (module.functions[n].header, *module.functions[n].lines)
    ]
    constants = dict.fromkeys(re.findall(r"@([\w.$]+)", "\n".join(lines)))
    lines += [module.globals.get(constant, "") for constant in constants]
    lines += [
        module.structs[each]
        for each in dict.fromkeys(re.findall(r"%struct\.[\w.]+", "\n".join(lines)))
    ]
    return re.sub(r"[!#]\d+", "", "\n".join(lines))


def once(machine: Machine, name: str, context: object, proof: Callable[[], None]) -> None:
    """Runs the proof of that function, unless this prover has passed the same code before."""
    digest = hashlib.sha256(_prover() + repr((_code(machine, name), context)).encode())
    receipt = paths.cache() / "proved" / digest.hexdigest()
    if not receipt.exists():
        proof()
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()
