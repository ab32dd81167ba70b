"""The primes and primitives of curves.json: sizes, curves, base points. See docs/primitives.md."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from scalarbench import paths

FILE = paths.PACKAGE / "spec" / "curves.json"
_DATA = json.loads(FILE.read_bytes())
_TERM = re.compile(r"([-+])(?:(\d{1,9})\*)?(?:2\^(\d{1,4})|(0x[\da-fA-F]{1,300}|[1-9]\d{0,400}|0))")


def evaluate(form: str) -> int:
    """The value of a sum such as "2^255 - 19" or "3*2^64 + 0xff". Raises ValueError."""
    text = re.sub(r"\s*([-+*^])\s*", r"\1", form.strip().replace("**", "^").replace("\u2212", "-"))
    text = text if text.startswith("-") else f"+{text}"
    if _TERM.sub("", text):
        raise ValueError(f"{form[:60]!r} is not an integer or a sum such as 2^255 - 19")
    return sum(
        int(sign + (factor or "1")) * (1 << int(exponent) if exponent else int(plain, 0))
        for sign, factor, exponent, plain in _TERM.findall(text)
    )


# By the name of its header in common/prime/.
PRIMES: dict[str, int] = {name: evaluate(form) for name, form in _DATA["primes"].items()}
CURVES: dict[str, Any] = {}


@dataclass(frozen=True)
class Primitive:
    name: str
    curve_name: str
    # The low scalar bits that a one-coordinate primitive clears; None for whole points.
    cleared_bits: int | None = None

    @property
    def curve(self) -> Any:
        """The curve's entry in curves.json."""
        return CURVES[self.curve_name]

    @property
    def whole_point(self) -> bool:
        return self.cleared_bits is None

    @property
    def p(self) -> int:
        return int(self.curve["field"]["p"])

    @property
    def degree(self) -> int:
        return int(self.curve["field"]["degree"])

    @property
    def r(self) -> int:
        return int(self.curve["r"])

    @property
    def cofactor(self) -> int:
        return int(self.curve["cofactor"])

    @property
    def security(self) -> float:
        """Half the length of the prime order, in bits, rounded as the papers do."""
        return round(math.log2(self.r)) / 2

    @property
    def scalar_bits(self) -> int:
        return (self.r if self.whole_point else self.p).bit_length()

    @property
    def scalar_bytes(self) -> int:
        return (self.scalar_bits + 7) // 8

    @property
    def field_bytes(self) -> int:
        """The length of one integer modulo p."""
        return (self.p.bit_length() + 7) // 8

    @property
    def point_bytes(self) -> int:
        return self.field_bytes * self.degree * (2 if self.whole_point else 1)

    @property
    def base(self) -> bytes:
        base = self.curve["base"]
        if self.whole_point:
            parts = [*base["x"], *base["y"]] if self.degree == 2 else [base["x"], base["y"]]
        else:
            parts = [self.curve["kummer"]["base"][0] if "kummer" in self.curve else base["x"]]
        return self.point(*map(int, parts))

    def scalar(self, k: int) -> bytes:
        return k.to_bytes(self.scalar_bytes, "little")

    def point(self, *parts: int) -> bytes:
        return b"".join(part.to_bytes(self.field_bytes, "little") for part in parts)

    def checksum(self, size: str) -> str:
        """SUPERCOP's checksum of that size, "small" or "big"."""
        return (paths.SUITE / self.name / f"checksum{size}").read_text().strip()


PRIMITIVES: dict[str, Primitive] = {}


def register(name: str, curve: dict[str, Any], prime: str) -> Primitive:
    """Make an entry of curves.json known, given the form of its prime."""
    CURVES[name] = curve | {"field": curve["field"] | {"p": str(evaluate(prime)), "p_form": prime}}
    cleared_bits = int(curve["cleared_bits"]) if "cleared_bits" in curve else None
    PRIMITIVES[curve["primitive"]] = Primitive(curve["primitive"], name, cleared_bits)
    return PRIMITIVES[curve["primitive"]]


for _name, _curve in _DATA["curves"].items():
    register(_name, _curve, _DATA["primes"][_curve["field"]["prime"]])
