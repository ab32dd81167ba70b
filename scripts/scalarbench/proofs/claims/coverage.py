"""Which functions of a directory need a claim, and which of those have one."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from scalarbench.proofs.arithmetic import calls
from scalarbench.proofs.arithmetic.layouts import Layouts
from scalarbench.proofs.bounds.contracts import PARAMETERS
from scalarbench.proofs.bounds.machine import Machine
from scalarbench.proofs.bounds.proof import BATCHES, SINGLES
from scalarbench.proofs.claims import batches, edwards, ladders, operations, points, scalar_combs
from scalarbench.proofs.claims.claim import CLAIMS, Claim
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.spec.primitives import Primitive

# Importing these registers their claims.
SOURCES = batches, edwards, ladders, operations, points, scalar_combs
# Functions that multiply elements and have no claim. Each operation in them is proved, and that
# they make the right sequence of operations is tested. docs/checks.md lists them.
COMPOSITIONS = {"table_build", "comb_total", "comb_sum"} | batches.COMPOSITIONS
PRODUCTS = operations.PRODUCTS | batches.PRODUCTS
# What the IR may have for each kind of parameter.
_KINDS = {"buffer": "pointer", "unused": "pointer", "int": "int", "mask": "int", "masks": "vector"}


@dataclass
class Coverage:
    """The functions that the entry points reach without passing through a claimed one."""

    claimed: dict[str, list[Claim]] = field(default_factory=dict)
    # Those that belong to a field or multiply its elements, and have no claim.
    unclaimed: list[str] = field(default_factory=list)


def source(machine: Machine, name: str) -> str:
    """The path of a function's file."""
    path, _ = machine.module.location(machine.module.functions[name].header) or ("", 0)
    return os.path.normpath(path)


def is_ours(machine: Machine, name: str) -> bool:
    return "/common/" in f"/{source(machine, name)}"


def _fit(machine: Machine, name: str, parameters: list[calls.Parameter]) -> bool:
    """A buffer must hold a whole number of the objects that its parameter points to."""
    sizes = machine.module.object_sizes(name)[-len(parameters) :]
    kinds = [_KINDS[each.kind] for each in parameters]
    pairs = zip(parameters, sizes, strict=False)
    return kinds == machine.kinds(name) and all(x.size % size == 0 for x, size in pairs)


def of(primitive: Primitive, layouts: Layouts) -> Coverage:
    machine = layouts.machine

    @cache
    def fitting(name: str) -> list[Claim]:
        found = []
        for claim in CLAIMS.get(name, ()):
            with suppress(Unsupported):  # a type that the directory lacks
                parameters = calls.parameters(claim.signature, layouts)
                if claim.model in ("", primitive.curve["model"]) and _fit(
                    machine, name, parameters
                ):
                    found.append(claim)
        return found

    def is_product(name: str) -> bool:
        """comb_quad.h has a comb_multiply too, which is of points."""
        return name in PRODUCTS and (name != "comb_multiply" or bool(fitting(name)))

    # A field is what lies in common/field/, or in a header of one's own beside a product.
    products = PRODUCTS & machine.module.functions.keys()
    fields = {source(machine, name) for name in products if not is_ours(machine, name)}

    def is_of_a_field(name: str) -> bool:
        path = source(machine, name)
        return "common/field/" in path or (path in fields and path.endswith(".h"))

    def walk(covered: set[str]) -> Coverage:
        coverage = Coverage()
        names = [name for name in SINGLES + BATCHES if name in machine.module.functions]
        for name in names:
            if claims := fitting(name):
                coverage.claimed[name] = claims
            elif name not in PARAMETERS and name not in covered:
                callees = dict.fromkeys(machine.callees(name))
                of_a_field = is_of_a_field(name) and not machine.is_arithmetic(name)
                if (of_a_field or any(map(is_product, callees))) and name not in COMPOSITIONS:
                    coverage.unclaimed.append(name)
                names += [callee for callee in callees if callee not in names]
        return coverage

    reached = walk(set()).claimed.values()
    return walk({name for claims in reached for claim in claims for name in claim.covers})
