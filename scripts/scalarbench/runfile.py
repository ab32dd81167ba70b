"""The run file: raw samples and all that is needed to read them. See docs/run-file.md."""

import contextlib
import dataclasses
import hashlib
import itertools
import json
import re
import statistics
import tempfile
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

from scalarbench import schema
from scalarbench.errors import UserError
from scalarbench.files import MAX_JSON_BYTES, read_json, write_atomically

FORMAT = "scalarbench-run"
# Version 2 only adds keys, so version 1 reads as a file that leaves them out.
VERSION = 2

# The fact that an entry's fixed base is only a variable-base call on the base point.
GENERIC_BASE = "generic-base"

# A run's machine, host and CPU.
Computer = tuple[str, str, str]
Kind = Literal["implementation", "foreign", "peer", "kernel", "library"]
Status = Literal["ok", "deviates", "failed", "unsupported"]


@dataclass
class Round:
    """Samples taken together. A sample times `scale` is one operation in the counter's unit."""

    samples: Annotated[list[int], Field(min_length=1)]
    scale: FiniteFloat = 1.0
    disturbed: bool = False

    @property
    def level(self) -> float:
        return statistics.median(self.samples) * self.scale


@dataclass
class Entry:
    """One subject under one compiler setting."""

    name: str
    kind: Kind
    compiler: str
    status: Status
    detail: str = ""
    constant_time: bool | None = None
    # By the name of an operation; see operations.py.
    series: dict[str, list[Round]] = field(default_factory=dict)
    # Figures that are counted and not timed, such as instructions or bytes of stack.
    facts: dict[str, float] = field(default_factory=dict)
    # By check: "pass", or "fail", "skipped" or "n/a" followed by ": " and the reason.
    checks: dict[str, str] = field(default_factory=dict)
    # The digest of what was built; see native/identity.py. Empty if that is not known.
    code: str = ""
    # How a peer does less work than we do.
    caveat: str = ""
    # By operation: how many of its first rounds are taken over from an earlier run.
    carried: dict[str, int] = field(default_factory=dict)


@dataclass
class Counter:
    name: str
    unit: Literal["cycles", "ticks"]
    description: str


@dataclass
class Run:
    source: Literal["bench", "supercop", "check"]
    date: str
    host: str
    cpu: str
    architecture: str
    counter: Counter | None
    # Our commit, or the SUPERCOP release.
    commit: str
    # From an entry's `compiler` to that compiler's version.
    compilers: dict[str, str] = field(default_factory=dict)
    # The core's load when idle, as the probe reads it; see docs/method.md.
    probe: float | None = None
    warnings: list[str] = field(default_factory=list)
    # Tells apart two machines of one host name and CPU. Empty if that is not known.
    machine: str = ""
    entries: list[Entry] = field(default_factory=list)

    @property
    def computer(self) -> Computer:
        return self.machine, self.host, self.cpu


@dataclass
class _File(Run):
    format: str = field(kw_only=True)
    version: Annotated[int, Field(ge=1)] = field(kw_only=True)


_FILE = TypeAdapter(_File)
_CODE = re.compile(rb'"code": ?"(\w+)"')


def dumps(run: Run) -> str:
    """JSON with one entry a line."""
    head = {"format": FORMAT, "version": VERSION, **dataclasses.asdict(run)}
    head = json.loads(schema.as_json(head))
    entries = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in head.pop("entries"))
    return f'{json.dumps(head, indent=1)[:-2]},\n "entries": [\n{entries}\n]}}\n'


def save(run: Run, out: Path) -> Path:
    """Store a run in `out`/runs. The name ends in a digest, so no other run is overwritten."""
    data = dumps(run).encode()
    label = _label(f"{run.date[:10]} {run.source} {run.cpu}")
    path = out / "runs" / f"{label}-{hashlib.sha256(data).hexdigest()[:10]}.json"
    write_atomically(path, data)
    return path


def require_writable(out: Path) -> None:
    """Raise UserError now if `save` would fail for want of a folder or of permission."""
    try:
        (out / "runs").mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out / "runs").close()
    except OSError as error:
        raise UserError(f"cannot write to {out / 'runs'}: {error.strerror}") from error


def load(path: Path) -> Run:
    file = None
    # A sound file is read in one step, four times as fast. The long way says what is wrong.
    with contextlib.suppress(ValidationError):
        if path.stat().st_size <= MAX_JSON_BYTES:
            file = _FILE.validate_json(path.read_bytes(), strict=True, extra="forbid")
    if not file or file.format != FORMAT or file.version > VERSION:
        raw = read_json(path, "run file")
        if not isinstance(raw, dict) or raw.get("format") != FORMAT:
            raise UserError(f'{path} is not a run file: it lacks "format": "{FORMAT}"')
        if isinstance(version := raw.get("version"), int) and version > VERSION:
            raise UserError(f"{path} has format version {version}, which needs a later release")
        file = schema.validate(_File, raw, f"{path} is a damaged run file")
    return Run(**{key.name: getattr(file, key.name) for key in dataclasses.fields(Run)})


def date_of(path: Path) -> str:
    """A stored run's date, from the head of its file alone; empty if it is not there."""
    with path.open("rb") as file:
        found = re.search(rb'"date": *"([\dTZ:-]+)"', file.read(1000))
    return found[1].decode() if found else ""


def history(out: Path, like: Run, codes: Set[str] | None = None) -> Iterator[Run]:
    """The stored runs of a run's source and CPU, newest first, each read when it is wanted.

    With `codes`, which the caller may narrow on the way, only those that have one of them.
    A file that does not open is passed over: it must not cost the user a run. `report` names it.
    """
    label = _label(f"{like.date[:10]} {like.source} {like.cpu}")
    for path in sorted(stored(out, f"????-??-??{label[10:]}-*"), key=_age, reverse=True):
        with contextlib.suppress(UserError, OSError):
            if codes is None or codes & {c.decode() for c in _CODE.findall(path.read_bytes())}:
                yield load(path)


def newest(out: Path, like: Run, count: int) -> list[Run]:
    """The last few of `history`, oldest first."""
    return sorted(itertools.islice(history(out, like), count), key=lambda run: run.date)


def stored(out: Path, pattern: str = "*") -> list[Path]:
    """The run files in `out`/runs. Hidden files are not: macOS leaves a "._" beside each copy."""
    return sorted(p for p in (out / "runs").glob(f"{pattern}.json") if not p.name.startswith("."))


def load_all(out: Path) -> list[Run]:
    """Every run in `out`/runs, oldest first."""
    runs = [load(path) for path in stored(out)]
    return sorted(runs, key=lambda run: run.date)


def _label(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-")


def _age(path: Path) -> tuple[str, float]:
    return path.name[:10], path.lstat().st_mtime
