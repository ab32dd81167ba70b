"""Adds directories to a SUPERCOP tree and takes them out again. See docs/supercop.md.

A folder is ours only if it holds a receipt that names that very place and every file in it. Folders
are built aside and renamed into place, receipt and all, so an interruption leaves none half-made.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from scalarbench import paths
from scalarbench.errors import UserError
from scalarbench.native import identity
from scalarbench.native.catalog import Implementation
from scalarbench.native.identify import DH, SCALARMULT, Unmodelled
from scalarbench.spec.primitives import Primitive

RECEIPT = ".scalarbench"
# do-part lists primitives with a plain `ls`, so it never sees this folder.
STAGING = ".scalarbench-staging"
CHECKSUMS = ("checksumsmall", "checksumbig")
CREDITS = ("description", "designers")
_DATA = ("bench/*/data", "bench/*/data.gz", "supercop-data/*/data.gz")


class Conflict(Exception):
    """A folder is someone else's, or holds someone's work."""


def primitive_files(primitive: Primitive) -> dict[str, bytes]:
    """What a primitive's folder holds besides its directories, if we are the ones to make it."""
    sums = {name: primitive.checksum(name.removeprefix("checksum")) for name in CHECKSUMS}
    home = primitive.home if isinstance(primitive, Unmodelled) else paths.SUITE / primitive.name
    credits = [home / name for name in CREDITS]
    return {name: f"{value}\n".encode() for name, value in sums.items() if value} | {
        path.name: path.read_bytes() for path in credits if path.is_file()
    }


def split_suffix(directory: str) -> str:
    """What a split install appends to the primitive's name, which must suit a C identifier."""
    return re.sub(r"[^a-z0-9]", "", directory.lower())


def place(implementation: Implementation, split: bool) -> str:
    """The implementation's folder below that of its operation."""
    directory = implementation.path.name
    # do-part leaves the name unquoted in shell commands, and maps only "./-" to "_" in symbols.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", directory):
        raise UserError(f"{implementation.path}: SUPERCOP needs a name of letters, digits and -_.")
    if not re.fullmatch(r"[a-z0-9]+", implementation.primitive.name):
        raise UserError(f"{implementation.path}: SUPERCOP's primitives have names of a-z and 0-9")
    return f"{implementation.primitive.name}{split_suffix(directory) if split else ''}/{directory}"


@dataclass(frozen=True)
class Tree:
    """A tree's folder for one operation."""

    root: Path

    def add(self, implementation: Implementation, where: str) -> bool:
        """Whether anything had to be written. Raises Conflict."""
        primitive = where.partition("/")[0]
        shared = primitive_files(implementation.primitive)
        files = implementation.files()
        if not os.path.lexists(self.root / primitive):
            self._write(primitive, shared, None)
        elif (self.root / primitive).is_symlink() or not (self.root / primitive).is_dir():
            raise Conflict(f"the tree's {primitive} is not a plain directory")
        for name in sorted(shared.keys() & CHECKSUMS):
            theirs = self.root / primitive / name
            if theirs.is_file() and theirs.read_bytes().split() != shared[name].split():
                raise Conflict(f"the tree's {primitive} is another function: its {name} differs")
        if os.path.lexists(self.root / where) and self._untouched(where) == _digests(files):
            return False
        source = implementation.name if implementation.kind == "implementation" else None
        self._write(where, files, source)
        return True

    def remove(self, where: str) -> None:
        """Raises Conflict."""
        self._untouched(where)
        (self.root / where).rename(self._scratch())

    def installed(self) -> dict[str, str | None]:
        """From each folder with a receipt to the suite's name for it. Primitives come last."""
        found = [*sorted(self.root.glob(f"*/*/{RECEIPT}")), *sorted(self.root.glob(f"*/{RECEIPT}"))]
        places = [path.parent.relative_to(self.root).as_posix() for path in found]
        return {where: receipt[0] for where in places if (receipt := self._receipt(where))}

    def _receipt(self, where: str) -> tuple[str | None, dict[str, str]] | None:
        folder = self.root / where
        # A copy of one of our folders, or a link to one, is its maker's.
        if folder.resolve() == self.root.resolve() / where:
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
                receipt = json.loads((folder / RECEIPT).read_bytes())
                if receipt["place"] == where:
                    return receipt["source"], dict(receipt["files"])
        return None

    def _untouched(self, where: str) -> dict[str, str]:
        """The digests of a folder that is just as we left it. Raises Conflict for any other."""
        receipt, folder = self._receipt(where), self.root / where
        if not receipt:
            raise Conflict("it was not put there by `scalarbench install`")
        digests = receipt[1]
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if name == RECEIPT or any(known.startswith(f"{name}/") for known in digests):
                continue
            if name not in digests:
                raise Conflict(f"it also holds {name}")
            if not path.is_file() or _digest(path.read_bytes()) != digests[name]:
                raise Conflict(f"its {name} has been edited")
        return {name: digest for name, digest in digests.items() if (folder / name).exists()}

    def _write(self, where: str, files: dict[str, bytes], source: str | None) -> None:
        receipt = json.dumps({"place": where, "source": source, "files": _digests(files)}, indent=1)
        draft = self._scratch()
        for name, data in (files | {RECEIPT: receipt.encode()}).items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        if (self.root / where).exists():
            self.remove(where)
        draft.rename(self.root / where)

    def _scratch(self) -> Path:
        (self.root / STAGING).mkdir(exist_ok=True)
        return self.root / STAGING / uuid.uuid4().hex


@contextlib.contextmanager
def opened(path: Path) -> Iterator[dict[str, Tree]]:
    """The folders of the tree at `path`, by operation, locked against a second install."""
    require(path)
    folders = {name: Tree(path / name) for name in (SCALARMULT, DH) if (path / name).is_dir()}
    lock = os.open(path / SCALARMULT, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folders
    finally:
        for folder in folders.values():
            shutil.rmtree(folder.root / STAGING, ignore_errors=True)
        os.close(lock)


def require(path: Path) -> None:
    for part in ("do-part", f"{SCALARMULT}/try.c"):
        if not (path / part).is_file():
            raise UserError(f"{path} is not a SUPERCOP tree: it has no {part}")


def data_files(path: Path) -> list[Path]:
    """What do-part, `do` and data-do have left in the tree at `path`, oldest first."""
    require(path)
    found = (file for pattern in _DATA for file in path.glob(pattern))
    return sorted((file for file in found if file.stat().st_size), key=os.path.getmtime)


def code_behind(data: Path, directory: str) -> str:
    """The digest of a directory's sources, if they lie in the tree around a data file that names
    it, and none has changed since that file was written; else empty."""
    data = data.resolve()
    if not (data.is_file() and any(data.match(pattern) for pattern in _DATA)):
        return ""
    folder = data.parents[2] / directory
    if ".." in folder.parts or not folder.is_relative_to(data.parents[2]):
        return ""
    with contextlib.suppress(OSError, UserError):
        files = Implementation(directory, Unmodelled("", ""), folder, "foreign").files()
        # A copy may keep a file's time of modification, but not its time of change.
        read = [folder, *(folder / name for name in files if (folder / name).exists())]
        if max(path.stat().st_ctime for path in read) <= data.stat().st_mtime:
            files.pop("variant.toml", None)
            return identity.of_files(files)
    return ""


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digests(files: dict[str, bytes]) -> dict[str, str]:
    return {name: _digest(data) for name, data in sorted(files.items())}
