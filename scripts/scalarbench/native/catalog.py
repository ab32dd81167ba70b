"""Finds implementations: ours, a user's own directories, and the adapters of libraries."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar

from scalarbench import paths
from scalarbench.errors import UserError
from scalarbench.native import cpu, identify, variant
from scalarbench.native.peers import ADAPTERS, Installed, installed
from scalarbench.runfile import Kind
from scalarbench.spec.primitives import PRIMITIVES, Primitive

_INCLUDE = re.compile(rb'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)
MAX_FILES, MAX_BYTES = 2000, 256 << 20
# How far below a folder of directories to look, as for crypto_dh/ecfp256e/v01/var from crypto_dh.
MAX_DEPTH = 4


@dataclass(frozen=True)
class Implementation:
    name: str
    primitive: Primitive
    path: Path
    kind: Kind
    # The contents of variant.toml; see docs/adding.md.
    variant: dict[str, Any] = field(default_factory=dict, compare=False)
    # Further names that a pattern may match: its real path, and the name behind a symbolic link.
    aliases: tuple[str, ...] = field(default=(), compare=False)
    # The library that a peer calls.
    installed: Installed | None = None

    @property
    def modelled(self) -> bool:
        """Whether its primitive has a curve here, and so cases to check it on."""
        return not isinstance(self.primitive, identify.Unmodelled)

    @property
    def operation(self) -> str:
        """SUPERCOP's name for its interface."""
        primitive = self.primitive
        if isinstance(primitive, identify.Unmodelled):
            return primitive.operation
        return identify.SCALARMULT

    @property
    def needs(self) -> tuple[str, ...]:
        """What the CPU must have."""
        return tuple(self.variant.get("features", ()))

    @property
    def features(self) -> tuple[str, ...]:
        """What its own sources use, and Bochs can supply. A peer's needs are its library's."""
        return () if self.installed else self.needs

    @property
    def architectures(self) -> tuple[str, ...]:
        listing = self.path / "architectures"
        return tuple(listing.read_text("utf-8-sig", "replace").split()) if listing.is_file() else ()

    @property
    def constant_time(self) -> bool:
        """Whether the directory claims SUPERCOP's class constbranchindex."""
        return all((self.path / f"goal-const{goal}").exists() for goal in ("branch", "index"))

    @property
    def unsupported(self) -> str:
        if (self.path / "Cargo.toml").is_file():
            return "is in Rust; build a static library, and name it in a C directory's variant.toml"
        return cpu.lacks(self.architectures, self.needs)

    def files(self) -> dict[str, bytes]:
        """The directory with links resolved, less the files of common/ that it does not use."""
        # A copy of one of our directories may have lost its link, or kept one that dangles.
        common = self.path / "common"
        linked = not common.exists() or common.resolve() == paths.COMMON or self.kind != "foreign"
        files: dict[str, bytes] = {}
        folders, size = [self.path], 0
        for folder in folders:
            for path in sorted(folder.iterdir()):
                if path.name.startswith(".") or (linked and path == self.path / "common"):
                    continue
                if path.is_dir():
                    folders.append(path)
                elif (size := size + path.stat().st_size) > MAX_BYTES:
                    raise UserError(f"{self.path} has more than {MAX_BYTES >> 20} MiB")
                elif path.is_file():
                    files[path.relative_to(self.path).as_posix()] = path.read_bytes()
                if len(files) + len(folders) > MAX_FILES:
                    raise UserError(f"{self.path} has more than {MAX_FILES} files")
        if self.installed:
            return files | self.installed.supplied(self.primitive)
        return with_common(files) if linked else files


def with_common(files: dict[str, bytes]) -> dict[str, bytes]:
    """`files` and all that they include from common/, directly or not."""
    files = dict(files)
    names = list(files)
    for name in names:
        for included in _INCLUDE.findall(files[name]):
            path = (paths.SUITE / name).parent.joinpath(included.decode(errors="replace")).resolve()
            if path.is_relative_to(paths.COMMON) and path.is_file():
                found = path.relative_to(paths.SUITE).as_posix()
                if found not in files:
                    files[found] = path.read_bytes()
                    names.append(found)
    return files


