"""Users' table files, and their choice of rows, machines and tables."""

import csv

import pytest

from reports import NINE, OPENSSL, TEN, contents, report, with_figures
from runs import run, timed
from scalarbench import paths, runfile

MINE = f"""
[[table]]
name = "mine"
title = "My table"
labels = ["Code"]
published = [{{ cpu = "Opteron", statistic = "means" }}]
columns = [{{ name = "{{unit}}", measure = "{{0}}" }}, {{ name = "ratio", ratio = 0 }}]
rows = [
  {{ label = ["Ten"], of = ["{TEN}"], published = [[786]], baseline = true }},
  {{ label = ["Nine"], latex = ['Nine~\\cite{{h}}'], of = ["{NINE}:fixed"], published = [[726]] }},
]

[[table.claims]]
text = "Nine saves 8%"
ratios = [["{NINE}", "{TEN}"]]
below = 0.92
"""


@pytest.fixture
def out(tmp_path, monkeypatch):
    """A results folder with two machines, and no gnuplot."""
    monkeypatch.setenv("PATH", "")
    nine = with_figures(NINE, variable=950, fixed=250, batch16=400)
    entries = [nine, timed(TEN, 1000), timed(OPENSSL, 2000, "peer"), timed("p261/ref", 9000)]
    runfile.save(run(*entries, timed("field/p261/x/mul", 70, "kernel"), day=2), tmp_path)
    runfile.save(run(timed(NINE, 500), cpu="i7 (Skylake)", host="lab"), tmp_path)
    (tmp_path / "published").mkdir()
    return tmp_path


def with_file(out, text, *options, name="mine.toml"):
    (out / "published" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return report(out, *options)


def table(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "text", [MINE, "\ufeff" + MINE.replace("\n", "\r\n")], ids=["plain", "bom"]
)
def test_a_file_in_the_results_folder_gets_a_page_and_its_tables(out, text):
    result = with_file(out, text)
    assert result.exit_code == 0 and "mine.toml" not in result.output
    nine = table(out / "tables/mine.csv")[1]
    assert (nine["Published, Opteron: cycles"], nine["Zen 3: ratio"]) == ("726", "0.25")
    assert table(out / "tables/mine-claims.csv")[0]["Zen 3: verdict"] == "does not hold"
    assert r"Nine~\cite{h} &" in (out / "tables/mine.tex").read_text()
    assert "| Nine |" in (out / "papers/mine.md").read_text()
    assert "(papers/mine.md)" in (out / "README.md").read_text()


def test_a_file_replaces_the_suites_of_the_same_name(out):
    assert with_file(out, MINE, name="egrice.toml").exit_code == 0
    assert (out / "tables/mine.tex").exists() and not list(out.glob("tables/egrice*"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[786]]", "[[95,437]]", "table[0].rows[0].published[0]: has 2 figures for 1 column"),
        ("[[786]]", '[["95,437"]]', "no thousands separator"),
        ("[[786]]", "[786]", "table[0].rows[0].published[0]: should be a valid array"),
        ("[[786]]", "[[1], [2]]", "rows[0].published: is for 2 CPUs"),
        ("[[786]]", "[[nan]]", "rows[0].published"),
        ("below", "bellow", "table[0].claims[0].bellow is not a key; did you mean below?"),
        ("0.92", '"0.92"', "table[0].claims[0].below: should be a valid number"),
        ("0.92", "0.92\nwithin = 0.1", "below or within"),
        ("[[table]]", "[[tables]]", "did you mean table?"),
        ('"mine"', '"leaderboard"', 'table[0].name: "leaderboard" is the name of one of'),
        ('"mine"', '"hisil-table-1-claims"', "is taken by a table of"),
        ('"mine"', '"../mine"', "table[0].name"),
        ('title = "My table"', "", "table[0].title is missing"),
        ('["Ten"]', '["Ten", "10"]', "rows[0].label: has 2 texts, but labels has 1"),
        (", baseline = true", "", "columns[1].ratio: needs a row with baseline"),
        (", baseline = true", ", baseline = true, over = 0", "over: needs a row above"),
        ("ratio = 0", "ratio = 2", "columns[1].ratio: the columns are numbered from 0 to 1"),
        ("{unit}", "{units}", "columns[0].name: braces may hold only {unit}"),
        ('"{0}"', '"{0"', "columns[0].measure: braces"),
        ("rows =", 'figure = "bars"\nrows =', "needs panels"),
        ("rows =", "rows", "is not valid TOML"),
        (MINE, "", "it has no [[table]]"),
    ],
)
def test_a_fault_names_the_file_and_the_key_and_writes_nothing(out, old, new, message):
    result = with_file(out, MINE.replace(old, new))
    assert result.exit_code == 2 and len(result.output.splitlines()) == 1
    assert "mine.toml" in result.output and message in result.output
    assert not (out / "tables").exists()


