"""Proves one directory: every part that docs/checks.md names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from scalarbench.errors import Failure
from scalarbench.native import makeup
from scalarbench.native.catalog import Implementation
from scalarbench.proofs.arithmetic import chains, formulas, memo, numbers, scheduled, survey, tables
from scalarbench.proofs.arithmetic.layouts import Layouts
from scalarbench.proofs.bounds import proof as bounds
from scalarbench.proofs.claims import coverage
from scalarbench.proofs.ir.reader import Fault, Module, Unsupported
from scalarbench.proofs.outcome import Refuted
from scalarbench.proofs.x86 import objects
from scalarbench.spec.primitives import Primitive

HERE = Path(__file__).parent
Part = tuple[str, Callable[[], None]]


@dataclass(frozen=True)
class Subject:
    files: dict[str, bytes]
    features: tuple[str, ...]
    primitive: Primitive
    makeup: makeup.Makeup
    cc: str

    @classmethod
    def of(cls, target: Implementation, cc: str = "clang") -> "Subject":
        return cls(target.files(), target.features, target.primitive, makeup.of(target), cc)


@dataclass
class Report:
    """The names of the parts that are proved, and a sentence on each of the others."""

    proved: list[str] = field(default_factory=list)
    unproved: list[str] = field(default_factory=list)
    refuted: list[str] = field(default_factory=list)


def prove(subject: Subject, only: Callable[[str], bool] = bool) -> Report:
    """Tries the parts whose names `only` accepts, and stops at the first that is refuted."""
    report, name = Report(), "the directory"
    try:
        for name, part in _parts(subject):
            if only(name):
                try:
                    part()
                    report.proved.append(name)
                except Fault:
                    raise
                except Unsupported as obstacle:
                    report.unproved.append(f"{name}: {bounds.CANNOT_FOLLOW} {obstacle}")
    except (Refuted, Fault) as fault:
        report.refuted.append(f"{name}: {fault}")
    except Unsupported as obstacle:
        report.unproved.append(f"{bounds.CANNOT_FOLLOW} {obstacle}")
    except Failure as failure:
        report.unproved.append(f"{bounds.CANNOT_FOLLOW} code that {failure}")
    return report


def _module(subject: Subject, scheduled: bool = False) -> Module:
    names = [f"LAYOUT_{name}" for name in subject.makeup.fields]
    probes = (HERE / "probes.h").read_bytes()
    text = b"".join(makeup.included(subject.files).values())
    names += [f"HAS_{x.decode()}" for x in re.findall(rb"HAS_(\w+)", probes) if b" %s(" % x in text]
    parts = [b"#undef UNSCHEDULED"] * scheduled + [subject.files["smult.c"]]
    parts += [*(f"#define {name}".encode() for name in names), probes]
    return bounds.emit(subject.files | {"smult.c": b"\n".join(parts)}, subject.features, subject.cc)


def _lacking(what: str) -> None:
    raise Unsupported(what)


def _parts(subject: Subject) -> Iterator[Part]:
    if subject.primitive.degree > 1 and not subject.makeup.saturated:
        raise Unsupported("elements of an extension field")
    primitive, module = subject.primitive, _module(subject)
    if subject.makeup.saturated and (operations := list(chains.of(module, primitive, subject.cc))):
        yield from operations
        raise Unsupported("formulas on elements that are bounded as wholes")
    if primitive.degree > 1:
        raise Unsupported("a saturated extension field of which nothing is claimed")
    layouts = Layouts(module, primitive.p, subject.makeup.saturated, subject.cc)
    files = {name: text for name, text in subject.files.items() if name.endswith(".S")}
    assembled = {
        n: objects.assemble(text, subject.cc, subject.features) for n, text in files.items()
    }
    covered = coverage.of(primitive, layouts)
    routines = [name for each in assembled.values() for name in each.functions]
    found = survey.of(primitive, layouts, covered, routines)
    layouts.name_operands(found.products)

    for name in found.unclaimed:
        yield name, partial(_lacking, "a function that no claim fits by name and parameters")
    for name, sites in found.claimed.items():
        yield name, partial(formulas.prove, primitive, layouts, name, covered.claimed[name], sites)
    for name, check in tables.of(primitive, found.constants):
        yield name, partial(check, primitive, layouts)
    for file, routine in assembled.items():
        yield file, partial(_prove_file, module, subject.cc, routine, found)
    for file in sorted(set(subject.makeup.scheduled) - set(assembled)):
        yield file, partial(_prove_inlined, subject, layouts)
    yield from _number_parts(subject, layouts, found)


def _prove_file(module: Module, cc: str, routine: objects.Object, found: survey.Survey) -> None:
    for name in routine.functions:
        if not found.routines[name]:
            raise Unsupported(f"{name}, which has no twin in C")
        scheduled.prove(module, cc, routine, name, found.routines[name])


def _prove_inlined(subject: Subject, layouts: Layouts) -> None:
    names = [name for name in layouts.module.functions if name.startswith("inlined_")]
    if not names:
        raise Unsupported("a file that is missing, or whose functions probes.h does not name")
    shipped, size = _module(subject, scheduled=True), layouts.named("quad").size
    for name in names:
        scheduled.prove_inline(layouts.module, shipped, subject.cc, name, size)


def _number_parts(subject: Subject, layouts: Layouts, found: survey.Survey) -> Iterator[Part]:
    """Many directories have these alike, so each is proved once."""
    prover = numbers.Prover(layouts.numbers, subject.cc)
    for name in sorted({name for name, _ in found.contracts}):
        arguments: list[Any] = []
        if name == "number_bits":
            arguments.append(sorted(public for each, public in found.contracts if each == name))
        part = partial(getattr(prover, name), *arguments)
        yield (
            name,
            partial(memo.once, layouts.machine, name, (subject.primitive.p, arguments), part),
        )
