"""Goetschmann et al.'s Figure 1 and section 3.2: X25519 by radix and by method of multiplying."""

from fractions import Fraction

from scalarbench import paths
from scalarbench.kernels.fieldkernels import PRIMES, scalar_products
from scalarbench.kernels.kernel import Kernel, KernelSet, includes
from scalarbench.spec import model
from scalarbench.spec.primitives import PRIMITIVES
from scalarbench.studies import radix

KERNEL = """
KERNEL(x25519) {
  memcpy(out, in + 32, 32);
  while (count--) crypto_scalarmult(out, in, out);
}
"""


def _x25519(block: bytes, count: int) -> bytes:
    point = block[32:64]
    for _ in range(count):
        _, point = model.scalarmult(PRIMITIVES["curve25519"], block[:32], point)
    return point


def _set(limbs: int, karatsuba: bool = False) -> KernelSet:
    field = radix.Field(Fraction(radix.BITS, limbs), karatsuba)

    def facts(_: object) -> dict[str, float]:
        """Additions and multiplications of one field product; operations of a whole X25519."""
        product = {kind: field.product_counts[kind] for kind in ("additions", "multiplications")}
        total = field.counts["X25519"].total()
        return {"radix": float(field.radix), **product, "operations": total}

    name = f"radix/{field.method.lower()}-{limbs:02}"
    kernels = [Kernel("x25519", _x25519, 1, facts=facts)]
    return KernelSet(name, lambda: field.source() + KERNEL, kernels)


def _written_karatsuba() -> KernelSet:
    """The directory portable-radix51 with another multiplication, and nothing else changed."""

    def source() -> str:
        shipped = (paths.SUITE / "curve25519" / "portable-radix51" / "smult.c").read_text()
        before, after = shipped.split(includes("common/field/p25519_radix51.h"))
        changed = before + includes("radix51_karatsuba.h") + after
        return includes("crypto_scalarmult.h") + changed + includes("scalar_field.h") + KERNEL

    kernels = [*scalar_products(PRIMES["p25519"])[:2], Kernel("x25519", _x25519, 1)]
    return KernelSet("field/p25519/portable-radix51-karatsuba", source, kernels)


SETS = [
    *map(_set, range(5, 18)),
    *(_set(limbs, karatsuba=True) for limbs in (5, 15, 17)),
    _written_karatsuba(),
]
