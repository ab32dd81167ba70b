"""Runs the deep checks, and shows their verdicts as a matrix of implementation against check."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scalarbench.checks.deep import (
    aarch64,
    abi,
    answers,
    arithmetic,
    bounds,
    buffers,
    features,
    field,
    flags,
    linking,
    rounding,
    sanitizers,
    stack,
    symbols,
    taint,
    trace,
    unwind,
    warnings,
)
from scalarbench.checks.deep.candidate import Candidate, NotApplicable, Skipped
from scalarbench.errors import Failure, in_ci
from scalarbench.native import bochs, cpu, identity, library, pool
from scalarbench.runfile import Entry, Status
from scalarbench.terminal import console, display


@dataclass(frozen=True)
class Check:
    # Passes by returning nothing; or returns a verdict; or raises one of verdict()'s exceptions.
    run: Callable[[Candidate], str | None]
    # Whether it always takes the shared builds, which are then worth making in parallel first.
    shares_builds: bool = True


CHECKS = {
    "answers": Check(answers.check),
    "buffers": Check(buffers.check),
    "rounding": Check(rounding.check),
    "flags": Check(flags.check, False),
    "bounds": Check(bounds.check, False),
    "arithmetic": Check(arithmetic.check, False),
    "field": Check(field.check, False),
    "taint": Check(taint.check, False),
    "trace": Check(trace.check, False),
    "symbols": Check(symbols.check),
    "linking": Check(linking.check),
    "unwind": Check(unwind.check, False),
    "features": Check(features.check),
    "abi": Check(abi.check),
    "sanitizers": Check(sanitizers.check, False),
    "warnings": Check(warnings.check),
    "stack": Check(stack.check),
    "aarch64": Check(aarch64.check, False),
}


def verdict(name: str, candidate: Candidate) -> str:
    """ "pass"; or "fail", "skipped", "n/a" or "not proved", followed by ": " and the reason."""
    target = candidate.implementation
    if name != "aarch64" and (reason := cpu.lacks(target.architectures, ())):
        return f"skipped: {reason}"
    if target.unsupported and not cpu.lacks(target.architectures, target.features):
        return f"skipped: it {target.unsupported}"
    try:
        found = CHECKS[name].run(candidate) or "pass"
    except Failure as failure:
        return f"fail: {failure}"
    except (Skipped, bochs.Unavailable) as reason:
        return f"skipped: {reason}"
    except FileNotFoundError as error:
        # Tools are run by their bare names.
        if os.sep in str(error.filename):
            return f"fail: {error.filename} is missing"
        return f"skipped: {error.filename} is not installed"
    except NotApplicable as reason:
        found = f"n/a: {reason}"
    if found != "pass" and name in target.variant.get("proved", ()):
        return f"fail: declared proved, but {found}"
    return found


def run(candidates: Sequence[Candidate], names: Sequence[str], by_name: bool) -> list[Entry]:
    """An entry for each candidate. Its compiler is the one that its facts are from.

    A check that cannot run fails the entry if it was asked for by name, and in CI.
    """
    codes = pool.each(_code, candidates, lambda: None)
    if any(CHECKS[name].shares_builds for name in names):
        builds = [built for candidate in candidates for built in candidate.builds]
        with console.progress("Building", len(builds)) as advance:
            pool.each(lambda built: built.compiles, builds, advance)
    jobs = [(name, candidate) for candidate in candidates for name in names]
    with console.progress("Checking", len(jobs)) as advance:
        verdicts = iter(pool.each(lambda job: verdict(*job), jobs, advance))
    fatal = ("fail", "skipped") if by_name or in_ci() else ("fail",)
    return [
        _entry(candidate, code, {name: next(verdicts) for name in names}, fatal)
        for candidate, code in zip(candidates, codes, strict=True)
    ]


def show(entries: Sequence[Entry]) -> None:
    names = list(entries[0].checks)
    for columns in _fitting(names, max(len(entry.name) for entry in entries)):
        rows = [[e.name, *(_cell(e.checks[name]) for name in columns)] for e in entries]
        console.table("Deep checks", ["", *columns], rows)
    sizes = [
        [
            e.name,
            f"{e.facts['stack-bytes']:,}",
            f"{e.facts['code-bytes']:,}",
            display.short(e.compiler),
        ]
        for e in entries
        if "stack-bytes" in e.facts
    ]
    if sizes:
        console.table("Bytes", ["", ">stack", ">code and tables", "compiler"], sizes)
    console.say()
    _touching(entries)
    if emulated := [entry.name for entry in entries if entry.detail == bochs.EMULATED]:
        console.say(f"Checks that run the code ran it in Bochs: {', '.join(emulated)}")
    _reasons(entries, "n/a", "n/a", None)
    _reasons(entries, "not proved", "not proved", "yellow")
    _reasons(entries, "skipped", "skipped", "yellow")
    _reasons(entries, "fail", "FAILED", "red")


def _code(candidate: Candidate) -> str:
    target, setting = candidate.implementation, candidate.settings[0]
    if target in library.rows():
        with contextlib.suppress(Failure):
            if not library.lacks():
                return identity.built(library.built(target, setting), setting)
        return identity.code(target)
    return identity.built(target, setting)


def _entry(
    candidate: Candidate, code: str, checks: dict[str, str], fatal: tuple[str, ...]
) -> Entry:
    failed = [name for name, text in checks.items() if text.startswith(fatal)]
    status: Status = "failed" if failed else "ok"
    ran = not any(text.startswith("skipped: ") and "Bochs" in text for text in checks.values())
    ran &= list(checks) != ["trace"]
    emulated = bochs.EMULATED if candidate.emulated and ran else ""
    target = candidate.implementation
    return Entry(
        target.name,
        target.kind,
        candidate.timed[0].setting.label,
        status,
        f"does not pass {', '.join(failed)}" if failed else emulated,
        target.constant_time,
        facts=candidate.facts,
        checks=checks,
        code=code,
    )


def _touching(entries: Sequence[Entry]) -> None:
    """What a pass of `trace` leaves to the CPU: that these take a time that no operand changes."""
    grouped: dict[str, list[str]] = {}
    for entry in entries:
        if entry.checks.get("trace") == "pass":
            kinds = (fact.partition(trace.FACT)[2].replace("-", " ") for fact in entry.facts)
            grouped.setdefault(", ".join(sorted(filter(None, kinds))), []).append(entry.name)
    for listed, names in grouped.items():
        console.say(f"Secrets go through {listed} in: {', '.join(names)}")
    if grouped:
        console.say("`trace` holds for this CPU, and the public inputs that docs/checks.md lists.")
        batched = [entry.name for entry in entries if trace.BATCHED in entry.facts]
        counts = ", ".join(map(str, trace.COUNTS))
        found = f"batches of {counts} in: {', '.join(batched)}" if batched else "no batches."
        console.say(f"It followed {found}")
    for entry in entries:
        if trace.DECLASSIFIES in entry.facts:
            limit = "`trace` covers only the declassified values that were run"
            console.say(f"{entry.name}: {limit}", "yellow")


def _cell(text: str) -> str:
    word = text.partition(":")[0]
    return {"fail": "FAIL", "skipped": "skip"}.get(word, word)


def _fitting(names: Sequence[str], first: int) -> list[list[str]]:
    """The columns in groups, each of which fits the terminal beside a first one of that width."""
    room = shutil.get_terminal_size().columns - first if sys.stdout.isatty() else sys.maxsize
    groups: list[list[str]] = [[]]
    for name in names:
        if groups[-1] and sum(max(len(n), 4) + 3 for n in [*groups[-1], name]) > room:
            groups.append([])
        groups[-1].append(name)
    return groups


def _reasons(entries: Sequence[Entry], word: str, label: str, style: str | None) -> None:
    """A line for each reason. Only a failure names its implementations: the matrix has the rest."""
    grouped: dict[tuple[str, str], list[str]] = {}
    for entry in entries:
        for name, text in entry.checks.items():
            if text.startswith(f"{word}: "):
                subject = f" {entry.name}" if word == "fail" else ""
                grouped.setdefault((subject, text.partition(": ")[2]), []).append(name)
    for (subject, reason), names in grouped.items():
        console.say(f"{label}{subject} ({', '.join(dict.fromkeys(names))}): {reason}", style)
