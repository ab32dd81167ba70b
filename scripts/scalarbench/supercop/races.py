"""Reads SUPERCOP's `data` files a line at a time, and groups the lines. See docs/supercop.md."""

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scalarbench.errors import UserError
from scalarbench.operations import SINGLE
from scalarbench.runfile import Round

# Far longer than any line that is read. The pieces of a longer one match nothing.
MAX_LINE = 1 << 16

_HEAD = re.compile(r"\s*\d{8}\S*\s+\S+\s+\S+\s+\d{8}\s+crypto_\w+\s")
_DAY = re.compile(r"[0-9]{8}")
_PARTS = ("crypto_scalarmult", "crypto_dh")
_DEVIATIONS = re.compile(r"(?:[+-]\d{1,18})+")
# The counters of SUPERCOP's cpucycles/ that count core cycles. All others run at a fixed rate.
_CORE_COUNTER = re.compile(r"pmc|perf|rdcycle|cortex|1176")
_ERROR = re.compile(r"\berror\b|undefined reference|cannot find", re.IGNORECASE)
_OPERATIONS = {kind: operation.name for operation in SINGLE for kind in operation.supercop}
_DESCRIPTIONS = ("implementation", "compiler", "cpuid", "cpucycles_implementation")
_MESSAGES = ("tryfails", "fromcompiler", "namespace")
_TIMECOP = ("timecop_pass", "timecop_fail", "timecop_error")
_KEPT_LINES = 100
# By the first bytes of their files.
_PACKERS: dict[bytes, tuple[str, Callable[[Any], Any]]] = {
    b"\x1f\x8b": ("gzip", gzip.open),
    b"\xfd7zXZ\0": ("xz", lzma.open),
    b"BZh": ("bzip2", bz2.open),
}


class Stamp(NamedTuple):
    day: str
    release: str


@dataclass
class Attempt:
    """What SUPERCOP says of one directory under one compiler."""

    verdict: str = ""
    day: str = ""
    checksum: str = ""
    samples: list[int] = field(default_factory=list)
    object_bytes: int = 0
    # By the kind of line.
    messages: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Measurement:
    """The lines of one process, which timed a race's winner."""

    day: str = ""
    described: dict[str, list[str]] = field(default_factory=dict)
    series: dict[str, list[Round]] = field(default_factory=dict)

    @property
    def winner(self) -> tuple[str, str] | None:
        """Its directory and compiler."""
        directory, compiler = (self.described.get(k) for k in ("implementation", "compiler"))
        return (directory[0], compiler[0]) if directory and compiler and self.series else None

    @property
    def machine(self) -> tuple[str, str] | None:
        """The cpuid and the counter's name."""
        cpuid, counter = (self.described.get(k) for k in ("cpuid", "cpucycles_implementation"))
        if not (cpuid and counter):
            return None
        # Each process picks anew among several ways to read the same counter.
        name = "pmc" if _CORE_COUNTER.search(counter[0]) else counter[0].replace("tscasm", "tsc")
        return cpuid[0], name


@dataclass
class Race:
    """One primitive in one class: its attempts, and then the measurements of the winner.

    do-part measures once, on the day of the attempts. data-do does so three times, on any days.
    """

    operation: str
    primitive: str
    security: str
    # By directory and compiler.
    attempts: dict[tuple[str, str], Attempt] = field(default_factory=dict)
    measurements: list[Measurement] = field(default_factory=list)
    stamps: set[Stamp] = field(default_factory=set)
    # Of the line before.
    _last: Stamp | None = None

    def is_over_for(self, stamp: Stamp, kind: str, rest: list[str]) -> bool:
        """Whether the line must be of another run: neither script comes back to an attempt."""
        if kind in _OPERATIONS or kind in _DESCRIPTIONS:
            return False
        subject = _subject(kind, rest)
        earlier = self.attempts.get(subject)
        if self.measurements or not earlier:
            return bool(self.measurements)
        moved_on = subject != next(reversed(self.attempts)) or stamp != self._last
        return moved_on or bool(kind == "try" and earlier.verdict)

    def take(self, stamp: Stamp, kind: str, rest: list[str]) -> None:
        """Raises ValueError or IndexError, and changes nothing, if the line is damaged."""
        if kind in _DESCRIPTIONS:
            words = [rest[0], *rest[1:2]]
            if not self.measurements or kind in self.measurements[-1].described:
                self.measurements.append(Measurement(stamp.day))
            self.measurements[-1].described[kind] = words
        elif kind in _OPERATIONS:
            taken = Round(_samples(rest[1], rest[2:]))
            self.measurements = self.measurements or [Measurement(stamp.day)]
            self.measurements[-1].series.setdefault(_OPERATIONS[kind], []).append(taken)
        elif kind == "try":
            if rest[1] not in ("ok", "unknown", "fails"):
                raise ValueError(rest[1])
            samples = [] if rest[1] == "fails" else _samples(rest[2], rest[7:])
            attempt = self.attempts.setdefault(_subject(kind, rest), Attempt())
            attempt.verdict, attempt.samples = rest[1], samples
            attempt.day, attempt.checksum = stamp.day, rest[0].partition("/")[0]
        elif kind == "objsize":
            text, data, _, file = rest[2:6]
            size = (int(text) + int(data)) * file.endswith(".o")
            self.attempts.setdefault(_subject(kind, rest), Attempt()).object_bytes += size
        else:
            attempt = self.attempts.setdefault(_subject(kind, rest), Attempt())
            lines = attempt.messages.setdefault(kind, [])
            text = " ".join(rest[3 if kind == "fromcompiler" else 2 :])[:300]
            relevant = kind != "fromcompiler" or _ERROR.search(text)
            if relevant and len(lines) < _KEPT_LINES:
                lines.append(text)
        self.stamps.add(stamp)
        self._last = stamp


