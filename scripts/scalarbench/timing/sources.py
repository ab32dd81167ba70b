"""Where a program's instructions come from, by its debugging information."""

import linecache
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from scalarbench.native import binutils

# Frames in these files are wrappers of single instructions; their caller is the hot spot.
_THIN = re.compile(r"intrin\.h$|^/usr/include/|(^|/)common/(vec/|word\.h)")
_NAMESPACE = re.compile(r"^(crypto_scalarmult|crypto_dh)_\w+_(constbranchindex|timingleaks)")


class Frame(NamedTuple):
    function: str
    path: str
    # 0 if it is not known.
    line: int

    @property
    def place(self) -> str:
        return f"{self.path.rpartition('/unit/')[2]}:{self.line}" if self.line else "no source"

    @property
    def text(self) -> str:
        return " ".join(linecache.getline(self.path, self.line).split())


def frames(program: Path, addresses: Iterable[int]) -> dict[int, list[Frame]]:
    """Each address's function, and then those into which it was inlined."""
    command = "addr2line", "--addresses", "--functions", "--inlines", "-e", program
    output = binutils.run(*command, stdin="\n".join(map(hex, addresses))).stdout
    found = {}
    for block in re.split(r"^0x", output, flags=re.MULTILINE)[1:]:
        address, *lines = block.splitlines()
        found[int(address, 16)] = list(map(_frame, lines[::2], lines[1::2]))
    return found


def author(chain: list[Frame]) -> Frame:
    """The innermost frame that is more than a wrapper."""
    return next((frame for frame in chain if not _THIN.search(frame.path)), chain[-1])


def _frame(function: str, place: str) -> Frame:
    path, _, rest = place.rpartition(":")
    line = rest.partition(" ")[0]
    number = int(line) if line.isdigit() else 0
    return Frame(_NAMESPACE.sub(r"\1", function), os.path.normpath(path), number)
