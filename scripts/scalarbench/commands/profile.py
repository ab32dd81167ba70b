import dataclasses
import shutil
import sys
import time
from pathlib import Path

import click

from scalarbench.checks.verify import extent, verify
from scalarbench.errors import Failure, UserError
from scalarbench.native import build, catalog, cpu, toolchain
from scalarbench.native.catalog import Implementation
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting
from scalarbench.operations import BATCHES, FIXED, VARIABLE, Operation
from scalarbench.terminal import console, display, options
from scalarbench.timing import perf, pinning

TRIAL_CALLS = 200


@click.command("profile")
@click.argument("pattern", metavar="IMPLEMENTATION")
@options.directories
@click.option("--fixed", is_flag=True, help="Profile the fixed-base function.")
@click.option(
    "--batch",
    type=click.Choice([each.count for each in BATCHES]),
    help="Profile batches of this count.",
)
@click.option("--cc", metavar="CC", help="The compiler. Default: gcc, or else clang.")
@click.option("--cflags", metavar="FLAGS", help="Flags in place of '-march=native -O3'.")
@click.option(
    "--seconds",
    type=click.FloatRange(0.05, perf.LONGEST_SECONDS),
    default=1,
    show_default=True,
    help="About how long to sample.",
)
@click.option(
    "--top", type=click.IntRange(1), default=12, show_default=True, help="Hot spots to show."
)
def command(
    pattern: str,
    directories: tuple[Path, ...],
    fixed: bool,
    cc: str | None,
    cflags: str | None,
    seconds: float,
    top: int,
    batch: int | None = None,
) -> None:
    """Show with perf where one implementation spends its time."""
    if fixed and batch:
        raise UserError("a batch has variable bases; give --fixed or --batch")
    single = FIXED if fixed else VARIABLE
    operation = next((each for each in BATCHES if each.count == batch), single)
    chosen = _one(pattern, directories)
    for tool, package in (("perf", "linux-perf, or linux-tools"), ("addr2line", "binutils")):
        if not shutil.which(tool):
            raise UserError(f"{tool} is not installed; it is in the package {package}")
    setting = toolchain.settings([cc] if cc else [], [cflags] if cflags else [])[0]
    try:
        _profile(chosen, setting, operation, seconds, top)
    except Failure as failure:
        console.say(f"FAILED {chosen.name} [{display.short(setting.label)}]: {failure}", "red")
        sys.exit(1)


def _one(pattern: str, directories: tuple[Path, ...]) -> Implementation:
    found = catalog.select(catalog.ours() + catalog.foreign(directories), [pattern])
    own = [each for each in found if each.kind == "foreign"]
    if len(found := own or found) > 1:
        names = ", ".join(each.name for each in found[:4]) + ", ..." * (len(found) > 4)
        raise UserError(f"{pattern!r} matches {len(found)} implementations: {names}")
    if found[0].unsupported:
        raise UserError(f"{found[0].name} {found[0].unsupported}")
    return found[0]


def _profile(
    chosen: Implementation, setting: Setting, operation: Operation, seconds: float, top: int
) -> None:
    # At a fixed address, a sample's address is the one in the debugging information.
    program = Program(build.program(chosen, dataclasses.replace(setting, libraries=("-no-pie",))))
    if deviation := verify(chosen, program):
        console.say(f"DEVIATES {chosen.name}: {deviation}")
    if extent(chosen):
        console.say(f"{chosen.name}: {extent(chosen)}")
    trial = max(TRIAL_CALLS // operation.count, 1)
    with pinning.pinned():
        start = time.monotonic()
        program.run("loop", operation.name, trial)
        calls = max(round(trial * seconds / (time.monotonic() - start)), 1)
        idle, loop = ([str(program.path), "loop", operation.name, str(n)] for n in (0, calls))
        setup = perf.count(idle)
        total = setup and perf.count(loop)
        event = "cycles" if total else "cpu-clock"
        samples = perf.sample(loop, event)

    title = operation.title.removesuffix(", each")
    console.say(f"{chosen.name}, {title}, {setting.label}, on {cpu.name()}", "bold")
    if setup and total:
        instructions, cycles = ((total[name] - setup[name]) / calls for name in perf.EVENTS)
        console.say(
            f"Means over {calls:,} calls: {instructions:,.0f} instructions, {cycles:,.0f} core"
            f" cycles, {instructions / cycles:.2f} instructions per cycle."
        )
    else:
        console.say("No hardware counters here, so no instruction count; a timer took the samples.")
    functions, lines = perf.hot_spots(samples, program.path)
    for title, heads, counted in (
        ("Functions", ["function"], functions),
        ("Source lines", ["line", "in"], lines),
    ):
        rows = [[f"{n / len(samples):.1%}", *place] for place, n in counted.most_common(top)]
        console.table(f"{title}, of {len(samples):,} {event} samples", [">share", *heads], rows)
