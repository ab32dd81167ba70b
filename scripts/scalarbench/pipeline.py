"""From names to built and checked programs: the part that `check` and `bench` share."""

import datetime
import os
import platform
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Literal

from scalarbench import bochs, build, catalog, console, cpu, kernel, paths
from scalarbench.cases import Case
from scalarbench.catalog import Implementation
from scalarbench.errors import Failure
from scalarbench.kernel import KernelSet
from scalarbench.measure import Slot, Subject
from scalarbench.program import Program
from scalarbench.runfile import Entry, Run, Status
from scalarbench.toolchain import Setting
from scalarbench.vectors import Vectors
from scalarbench.verify import Call, disagreements, verify

Target = Implementation | KernelSet
# When code runs in Bochs: never, where this CPU lacks its features, or also if it is AVX-512.
Emulation = Literal["never", "if needed", "forced"]
# The detail of a right entry that did not run on this CPU.
EMULATED = "in Bochs"


@dataclass
class Outcome:
    """One target under one setting. `subject` is there if anything passed and can be timed."""

    entries: list[Entry] = field(default_factory=list)
    subject: Subject | None = None


def choose(patterns: Sequence[str], directories: Sequence[Path] = ()) -> list[Target]:
    """Our implementations and kernels that match, and all of the user's directories."""
    own = catalog.foreign(directories)
    everything: list[Target] = [*catalog.ours(), *catalog.peers(), *own, *kernel.discover()]
    matched = catalog.select(everything, patterns)
    wanted = [t for t in matched if patterns or not (isinstance(t, KernelSet) and t.on_demand)]
    return wanted + [implementation for implementation in own if implementation not in wanted]


def prepare(
    targets: Sequence[Target],
    settings: Sequence[Setting],
    vectors: Sequence[Vectors] = (),
    emulation: Emulation = "never",
) -> list[Outcome]:
    """Build and check each target under each setting; a peer only under the first."""
    jobs = [(t, s) for t in targets for s in (settings[:1] if is_peer(t) else settings)]
    return console.parallel(
        "Building and checking", lambda job: prepare_one(*job, vectors, emulation), jobs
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
        else:
            subject = _implementation(target, setting, entries[0], vectors, emulated)
    except bochs.Unavailable as reason:
        detail = f"{target.unsupported or 'emulation was asked for'}, and {reason}"
        return _all(entries, "failed" if in_ci() else "unsupported", detail)
    except Failure as failure:
        peer = isinstance(target, Implementation) and target.kind == "peer" and target
        if peer and str(failure).startswith("does not compile"):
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


def is_peer(target: Target) -> bool:
    return isinstance(target, Implementation) and target.kind == "peer"


def new_run(
    source: Literal["bench", "check"], settings: Sequence[Setting], entries: Sequence[Entry]
) -> Run:
    now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    versions = {setting.label: setting.version for setting in settings}
    machine = platform.node(), cpu.name(), cpu.abi()
    return Run(source, now, *machine, None, _commit(), versions, entries=list(entries))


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
        program: Program = bochs.Emulated(build.program(target, setting))
        deviation = _verify_emulated(target, setting, program, extra)
    else:
        program = Program(build.program(target, setting))
        deviation = verify(target, program, extra)
    if deviation:
        entry.status, entry.detail = "deviates", deviation
    if target.kind == "peer":
        entry.compiler = program.run("library").decode().strip()
    return Subject(program, {name: Slot(entry, name) for name in ("variable", "fixed")})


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
    program = _emulated_kernels(target, setting) if emulated else target.program(setting)
    subject = Subject(program, {})
    for each, entry in zip(target.kernels, entries, strict=True):
        try:
            kernel.verify(each, program)
            entry.facts = dict(each.facts(target.compile(setting))) if each.facts else {}
        except Failure as failure:
            where = f", {EMULATED}{bochs.doubt(target.compile(setting))}" if emulated else ""
            entry.status, entry.detail = "failed", f"{failure}{where}"
        else:
            subject.slots[each.symbol] = Slot(entry, "kernel", each.count * each.operations)
            subject.counts[each.symbol] = each.count
    return subject


def _emulated_kernels(target: KernelSet, setting: Setting) -> Program:
    """The driver finds kernels with dlsym, for which a static program needs a stand-in."""
    bochs.require(own := target.compile(setting))
    names = [f"kernel_{each.symbol}" for each in target.kernels]
    lines = [
        "#include <string.h>",
        *(f"__attribute__((weak)) void {name}(void);" for name in names),
        "void *__wrap_dlsym(void *library, const char *name) {",
        *(f'  if (!strcmp(name, "{name}")) return (void *){name};' for name in names),
        "  return NULL;",
        "}\n",
    ]
    lookup = build.compile_files({"lookup.c": "\n".join(lines).encode()}, setting)
    units = [build.driver(setting, "kernels.c", "timing.c"), lookup, own]
    return bochs.Emulated(build.link(units, setting, ["-Wl,--wrap=dlsym"]))


def _commit() -> str:
    """The checkout's commit, marked if the code differs from it; else the package's version."""
    if paths.INSTALLED or not (paths.ROOT / ".git").exists():
        return f"scalarbench {metadata.version('scalarbench')}"

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(paths.ROOT), *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    changed = git("status", "--porcelain", "--", "crypto_scalarmult", "scripts")
    return (git("rev-parse", "--short=12", "HEAD") or "unknown") + ("-dirty" if changed else "")
