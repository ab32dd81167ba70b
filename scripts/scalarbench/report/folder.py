"""A folder in which the report overwrites and removes only bytes that it wrote itself."""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from scalarbench.files import write_atomically

# The lists of what was written, as sha256sum prints them: by the whole report, and by selections.
WHOLE, CHOSEN = ".generated", ".selected"
_LINE = re.compile(r"([0-9a-f]{64})  ((?:\w+/)?\w[\w.-]*)")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        # From each file's name to its digest; or to two, if the last report was interrupted.
        self.lists: dict[str, dict[str, set[str]]] = {WHOLE: {}, CHOSEN: {}}
        for name, listed in self.lists.items():
            for digest, file in _LINE.findall((self._read(name) or b"").decode(errors="replace")):
                listed.setdefault(file, set()).add(digest)

    def own(self, name: str) -> bytes | None:
        """The file's bytes, if the report wrote them."""
        data = self._read(name)
        digests = (digest for listed in self.lists.values() for digest in listed.get(name, ()))
        return data if data is not None and _digest(data) in digests else None

    def update(self, listing: str, files: Mapping[str, bytes], stale: Iterable[str]) -> list[str]:
        """Write `files`, and remove the rest of `stale`. Returns the names that it left alone."""
        listed, names = self.lists[listing], sorted({*files, *stale})
        kept = [name for name in names if self._is_users(name, files.get(name))]
        changed = {name: files.get(name) for name in names if name not in kept}
        new = {name: {_digest(data)} for name, data in changed.items() if data is not None}
        self._list(listing, listed | {name: new[name] | listed.get(name, set()) for name in new})
        for name, data in changed.items():
            if data is None:
                (self.path / name).unlink(missing_ok=True)
            elif data != self._read(name):
                write_atomically(self.path / name, data)
        self._list(listing, {name: listed[name] for name in listed.keys() - {*names}} | new)
        return kept

    def _is_users(self, name: str, wanted: bytes | None) -> bool:
        if not os.path.lexists(self.path / name) or self.own(name) is not None:
            return False
        return wanted is None or self._read(name) != wanted

    def _read(self, name: str) -> bytes | None:
        """None for all but a plain file: a link, too, is the user's."""
        path = self.path / name
        with contextlib.suppress(OSError):
            return path.read_bytes() if path.is_file() and not path.is_symlink() else None
        return None

    def _list(self, listing: str, listed: Mapping[str, set[str]]) -> None:
        lines = (
            f"{digest}  {name}\n" for name in sorted(listed) for digest in sorted(listed[name])
        )
        write_atomically(self.path / listing, "".join(lines).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
