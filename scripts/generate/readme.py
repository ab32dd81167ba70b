"""Refreshes the speed table of README.md, and its chart, from the committed runs.

    python -m generate.readme [RUN_FILE]...

takes these files of results/runs, or else all that git tracks. The block names the runs that it
is from, and its charts are outside results/, so a user's own `make bench` changes neither.
"""

import dataclasses
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from scalarbench import paths, runfile
from scalarbench.files import write_atomically
from scalarbench.operations import VARIABLE
from scalarbench.report import machines
from scalarbench.report.machines import Machine
from scalarbench.report.render import gnuplot, markdown
from scalarbench.report.tables import names, rankings, records

README = paths.ROOT / "README.md"
RUNS = paths.ROOT / "results" / "runs"
FIGURES = "docs/figures"
BLOCK = re.compile(r"<!-- speed\b(?P<head>.*?)-->.*?<!-- end of speed -->", re.DOTALL)


def sources(text: str) -> list[Path]:
    """The run files that the block of this README says it is from."""
    match = BLOCK.search(text)
    return [RUNS / name for name in re.findall(r"\S+\.json", match["head"])] if match else []


def generated(files: Sequence[Path]) -> tuple[str, dict[str, str]]:
    """The block, and the gnuplot script of each chart that it shows, by the chart's name."""
    loaded = {path.name: runfile.load(path) for path in sorted(files)}
    own = {name: run for name, run in loaded.items() if run.source != "supercop"}
    found = machines.combine(sorted(own.values(), key=lambda run: run.date))
    head = "\n".join(["<!-- speed, written by `python -m generate.readme` from", *own, "-->"])
    blocks, scripts = [head], {}
    for machine in found:
        blocks += [_introduction(machine), _table(machine)]
        for chart in rankings.charts(machine, VARIABLE.name, ""):
            if chart.name == "leaderboard":
                name = f"x25519-{names.slug(machine.label)}"
                scripts[name] = gnuplot.script(dataclasses.replace(chart, name=name))
                title = markdown.escape_markdown(f"{chart.title}, on {machine.label}")
                blocks.append(f"![{title}]({FIGURES}/{name}.svg)")
    return "\n\n".join([*blocks, "<!-- end of speed -->"]), scripts


def _introduction(machine: Machine) -> str:
    cpu = markdown.escape_markdown(machine.cpu)
    return f"Constant-time code on {cpu}, in median {machine.unit}:"


def _table(machine: Machine) -> str:
    """With one machine, its legend can do without a heading to hang from."""
    speed = records.speed([machine])
    legend = [note for heading in speed.headings.values() for note in heading.notes]
    return markdown.markdown(dataclasses.replace(speed, headings={}, legend=legend + speed.legend))


def _tracked() -> list[Path]:
    listed = subprocess.check_output(["git", "ls-files", "*.json"], cwd=RUNS, text=True)
    return [path for name in listed.splitlines() if (path := RUNS / name).exists()]


def main(arguments: Sequence[str]) -> None:
    text = README.read_text("utf-8")
    if not BLOCK.search(text):
        sys.exit(f"{README} lacks the lines <!-- speed --> and <!-- end of speed -->")
    block, scripts = generated([RUNS / Path(name).name for name in arguments] or _tracked())
    files = {}
    for name, script in scripts.items():
        files[f"{name}.gp"] = script.encode()
        files[f"{name}.svg"] = gnuplot.draw(name, script)[f"{name}.svg"]
    folder = paths.ROOT / FIGURES
    for stale in (path for path in folder.glob("x25519-*") if path.name not in files):
        stale.unlink()
    for name, data in files.items():
        write_atomically(folder / name, data)
    write_atomically(README, BLOCK.sub(lambda _: block, text).encode())


if __name__ == "__main__":
    main(sys.argv[1:])
