"""The cache of built files. An entry holds while all that it read and made is as it was.

An entry is a record, KEY.json, and the folder that it names. A folder never changes once it is
recorded, so a program that one command has checked stays the same while another rebuilds it.
"""

import contextlib
import errno
import fcntl
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from scalarbench import paths
from scalarbench.errors import UserError
from scalarbench.native import process

# The kernel's clock for file times lags by up to a tick.
_TICK_NS = 20_000_000
# Beside a folder: the list of what its build read.
_READ = "read.json"
# What the system supplies belongs with the compiler's version, or with a peer's.
SYSTEM = ("/usr/include/", "/usr/lib", "/lib")
_PROBE_SECONDS = 600
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True)
class Inputs:
    """What a build read outside its own folder."""

    # A folder among them stands for the names in it.
    files: Iterable[str] = ()
    # Commands that must print the same again, when run in the build's folder.
    probes: Iterable[Sequence[str]] = ()
    # If it may have read more, it is never reused.
    complete: bool = True


def entry(key: Sequence[bytes], make: Callable[[Path], Inputs]) -> Path:
    """The folder that `make` has filled for this key, now or earlier."""
    try:
        paths.cache().mkdir(parents=True, exist_ok=True)
        if os.statvfs(paths.cache()).f_flag & os.ST_NOEXEC:
            raise unusable("its file system is mounted noexec")
        return _entry(digest(key)[:32], make)
    except OSError as error:
        if error.errno in _NO_ROOM or not os.access(paths.cache(), os.W_OK):
            raise unusable(os.strerror(error.errno or 0)) from error
        raise


def require_room(messages: bytes) -> None:
    """A tool that fails on a full disk says nothing about the code that it was given."""
    for cause in map(os.strerror, _NO_ROOM):
        if cause.encode() in messages:
            raise unusable(f"{cause}, there or in {tempfile.gettempdir()}")


def unusable(cause: str) -> UserError:
    advice = "SCALARBENCH_CACHE names another folder"
    return UserError(f"cannot build in {paths.cache()}: {cause}; {advice}")


def _entry(name: str, make: Callable[[Path], Inputs]) -> Path:
    with (paths.cache() / f"{name}.json").open("a+b") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        if folder := _recorded(record.read()):
            return folder
        record.truncate(0)
        start = time.time_ns() - _TICK_NS
        # Messages and debugging information are cut at "/unit/".
        folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=paths.cache())) / "unit"
        try:
            folder.mkdir()
            inputs = make(folder)
        except BaseException:
            shutil.rmtree(folder.parent, ignore_errors=True)
            raise
        read = [os.path.join(folder, file) for file in inputs.files]
        (folder.parent / _READ).write_text(json.dumps(read))
        if inputs.complete and not any(_changed_since(start, file) for file in read):
            record.write(_record(folder, read, inputs.probes))
        return folder


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def outside(folder: Path) -> list[str]:
    """The files that the build of this folder read, but for its own and other builds' objects."""
    read: list[str] = json.loads((folder.parent / _READ).read_bytes())
    built = [file for file in read if file.startswith(f"{paths.cache()}/")]
    own = {f for f in built if f.startswith(f"{folder}/") or f.endswith((".o", "/objects.a"))}
    return [file for file in read if file not in own]


def stamp(path: str | Path) -> list[int] | None:
    """Differs after any change to the file, even one that keeps its size and restores its date."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def _changed_since(start: int, file: str) -> bool:
    """Whether a file was edited during the build, which may have read it before or after."""
    found = stamp(file)
    return found is not None and found[2] >= start and not file.startswith(f"{paths.cache()}/")


def _record(folder: Path, read: Sequence[str], probes: Iterable[Sequence[str]]) -> bytes:
    made = [str(path) for path in folder.parent.rglob("*") if path.is_file()]
    contents = {
        "folder": folder.parent.name,
        "files": {file: stamp(file) for file in (*made, *read)},
        "probes": [(command, _printed(command, folder)) for command in probes],
    }
    return json.dumps(contents).encode()


def _recorded(data: bytes) -> Path | None:
    with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError):
        record = json.loads(data)
        folder: Path = paths.cache() / record["folder"] / "unit"
        if (
            str(folder.parent / _READ) in record["files"]
            and all(stamp(file) == old for file, old in record["files"].items())
            and all(_printed(command, folder) == old for command, old in record["probes"])
        ):
            return folder
    return None


def _printed(command: Sequence[str], folder: Path) -> str:
    done = process.run(command, _PROBE_SECONDS, cwd=folder)
    return f"{done.status} {digest([done.stdout])}"