def test_other_encodings_and_huge_files_are_refused(out):
    assert "mine.toml is not text in UTF-8" in with_file(out, MINE.encode("utf-16")).output
    assert "larger than 1 MiB" in with_file(out, MINE + "#" * 2**20).output


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        (f'["{TEN}"], p', '["curve25519/avx2-4x1-10lmib"], p', f"the nearest name is {TEN}"),
        (":fixed", ":fixd", f"nothing matches {NINE}:fixd"),
        ("rows =", 'reviewer = "2"\nrows =', "unknown key table[0].reviewer is ignored"),
        ('["Ten"]', r"['Ten~\cite{x}']", "LaTeX goes in the key latex"),
        (
            "ratio = 0 }]\nrows = [",
            "}]\nrows = [{label=[''], published=[[95,437]]},",
            "two figures",
        ),
    ],
)
def test_a_likely_slip_gets_a_warning(out, old, new, warning):
    text = MINE.replace(old, new).replace('"ratio", }', '"ratio" }')
    result = with_file(out, text, "--table", "mine")
    assert result.exit_code == 0 and warning in result.stderr


def test_a_file_that_is_not_read_is_named(out):
    assert "mine.toml.txt is not read" in with_file(out, MINE, name="mine.toml.txt").stderr


def test_patterns_make_a_table_in_their_order_and_leave_the_report_alone(out):
    report(out)
    before = contents(out)
    result = report(out, "openssl", "avx2-*", "--name", "t1", "--baseline", TEN)
    assert result.exit_code == 0 and "2,000" in result.stdout and "t1.tex" in result.stdout
    heads = ["Implementation", "Zen 3, cycles: ratio", "Zen 3, cycles: fixed base"]
    heads.append("Skylake, cycles: variable base")
    assert [[row[head] for head in heads] for row in table(out / "selection/tables/t1.csv")] == [
        ["openssl", "2", "2000", ""],
        ["avx2-4x1-9limb", "0.95", "250", "500"],
        ["avx2-4x1-10limb", "1", "1000", ""],
    ]
    assert {k: v for k, v in contents(out).items() if not k.startswith("selection/")} == before


def test_operations_and_kernels_can_be_chosen(out):
    report(out, "9limb", "--operation", "batch16", "--machine", "zen 3")
    (row,) = table(out / "selection/tables/selection.csv")
    assert list(row.values()) == ["avx2-4x1-9limb", "400", "0.2", ""]
    for pattern, expected in [("p261", "ref"), ("field/p261", "field/p261/x/mul")]:
        report(out, pattern)
        (row,) = table(out / "selection/tables/selection.csv")
        assert expected in row.values()


def test_chosen_tables_add_up_in_a_folder_of_the_users(out):
    paper = out / "paper"
    report(out, "--table", "hisil-table-1", "--machine", "lab", "--to", paper)
    report(out, "--table", "record?", "--to", paper)
    assert {path.name for path in paper.glob("*/*.csv")} == {"hisil-table-1.csv", "records.csv"}
    heads = table(paper / "tables/hisil-table-1.csv")[0]
    assert "Skylake: cycles" in heads and "Zen 3: cycles" not in heads


def test_a_machine_alone_gets_a_whole_report(out):
    assert report(out, "--machine", "Skylake").exit_code == 0
    assert "Zen 3" not in (out / "selection/pages/checks.md").read_text()
    assert not (out / "README.md").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["curve25519/opnessl"], f"the nearest name is {OPENSSL}"),
        (["curve25519/mulx-4limb"], "`scalarbench bench` times it"),
        (["--machine", "zen 9"], "the runs have 'Zen 3', 'Skylake'"),
        (["--table", "hisil-1"], "the nearest are hisil-table-1"),
        (["openssl", "--name", "a/b"], "--name"),
        (["--title", "T"], "for a table of patterns"),
    ],
)
def test_a_choice_that_finds_nothing_says_what_there_is(out, options, message):
    result = report(out, *options)
    assert result.exit_code == 2 and message in result.output


def test_the_manuals_example_works(out):
    page = (paths.ROOT / "docs" / "report.md").read_text()
    result = with_file(out, page.split("```toml")[1].split("```")[0], "--table", "ours*")
    assert (result.exit_code, result.stderr) == (0, "")
    assert r"OpenSSL~\cite{openssl} & 2,000" in (out / "selection/tables/ours.tex").read_text()
