import sys
from collections.abc import Sequence
from pathlib import Path

import click

from scalarbench import runfile
from scalarbench.checks.deep import matrix
from scalarbench.checks.deep.candidate import Candidate
from scalarbench.errors import UserError
from scalarbench.native import bochs, provenance, toolchain
from scalarbench.native.bochs import Emulation
from scalarbench.native.catalog import Implementation
from scalarbench.native.toolchain import Setting
from scalarbench.pipeline import prepare
from scalarbench.pipeline.targets import Target, choose, is_peer
from scalarbench.runfile import Entry
from scalarbench.spec import vectors
from scalarbench.spec.vectors import Vectors
from scalarbench.terminal import console, display, options, peers


@click.command("check")
@options.patterns
@options.directories
@peers.option
@options.compilers
@click.option(
    "--vectors",
    "files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also check the cases of a Wycheproof or scalarbench vector file. Repeatable.",
)
@click.option(
    "--emulate", is_flag=True, help="Run AVX-512 code in Bochs even if this CPU has AVX-512."
)
@click.option(
    "--deep", is_flag=True, help="Also check constant time, limb bounds, the objects and more."
)
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(list(matrix.CHECKS)),
    metavar="CHECK",
    help=f"Run just this deep check, which must then run: {', '.join(matrix.CHECKS)}. Repeatable.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save the deep checks' verdicts as a run file in DIR/runs, for `report`.",
)
def command(
    patterns: tuple[str, ...],
    directories: tuple[Path, ...],
    cc: tuple[str, ...],
    cflags: tuple[str, ...],
    all_flags: bool,
    files: tuple[Path, ...],
    emulate: bool,
    deep: bool,
    only: tuple[str, ...],
    out: Path | None,
) -> None:
    """Build implementations as SUPERCOP does and verify their answers.

    Code that needs instructions which this CPU lacks runs in the Bochs emulator.
    """
    if out and not (deep or only):
        raise UserError("--out saves the verdicts of --deep; give both")
    targets = choose(patterns, directories)
    settings = toolchain.settings(cc, cflags, all_flags)
    extra = [vectors.load(path) for path in files]
    emulation: Emulation = "forced" if emulate else "if needed"
    names = [name for name in matrix.CHECKS if name in only or (deep and not only)]
    if extra and names and "answers" not in names:
        raise UserError("--vectors is for the check `answers`, which --only leaves out")
    if names:
        candidates = [Candidate(t, settings, emulation, extra) for t in _deeply(targets, names)]
        entries = _deep(candidates, names, bool(only), out)
    else:
        entries = _plain(targets, settings, extra, emulation)

    checked = {t.primitive for t in targets if isinstance(t, Implementation) and not is_peer(t)}
    for each in extra:
        use = "cases" if each.primitive in checked else "cases, unused: nothing selected is"
        skipped = f", {each.not_applicable} not applicable" if each.not_applicable else ""
        console.say(f"{each.path}: {len(each.cases)} {use} for {each.primitive.name}{skipped}")
    idle = [name for name in only if all(e.checks[name].startswith("n/a") for e in entries)]
    if idle:
        console.say(f"FAILED: nothing selected can be checked by {', '.join(idle)}", "red")
    sys.exit(bool(idle) or any(entry.status == "failed" for entry in entries))


def _deeply(targets: Sequence[Target], names: Sequence[str]) -> list[Implementation]:
    """The directories; and for `trace` alone, the library too."""
    kinds = ["implementation", "foreign", *["library"] * (list(names) == ["trace"])]
    return [t for t in targets if isinstance(t, Implementation) and t.kind in kinds]


def _plain(
    targets: Sequence[Target],
    settings: Sequence[Setting],
    extra: Sequence[Vectors],
    emulation: Emulation,
) -> list[Entry]:
    outcomes = prepare.prepare(targets, settings, extra, emulation)
    entries = [entry for outcome in outcomes for entry in outcome.entries]
    for target in targets:
        own = [e for e in entries if target.name in (e.name, e.name.rpartition("/")[0])]
        failing = {entry.compiler for entry in own if entry.status != "ok"}
        if own := [entry for entry in own if entry.compiler not in failing]:
            compilers = dict.fromkeys(display.short(entry.compiler) for entry in own)
            where = f" {bochs.EMULATED}" if bochs.wanted(target, emulation) else ""
            remarks = dict.fromkeys(e.detail for e in own if e.detail not in ("", bochs.EMULATED))
            line = f"ok {target.name} [{', '.join(compilers)}]{where}"
            console.say(": ".join([line, *remarks]))
    display.problems(entries)
    return entries


def _deep(
    candidates: Sequence[Candidate], names: Sequence[str], by_name: bool, out: Path | None
) -> list[Entry]:
    if not candidates:
        raise UserError(
            "--deep checks implementations, and only kernels, peers or the library match"
        )
    if out:
        (out / "runs").mkdir(parents=True, exist_ok=True)
    entries = matrix.run(candidates, names, by_name)
    settings = [built.setting for candidate in candidates for built in candidate.timed]
    saved = out and runfile.save(provenance.new_run("check", settings, entries), out)
    matrix.show(entries)
    if saved:
        console.say(f"Saved {saved}")
    return entries
