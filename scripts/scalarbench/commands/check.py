import sys
from pathlib import Path

import click

from scalarbench import console, display, options, pipeline, toolchain, vectors
from scalarbench.catalog import Implementation


@click.command("check")
@options.patterns
@options.directories
@options.compilers
@click.option(
    "--vectors",
    "files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also check the cases of a Wycheproof or scalarbench vector file. Repeatable.",
)
def command(
    patterns: tuple[str, ...],
    directories: tuple[Path, ...],
    cc: tuple[str, ...],
    cflags: tuple[str, ...],
    all_flags: bool,
    files: tuple[Path, ...],
) -> None:
    """Build implementations as SUPERCOP does and verify their answers."""
    targets = pipeline.choose(patterns, directories)
    settings = toolchain.settings(cc, cflags, all_flags)
    extra = [vectors.load(path) for path in files]
    entries = [e for outcome in pipeline.prepare(targets, settings, extra) for e in outcome.entries]

    for target in targets:
        own = [e for e in entries if target.name in (e.name, e.name.rpartition("/")[0])]
        if all(entry.status == "ok" for entry in own):
            compilers = dict.fromkeys(display.short(entry.compiler) for entry in own)
            console.say(f"ok {target.name} [{', '.join(compilers)}]")
    display.problems(entries)
    checked = {t.primitive for t in targets if isinstance(t, Implementation) and t.kind != "peer"}
    for each in extra:
        use = "cases" if each.primitive in checked else "cases, unused: nothing selected is"
        skipped = f", {each.not_applicable} not applicable" if each.not_applicable else ""
        console.say(f"{each.path}: {len(each.cases)} {use} for {each.primitive.name}{skipped}")
    sys.exit(any(entry.status == "failed" for entry in entries))
