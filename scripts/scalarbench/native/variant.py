"""The schema of variant.toml. docs/adding.md describes its keys."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, PositiveInt
from typing_extensions import TypedDict

from scalarbench import schema
from scalarbench.errors import UserError
from scalarbench.native import cpu

MAX_BYTES = 1 << 20


def _feature(name: str) -> str:
    if name not in cpu.FEATURES:
        raise ValueError(f"should be one of {', '.join(cpu.FEATURES)}")
    return name


def _word(text: str) -> str:
    if "\0" in text:
        raise ValueError("should be free of NUL characters")
    return text


class Variant(TypedDict, total=False):
    summary: str
    primitive: str
    features: list[Annotated[str, AfterValidator(_feature)]]
    libraries: list[Annotated[str, AfterValidator(_word)]]
    # The distribution's package that a peer needs.
    package: str
    paper: str
    shape: str
    limbs: PositiveInt
    # See makeup.py.
    fields: list[Literal["scalar", "fe4", "fv", "tuple", "quad"]]
    saturated: bool
    scheduled: list[str]
    # The checks that must pass. "chains" is the part of `arithmetic` on carry chains.
    proved: list[Literal["bounds", "arithmetic", "chains"]]
    # For other people's code. One short clause, if it does less work than the contract asks.
    caveat: str
    # Its fixed base is only the variable-base call on the base point.
    generic_base: bool
    # Its single calls are batches of one, and are not timed.
    batches_only: bool
    # Its exchanges give x and no y.
    x_alone: bool


def load(directory: Path) -> dict[str, Any]:
    """Empty if the directory has no variant.toml."""
    path = directory / "variant.toml"
    if not path.is_file():
        return {}
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES >> 20} MiB, the limit")
    try:
        parsed = tomllib.loads(path.read_text("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: {error}") from error
    return dict(schema.validate(Variant, parsed, path))
