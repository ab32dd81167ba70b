"""Evaluates the expressions of results/published on a machine, and judges claims.

An expression is terms joined by " + ", " - ", " * " and " / ". A term is a number, or a name with
any of an operation such as ":fixed", a compiler such as "@gcc", and a "#fact". A name with "*"
means its fastest match.
"""

import difflib
import fnmatch
import functools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scalarbench.doubt import DOUBTS, TOLERANCE, error
from scalarbench.kernels import kernel
from scalarbench.native import catalog
from scalarbench.operations import BY_NAME, KERNEL, TRY, VARIABLE
from scalarbench.report.machines import Machine, Timing
from scalarbench.report.tables import sides
from scalarbench.report.tables.cells import NOT_MEASURED, Advice, Aside, Cell, number
from scalarbench.terminal import display

HOLDS, FAILS, CLOSE, DOUBTED = "holds", "does not hold", "within noise", "no verdict"
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+")
_OPERATION = re.compile(rf":({'|'.join(BY_NAME)})(?=[@#]|$)")


class Absent(Exception):
    """A term has no figure on this machine. The message says why."""

    @property
    def cell(self) -> Cell:
        """The cell that stands for the figure. An Aside stays one in its note."""
        reason = self.args[0]
        note = f"Not measured: {reason}."
        text = "FAILED" if reason.startswith("failed") else NOT_MEASURED
        return Cell(text, notes=(type(reason)(note),))


@dataclass(frozen=True)
class Value:
    number: float
    # The half-width of its 95% interval.
    error: float = 0.0
    timings: tuple[Timing, ...] = ()

    def combined(self, operator: str, other: "Value") -> "Value":
        a, b = self.number, other.number
        if operator in "+-":
            result, error = a + b if operator == "+" else a - b, math.hypot(self.error, other.error)
        elif operator == "*":
            result, error = a * b, math.hypot(self.error * b, other.error * a)
        elif b > 0:
            result, error = a / b, math.hypot(self.error / b, other.error * a / b**2)
        else:
            raise Absent("its divisor is not above zero")
        return Value(result, error, self.timings + other.timings)

    @property
    def across_runs(self) -> bool:
        """SUPERCOP's figures are pooled from several runs anyway, and their errors allow for it."""
        return len({id(t.run) for t in self.timings if t.run.source != "supercop"}) > 1

    @property
    def doubted(self) -> bool:
        return any(timing.doubt for timing in self.timings)

    @property
    def margin(self) -> float:
        """The error, widened by what two runs may differ by if the value draws on several."""
        return math.hypot(self.error, self.number * TOLERANCE * self.across_runs)

    @property
    def notes(self) -> tuple[str, ...]:
        found = [remark for timing in self.timings for remark in remarks(timing)]
        return tuple(dict.fromkeys(found))


def remarks(timing: Timing) -> list[str]:
    """What a reader must know about a figure."""
    entry = timing.entry
    found = [DOUBTS[timing.doubt]] if timing.doubt else []
    found += sides.remarks(entry, BY_NAME[timing.operation])
    if entry.status == "ok" and entry.kind == "foreign" and entry.detail:
        printed = "Its answers are not checked against a model." * display.lacks_model(entry)
        found.append(Aside(f"{entry.detail[0].upper()}{entry.detail[1:]}.", printed))
    if entry.checks.get("checksum", "").startswith("skipped"):
        found.append(Aside("SUPERCOP has no checksum for it."))
    return found


def cell(timing: Timing | None) -> Cell:
    return number(timing.median, notes=remarks(timing)) if timing else Cell()


def evaluate(expression: str, machine: Machine) -> Value:
    """Raises Absent."""
    for operators in ("+-", "*/"):
        if match := re.fullmatch(rf"(.+) ([{operators}]) (.+)", expression):
            return evaluate(match[1], machine).combined(match[2], evaluate(match[3], machine))
    if _NUMBER.fullmatch(expression):
        return Value(float(expression))
    [(pattern, operations, family, fact)] = terms(expression)
    matching = _matching(pattern, machine.entries)
    found = [t for name in matching for o in operations for t in machine.timings.get((name, o), [])]
    if not found:
        raise Absent(why_absent(pattern, machine, operations[0]))
    found = [timing for timing in found if family in timing.entry.compiler.partition(" -")[0]]
    if not found:
        raise Absent(Aside(f"no figure under {family}"))
    best = min(found, key=lambda timing: timing.median)
    if fact and fact not in best.entry.facts:
        raise Absent(Aside(f"the run has no count of {fact}"))
    if fact:
        return Value(best.entry.facts[fact])
    # Another match that may be the fastest lends the value its doubt.
    rivals = [t for t in found if t.entry.name != best.entry.name and t.may_beat(best)]
    return replace(of(best), timings=(best, *rivals))


def of(timing: Timing) -> Value:
    return Value(
        timing.median, error(timing.median, timing.uncertainty, timing.disturbed), (timing,)
    )