def read(path: Path, warn: Callable[[str], None]) -> Iterator[tuple[str, str, list[Race]]]:
    """The host, the ABI and the races of each pass over the primitives."""
    # By host and ABI; then by operation and primitive.
    origins: dict[tuple[str, str], dict[tuple[str, str], Race]] = {}
    damaged, first_damaged = 0, 0
    for number, words, finished in _records(path, warn):
        release, host, abi, day, operation, label, kind, *rest = words
        races, stamp = origins.setdefault((host, abi), {}), Stamp(day, release)
        primitive, _, security = label.partition("/")
        race = races.get((operation, label)) or Race(operation, primitive, security)
        try:
            if not finished and not _is_whole(kind, rest, race):
                warn(f"{path}: line {number}, the last, may be cut off and is left out")
                continue
            if over := race.is_over_for(stamp, kind, rest):
                race = Race(operation, primitive, security)
            race.take(stamp, kind, rest)
        except (ValueError, IndexError):
            damaged, first_damaged = damaged + 1, first_damaged or number
            continue
        if over:
            yield host, abi, list(races.values())
            races.clear()
        races[operation, label] = race
    if damaged:
        warn(f"{path}: left out {damaged} damaged line(s), the first being line {first_damaged}")
    for (host, abi), races in origins.items():
        yield host, abi, list(races.values())


def _records(path: Path, warn: Callable[[str], None]) -> Iterator[tuple[int, list[str], bool]]:
    """The number and words of each line of interest, and whether it has its line end."""
    kinds = {"try", "objsize", *_OPERATIONS, *_DESCRIPTIONS, *_MESSAGES, *_TIMECOP}
    recognized = False
    with path.open("rb") as raw:
        if not raw.peek(1):
            raise UserError(f"{path} is empty; each call of do-part starts the file afresh")
        magic = next((magic for magic in _PACKERS if raw.peek(6).startswith(magic)), None)
        packer, unpack = _PACKERS[magic] if magic else ("plain", lambda raw: raw)
        text = io.TextIOWrapper(unpack(raw), "utf-8-sig", errors="replace")
        try:
            for number, line in enumerate(iter(functools.partial(text.readline, MAX_LINE), ""), 1):
                recognized = recognized or bool(_HEAD.match(line))
                if "crypto_scalarmult" in line or "crypto_dh" in line:
                    words = line.split()
                    wanted = len(words) > 6 and words[6] in kinds and words[4] in _PARTS
                    if wanted and words[0][:8].isdigit() and _DAY.fullmatch(words[3]):
                        yield number, words, line.endswith("\n")
        except EOFError:
            warn(f"{path}: the {packer} stream is cut off; what comes before the cut is used")
        except (OSError, zlib.error, lzma.LZMAError) as error:
            raise UserError(f"{path} is a damaged {packer} file: {error}") from error
    if not recognized:
        raise UserError(
            f"{path} is not SUPERCOP data: no line is plain text of the form"
            " VERSION HOST ABI DATE OPERATION PRIMITIVE ..."
        )


def _subject(kind: str, rest: list[str]) -> tuple[str, str]:
    directory, compiler = rest[5:7] if kind == "try" else rest[:2]
    if directory.count("/") < 2:
        raise ValueError(directory)
    return directory, compiler


def _samples(centre: str, words: list[str]) -> list[int]:
    """One word of deviations from the centre since release 20260214; before it, a word each."""
    middle = int(centre)
    if len(words) == 1 and _DEVIATIONS.fullmatch(words[0]):
        samples = [middle + int(word) for word in re.findall(r"[+-]\d+", words[0])]
    else:
        samples = [int(word) for word in words] or [middle]
    if middle <= 0 or max(map(abs, samples)) >= 2**63:
        raise ValueError(centre)
    return samples


def _is_whole(kind: str, rest: list[str], race: Race) -> bool:
    """Whether a line without its line end shows by itself that nothing of use is missing."""
    if kind in _MESSAGES or kind in _TIMECOP:
        return len(rest) > 2
    if kind == "objsize":
        return len(rest) > 5
    if kind == "try" and len(rest) == 7:
        return any(compiler == rest[6] for _, compiler in race.attempts)
    if kind == "try":
        centre, words = rest[2:3], rest[7:]
        earlier = [attempt.samples for attempt in race.attempts.values() if attempt.samples]
    else:
        centre, words = rest[1:2], rest[2:]
        series = (rounds for taken in race.measurements for rounds in taken.series.values())
        earlier = [each.samples for rounds in series for each in rounds]
    if not (earlier and words):
        return False
    with contextlib.suppress(ValueError):
        samples = _samples(centre[0], words)
        # The centre is the stabilized second quartile, or in old releases the upper median.
        eighths, n = np.repeat(sorted(samples), 8), len(samples)
        middle = eighths[3 * n : 5 * n].mean() if len(words) == 1 else eighths[4 * n]
        whole = n == len(earlier[0]) and samples[-1] * 2 > middle
        return bool(whole and abs(middle - int(centre[0])) <= 1)
    return False
