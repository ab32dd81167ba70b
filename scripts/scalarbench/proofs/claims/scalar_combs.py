"""What the combs on a scalar field compute, beyond the formulas of jacobian.h."""

from scalarbench.proofs.claims import edwards, laws
from scalarbench.proofs.claims.claim import claim
from scalarbench.proofs.claims.frame import Frame


@claim("comb_element", ">fe <fe_words", operation=True)
def _element(f: Frame) -> None:
    """A NIST curve's table may hold a multiple of the elements. Its own proof finds the factor."""
    integers = f.take(1)
    if f.primitive.whole_point:
        laws.proportional(f.result(0), integers, "the value")
    else:
        f.equal(f.result(0), integers, "the value")


@claim("extended_add", "<>fe*4 <>fe*3 mask")
def _extended_add(f: Frame) -> None:
    curve = edwards.of_comb(laws.line(f).a, f.primitive.p)
    (x, y, z, x2, y2), negative = f.variables(5), f.mask(2)
    f.give(0, [x * z, y * z, z, x * y * z])
    f.give(1, [y2 + x2, y2 - x2, 2 * curve.d * x2 * y2])
    for (negated,), found in f.cases([negative], f.result(0)):
        p, q = (x, y), (-x2 if negated else x2, y2)
        laws.is_extended(f, found, curve.add(p, q), [z, *curve.denominators(p, q)])
