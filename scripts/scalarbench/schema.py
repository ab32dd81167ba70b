"""Validates what a user's JSON or TOML file holds against the type that describes it."""

import functools
import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from scalarbench.errors import UserError

T = TypeVar("T")
_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
_adapter: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter[Any])


def validate(kind: type[T], parsed: object, file: object) -> T:
    """`parsed` as a `kind`: a dataclass, a TypedDict or a pydantic model, at any depth.

    A wrong type or a missing key is a UserError of one line. An unknown key is left out, with a
    warning. Nothing is coerced, but an integer will do for a float, and a list for a tuple.
    """
    # In strict mode, pydantic builds dataclasses and tuples from JSON alone.
    text = as_json(parsed)
    read = functools.partial(_adapter(kind).validate_json, text, strict=True)
    result: T
    try:
        result = read(extra="forbid")
    except ValidationError as strictly:
        try:
            result = read(extra="ignore")
        except ValidationError as error:
            raise UserError(f"{file}: {_sentence(error.errors()[0])}") from error
        unknown = [each for each in strictly.errors() if each["type"] in _UNKNOWN_KEY]
        for each in {each["loc"][-1]: each for each in reversed(unknown)}.values():
            warn(f"{file}: the unknown key {_key(each)} is ignored")
    return result


def as_json(value: object) -> str:
    """A byte of a file's name that is not UTF-8 is written out, as in "caf\\xe9"."""
    text = json.dumps(value, default=str, ensure_ascii=False)
    return re.sub("[\ud800-\udfff]", lambda match: f"\\\\x{ord(match[0]) % 256:02x}", text)


def _key(error: ErrorDetails) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
    return " ".join("".join(parts).removeprefix(".").splitlines())


def _sentence(error: ErrorDetails) -> str:
    if error["type"].startswith("missing"):
        return f"{_key(error)} is missing"
    message = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if not isinstance(error["input"], dict | list) and error["type"] != "json_invalid":
        message += f", not {json.dumps(error['input'], default=str):.60}"
    return f"{_key(error)}: {message}" if error["loc"] else message


@functools.cache
def warn(message: str) -> None:
    """On standard error, and once, however often the file is read."""
    click.echo(f"Warning: {message}", err=True)
