from pathlib import Path

import click

from scalarbench.checks.verify import extent
from scalarbench.kernels import kernel
from scalarbench.native import catalog, cpu, library
from scalarbench.native.catalog import Implementation
from scalarbench.pipeline.targets import Target
from scalarbench.terminal import console, options, peers


@click.command("list")
@options.patterns
@options.directories
@peers.option
@click.option("--kernels", is_flag=True, help="List the field and point benchmarks instead.")
def command(patterns: tuple[str, ...], directories: tuple[Path, ...], kernels: bool) -> None:
    """List the implementations, what each needs, and whether this CPU can run it."""
    targets: list[Target] = [*catalog.ours(), *library.rows(), *catalog.peers()]
    targets += catalog.foreign(directories)
    rows = []
    for target in catalog.select([*kernel.discover()] if kernels else targets, patterns):
        features = target.needs if isinstance(target, Implementation) else target.features
        needs = cpu.spell(features) or " or ".join(target.architectures) or "-"
        is_library = isinstance(target, Implementation) and target.kind == "library"
        lacking = library.lacks() if is_library else target.unsupported
        runs = f"no: {lacking}" if lacking else "yes"
        if isinstance(target, Implementation):
            timing = "constant-time" if target.constant_time else "variable-time"
            about = str(target.variant.get("summary", "")) or extent(target)
            if target.installed:
                timing, about = "peer", f"{about}; from {target.installed.file or 'the system'}"
                if not lacking and not target.installed.is_there:
                    runs = f"no: needs {target.variant['package']}"
            about = "Through libscalarmult, which chooses for this CPU" if is_library else about
        else:
            timing = "kernels"
            about = ", ".join(each.name for each in target.kernels)
        rows.append([target.name, needs, runs, timing, about])
    columns = ["name", "needs", "runs here", "timing", "what"]
    console.table(f"On {cpu.name()}", columns, rows)