class Term(NamedTuple):
    pattern: str
    operations: tuple[str, ...]
    family: str
    fact: str


def terms(expression: str) -> list[Term]:
    found = []
    for text in re.split(" [-+*/] ", expression):
        if not _NUMBER.fullmatch(text):
            operations = _OPERATION.findall(text) or [VARIABLE.name, KERNEL.name]
            subject, _, fact = _OPERATION.sub("", text).partition("#")
            pattern, _, family = subject.partition("@")
            found.append(Term(pattern, tuple(operations), family, fact))
    return found


def names(expression: str) -> list[str]:
    """The implementations and kernels that an expression reads."""
    return [term.pattern for term in terms(expression)]


def verdict(ratios: Sequence[Value], below: float = 1, within: float | None = None) -> str:
    """Whether every ratio is under `below`, or `within` so much of 1."""
    if any(ratio.doubted for ratio in ratios):
        return DOUBTED
    if within:
        slack = [(within - abs(r.number - 1), r.margin) for r in ratios]
    else:
        slack = [(below - r.number, r.margin) for r in ratios]
    if all(room > margin for room, margin in slack):
        return HOLDS
    return FAILS if any(room <= -margin for room, margin in slack) else CLOSE


def why_absent(pattern: str, machine: Machine, operation: str = VARIABLE.name) -> str:
    """An Aside, unless the reason would interest a paper's reader."""
    if known := _matching(pattern, machine.entries):
        return _why_untimed(known, machine, operation)
    if _matching(pattern, machine.outdated):
        return Aside("its code has changed since it was timed")
    kind = suite().get(pattern)
    if kind and machine.source == "supercop":
        if kind == "kernel":
            return Aside("SUPERCOP times only whole scalar multiplications")
        return Aside("SUPERCOP does not time this library" if kind == "peer" else "not in the data")
    if _matching(pattern, suite()):
        return Aside("no stored run includes it")
    if pattern.startswith("crypto_dh/") or pattern in IN_TREE:
        if machine.source == "supercop":
            return Aside("not in the data")
        return Advice("only in a SUPERCOP tree; add it with bench --with, or import do-part's data")
    return Aside(f"no run of this machine has {pattern}{nearest(pattern, machine.entries)}")


def nearest(name: str, measured: Iterable[str]) -> str:
    """The end of a sentence that suggests a name, or nothing if none is close."""
    # Without the primitive, which would make every directory of a curve look close.
    folder, _, last = name.rpartition("/")
    known = sorted({*measured, *suite(), *IN_TREE})
    beside = {each.rpartition("/")[2]: each for each in known if each.startswith(f"{folder}/")}
    close = [beside[each] for each in difflib.get_close_matches(last, beside, 1)]
    close += difflib.get_close_matches(name, known, 1)
    return f"; the nearest name is {close[0]}" if close else ""


def exists(pattern: str, measured: Iterable[str]) -> bool:
    """Whether the suite or a run has a name that matches."""
    return bool(_matching(pattern, [*measured, *suite(), *IN_TREE]))


def is_timed(pattern: str, machine: Machine) -> bool:
    """Whether a name that matches has a figure of its own, which SUPERCOP's try is not."""
    matching = _matching(pattern, machine.entries)
    return any(machine.best(name, each.name) for name in matching for each in (VARIABLE, KERNEL))


def _matching(pattern: str, known: Iterable[str]) -> list[str]:
    listed = list(known)
    return [pattern] if pattern in listed else sorted(fnmatch.filter(listed, pattern))


def _why_untimed(known: Sequence[str], machine: Machine, operation: str) -> str:
    """For names that a run has, but without a figure for the operation."""
    if any(is_timed(name, machine) for name in known):
        return Aside(f"it has no figure for the operation {operation}")
    if any(machine.best(name, TRY.name) for name in known):
        return Advice("SUPERCOP timed only the winner of its primitive; use install --split")
    details = (entry.detail for entry in machine.entries[known[0]] if entry.detail)
    reason = machine.barred.get(known[0]) or next(details, "too short to time")
    return f"it {reason}" if reason.startswith("needs") else Aside(reason)


# SUPERCOP's own directories that the suite's tables compare with.
IN_TREE = (
    *("curve25519/sandy2x", "curve25519/amd64-51"),
    *("crypto_dh/curve25519/mpfq", "crypto_dh/gls1271/ref4"),
    *("crypto_dh/ecfp256e/*", "crypto_dh/ecfp256s/*"),
    *("crypto_dh/ed521gs/ref", "crypto_dh/nist521gs/ref"),
    *(f"crypto_dh/{name}/*" for name in ("gls254prot", "gls254", "k298", "k277taa", "kumfp127g")),
    "kummer/*",
)


@functools.cache
def suite() -> dict[str, str]:
    """From each name that `bench` can time to its kind."""
    kinds: dict[str, str] = {each.name: each.kind for each in catalog.ours() + catalog.peers()}
    for group in kernel.discover():
        kinds |= {f"{group.name}/{each.name}": "kernel" for each in group.kernels}
    return kinds
