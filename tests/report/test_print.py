"""The LaTeX, on a page of the size of LNCS's."""

import re
import subprocess

import pytest

from reports import HOSTILE, NINE, everything, tables
from runs import failed, run, timed
from scalarbench.report import output
from scalarbench.report.render import latex, markdown
from scalarbench.report.tables.cells import Cell, Column, Table, number, texts
from scalarbench.runfile import Counter
from support import need

LONG = "curve25519/" + "W" * 120
SCALED = Counter(
    "tsc-scaled", "cycles", "ticks (no hardware counter: perf_event_open: No such file)"
)


def compiled(folder, sources):
    """pdflatex's complaints about boxes and floats that do not fit."""
    need("pdflatex")
    body = "\\clearpage\n".join(sources)
    (folder / "paper.tex").write_text(f"{output.PREAMBLE}{body}\\end{{document}}\n")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "paper"]
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-2000:]
    return re.findall(r"(?:Overfull|.*Float too large).*\n.*", done.stdout)


@pytest.mark.parametrize("count", [1, 7])
def test_every_table_fits_the_page_unscaled(count, tmp_path):
    runs = [everything() for _ in range(count)]
    for index, each in enumerate(runs):
        each.cpu, each.host = f"Chip (Core {index // 2})", f"host{index}"
    runs[0].entries += [timed(LONG, 10**9, "foreign"), failed("p261/x", HOSTILE * 9)]
    runs[0].entries.append(timed(f"curve25519/{HOSTILE}", 9000, "foreign", disturbed=True))
    runs[-1].cpu = f"{HOSTILE} ({HOSTILE})"
    found = tables(*runs).values()
    sources = [latex.latex(each) for each in found]
    sources += [f"\\begin{{center}}{latex.tabular(each)}\\end{{center}}" for each in found]
    assert compiled(tmp_path, sources) == []
    assert not any(re.search(r"resizebox|scalebox|scriptsize|tiny", text) for text in sources)


def test_a_split_table_has_each_figure_once_beside_its_rows_name():
    columns = [Column("Name"), *(Column("cycles", f"Machine {i}", True) for i in range(30))]
    rows = [[Cell(f"row{r}"), *(number(1000 * r + c) for c in range(30))] for r in range(1, 71)]
    lines = re.findall(r"^row(\d+) & (.*) \\\\$", latex.latex(Table("t", "T", columns, rows)), re.M)
    figures = [(int(r), int(f.replace(",", ""))) for r, line in lines for f in line.split(" & ")]
    assert sorted(figures) == [(r, 1000 * r + c) for r in range(1, 71) for c in range(30)]


def test_a_papers_table_stays_whole_beside_one_machine():
    found = tables(everything())
    for name in ("hisil-table-1", "egrice-table-5-2", "granger-table-1", "records"):
        assert latex.latex(found[name]).count(r"\toprule") == 1


def test_notes_are_for_a_papers_reader():
    entries = [timed(NINE, 5), failed("curve25519/mulx-4limb", "does not compile: x.c:1")]
    found = tables(run(*entries, counter=SCALED), run(timed(NINE, 5), source="supercop"))
    printed = "".join(latex.latex(each) for name, each in found.items() if name != "problems")
    assert not re.search(r"perf\\_event|scalarbench [a-z]+ [-r]|-\{\}-|do-part|docs/|x\.c", printed)
    assert "bench --with" in markdown.markdown(found["longa-table-7"])


def test_a_bare_table_has_no_float_and_no_mark_without_its_note():
    one = Table("t", "Title", [Column("A")], [[Cell("x", notes=("A note.",))]], ["A legend."])
    source = re.sub(r"(?m)^%.*", "", latex.tabular(one))
    assert r"\begin{tabular}" in source
    assert not re.search(r"\{table\}|caption|textsuperscript|note|legend", source)


def test_latex_passes_only_where_it_is_meant():
    row = [Cell("OpenSSL", latex=r"OpenSSL~\cite{o}"), *texts(r"\cite{o}", "Thomé 2^3 - 1")]
    source = latex.latex(Table("t", "T", [Column("")] * 3, [row]))
    assert r"OpenSSL~\cite{o} & \textbackslash{}cite\{o\} & Thom\'{e} 2$^{3}$ $-$ 1" in source
