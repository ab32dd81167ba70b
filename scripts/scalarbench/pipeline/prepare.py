"""From targets to built and checked programs: the part that `check` and `bench` share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scalarbench.checks import answers, batches
from scalarbench.checks.verify import extent
from scalarbench.errors import Failure, in_ci
from scalarbench.kernels import kernel
from scalarbench.kernels.emulated import in_bochs
from scalarbench.kernels.kernel import KernelSet
from scalarbench.native import bochs, compiling, identity, library, pool, toolchain
from scalarbench.native.bochs import EMULATED, Emulation
from scalarbench.native.catalog import Implementation
from scalarbench.native.subject import Slot, Subject
from scalarbench.native.toolchain import Setting
from scalarbench.operations import CALLS, KERNEL
from scalarbench.pipeline.targets import Target, is_prebuilt
from scalarbench.runfile import GENERIC_BASE, Entry, Status
from scalarbench.spec.vectors import Vectors
from scalarbench.terminal import console


@dataclass
class Outcome:
    """One target under one setting. `subject` is there if anything passed and can be timed."""

    setting: Setting
    entries: list[Entry]
    subject: Subject | None = None


def prepare(
    targets: Sequence[Target],
    settings: Sequence[Setting],
    vectors: Sequence[Vectors] = (),
    emulation: Emulation = "never",
    declared: bool = False,
) -> list[Outcome]:
    """Build and check each target under each setting; a library only under the first.

    With `declared`, code that declares its instructions is built with just those.
    """
    jobs = [
        (t, _declared(t, s) if declared else s)
        for t in targets
        for s in (settings[:1] if is_prebuilt(t) else settings)
    ]
    # A thread may wait for the model's answers while another computes them.
    with console.progress("Building and checking", len(jobs)) as advance:
        return pool.each(lambda job: prepare_one(*job, vectors, emulation), jobs, advance, spare=1)


def _declared(target: Target, setting: Setting) -> Setting:
    declares = isinstance(target, KernelSet) or target.kind == "implementation"
    if isinstance(target, Implementation) and target.kind == "foreign":
        declares = "features" in target.variant
    limited = toolchain.limited(setting.cc, target.features)
    return replace(setting, flags=limited.flags) if declares else setting


def prepare_one(
    target: Target, setting: Setting, vectors: Sequence[Vectors], emulation: Emulation
) -> Outcome:
    """What ran in Bochs has no subject, so that it can never be timed."""
    if emulated := bochs.wanted(target, emulation):
        setting = bochs.setting(setting, target.features)
    if isinstance(target, KernelSet):
        names = [f"{target.name}/{each.name}" for each in target.kernels]
        code = identity.of_files(target.files())
        entries = [Entry(name, "kernel", setting.label, "ok", code=code) for name in names]
    else:
        claim = None if target.kind == "peer" else target.constant_time
        entries = [Entry(target.name, target.kind, setting.label, "ok", constant_time=claim)]
        entries[0].code = identity.code(target)
    if target.unsupported and not emulated:
        return _all(setting, entries, "unsupported", target.unsupported)
    try:
        if isinstance(target, KernelSet):
            subject = _kernels(target, setting, entries, emulated)
        elif target.kind == "library":
            return _library(target, setting, entries[0], vectors)
        else:
            subject = _implementation(target, setting, entries[0], vectors, emulated)
    except bochs.Unavailable as reason:
        detail = f"{target.unsupported or 'emulation was asked for'}, and {reason}"
        return _all(setting, entries, "failed" if in_ci() else "unsupported", detail)
    except Failure as failure:
        package = isinstance(target, Implementation) and target.variant.get("package")
        if package and isinstance(failure, compiling.BuildFailure):
            return _all(setting, entries, "unsupported", f"needs {package}")
        return _all(setting, entries, "failed", str(failure))
    if emulated:
        for entry in entries:
            entry.detail = entry.detail or EMULATED
    return Outcome(setting, entries, subject if subject.slots and not emulated else None)


def _all(setting: Setting, entries: list[Entry], status: Status, detail: str) -> Outcome:
    for entry in entries:
        entry.status, entry.detail = status, detail
    return Outcome(setting, entries)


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
    version = program.run("library").decode().strip() if target.kind == "peer" else ""
    entry.compiler = version or entry.compiler
    entry.code = identity.built(target, setting, version)
    entry.caveat = target.variant.get("caveat", "")
    if target.variant.get("generic_base"):
        entry.facts[GENERIC_BASE] = 1
    batched = [] if emulated else batches.offered(program)
    singles = [] if target.variant.get("batches_only") else [None]
    operations = [each for each in CALLS if each.single in (*singles, *batched)]
    return Subject(program, {each.name: Slot(entry, each.name, each.count) for each in operations})


def _library(
    row: Implementation, setting: Setting, entry: Entry, vectors: Sequence[Vectors]
) -> Outcome:
    if reason := library.lacks():
        return _all(setting, [entry], "unsupported", reason)
    entry.compiler = f"{setting.cc} {library.OPTIMIZATION}"
    subject = _implementation(library.built(row, setting), setting, entry, vectors, False)
    entry.compiler += f", level {subject.program.run('library').decode().strip()}"
    return Outcome(setting, [entry], subject)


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
