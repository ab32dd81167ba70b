"""From targets to built and checked programs: the part that `check` and `bench` share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scalarbench.checks import answers, batches
from scalarbench.checks.verify import extent
from scalarbench.errors import Failure, in_ci
from scalarbench.kernels import kernel
from scalarbench.kernels.emulated import in_bochs
from scalarbench.kernels.kernel import KernelSet
from scalarbench.native import bochs, compiling, library, pool
from scalarbench.native.bochs import EMULATED, Emulation
from scalarbench.native.catalog import Implementation
from scalarbench.native.subject import Slot, Subject
from scalarbench.native.toolchain import Setting
from scalarbench.operations import CALLS, KERNEL
from scalarbench.pipeline.targets import Target, is_prebuilt
from scalarbench.runfile import Entry, Status
from scalarbench.spec.vectors import Vectors
from scalarbench.terminal import console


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
    with console.progress("Building and checking", len(jobs)) as advance:
        return pool.each(lambda job: prepare_one(*job, vectors, emulation), jobs, advance, spare=1)


def prepare_one(
    target: Target, setting: Setting, vectors: Sequence[Vectors], emulation: Emulation
) -> Outcome:
    """What ran in Bochs has no subject, so that it can never be timed."""
    if emulated := bochs.wanted(target, emulation):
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
        if peer and isinstance(failure, compiling.BuildFailure):
            return _all(entries, "unsupported", f"needs {peer.variant['package']}")
        return _all(entries, "failed", str(failure))
    if emulated:
        for entry in entries:
            entry.detail = entry.detail or EMULATED
    return Outcome(entries, subject if subject.slots and not emulated else None)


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
    program, deviation, remark = answers.checked(target, setting, vectors, emulated)
    entry.status = "deviates" if deviation else "ok"
    entry.detail = "; ".join(filter(None, [deviation, extent(target), remark]))
    if target.kind == "peer":
        entry.compiler = program.run("library").decode().strip()
    batched = [] if emulated else batches.offered(program)
    operations = [each for each in CALLS if each.single in (None, *batched)]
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
