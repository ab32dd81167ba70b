"""What a directory on common/ is made of, as its variant.toml says, or else its includes."""

import posixpath
import re
from dataclasses import dataclass

from scalarbench.native.catalog import Implementation

# Each field interface, and its header in common/interface/.
INTERFACES = {"scalar": "fe", "fe4": "fe4", "fv": "fv", "tuple": "tuple", "quad": "quad"}
_INCLUDE = re.compile(rb'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Makeup:
    # The field interfaces that it implements, of INTERFACES.
    fields: tuple[str, ...]
    # Whether its scalar field fills whole words, with carry chains in assembly.
    saturated: bool = False
    # The files of generated assembly that stand in for its C, unless UNSCHEDULED is defined.
    scheduled: tuple[str, ...] = ()


def of(implementation: Implementation) -> Makeup:
    variant = implementation.variant
    if "fields" in variant:
        scheduled = tuple(variant.get("scheduled", ()))
        return Makeup(tuple(variant["fields"]), variant.get("saturated", False), scheduled)
    names = included(files := implementation.files())
    return Makeup(
        tuple(name for name, stem in INTERFACES.items() if f"common/interface/{stem}.h" in names),
        "common/field/parts/amd64.h" in names,
        tuple(sorted(x for x in files if x.endswith(".S") or (x in names and "_split.inc" in x))),
    )


def included(files: dict[str, bytes]) -> dict[str, bytes]:
    """smult.c and those of the files that it includes, directly or not."""
    names = ["smult.c"] if "smult.c" in files else []
    for name in names:
        for text in _INCLUDE.findall(files[name]):
            for folder in posixpath.dirname(name), "":
                path = posixpath.normpath(posixpath.join(folder, text.decode(errors="replace")))
                if path in files and path not in names:
                    names.append(path)
    return {name: files[name] for name in names}


def is_on_common(implementation: Implementation) -> bool:
    """Whether it is one smult.c on common/, for a primitive whose curve is known."""
    return implementation.modelled and "common/number.h" in included(implementation.files())
