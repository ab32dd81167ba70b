"""What a directory on common/ is made of, as its variant.toml says."""

from dataclasses import dataclass

from scalarbench.native.catalog import Implementation

INTERFACES = ("scalar", "fe4", "fv", "tuple", "quad")
# A variant.toml without `fields` is of the first format, and its directory is read instead.
_HEADERS = {
    "field/parts/limbwise.h": "scalar",
    "field/parts/amd64.h": "scalar",
    "field/parts/fe4.h": "fe4",
    "field/parts/fv.h": "fv",
    "field/parts/paired_linear.h": "tuple",
    "field/parts/quad.h": "quad",
}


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
    if "fields" not in variant:
        return _migrated(set(implementation.files()))
    scheduled = tuple(variant.get("scheduled", ()))
    return Makeup(tuple(variant["fields"]), variant.get("saturated", False), scheduled)


def _migrated(names: set[str]) -> Makeup:
    fields = {field for header, field in _HEADERS.items() if f"common/{header}" in names}
    assembly = (name for name in names if name.endswith((".S", "_split.inc")))
    return Makeup(
        tuple(field for field in INTERFACES if field in fields),
        "common/field/parts/amd64.h" in names,
        tuple(sorted(assembly)),
    )
