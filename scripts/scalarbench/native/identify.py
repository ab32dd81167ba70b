"""Which primitive a user's directory implements, and what it is called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scalarbench import paths, schema
from scalarbench.errors import Failure, UserError
from scalarbench.native import offered, process, toolchain
from scalarbench.spec.primitives import PRIMITIVES, Primitive

SCALARMULT, DH = "crypto_scalarmult", "crypto_dh"
# Follows the name of a primitive that has the name of one of ours, and other checksums.
OTHER = "-other"
_SIZES = b"""
#include "api.h"
void sizes(void) {
#if defined(CRYPTO_PUBLICKEYBYTES) && !defined(CRYPTO_SCALARBYTES)
  __asm__(".ascii \\"sizes:\\"");
#else
  __asm__(".ascii \\"sizes: %c0 %c1\\"" : : "i"(CRYPTO_BYTES), "i"(CRYPTO_SCALARBYTES));
#endif
}
"""


@dataclass(frozen=True)
class Unmodelled(Primitive):
    """A primitive without a model here. It has a name and perhaps checksums, but no curve."""

    # The folder that holds its directories.
    home: Path = Path()
    # SUPERCOP's name for its interface.
    operation: str = SCALARMULT

    @property
    def label(self) -> str:
        """What its directories' names start with."""
        if self.operation == DH:
            return f"{DH}/{self.name}"
        return self.name + OTHER * (self.name in PRIMITIVES)

    def checksum(self, size: str) -> str:
        """Empty if there is none."""
        return _checksum(self.home, size)


def primitive_of(places: Sequence[Path], named: str | None) -> Primitive:
    """`places` are the directory's paths, through links and without. `named` is variant.toml's."""
    directory = places[0]
    if named is not None:
        if named not in PRIMITIVES:
            known = ", ".join(PRIMITIVES)
            raise UserError(f"{directory}/variant.toml names an unknown primitive; use {known}")
        return PRIMITIVES[named]
    homes = (folder for place in places for folder in place.parents if _is_home(folder))
    home = next(homes, None)
    if home and home.parent.name in (SCALARMULT, DH):
        return _at(home, home.parent.name)
    try:
        sizes = _sizes(directory)
    except Failure as failure:
        if home:  # the build will give the cause, and has the user's flags
            return _at(home, SCALARMULT)
        raise UserError(f"{directory}/api.h gives no sizes: {failure}") from failure
    if not sizes:
        return _at(home or directory.parent, DH)
    return _at(home, SCALARMULT) if home else _by_sizes(directory, sizes)


def name_of(directory: Path, primitive: Primitive) -> str:
    """As `import` names it: in a tree's layout, with the folders below the primitive's."""
    trees = (f for f in directory.parents if f.parent.name in (SCALARMULT, DH))
    home = next((folder for folder in trees if folder.name == primitive.name), directory.parent)
    label = primitive.label if isinstance(primitive, Unmodelled) else primitive.name
    return f"{label}/{directory.relative_to(home)}"


def _is_home(folder: Path) -> bool:
    in_tree = folder.parent.name in (SCALARMULT, DH)
    return in_tree or folder.name in PRIMITIVES or bool(_checksum(folder, "small"))


def _at(home: Path, operation: str) -> Primitive:
    """The checksums tell one of ours under another name, as after `install --split`."""
    if operation == SCALARMULT:
        small, named = _checksum(home, "small"), PRIMITIVES.get(home.name)
        if named and not small:
            return named
        for primitive in filter(None, (named, *PRIMITIVES.values())):
            if small and _checksum(paths.SUITE / primitive.name, "small") == small:
                return primitive
        if named:
            schema.warn(
                f"{home} is another primitive than our {home.name}, as its checksums differ."
                f" Its directories are checked by those, and named {home.name}{OTHER}/..."
            )
    return Unmodelled(home.name, "", home=home.resolve(), operation=operation)


def _checksum(home: Path, size: str) -> str:
    path = home / f"checksum{size}"
    return path.read_text("utf-8-sig", "replace").strip() if path.is_file() else ""


def _sizes(directory: Path) -> tuple[int, ...]:
    """Of a point and a scalar, as the compiler reads api.h; empty for crypto_dh."""
    includes = [f"-I{folder}" for folder in (directory, *offered.tree_headers(directory))]
    command = [toolchain.compilers()[0], "-DSUPERCOP", *includes, "-S", "-o-", "-xc", "-"]
    done = process.run(command, 60, _SIZES, directory, {"LC_ALL": "C"})
    if done.status or not (found := re.search(rb'"sizes:([-\d ]*)"', done.stdout)):
        error = re.search(rb"error: (.*)", done.stderr)
        raise Failure(process.first_line(error[1] if error else done.stderr))
    return tuple(map(int, found[1].split()))


def _by_sizes(directory: Path, sizes: tuple[int, ...]) -> Primitive:
    fitting = [p for p in PRIMITIVES.values() if (p.point_bytes, p.scalar_bytes) == sizes]
    if not fitting:
        raise UserError(
            f"{directory}/api.h has the sizes of none of our primitives. For one of your own, put"
            " SUPERCOP's checksumsmall in the folder above, or use crypto_scalarmult/NAME/"
        )
    if others := [each.name for each in fitting[1:]]:
        schema.warn(
            f"{directory} is taken for {fitting[0].name}, but its sizes also fit"
            f' {", ".join(others)}. To choose, put primitive = "NAME" in its variant.toml, or'
            " move it into a folder of that name."
        )
    return fitting[0]
