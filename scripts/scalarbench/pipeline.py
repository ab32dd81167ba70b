"""From names to built and checked programs: the part that `check` and `bench` share."""

import dataclasses
import datetime
import platform
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Literal

from scalarbench import build, catalog, console, cpu, kernel, paths
from scalarbench.catalog import Implementation
from scalarbench.errors import Failure
from scalarbench.kernel import KernelSet
from scalarbench.measure import Slot, Subject
from scalarbench.program import Program
from scalarbench.runfile import Entry, Run
from scalarbench.toolchain import Setting
from scalarbench.vectors import Vectors
from scalarbench.verify import verify

Target = Implementation | KernelSet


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
    targets: Sequence[Target], settings: Sequence[Setting], vectors: Sequence[Vectors] = ()
) -> list[Outcome]:
    """Build and check each target under each setting; a peer only under the first."""

    def work(job: tuple[Target, Setting]) -> Outcome:
        target, setting = job
        if isinstance(target, KernelSet):
            return _kernels(target, setting)
        return _implementation(target, setting, vectors)

    jobs = [(t, s) for t in targets for s in (settings[:1] if is_peer(t) else settings)]
    return console.parallel("Building and checking", work, jobs)


def is_peer(target: Target) -> bool:
    return isinstance(target, Implementation) and target.kind == "peer"


def new_run(
    source: Literal["bench", "check"], settings: Sequence[Setting], entries: Sequence[Entry]
) -> Run:
    now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    versions = {setting.label: setting.version for setting in settings}
    machine = platform.node(), cpu.name(), cpu.abi()
    return Run(source, now, *machine, None, _commit(), versions, entries=list(entries))


def _implementation(
    target: Implementation, setting: Setting, vectors: Sequence[Vectors]
) -> Outcome:
    claim = None if target.kind == "peer" else target.constant_time
    entry = Entry(target.name, target.kind, setting.label, "ok", constant_time=claim)
    extra = [case for v in vectors if v.primitive == target.primitive for case in v.cases]
    if target.unsupported:
        entry.status, entry.detail = "unsupported", target.unsupported
        return Outcome([entry])
    try:
        program = Program(build.program(target, setting))
        if deviation := verify(target, program, extra):
            entry.status, entry.detail = "deviates", deviation
        if target.kind == "peer":
            entry.compiler = program.run("library").decode().strip()
    except Failure as failure:
        entry.status, entry.detail = "failed", str(failure)
        if target.kind == "peer" and entry.detail.startswith("does not compile"):
            entry.status, entry.detail = "unsupported", f"needs {target.variant['package']}"
        return Outcome([entry])
    slots = {operation: Slot(entry, operation) for operation in ("variable", "fixed")}
    return Outcome([entry], Subject(program, slots))


def _kernels(target: KernelSet, setting: Setting) -> Outcome:
    entries = [
        Entry(f"{target.name}/{k.name}", "kernel", setting.label, "ok") for k in target.kernels
    ]
    if reason := target.unsupported:
        return Outcome(
            [dataclasses.replace(e, status="unsupported", detail=reason) for e in entries]
        )
    try:
        subject = Subject(target.program(setting), {})
    except Failure as failure:
        return Outcome(
            [dataclasses.replace(e, status="failed", detail=str(failure)) for e in entries]
        )
    for each, entry in zip(target.kernels, entries, strict=True):
        try:
            kernel.verify(each, subject.program)
            entry.facts = dict(each.facts(target.compile(setting))) if each.facts else {}
        except Failure as failure:
            entry.status, entry.detail = "failed", str(failure)
        else:
            subject.slots[each.symbol] = Slot(entry, "kernel", each.count * each.operations)
            subject.counts[each.symbol] = each.count
    return Outcome(entries, subject if subject.slots else None)


def _commit() -> str:
    """The checkout's commit, marked if the code differs from it; else the package's version."""
    if paths.INSTALLED or not (paths.ROOT / ".git").exists():
        return f"scalarbench {metadata.version('scalarbench')}"

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(paths.ROOT), *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    changed = git("status", "--porcelain", "--", "crypto_scalarmult", "scripts")
    return (git("rev-parse", "--short=12", "HEAD") or "unknown") + ("-dirty" if changed else "")