def ours() -> list[Implementation]:
    return [
        Implementation(
            f"{name}/{folder.name}", primitive, folder, "implementation", variant.load(folder)
        )
        for name, primitive in PRIMITIVES.items()
        for folder in (api.parent for api in sorted((paths.SUITE / name).glob("*/api.h")))
    ]


def peers() -> list[Implementation]:
    """An adapter for each library and curve. Whether the system has one shows when it is built."""
    found, libraries = [], installed()
    for name, primitive in PRIMITIVES.items():
        for each in (each for each in libraries if name in each.library.adapters):
            keys = variant.load(folder := ADAPTERS / each.library.adapters[name])
            keys["libraries"] = [*each.linking, *keys.get("libraries", ())]
            if each.file:  # it is there, so no package would mend its build
                keys.pop("package", None)
            found.append(
                Implementation(f"{name}/{each.name}", primitive, folder, "peer", keys, (), each)
            )
    return found


def foreign(directories: Iterable[Path]) -> list[Implementation]:
    """Users' own directories, under names that no other implementation has.

    A folder without an api.h stands for the directories below it.
    """
    taken = {implementation.name for implementation in ours() + peers()}
    found: dict[Path, Implementation] = {}
    for given in (each for directory in directories for each in _directories(directory)):
        if (real := given.resolve()) in found:
            continue
        # A link's name is the user's name for the directory.
        path = Path(os.path.abspath(given))
        path = path if path.resolve() == real else real
        keys = variant.load(path)
        primitive = identify.primitive_of([path, real], keys.get("primitive"))
        name = identify.name_of(path, primitive)
        while name in taken:
            name += "+"
        taken.add(name)
        aliases = (identify.name_of(real, primitive), str(real))
        found[real] = Implementation(name, primitive, path, "foreign", keys, aliases)
    return list(found.values())


def _directories(folder: Path) -> list[Path]:
    if found := list(_with_api(folder, MAX_DEPTH)):
        return found
    if not folder.exists():
        raise UserError(f"{folder} does not exist")
    raise UserError(f"{folder} is not a SUPERCOP implementation: it has no api.h")


def _with_api(folder: Path, depth: int) -> Iterator[Path]:
    if (folder / "do-part").is_file():
        raise UserError(f"{folder} is a whole tree; name its crypto_scalarmult, or a part of that")
    if (folder / "api.h").is_file():
        yield folder
    elif depth and folder.is_dir():
        for inner in sorted(folder.glob("[!.]*")):
            yield from _with_api(inner, depth - 1)


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def select(subjects: Sequence[N], patterns: Sequence[str]) -> list[N]:
    """Those that match any shell pattern, or all if there is none.

    A pattern matches whole components of a name, so that "p261" does not mean p261k too. Only
    where that finds nothing does it match any part of a name.
    """
    chosen: set[str] = set()
    for pattern in patterns:
        core = pattern.strip("/").removeprefix("crypto_scalarmult/")
        whole, part = (
            {s.name for s in subjects if fnmatch.fnmatchcase(f"/{s.name}/", form)}
            for form in (f"*/{core}/*", f"*{core}*")
        )
        whole |= {s.name for s in subjects if _is_alias(pattern, getattr(s, "aliases", ()))}
        if not whole and not part:
            raise UserError(f"nothing matches {pattern!r}; `scalarbench list` shows the names")
        chosen |= whole or part
    return [subject for subject in subjects if not patterns or subject.name in chosen]


def _is_alias(pattern: str, aliases: Sequence[str]) -> bool:
    """A path must be the directory's own; another name is matched by whole components."""
    names = [f"/{alias}/" for alias in aliases if not os.path.isabs(alias)]
    by_path = os.sep in pattern or pattern == os.curdir
    if by_path and os.path.realpath(pattern) in aliases:
        return True
    return any(fnmatch.fnmatchcase(name, f"*/{pattern.strip('/')}/*") for name in names)
