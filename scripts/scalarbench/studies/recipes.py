"""The directories that a Montgomery curve can have without tables or assembly of its own.

Which of them take a given curve is left to the guards in their headers.
"""

import json
from dataclasses import dataclass, replace

from scalarbench.errors import Failure
from scalarbench.native import catalog, compiling, toolchain

_AVX2, _FMA, _AVX512 = ("avx2",), ("avx2", "fma"), ("avx512f",)
_IFMA = ("avx2", "avx512f", "avx512dq", "avx512vl", "avx512ifma")
_SCALAR, _FE4, _TUPLE, _FV = ("scalar",), ("fe4",), ("tuple",), ("fv",)


@dataclass(frozen=True)
class Recipe:
    name: str
    # The headers of common/field/ and of common/curve/, between spaces.
    field: str
    ladder: str
    shape: str
    limbs: int
    interfaces: tuple[str, ...] = _SCALAR
    features: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()

    def source(self, primitive: str) -> str:
        headers = [f"params/{primitive}", *(f"field/{each}" for each in self.field.split())]
        headers += [f"curve/{each}" for each in (*self.ladder.split(), "xonly")]
        lines = [f"#define {switch}\n" for switch in self.switches]
        return "".join(lines + [f'#include "common/{header}.h"\n' for header in headers])

    def files(self, primitive: str, size: int) -> dict[str, str]:
        """All of the directory but its link to common/."""
        variant = {
            "summary": f"{self.ladder.split()[0]}.h on {self.field.split()[0]}.h",
            "shape": self.shape,
            "limbs": self.limbs,
            "features": self.features,
            "fields": self.interfaces,
            **({"saturated": True} if "adx" in self.features else {}),
            "proved": ["bounds", "arithmetic"],
        }
        return {
            "api.h": f"#define CRYPTO_BYTES {size}\n#define CRYPTO_SCALARBYTES {size}\n",
            "smult.c": self.source(primitive),
            "variant.toml": "".join(f"{k} = {json.dumps(v)}\n" for k, v in variant.items()),
            "implementors": "The scalarbench project\n",
            "goal-constbranch": "",
            "goal-constindex": "",
            **({"architectures": "amd64\n"} if self.features else {}),
        }

    def refusal(self, primitive: str, headers: dict[str, str], cc: str) -> str:
        """What stops the build with those further headers of common/, or nothing."""
        texts = {"smult.c": self.source(primitive), "crypto_scalarmult.h": "", **headers}
        files = catalog.with_common({name: text.encode() for name, text in texts.items()})
        flags = "-fsyntax-only", "-Wfatal-errors"
        try:
            compiling.compile_files(files, toolchain.limited(cc, self.features, "-O0"), flags)
        except Failure as failure:
            return str(failure)
        return ""


def for_any_prime(bits: int) -> list[Recipe]:
    limbs = -(-bits // 28)
    four = Recipe(f"avx2-4x1-{limbs}limb", "fe4_schoolbook", "hisil4", "4x1", limbs, _FE4, _AVX2)
    return [
        Recipe("ref", "reference", "rfc7748", "1x1", bits // 60 + 1),
        four,
        replace(four, name=f"{four.name}-ns", ladder="nath_sarkar4"),
    ]


def _vector(unit: str, shape: str, limbs: int, field: str, ladder: str) -> Recipe:
    features = {"avx2": _AVX2, "fma": _FMA, "avx512": _AVX512, "ifma": _IFMA}[unit]
    interfaces = {"hisil4": _FE4, "ladder_2x2": _TUPLE}.get(ladder, _FV)
    recipe = Recipe(
        f"{unit}-{shape}-{limbs}limb", field, ladder, shape, limbs, interfaces, features
    )
    if interfaces != _FV:
        return recipe
    switches = ("UNSCHEDULED", "VEC_LANES 8") if shape == "8x1" else ("UNSCHEDULED",)
    return replace(recipe, ladder=f"{ladder} ladder_scheduled", switches=switches)


_SPLIT = _vector("fma", "4x1", 6, "fv_split", "split_montgomery")
# By the name of the prime.
FOR_ONE_PRIME = {
    "p2213": [Recipe("portable-4limb", "p2213 signed_schoolbook", "rfc7748", "1x1", 4)],
    "p25519": [
        Recipe("portable-10limb", "p25519_radix25", "rfc7748", "1x1", 10, switches=("WORD_32",)),
        Recipe("portable-radix51", "p25519_radix51", "rfc7748", "1x1", 5),
        Recipe("portable-radix51-gs", "p25519_radix51_gs", "rfc7748", "1x1", 5),
        Recipe("mulx-4limb", "p25519_mulx", "ladder_select", "1x1", 4, features=("bmi2", "adx")),
        _vector("avx2", "4x1", 9, "fe4_p25519_karatsuba", "hisil4"),
        _vector("avx2", "2x2", 10, "paired_radix25 paired_2x2", "ladder_2x2"),
        _vector("fma", "2x2", 12, "paired_radix21 paired_2x2", "ladder_2x2"),
        _vector("avx512", "2x4", 10, "paired_2x4", "ladder_2x2"),
        _vector("avx512", "4x2", 10, "paired_4x2", "hisil4"),
        _vector("ifma", "4x1", 5, "fe4_ifma", "hisil4"),
        _vector("ifma", "8x1", 5, "fv_ifma_p25519", "two_products_montgomery"),
        _SPLIT,
    ],
    "p261": [
        _vector("avx2", "4x1", 10, "fe4_p261", "hisil4"),
        _vector("ifma", "8x1", 6, "fv_ifma_p261", "two_products_montgomery"),
        _SPLIT,
    ],
    "p448": [
        Recipe("portable-radix56", "p448_radix56", "rfc7748", "1x1", 8),
        _vector("fma", "4x1", 10, "fv_fma_p448", "raised_montgomery"),
        _vector("ifma", "8x1", 10, "fv_ifma_p448", "two_products_montgomery"),
    ],
    "p521": [
        Recipe("portable-gs", "p521_gs", "rfc7748", "1x1", 9),
        Recipe("portable-schoolbook", "p521 signed_schoolbook", "rfc7748", "1x1", 9),
    ],
}
