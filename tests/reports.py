"""Helpers for the tests of the report."""

import csv
import io
import re

from click.testing import CliRunner

from runs import run, timed
from scalarbench.cli import main
from scalarbench.report.render import spreadsheet
from scalarbench.report.tables import document, tablefile, values
from scalarbench.report.tables.cells import Table

NINE, TEN = "curve25519/avx2-4x1-9limb", "curve25519/avx2-4x1-10limb"
MULX, OPENSSL = "curve25519/mulx-4limb", "curve25519/openssl"
SPECS = [spec for paper in tablefile.load() for spec in paper.table]
HOSTILE = "=a_b|*c* <i>&amp; $x$ \\y{ %#~^ '`touch pwned`' \"@q\" [z] é漢\nw"


def tables(*runs, baseline=None):
    parts = [part for section in document.sections(runs, baseline) for part in section.parts]
    return {part.name: part for part in parts if isinstance(part, Table)}


def rows(*runs, name, baseline=None):
    """A table as its CSV file has it."""
    text = spreadsheet.comma_separated(tables(*runs, baseline=baseline)[name])
    return list(csv.DictReader(io.StringIO(text)))


def everything():
    """A run with a figure for every name and fact that a table reads."""
    facts = {}
    for expression in (each for spec in SPECS for each in spec.expressions):
        for name in values.names(expression):
            facts.setdefault(name, {}).update(dict.fromkeys(re.findall(r"#(\S+)", expression), 7))
    entries = []
    for i, (name, counted) in enumerate(sorted(facts.items())):
        kind = "implementation" if name.count("/") == 1 or "crypto_dh" in name else "kernel"
        median = (i + 1) * (1 if name.startswith("field") else 1000)
        entries += [timed(name, median, kind, cc, facts=counted) for cc in ("gcc", "clang")]
    return run(*entries)


def report(out, *options):
    return CliRunner().invoke(main, ["report", "--out", str(out), *options])


def contents(out):
    return {p.relative_to(out).as_posix(): p.read_bytes() for p in out.rglob("*") if p.is_file()}


def with_figures(name, kind="implementation", **medians):
    """An entry with a figure of its own for each of these operations."""
    entry = timed(name, 1, kind)
    entry.series = {op: timed(name, median).series["variable"] for op, median in medians.items()}
    return entry
