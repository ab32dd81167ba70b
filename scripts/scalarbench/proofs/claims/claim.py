"""The register of claims: what a function of a given name and parameters is said to compute.

docs/design/claims.md explains the notation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scalarbench.proofs.claims.frame import Frame

Statement = Callable[[Frame], None]


@dataclass(frozen=True)
class Claim:
    # See calls.parameters.
    signature: str
    statement: Statement
    # Whether it is of an operation of a field, and not of a formula.
    operation: bool = False
    # The model of the curves that it is for, if it is of points in certain coordinates.
    model: str = ""
    # The other functions that it runs, and so proves too.
    covers: tuple[str, ...] = ()


# By a function's name. Of those that fit its parameters, one must hold.
CLAIMS: dict[str, list[Claim]] = {}


def claim(names: str, signature: str, **options: Any) -> Callable[[Statement], Statement]:
    def register(statement: Statement) -> Statement:
        for name in names.split():
            CLAIMS.setdefault(name, []).append(Claim(signature, statement, **options))
        return statement

    return register
