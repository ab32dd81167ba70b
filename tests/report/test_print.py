"""The LaTeX, on a page of the size of LNCS's and in a paper of two columns."""

import re
import subprocess

import pytest

from reports import HOSTILE, NINE, everything, tables
from runs import failed, run, timed
from scalarbench.report.render import gnuplot, latex, markdown
from scalarbench.report.render.paper_size import LNCS, PaperSize
from scalarbench.report.tables.cells import Cell, Column, Table, number, texts
from scalarbench.report.tables.charts import Chart, Panel, Series
from scalarbench.runfile import Counter
from support import need

LONG = "curve25519/" + "W" * 120
SCALED = Counter(
    "tsc-scaled", "cycles", "ticks (no hardware counter: perf_event_open: No such file)"
)


def compiled(folder, sources, page=LNCS):
    """pdflatex's complaints about boxes and floats that do not fit."""
    need("pdflatex")
    body = "\\clearpage\n".join(sources)
    (folder / "paper.tex").write_text(f"{page.preamble}{body}\\end{{document}}\n")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "paper"]
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-2000:]
    return re.findall(r"(?:Overfull|.*Float too large).*\n.*", done.stdout)


@pytest.mark.parametrize(("count", "width"), [(1, "122mm"), (7, "122mm"), (1, "88mm"), (2, "60mm")])
def test_every_table_fits_the_page_unscaled(count, width, tmp_path):
    page = PaperSize.of(width)
    runs = [everything() for _ in range(count)]
    for index, each in enumerate(runs):
        each.cpu, each.host = f"Chip (Core {index // 2})", f"host{index}"
    runs[0].entries += [timed(LONG, 10**9, "foreign"), failed("p261/x", HOSTILE * 9)]
    runs[0].entries.append(timed(f"curve25519/{HOSTILE}", 9000, "foreign", disturbed=True))
    runs[-1].cpu = f"{HOSTILE} ({HOSTILE})"
    found = tables(*runs).values()
    sources = [latex.latex(each, page) for each in found]
    bare = (latex.tabular(each, page) for each in found)
    sources += [
        f"\\begin{{center}}{text}\\end{{center}}" for text in bare if "in a table*" not in text
    ]
    assert compiled(tmp_path, sources, page) == []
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


def test_only_what_needs_the_page_takes_both_columns():
    def table(count):
        columns = [Column("Name"), *(Column("cycles", f"Chip {i}", True) for i in range(count))]
        return Table("t", "T", columns, [[Cell("row"), *[number(123456)] * count]])

    def inches(label):
        chart = Chart("c", "C", "", [label], [Panel("cycles", [Series("", [number(1)])])])
        return float(re.findall(r"size ([\d.]+)in", gnuplot.script(chart, page))[-1])

    page = PaperSize.of("88mm")
    assert r"\begin{table}" in latex.latex(table(4), page)
    wide = latex.latex(table(10), page)
    assert r"\begin{table*}" in wide and wide.count(r"\toprule") == 1
    assert "table*" not in latex.latex(table(30), PaperSize.of("16cm"))
    assert inches("short") * 25.4 == pytest.approx(88, abs=0.5)
    assert inches("long " * 9) * 25.4 == pytest.approx(179.5, abs=0.5)


@pytest.mark.parametrize("length", ["88", "wide", "-88mm", "59mm", "31cm", "nanmm"])
def test_a_width_is_a_length_that_a_column_can_have(length):
    with pytest.raises(ValueError, match="mm"):
        PaperSize.of(length)
