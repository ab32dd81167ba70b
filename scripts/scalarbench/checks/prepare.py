"""From targets to built and checked programs: the part that `check` and `bench` share."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from scalarbench.checks import batches
from scalarbench.checks.targets import Target, is_prebuilt
from scalarbench.checks.verify import Call, disagreements, extent, verify
from scalarbench.errors import Failure
from scalarbench.kernels import kernel
from scalarbench.kernels.emulated import in_bochs
from scalarbench.kernels.kernel import KernelSet
from scalarbench.native import bochs, build, library
from scalarbench.native.catalog import Implementation
from scalarbench.native.program import Program
from scalarbench.native.subject import Slot, Subject
from scalarbench.native.toolchain import Setting
from scalarbench.operations import CALLS, KERNEL, SINGLE
from scalarbench.runfile import Entry, Status
from scalarbench.spec.cases import Case
from scalarbench.spec.vectors import Vectors
from scalarbench.terminal import console

# When code runs in Bochs: never, where this CPU lacks its features, or also if it is AVX-512.
Emulation = Literal["never", "if needed", "forced"]
# The detail of a right entry that did not run on this CPU.
EMULATED = "in Bochs"


@dataclass
class Outcome:
    """One target under one setting. `subject` is there if anything passed and can be timed."""

    entries: list[Entry] = field(default_factory=list)
    subject: Subject | None = None


def prepare(
    targets: Sequence[Target],
    settings: Sequence[Setting],
    vectors: Sequence[Vectors] = (),
    emulation: Emulation = "never",
) -> list[Outcome]:
    """Build and check each target under each setting; a library only under the first."""
    jobs = [(t, s) for t in targets for s in (settings[:1] if is_prebuilt(t) else settings)]
    # A thread may wait for the model's answers while another computes them.
    return console.parallel(
        "Building and checking", lambda job: prepare_one(*job, vectors, emulation), jobs, spare=1
    )


def prepare_one(
    target: Target, setting: Setting, vectors: Sequence[Vectors], emulation: Emulation
) -> Outcome:
    """What ran in Bochs has no subject, so that it can never be timed."""
    if emulated := is_emulated(target, emulation):
        setting = bochs.setting(setting, target.features)
    if isinstance(target, KernelSet):
        names = [f"{target.name}/{each.name}" for each in target.kernels]
        entries = [Entry(name, "kernel", setting.label, "ok") for name in names]
    else:
        claim = None if target.kind == "peer" else target.constant_time
        entries = [Entry(target.name, target.kind, setting.label, "ok", constant_time=claim)]
    if target.unsupported and not emulated:
        return _all(entries, "unsupported", target.unsupported)
    try:
        if isinstance(target, KernelSet):
            subject = _kernels(target, setting, entries, emulated)
        elif target.kind == "library":
            return _library(target, setting, entries[0], vectors)
        else:
            subject = _implementation(target, setting, entries[0], vectors, emulated)
    except bochs.Unavailable as reason:
        detail = f"{target.unsupported or 'emulation was asked for'}, and {reason}"
        return _all(entries, "failed" if in_ci() else "unsupported", detail)
    except Failure as failure:
        peer = isinstance(target, Implementation) and target.kind == "peer" and target
        if peer and isinstance(failure, build.BuildFailure):
            return _all(entries, "unsupported", f"needs {peer.variant['package']}")
        return _all(entries, "failed", str(failure))
    if emulated:
        for entry in entries:
            entry.detail = entry.detail or EMULATED
    return Outcome(entries, subject if subject.slots and not emulated else None)


def is_emulated(target: Target, emulation: Emulation) -> bool:
    forced = emulation == "forced"
    return emulation != "never" and bochs.wanted(target.architectures, target.features, forced)


def in_ci() -> bool:
    """In continuous integration, a check that cannot run is a failure."""
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def _all(entries: list[Entry], status: Status, detail: str) -> Outcome:
    for entry in entries:
        entry.status, entry.detail = status, detail
    return Outcome(entries)


def _implementation(
    target: Implementation,
    setting: Setting,
    entry: Entry,
    vectors: Sequence[Vectors],
    emulated: bool,
) -> Subject:
    extra = [case for v in vectors if v.primitive == target.primitive for case in v.cases]
    if emulated:
        bochs.require(build.library(target, setting))
    linked = build.executable(target, setting)
    if emulated:
        program: Program = bochs.Emulated(linked.path)
        deviation = _verify_emulated(target, setting, program, extra)
    else:
        program = Program(linked.path)
        deviation = verify(target, program, extra)
    entry.status = "deviates" if deviation else "ok"
    entry.detail = "; ".join(filter(None, [deviation, extent(target), linked.remark]))
    if target.kind == "peer":
        entry.compiler = program.run("library").decode().strip()
    batched = not emulated and batches.offered(program)
    operations = CALLS if batched else SINGLE
    return Subject(program, {each.name: Slot(entry, each.name, each.count) for each in operations})


def _library(
    row: Implementation, setting: Setting, entry: Entry, vectors: Sequence[Vectors]
) -> Outcome:
    if reason := library.lacks():
        return _all([entry], "unsupported", reason)
    entry.compiler = f"{setting.cc} {library.OPTIMIZATION}"
    subject = _implementation(library.built(row, setting), setting, entry, vectors, False)
    entry.compiler += f", level {subject.program.run('library').decode().strip()}"
    return Outcome([entry], subject)


def _verify_emulated(
    target: Implementation, setting: Setting, program: Program, extra: Sequence[Case]
) -> str:
    """A sample of the built-in cases, but every case of the files that the user named."""
    try:
        wrong = verify(target, program, quick=True)
        if extra and not wrong:
            wrong = disagreements(target.primitive, program, [Call(c, c.label) for c in extra])
        if wrong and target.kind != "foreign":
            raise Failure(wrong)
    except Failure as failure:
        doubt = bochs.doubt(build.library(target, setting))
        raise Failure(f"{failure}, {EMULATED}{doubt}") from failure
    return wrong


def _kernels(target: KernelSet, setting: Setting, entries: list[Entry], emulated: bool) -> Subject:
    program = in_bochs(target, setting) if emulated else target.program(setting)
    subject = Subject(program, {})
    for each, entry in zip(target.kernels, entries, strict=True):
        try:
            kernel.verify(each, program)
            entry.facts = dict(each.facts(target.compile(setting))) if each.facts else {}
        except Failure as failure:
            where = f", {EMULATED}{bochs.doubt(target.compile(setting))}" if emulated else ""
            entry.status, entry.detail = "failed", f"{failure}{where}"
        else:
            subject.slots[each.symbol] = Slot(entry, KERNEL.name, each.count * each.operations)
            subject.counts[each.symbol] = each.count
    return subject
