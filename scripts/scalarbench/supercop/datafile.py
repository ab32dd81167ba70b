"""Turns SUPERCOP's `data` files into runs. See docs/supercop.md."""

import dataclasses
import functools
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from scalarbench.native import cpu
from scalarbench.native.identify import DH, OTHER
from scalarbench.operations import TRY
from scalarbench.runfile import Counter, Entry, Round, Run
from scalarbench.spec.primitives import PRIMITIVES
from scalarbench.supercop import parts, races, tree, witnesses
from scalarbench.supercop.races import Attempt, Measurement, Race, Stamp

UNKNOWN_CPU = "unknown CPU"
# What do-part gives every compiler, and so tells none apart.
_COMMON_FLAGS = {"-fwrapv", "-fPIC", "-fPIE", "-gdwarf-4", "-Wall", "-Qunused-arguments"}
_CLASSES = {"constbranchindex": True, "timingleaks": False}
# The fact that marks an entry of `install --split`.
SPLIT = "split"


def read(path: Path, ours: set[str], warn: Callable[[str], None]) -> Iterator[Run]:
    """The file's runs, those of one host and day in order. `ours` are the suite's own names."""
    lacking: set[str] = set()
    code_of = functools.cache(functools.partial(tree.code_behind, path))
    for host, abi, found in races.read(path, warn):
        for race in found:
            lacking |= _drop_blameless(race)
        for stamp, together in _by_day(found).items():
            tried = [pair for race in together for pair in _tried(race, ours, code_of)]
            yield from _runs(stamp, host, abi, together, _of_one_code(tried, stamp))
    if lacking:
        warn(f"{path}: some directories could not be built. {parts.advice(lacking)}")


@dataclasses.dataclass(frozen=True)
class _Tried:
    """An entry with all that its attempt says, and no measurement yet."""

    race: Race
    subject: tuple[str, str]
    entry: Entry


def _drop_blameless(race: Race) -> set[str]:
    """Forget the attempts that failed for want of a part of the tree, and return those parts."""
    lacking = set()
    for subject, attempt in list(race.attempts.items()):
        errors = _errors(attempt.messages.get("fromcompiler", []))
        if not attempt.samples and (part := parts.blamed(errors)):
            lacking.add(part)
            del race.attempts[subject]
    return lacking


def _by_day(found: list[Race]) -> dict[Stamp, list[Race]]:
    """data-do dates each of its steps, so its races are all given the last of their days."""
    if any(len(race.stamps) > 1 or len(race.measurements) > 1 for race in found):
        return {max(stamp for race in found for stamp in race.stamps): found}
    days: dict[Stamp, list[Race]] = {}
    for race in found:
        days.setdefault(max(race.stamps), []).append(race)
    return days


def _tried(race: Race, ours: set[str], code_of: Callable[[str], str]) -> Iterator[_Tried]:
    for winner in filter(None, (taken.winner for taken in race.measurements)):
        race.attempts.setdefault(winner, Attempt())
    for (directory, compiler), attempt in race.attempts.items():
        name = _name(race, directory)
        entry = Entry(name, "implementation" if name in ours else "foreign", "", "ok")
        entry.compiler, entry.constant_time = _compiler(compiler), _CLASSES.get(race.security)
        entry.code = code_of(directory)
        _judge(entry, attempt)
        if entry.status == "ok":
            is_split = _unsplit(race, directory) != race.primitive
            facts = {witnesses.OBJECT_BYTES: attempt.object_bytes, SPLIT: int(is_split)}
            days = [taken.day for taken in race.measurements[:1]]
            facts[witnesses.TRIED_APART] = sum(attempt.day not in ("", day) for day in days)
            entry.facts = {fact: value for fact, value in facts.items() if value}
            entry.series = {TRY.name: [Round(attempt.samples)]} if attempt.samples else {}
        yield _Tried(race, (directory, compiler), entry)


def _of_one_code(tried: list[_Tried], stamp: Stamp) -> list[_Tried]:
    """Give each name one code. Of a plain and a split copy that differ, the split one stands."""
    constant = {each.entry.name for each in tried if each.entry.constant_time}
    named: dict[str, list[_Tried]] = {}
    for each in tried:
        # SUPERCOP builds a directory a second time if a subroutine has a faster, leaky version.
        if each.entry.name in constant and not each.entry.constant_time:
            each.entry.name += "+timingleaks"
        named.setdefault(each.entry.name, []).append(each)
    kept = []
    for own in named.values():
        sources = max(own, key=lambda each: len(each.race.primitive)).entry.code
        own = [each for each in own if each.entry.code == sources]
        code = sources or witnesses.code_by_objects(stamp.release, [each.entry for each in own])
        for each in own:
            each.entry.code = code
        kept += own
    return kept


