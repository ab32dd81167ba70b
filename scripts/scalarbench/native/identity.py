"""Digests that tie a figure or a verdict to the code that earned it.

A digest does not depend on the compiler or its flags, so that all builds of one source share it.
"""

import contextlib
import functools
import hashlib
import os
from collections.abc import Iterable, Mapping

from scalarbench.errors import Failure, UserError
from scalarbench.native import build, cache
from scalarbench.native.catalog import Implementation
from scalarbench.native.toolchain import Setting


def of_files(files: Mapping[str, bytes], *more: bytes) -> str:
    parts = [part for name in sorted(files) for part in (os.fsencode(name), files[name])]
    return cache.digest([*parts, *more])[:16]


def code(implementation: Implementation, *more: bytes) -> str:
    """Of a directory's sources, with what they take from common/. Empty if they cannot be read."""
    try:
        files = implementation.files()
    except (OSError, UserError):
        return ""
    files.pop("variant.toml", None)
    return of_files(files, *more)


def built(implementation: Implementation, setting: Setting, version: str = "") -> str:
    """As `code`, with the headers and libraries that its build took from elsewhere."""
    outside: list[str] = []
    with contextlib.suppress(Failure):
        outside += cache.outside(build.library(implementation, setting).folder)
        outside += cache.outside(build.program(implementation, setting).parent)
    return code(implementation, *_contents(outside), *[version.encode()] * bool(version))


def _contents(files: Iterable[str]) -> list[bytes]:
    real = {os.path.realpath(file) for file in files}
    own = (file for file in real if not file.startswith(cache.SYSTEM) and os.path.isfile(file))
    return sorted(_digest(file, repr(cache.stamp(file))) for file in own)


@functools.cache
def _digest(path: str, _stamp: str) -> bytes:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
