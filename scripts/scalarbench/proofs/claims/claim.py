"""The register of claims: what each function of common/ is said to compute."""

from collections.abc import Callable
from dataclasses import dataclass

from scalarbench.proofs.claims.frame import Frame

Statement = Callable[[Frame], None]


@dataclass(frozen=True)
class Claim:
    # See calls.parameters.
    signature: str
    statement: Statement
    # Whether it is of an operation of a field, and not of a formula.
    operation: bool = False


# By a function's name, which for a formula comes after its header's and a colon.
CLAIMS: dict[str, Claim] = {}


def claim(names: str, signature: str, operation: bool = False) -> Callable[[Statement], Statement]:
    def register(statement: Statement) -> Statement:
        CLAIMS.update(dict.fromkeys(names.split(), Claim(signature, statement, operation)))
        return statement

    return register
