"""Test vector files: Project Wycheproof's, and those with a primitive's name and `cases`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel

from scalarbench import schema
from scalarbench.errors import UserError
from scalarbench.files import read_json
from scalarbench.spec.cases import Case
from scalarbench.spec.primitives import PRIMITIVES, Primitive


@dataclass
class Vectors:
    path: Path
    primitive: Primitive
    cases: list[Case]
    # Cases that the primitive's byte format cannot express, such as compressed points.
    not_applicable: int = 0


def _hexadecimal(text: str) -> str:
    if not re.fullmatch(r"(\s*[\da-fA-F]{2})*\s*", text):
        raise ValueError("should be pairs of hexadecimal digits")
    return text


_Hex = Annotated[str, AfterValidator(_hexadecimal)]


class _PlainCase(BaseModel):
    scalar: _Hex
    point: _Hex
    returns: int
    result: _Hex
    kind: str = ""


class _Plain(BaseModel):
    primitive: str
    cases: list[_PlainCase]
    # Files may say what they were made with. Nothing reads these.
    base: Any = None
    checksumsmall: Any = None
    checksumbig: Any = None


def load(path: Path) -> Vectors:
    raw = read_json(path, "vector file")
    try:
        vectors = _wycheproof(path, raw) if "testGroups" in raw else _plain(path, raw)
    except KeyError as error:
        raise UserError(f"{path} is not a vector file: it lacks the key {error}") from error
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        raise UserError(f"{path} is not a valid vector file: {error}") from error
    if not vectors.cases:
        raise UserError(f"{path} has no case that applies to {vectors.primitive.name}")
    sizes = vectors.primitive.scalar_bytes, vectors.primitive.point_bytes
    for case in vectors.cases:
        if (len(case.scalar), len(case.point or vectors.primitive.base)) != sizes:
            raise UserError(f"{case.label}: the scalar and point must have {sizes} bytes")
    return vectors


def _plain(path: Path, raw: Any) -> Vectors:
    plain = schema.validate(_Plain, raw, path)
    if (primitive := PRIMITIVES.get(plain.primitive)) is None:
        raise ValueError(f"there is no primitive {plain.primitive!r}")
    cases = []
    for i, test in enumerate(plain.cases):
        scalar, point, result = map(bytes.fromhex, (test.scalar, test.point, test.result))
        if not point or len(result) != primitive.point_bytes:
            raise ValueError(f"case {i}: a point has {primitive.point_bytes} bytes")
        label = f"{path.name} case {i}" + (f" ({test.kind})" if test.kind else "")
        cases.append(Case(label, scalar, point, test.returns, result))
        if point == primitive.base:
            cases.append(Case(label, scalar, None, test.returns, result))
    return Vectors(path, primitive, cases)


def _wycheproof(path: Path, raw: Any) -> Vectors:
    kinds = {(group["type"], group["curve"]) for group in raw["testGroups"]}
    tests = [test for group in raw["testGroups"] for test in group["tests"]]
    known = {
        ("EcdhEcpointTest" if each.whole_point else "XdhComp", each.curve["wycheproof"]): each
        for each in PRIMITIVES.values()
        if "wycheproof" in each.curve
    }
    if len(kinds) != 1 or (primitive := known.get(kinds.pop())) is None:
        names = ", ".join(f"{kind} on {curve}" for kind, curve in known)
        raise ValueError(f"of Wycheproof's files, only these apply: {names}")
    converted = [
        (_ecdh if primitive.whole_point else _xdh)(
            primitive,
            f"{path.name} tcId {test['tcId']}",
            test["result"] != "invalid",
            *(bytes.fromhex(test[key]) for key in ("private", "public", "shared")),
        )
        for test in tests
    ]
    return Vectors(path, primitive, [case for case in converted if case], converted.count(None))


def _xdh(
    _: Primitive, label: str, valid: bool, private: bytes, public: bytes, shared: bytes
) -> Case | None:
    """Only a string of the wrong length is invalid."""
    return Case(label, private, public, 0, shared) if valid else None


def _ecdh(
    primitive: Primitive, label: str, valid: bool, private: bytes, public: bytes, shared: bytes
) -> Case | None:
    """Wycheproof's integers are big-endian, and its result is x alone."""
    size = primitive.field_bytes
    if len(public) != 1 + 2 * size or public[0] != 4:
        return None
    scalar = primitive.scalar(int.from_bytes(private, "big"))
    point = public[1 : 1 + size][::-1] + public[1 + size :][::-1]
    return Case(label, scalar, point, *((0, shared[::-1]) if valid else (-1, bytes(2 * size))))