def _runs(
    stamp: Stamp, host: str, abi: str, found: list[Race], tried: list[_Tried]
) -> Iterator[Run]:
    """One for each round of measurements; more where the CPU or the counter changes in one."""
    measured = [taken for race in found for taken in race.measurements]
    usual = next((taken.machine for taken in measured if taken.machine), None)
    date = f"{stamp.day[:4]}-{stamp.day[4:6]}-{stamp.day[6:]}"
    for turn in range(max(1, *(len(race.measurements) for race in found))):
        groups: dict[tuple[str, str] | None, list[tuple[Entry, Measurement]]] = {}
        for each in tried:
            taken = next(iter(each.race.measurements[turn:]), Measurement())
            # The `try` lines are one witness, and so belong to one run.
            series = {} if turn else dict(each.entry.series)
            if each.entry.status == "ok" and each.subject == taken.winner:
                series |= taken.series
            if series or each.entry.status != "ok":
                entry = dataclasses.replace(each.entry, series=series)
                groups.setdefault(taken.machine or usual, []).append((entry, taken))
        for machine, group in groups.items():
            entries = _merged([entry for entry, _ in group])
            named = (taken.described.get("compiler", []) for _, taken in group)
            versions = {
                _compiler(words[0]): f"{words[0].partition('_')[0]} {words[1].replace('_', ' ')}"
                for words in named
                if len(words) == 2
            }
            timed = any(entry.series for entry in entries)
            counter = _counter(machine[1] if machine else "unknown") if timed else None
            processor = _processor(machine[0]) if machine else UNKNOWN_CPU
            run = Run("supercop", date, host, processor, abi, counter, stamp.release, versions)
            yield dataclasses.replace(run, entries=entries)


def _judge(entry: Entry, attempt: Attempt) -> None:
    """Set the entry's status, detail and checks."""
    said = attempt.messages
    if attempt.verdict:
        outcomes = {"ok": "pass", "unknown": "skipped: the tree has none", "fails": "fail: differs"}
        entry.checks["checksum"] = outcomes[attempt.verdict]
    if "namespace" in said:
        entry.checks["namespace"] = f"fail: stray symbol in {said['namespace'][0]}"
    if "timecop_pass" in said:
        entry.checks["timecop"] = "pass"
    if "timecop_error" in said:
        entry.checks["timecop"] = f"skipped: {_complaint(said['timecop_error'])}"
    if attempt.verdict == "fails":
        entry.status, entry.detail = "failed", "wrong answer: SUPERCOP's checksum differs"
    elif "tryfails" in said:
        entry.status, entry.detail = "failed", f"try fails: {', '.join(said['tryfails'][:2])}"
    elif "timecop_fail" in said:
        cause = _complaint(said["timecop_fail"])
        entry.checks["timecop"] = f"fail: {cause}"
        entry.status, entry.detail = "failed", f"not constant-time under TIMECOP: {cause}"
    elif not attempt.verdict and (errors := _errors(said.get("fromcompiler", []))):
        # `#error` is how a directory declines a CPU; only the echoed source line shows it in clang.
        declines = any("#error" in line for line in said["fromcompiler"])
        entry.status = "unsupported" if declines else "failed"
        entry.detail = f"does not compile: {errors[0]}"


def _errors(lines: list[str]) -> list[str]:
    return [line for line in lines if re.search(r"[Ee]rror:|undefined ref|cannot find", line)]


def _complaint(lines: list[str]) -> str:
    """Valgrind's first message, or else its exit status."""
    found = (re.match(r"(?:==\d+==|vex \S+|valgrind:) (.+)", line) for line in lines)
    return next((match[1] for match in found if match), f"valgrind ends with {lines[0]}")


def _name(race: Race, directory: str) -> str:
    """PRIMITIVE/DIRECTORY, as it was before any `install --split`."""
    primitive, inner = _unsplit(race, directory), directory.split("/", 2)[-1]
    if race.operation == DH:
        return f"{DH}/{primitive}/{inner}"
    passed = {each.checksum for each in race.attempts.values() if each.verdict == "ok"}
    is_other = primitive in PRIMITIVES and passed - {PRIMITIVES[primitive].checksum("small")}
    return f"{primitive}{OTHER if is_other else ''}/{inner}"


def _unsplit(race: Race, directory: str) -> str:
    suffix = tree.split_suffix(directory.split("/", 2)[-1])
    return race.primitive.removesuffix(suffix) or race.primitive


def _merged(entries: list[Entry]) -> list[Entry]:
    """One entry for a directory that was run both plain and split; a failure of either stands."""
    merged: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        first = merged.setdefault((entry.name, entry.compiler), entry)
        if first is not entry and first.status == entry.status == "ok":
            for operation, rounds in entry.series.items():
                first.series[operation] = first.series.get(operation, []) + rounds
        elif first.status == "ok":
            merged[entry.name, entry.compiler] = entry
    return list(merged.values())


def _compiler(word: str) -> str:
    """do-part joins a command's words with "_", which flags may hold as well."""
    return " ".join(flag for flag in re.split(r"_(?=-)", word) if flag not in _COMMON_FLAGS)


def _counter(name: str) -> Counter:
    if name == "pmc":
        return Counter(name, "cycles", "core cycles from a hardware counter")
    return Counter(name, "ticks", f"ticks of SUPERCOP's {name} counter, which are not core cycles")


def _processor(cpuid: str) -> str:
    """On x86 the string has the vendor and CPUID's signature word, but no brand."""
    match = re.match(r"(\w+)-([0-9a-f]{8})-", cpuid)
    if not match:
        return f"CPU {cpuid.strip('_')}"
    word = int(match[2], 16)
    family, model = word >> 8 & 15, word >> 4 & 15
    model += 16 * (word >> 16 & 15) if family in (6, 15) else 0
    family += word >> 20 & 255 if family == 15 else 0
    return cpu.describe(f"{match[1]} {match[2]}", match[1], family, model, word & 15)
