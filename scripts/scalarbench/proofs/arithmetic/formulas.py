"""Proves the claim of an operation or a formula, for the ranges that a directory calls it on."""

from collections.abc import Sequence

from scalarbench.proofs.arithmetic import calls
from scalarbench.proofs.arithmetic.calls import Inputs, Site, Sites
from scalarbench.proofs.arithmetic.layouts import Layouts
from scalarbench.proofs.claims import coverage
from scalarbench.proofs.claims.claim import Claim
from scalarbench.proofs.claims.frame import Call, Frame
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import Refuted
from scalarbench.spec.primitives import Primitive


def prove(
    primitive: Primitive,
    layouts: Layouts,
    name: str,
    claims: Sequence[Claim],
    seen: dict[str, Sites | Unsupported],
) -> None:
    """Raises Refuted or Unsupported, unless one of the claims holds."""
    refutations, obstacles = [], []
    for claim in claims:
        try:
            if isinstance(sites := seen[claim.signature], Unsupported):
                raise sites
            return _prove(primitive, layouts, name, claim, sites)
        except Refuted as fault:
            if claim.model and not coverage.is_ours(layouts.machine, name):
                obstacles.append(f"points in other coordinates than the claim's, in which {fault}")
            else:
                refutations.append(fault)
        except Unsupported as obstacle:
            obstacles.append(str(obstacle))
    raise refutations[0] if refutations else Unsupported(obstacles[-1])


def _prove(primitive: Primitive, layouts: Layouts, name: str, claim: Claim, sites: Sites) -> None:
    parameters = calls.parameters(claim.signature, layouts)

    def attempt(site: Site, some: Sequence[Inputs]) -> None:
        """Ranges that cover several calls may be wider than the function allows: then halve."""
        try:
            call = Call(name, parameters, site, calls.widest(parameters, some))
            claim.statement(Frame(primitive, layouts, call))
        except (Refuted, Unsupported):
            if len(some) == 1 or not claim.operation:
                raise
            attempt(site, some[: len(some) // 2])
            attempt(site, some[len(some) // 2 :])

    for site, inputs in sites.items():
        attempt(site, list(inputs))
