"""The unknowns of `bounds` as Z3's integers, for what ranges alone cannot show.

Everything is linear: a product of two atoms is only known to lie in the product of their ranges.
"""

from typing import Any

import z3

from scalarbench.proofs.bounds import integers, words
from scalarbench.proofs.bounds.integers import Int, Monomial, Terms
from scalarbench.proofs.solver import terms


class Linear:
    def __init__(self, shallow: bool = False) -> None:
        """A shallow one knows only the ranges of an asm statement's operands."""
        self.shallow = shallow
        self.facts: list[Any] = []
        self._unknowns: dict[Monomial, Any] = {(): z3.IntVal(1)}
        self._quotients: dict[object, Any] = {}

    def of(self, polynomial: Terms) -> Any:
        return z3.Sum([z3.IntVal(0), *(c * self._monomial(m) for m, c in polynomial.items())])

    def prove(self, statement: Any, failure: str) -> None:
        terms.prove(statement, failure, *self.facts)

    def _monomial(self, monomial: Monomial) -> Any:
        if monomial not in self._unknowns:
            x = monomial[0] if len(monomial) == 1 else integers.multiply(*monomial)
            value = self._meaning(x) if len(monomial) == 1 else z3.FreshInt()
            self.facts += [x.lo <= value, value <= x.hi]
            self._unknowns[monomial] = value
        return self._unknowns[monomial]

    def _meaning(self, x: Int) -> Any:
        if x.view:
            root, a, b = x.view
            above = 0 if b is None else 2 ** (b - a) * self._quotient(root, b)
            return self._quotient(root, a) - above
        value = z3.FreshInt()
        if x.equals and not (self.shallow and "operand" in x.cache):
            self.facts.append(2 ** x.equals[1] * value == self.of(x.equals[0]))
        if x.chosen:
            how, options = x.chosen
            for values, index in words.outcomes(how):
                selected = z3.And([self.of(s.terms) == v for s, v in values.items()])
                self.facts.append(z3.Implies(selected, value == self.of(options[index].terms)))
        return value

    def _quotient(self, root: Int, position: int) -> Any:
        if not position:
            return self.of(root.terms)
        known, key = root.terms.get((), 0) >> position, integers.boundary(root, position)
        if key not in self._quotients:
            quotient = z3.FreshInt()
            rest = self.of(root.terms) - 2**position * (quotient + known)
            self.facts += [rest >= 0, rest < 2**position]
            self._quotients[key] = quotient
        return self._quotients[key] + known
