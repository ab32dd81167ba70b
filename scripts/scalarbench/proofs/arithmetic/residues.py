"""From a sum of limbs to a polynomial in field elements, modulo p.

The machine of `bounds` leaves every word as a polynomial in atoms. Written out, those are inputs,
carries, rounded doubles, and products of two of them. A weighted sum of limbs is right only if each
carry and each rounded value cancels, whatever it is, and if the products of limbs gather into
products of whole elements. FLINT finds those, by the rank of their matrix.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import flint

from scalarbench.proofs.bounds import integers, words
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import Refuted

Polynomial = Any  # FLINT's, over the integers modulo p
Matrix = Any
# Up to two atoms. A set of masks, each 0 or 1, may come first and multiply them.
Key = tuple[Any, ...]
Terms = dict[Key, int]
VARIABLES = 160


class Residues:
    def __init__(self, p: int) -> None:
        self.p = p
        self.field = flint.fmpz_mod_ctx(p)
        self.ring = flint.fmpz_mod_mpoly_ctx.get(("v", VARIABLES), modulus=p)
        self._unused = list(self.ring.gens())
        # Polynomials that are 0 for all inputs, in variables that no other one has.
        self.relations: list[Polynomial] = []
        self._bits: list[Polynomial] = []
        self._values: dict[Int, Polynomial] = {}
        self._expansions: dict[Int, Terms] = {}
        self._quotients: dict[object, tuple[Int, int]] = {}
        self._order: dict[Key, int] = {}
        self._lifted: dict[frozenset[tuple[Key, int]], Polynomial] = {}

    def constant(self, c: int) -> Polynomial:
        return self.ring.constant(c % self.p)

    def variable(self) -> Polynomial:
        if not self._unused:
            raise Unsupported(f"a claim on more than {VARIABLES} elements")
        return self._unused.pop(0)

    def bit(self, atom: Int) -> Polynomial:
        """A variable for an atom that is 0 or 1."""
        self._values[atom] = b = self.variable()
        self._bits.append(b * b - b)
        return b

    def bind(self, terms: Terms, value: Polynomial) -> None:
        """Let a sum of new atoms be that element. One atom is then what the others leave of it."""
        form = self.expand(terms)
        pivot = next(m for m in form if m)
        # Multiples of one element share its atom, so that their products can gather.
        factor = int(value.leading_coefficient()) if value != 0 else 1
        monic = value * pow(factor, -1, self.p)
        element = next((x for x, known in self._values.items() if known == monic), None)
        self._values[element := element or Int(0, self.p - 1)] = monic
        scale = -pow(form.pop(pivot), -1, self.p)
        rest = {m: c * scale for m, c in (form | {(element,): -factor}).items()}
        integers.defined(pivot[0], rest)
        self._expansions.clear()

    def reduced(self, x: Polynomial) -> Polynomial:
        """0 only if the relations make x 0."""
        for relation in (*self._bits, *self.relations):
            x = divmod(x, relation)[1]
        return x

    def expand(self, terms: Terms) -> Terms:
        """The same modulo p, with each atom that stands alone written out."""
        form: Terms = {}
        for monomial, c in terms.items():
            if len(monomial) == 1 and type(monomial[0]) is Int:
                for m, d in self._expansion(monomial[0]).items():
                    form[m] = form.get(m, 0) + c * d
            else:
                form[monomial] = form.get(monomial, 0) + c
        return {m: c % self.p for m, c in form.items() if c % self.p}

    def _expansion(self, x: Int) -> Terms:
        if x not in self._expansions:
            terms = self._definition(x)
            self._expansions[x] = {(x,): 1} if terms is None else self.expand(terms)
        return self._expansions[x]

    def _definition(self, x: Int) -> Terms | None:
        if (x,) not in x.terms:
            return x.terms
        if x.equals:
            equal, shift = x.equals
            return _sum([(pow(2, -shift, self.p), equal)]) if shift else equal
        if x.view:
            root, a, b = x.view
            if b is not None:
                low, high = (integers.bits(root, at, None) for at in (a, b))
                return integers.combined((1, low), (-1 << (b - a), high))
            if "same" in root.cache:
                return integers.bits(root.cache["same"], a, None).terms
            if root.chosen and (terms := self._choice(root, a)) is not None:
                return terms
            # Two quotients of one polynomial are one unknown, though the code computed it twice.
            known = root.terms.get((), 0) >> a
            first, its = self._quotients.setdefault(integers.boundary(root, a), (x, known))
            return None if first is x else {(first,): 1, (): known - its}
        if x.lo == x.hi:
            return {(): x.lo}
        return self._choice(x) if x.chosen else None

    def lift(self, terms: Terms) -> Polynomial:
        """The sum as a polynomial in the elements. Raises Refuted if it depends on more."""
        form = self.expand(terms)
        if (key := frozenset(form.items())) not in self._lifted:
            total = self.constant(0)
            for masks, group in self._grouped(form).items():
                total += math.prod(map(self._value, masks), start=self._unguarded(group))
            for relation in self._bits:
                total = divmod(total, relation)[1]
            self._lifted[key] = total
        return self._lifted[key]

    def _grouped(self, form: Terms) -> dict[frozenset[Int], Terms]:
        """By the masks that multiply them. Each product is now of its factors less their constant
        terms, for x y = (x - c) (y - d) + c y + d x - c d."""
        groups: dict[frozenset[Int], Terms] = {}
        pending = [(frozenset[Int](), form)]
        for outer, terms in pending:
            moved: dict[frozenset[Int], list[tuple[int, Terms]]] = {}
            for key, factor in terms.items():
                guarded = bool(key) and type(key[0]) is frozenset
                masks, atoms = outer | key[0] if guarded else outer, key[guarded:]
                group = groups.setdefault(masks, {})
                group[atoms] = (group.get(atoms, 0) + factor) % self.p
                if len(atoms) == 2:
                    c, d = (self._expansion(x).get((), 0) for x in atoms)
                    parts: list[tuple[int, Terms]] = [
                        (c, {atoms[1:]: factor}),
                        (d, {atoms[:1]: factor}),
                        (-c * d, {(): factor}),
                    ]
                    moved.setdefault(masks, []).extend(part for part in parts if part[0])
            pending += [
                (masks, self.expand(_sum(parts))) for masks, parts in moved.items() if parts
            ]
        return {masks: {m: c for m, c in group.items() if c} for masks, group in groups.items()}

    def _unguarded(self, form: Terms) -> Polynomial:
        total = self._products({m: c for m, c in form.items() if len(m) == 2}) + form.get((), 0)
        return sum((c * self._value(m[0]) for m, c in form.items() if len(m) == 1), total)

    def _value(self, atom: Int) -> Polynomial:
        if atom in self._values:
            return self._values[atom]
        if atom.view or atom.rounds:
            raise Refuted("a carry or a rounding error does not cancel modulo p")
        if atom.parents:
            raise Unsupported("a result that depends on a value of which only the range is known")
        raise Refuted("a result depends on single limbs, or on a lane that holds no element")

    def _products(self, products: Terms) -> Polynomial:
        """Twice the sum is z' S z, for the factors z and a symmetric S. Each step takes fewer z."""
        if not products:
            return self.constant(0)
        factors = {x: i for i, x in enumerate(dict.fromkeys(x for m in products for x in m))}
        rows: list[dict[int, int]] = [{} for _ in factors]
        for (x, y), c in products.items():
            for i, j in (factors[x], factors[y]), (factors[y], factors[x]):
                rows[i][j] = rows[i].get(j, 0) + c
        forms: list[Terms] = [{(x,): 1, (): -self._expansion(x).get((), 0)} for x in factors]
        symmetric, forms = self._fewer(self._matrix(rows, len(rows)), forms)

        # Written out, the forms may depend on each other, as a limb and 19 times it do.
        z = sorted({m for form in forms for m in form}, key=self._rank)
        columns = {m: j for j, m in enumerate(z)}
        written = self._matrix([{columns[m]: c for m, c in f.items()} for f in forms], len(z))
        basis, pivots = _echelon(written)
        change = self._part(written, range(len(forms)), pivots)
        forms = [{z[j]: c for j, c in row.items()} for row in basis]
        symmetric, forms = self._fewer(change.transpose() * symmetric * change, forms)

        elements = [self.lift(form) for form in forms]
        total = self.constant(0)
        for i, left in enumerate(elements):
            scaled = (int(symmetric[i, j]) * right for j, right in enumerate(elements))
            total += left * sum(scaled, self.constant(0))
        return total * pow(2, -1, self.p)

    def _fewer(self, symmetric: Matrix, z: list[Terms]) -> tuple[Matrix, list[Terms]]:
        """If R is the echelon form of S and P are its pivots, then S = R' S[P, P] R."""
        rows, pivots = _echelon(symmetric)
        forms = [self.expand(_sum((c, z[j]) for j, c in row.items())) for row in rows]
        return self._part(symmetric, pivots, pivots), forms

    def _rank(self, monomial: Key) -> int:
        """A fixed order, so that an element is always written alike."""
        return self._order.setdefault(monomial, len(self._order))

    def _matrix(self, rows: Sequence[dict[int, int]], width: int) -> Matrix:
        matrix = flint.fmpz_mod_mat(len(rows), width, self.field)
        for i, row in enumerate(rows):
            for j, c in row.items():
                matrix[i, j] = c
        return matrix

    def _part(self, matrix: Matrix, rows: Iterable[int], columns: Sequence[int]) -> Matrix:
        entries = [{k: matrix[i, j] for k, j in enumerate(columns)} for i in rows]
        return self._matrix(entries, len(columns))

    def _choice(self, x: Int, shift: int = 0) -> Terms | None:
        """x >> shift, where a mask s chooses x of two values, as first + s (second - first)."""
        assert x.chosen
        how, options = x.chosen
        outcomes = list(words.outcomes(how))
        if [len(values) for values, _ in outcomes] != [1, 1]:
            return None
        [(selector, lowest)] = outcomes[0][0].items()
        first, second = (
            self._expansion(integers.bits(options[i], shift, None)) for _, i in outcomes
        )
        difference = self.expand(_sum([(1, second), (-1, first)]))
        if not any(difference):
            return _sum([(1, first), (difference.get((), 0), {(selector,): 1, (): -lowest})])
        if selector not in self._values:
            return None
        return _sum([(1, first), *((c, {_if(selector, m): 1}) for m, c in difference.items())])


def _if(selector: Int, monomial: Key) -> Key:
    """The mask times the monomial. A mask times itself is itself."""
    guards = frozenset([selector])
    if monomial and type(monomial[0]) is frozenset:
        return (guards | monomial[0], *monomial[1:])
    return (guards, *monomial)


def _sum(multiples: Iterable[tuple[int, Terms]]) -> Terms:
    total: Terms = {}
    for factor, terms in multiples:
        for monomial, c in terms.items():
            total[monomial] = total.get(monomial, 0) + factor * c
    return total


def _echelon(matrix: Matrix) -> tuple[list[dict[int, int]], list[int]]:
    """The rows of the reduced echelon form that are not zero, and their pivots."""
    if not matrix.nrows() or not matrix.ncols():
        return [], []
    echelon, rank = matrix.rref()
    width = range(matrix.ncols())
    rows = [{j: c for j in width if (c := int(echelon[i, j]))} for i in range(rank)]
    return rows, [min(row) for row in rows]
