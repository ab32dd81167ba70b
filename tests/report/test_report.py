import csv
import io
import re
import shutil
import xml.etree.ElementTree as ElementTree

import pypdf
import pytest

from reports import (
    HOSTILE,
    MULX,
    NINE,
    OPENSSL,
    SPECS,
    TEN,
    contents,
    everything,
    report,
    rows,
    tables,
    with_figures,
)
from runs import CYCLES, TICKS, failed, run, timed
from scalarbench import runfile
from scalarbench.kernels import kernel
from scalarbench.report import machines
from scalarbench.report.render import markdown, spreadsheet
from scalarbench.report.tables import document, values
from scalarbench.runfile import Entry
from support import need


def test_every_name_in_the_tables_exists_in_the_suite_or_in_supercop():
    wanted = {name for spec in SPECS for each in spec.expressions for name in values.names(each)}
    assert [name for name in wanted if not values.exists(name, [])] == []


def test_every_kernel_whose_facts_a_table_reads_counts_something():
    counting = {f"{s.name}/{k.name}" for s in kernel.discover() for k in s.kernels if k.facts}
    text = " ".join(each for spec in SPECS for each in spec.expressions)
    assert set(re.findall(r"(\S+)#", text)) - counting == set()


def test_derived_published_columns_agree_with_those_that_the_papers_print():
    def column(name, heading):
        return [float(row[heading]) for row in rows(run(timed(NINE, 1)), name=name) if row[heading]]

    # The paper's ratios are to its first row, and with AVX-512 to its seventh.
    ours = column("hisil-table-1", "Published, Skylake: ratio")
    rebased = [ratio / ours[0] for ratio in ours[:6]] + [ratio / ours[6] for ratio in ours[6:]]
    assert rebased == pytest.approx([1, 0.95, 0.93, 0.81, 0.80, 0.78, 1, 0.91], abs=0.006)
    for name, cpu, percents in [
        ("longa-table-2", "Core 2 Duo", [20, 21, 35, 20]),
        ("longa-table-2", "Opteron", [35, 41, 35, 39]),
        ("longa-table-3", "Core 2 Duo", [43, 46, 36, 50, 37]),
        ("longa-table-3", "Opteron", [30, 38, 13, 47, 15]),
    ]:
        assert [round(100 * x) for x in column(name, f"Published, {cpu}: saving")] == percents


def test_a_full_run_fills_every_row_that_has_code_and_judges_every_claim():
    excused = {row.absent for spec in SPECS for row in spec.rows if row.absent}
    notes = {note for each in tables(everything()).values() for note in each.marks}
    reasons = {note for note in notes if note.startswith("Not measured")}
    assert reasons == {f"Not measured: {reason}." for reason in excused}


def test_measured_figures_stand_beside_published_ones():
    inversion = timed("field/p25519/divsteps/invert-divsteps", 3000, "kernel")
    found = rows(run(timed(TEN, 80_000), timed(NINE, 60_000), inversion), name="hisil-table-1")
    assert found[4]["Published, Skylake: cycles"] == "98484"
    measured = [found[4][f"Zen 3: {name}"] for name in ("cycles", "ratio", "ladder only")]
    assert measured == ["60000", "0.75", "57000"]


def test_a_named_baseline_serves_both_sides_or_stands_in_for_a_missing_one():
    one = run(timed(MULX, 80_000), timed(NINE, 60_000), timed("curve25519/s2n", 30_000))
    assert "--baseline" in rows(one, name="hisil-table-1")[4]["Notes"]
    row = rows(one, name="hisil-table-1", baseline=MULX)[4]
    assert (row["Published, Skylake: ratio"][:5], row["Zen 3: ratio"]) == ("0.864", "0.75")
    row = rows(one, name="hisil-table-1", baseline="curve25519/s2n")[4]
    assert row["Zen 3: ratio"] == "2" and "ratio is to curve25519/s2n" in row["Notes"]


def test_a_row_that_is_not_measured_says_why():
    one = run(
        timed(TEN, 5),
        failed(NINE, "crashes: Illegal instruction"),
        failed("curve25519/avx512-4x2-10limb", "needs AVX-512", status="unsupported"),
    )
    notes = [row["Notes"] for row in rows(one, name="hisil-table-1")]
    assert "Illegal instruction" in notes[4] and "needs AVX-512" in notes[7]
    assert "no stored run" in notes[2]
    notes = [row["Notes"] for row in rows(one, name="longa-table-7")]
    assert "only in a SUPERCOP tree" in notes[4] and "neither scalarbench nor SUPERCOP" in notes[5]


@pytest.mark.parametrize(
    ("runs", "verdict"),
    [
        ([run(timed(NINE, 980), timed(TEN, 1000))], "holds"),
        ([run(timed(NINE, 1020), timed(TEN, 1000))], "does not hold"),
        ([run(timed(NINE, 998), timed(TEN, 1000))], "within noise"),
        ([run(timed(NINE, 980, spread=10), timed(TEN, 990))], "within noise"),
        ([run(timed(NINE, 800, disturbed=True), timed(TEN, 1000))], "no verdict"),
        ([run(timed(NINE, 980)), run(timed(TEN, 1000), day=2)], "within noise"),
        ([run(timed(NINE, 980))], "not measured"),
    ],
)
def test_verdicts(runs, verdict):
    claim = rows(*runs, name="hisil-table-1-claims")[0]
    assert (claim["Claim"], claim["Zen 3: verdict"]) == ("Nine limbs beat ten", verdict)


@pytest.mark.parametrize(
    ("ratios", "claim", "verdict"),
    [
        ([0.7, 0.85], {"below": 0.8}, "does not hold"),
        ([0.7, 0.795], {"below": 0.8}, "within noise"),
        ([0.995, 1.005], {"within": 0.02}, "holds"),
        ([0.9], {"within": 0.02}, "does not hold"),
    ],
)
def test_a_claim_needs_all_its_pairs(ratios, claim, verdict):
    assert values.verdict([values.Value(ratio, 0.01) for ratio in ratios], **claim) == verdict


def test_expressions_follow_the_usual_precedence():
    (machine,) = machines.combine([run(timed("a/x", 100, facts={"n": 7}), timed("a/y", 40))])
    assert values.evaluate("a/x - 2 * a/y - a/x#n + a/* / 4 / 5", machine).number == 15


def test_an_expression_can_name_any_operation():
    entry = with_figures("a/x", variable=100, fixed=30, batch16=60)
    (machine,) = machines.combine([run(entry, timed("a/y", 40))])
    for expression, figure in [
        ("a/x:fixed", 30),
        ("a/*:batch16@gcc", 60),
        ("a/x@gcc:variable", 100),
    ]:
        assert values.evaluate(expression, machine).number == figure
    assert values.names("a/x:fixed@gcc / 2 + a/y") == ["a/x", "a/y"]
    with pytest.raises(values.Absent, match="no figure for the operation batch4"):
        values.evaluate("a/y:batch4", machine)


def test_each_of_the_papers_claims_cites_its_section():
    claims = [claim for spec in SPECS for claim in spec.claims]
    assert [c.text for c in claims if c.kind == "claim" and not c.section] == []


def test_an_ordering_is_marked_and_not_counted_as_a_claim():
    one = run(timed(NINE, 800), timed(TEN, 900), timed(MULX, 700))
    found = {row["Claim"]: row for row in rows(one, name="hisil-table-1-claims")}
    ordering = found["Nine limbs are ahead of the 1x1 ladder with BMI2"]
    assert (ordering["Kind"], ordering["Zen 3: verdict"]) == ("ordering", "does not hold")
    counts = rows(one, name="summary-verdicts")[0]
    heads = ("Claims: hold", "Claims: do not hold", "Orderings: hold", "Orderings: measured")
    assert [counts[head] for head in heads] == ["1", "0", "0", "1"]


def test_a_stand_in_has_no_published_figure_for_other_code():
    for name, figure in [("hisil-table-1", "123102"), ("egrice-table-4-1", "123102")]:
        row = rows(everything(), name=name)[0]
        assert (row["Published, Skylake: cycles"], row["Zen 3: cycles"]) == (figure, "")
    kummer = rows(run(timed("p25519k/avx2-4x1-10limb", 7)), name="egrice-table-5-2")[2]
    assert (kummer["Published, Skylake: cycles"], kummer["Zen 3: cycles"]) == ("91151", "7")


@pytest.mark.parametrize("core", ["Kaby Lake", "Cascade Lake", "family 6 model 158"])
def test_skylakes_core_stands_beside_the_published_skylake_under_its_own_name(core):
    runs = [run(timed(NINE, 5), cpu=f"i7 ({core})"), run(timed(NINE, 1), day=2)]
    groups = [column.group for column in tables(*runs)["hisil-table-1"].columns]
    assert list(dict.fromkeys(groups)) == ["", "Published, Skylake", core, "Zen 3"]


def test_advice_goes_once_it_has_been_taken():
    bench = run(timed("ted1271gls/amd64-wnaf", 5))
    imported = run(timed("crypto_dh/gls1271/ref4", 9, "foreign"), source="supercop")
    for name, index in [("longa-table-7", 4), ("longa-table-7-claims", 2)]:
        assert "import do-part's data" in rows(bench, name=name)[index]["Notes"]
        assert "import" not in rows(bench, imported, name=name)[index]["Notes"]


def test_a_leaderboard_ranks_within_each_curve():
    quick = timed("ted1271gls/amd64-wnaf", 1, constant_time=False)
    unknown = timed("kummer/avx2", 2, "foreign")
    one = run(quick, unknown, timed(TEN, 9), timed("nistp256/fma-x", 5), timed(NINE, 8))
    names = [row["Implementation"] for row in rows(one, name="leaderboard")]
    assert names == [NINE, TEN, "nistp256/fma-x", quick.name, unknown.name]


def test_the_size_of_the_report_does_not_grow_with_the_runs():
    runs = [run(timed(NINE, 800 + i), warnings=[f"Warning {i}."]) for i in range(200)]
    report = document.sections(runs, None)
    assert (report[0].heading, report[0].text) == ("Warnings", "- Zen 3: Warning 199.")
    assert len(report[-1].parts[0].rows) == 30


def test_a_partial_later_run_replaces_only_its_own_rows_and_keeps_ratios_within_runs():
    first = run(timed(NINE, 800), timed(TEN, 900), timed(OPENSSL, 1000, "peer"))
    second = run(timed(NINE, 1400), timed(OPENSSL, 2000, "peer"), day=2)
    found = {row["Implementation"]: row for row in rows(first, second, name="leaderboard")}
    figures = [(found[name]["Zen 3: cycles"], found[name]["Zen 3: ratio"]) for name in (NINE, TEN)]
    assert figures == [("1400", "0.7"), ("900", "0.9")]


def test_a_ratio_is_never_to_a_yardstick_in_doubt_unless_it_is_marked():
    noisy = run(timed(NINE, 800), timed(OPENSSL, 1600, "peer", disturbed=True))
    later = run(timed(OPENSSL, 1000, "peer"), day=2)
    assert rows(noisy, later, name="leaderboard")[0]["Zen 3: ratio"] == "0.8"
    assert "ratio is unsteady" in rows(noisy, name="leaderboard")[0]["Notes"]


@pytest.mark.parametrize("stored", [False, True])
def test_a_run_whose_core_was_never_idle_shows_against_any_other(tmp_path, stored):
    freak = run(timed(MULX, 900, disturbed=True), probe=0.2)
    busy = run(timed(TEN, 1200), probe=0.8, day=3)
    found = [freak, run(timed(NINE, 800), probe=0.6, day=2), busy]
    for each in found:
        runfile.save(each, tmp_path)
    (machine,) = machines.combine(machines.load(tmp_path) if stored else found)
    shown = [(machine.best(name).median, machine.best(name).doubt) for name in (NINE, TEN)]
    assert shown == [(800, ""), (1200, "unsteady")]


def test_a_wildcard_is_in_doubt_while_a_disturbed_match_may_be_the_fastest():
    for median, doubted in ((1000, True), (9000, False)):
        (machine,) = machines.combine([run(timed(NINE, 800), timed(TEN, median, disturbed=True))])
        assert values.evaluate("curve25519/*", machine).doubted == doubted


def test_the_newest_run_warns_though_it_has_no_figure():
    found = [run(timed(NINE, 800)), run(day=2, warnings=["The counter stood still."])]
    assert "stood still" in document.sections(found, None)[0].text


def test_a_warning_goes_once_its_rows_are_mended():
    warnings = [f"Too noisy for {NINE}.", "It was never idle."]
    first = run(timed(NINE, 900, disturbed=True), timed(TEN, 900), warnings=warnings)
    assert warnings[0] in document.sections([first], None)[0].text
    mended = document.sections([first, run(timed(NINE, 800), day=2)], None)
    assert mended[0].heading == "Records"


@pytest.mark.parametrize("counter", [CYCLES, None])
def test_a_later_failure_is_not_hidden_and_a_later_success_clears_it(counter):
    runs = [run(timed(NINE, 800), timed(TEN, 900)), run(failed(NINE), day=2, counter=counter)]
    assert [row["Implementation"] for row in rows(*runs, name="leaderboard")] == [TEN]
    assert rows(*runs, name="problems")[0]["Cause"] == "wrong answer"
    assert "problems" not in tables(*runs, run(timed(NINE, 800), day=3))


def test_machines_sources_and_counters_never_share_a_column():
    runs = [
        run(timed(NINE, 1)),
        run(timed(NINE, 2), host="other"),
        run(timed(NINE, 3), source="supercop"),
        run(timed(NINE, 4), source="supercop", counter=TICKS),
        run(timed(NINE, 5), cpu="i7 (Skylake)"),
    ]
    (row,) = rows(*runs, name="leaderboard")
    assert {key: value for key, value in row.items() if key.endswith(("cycles", "ticks"))} == {
        "Zen 3, box: cycles": "1",
        "Zen 3, other: cycles": "2",
        "Zen 3, SUPERCOP, perf: cycles": "3",
        "Zen 3, SUPERCOP, amd64-tsc: ticks": "4",
        "Skylake: cycles": "5",
    }
    groups = [column.group for column in tables(*runs)["hisil-table-1"].columns]
    assert list(dict.fromkeys(groups))[:3] == ["", "Published, Skylake", "Skylake"]


def test_deep_checks_make_a_matrix_and_a_leak_unranks():
    def checks(day, **verdicts):
        sizes = {"stack-bytes": 1024, "code-bytes": 9000} if day == 2 else {}
        entries = [
            Entry(
                name, "implementation", "gcc", "ok", facts=sizes, checks=verdicts[key], code="c0de"
            )
            for key, name in (("nine", NINE), ("ten", TEN))
        ]
        return run(*entries, day=day, source="check", counter=None)

    runs = [
        run(timed(NINE, 800), timed(TEN, 900)),
        checks(2, nine={"taint": "fail: a branch", "abi": "pass"}, ten={"taint": "pass"}),
        checks(3, nine={"taint": "skipped: no valgrind"}, ten={"abi": "n/a: no assembly"}),
    ]
    ten, nine = rows(*runs, name="checks")
    assert (nine["taint"], nine["abi"], nine["Notes"]) == ("FAIL", "pass", "a branch")
    assert (ten["taint"], ten["abi"], ten["Bytes: stack"]) == ("pass", "n/a", "1024")
    (ranked,) = rows(*runs, name="leaderboard")
    assert (ranked["Implementation"], ranked["Constant-time"]) == (TEN, "checked")
    assert "a branch" in rows(*runs, name="problems")[0]["Cause"]
    assert "checks" in tables(runs[1])


def test_users_text_stays_text_in_markdown_and_csv():
    board = tables(run(timed(HOSTILE, 5, "foreign", "gcc")))["leaderboard"]
    head, _, _, row = markdown.markdown(board).splitlines()[:4]
    assert len(re.findall(r"(?<!\\)\|", row)) == head.count("|")
    assert not re.search(r"[<*`$\[]", re.sub(r"\\.", "", row))
    assert list(csv.reader(io.StringIO(spreadsheet.comma_separated(board))))[1][0].startswith(
        "'=a_b|"
    )


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """A whole report, from a machine and a directory with troublesome names."""
    need("gnuplot")
    out = tmp_path_factory.mktemp("report")
    full = everything()
    full.cpu, full.host = f"{HOSTILE} ({HOSTILE})", HOSTILE
    full.entries += [timed(f"curve25519/{HOSTILE}", 9000, "foreign"), failed("p261/x", HOSTILE)]
    runfile.save(full, out)
    assert report(out).exit_code == 0
    return out


def test_every_link_has_its_file_and_figures_show_the_text_as_it_is(drawn):
    links = {
        (page.parent / link).resolve()
        for page in drawn.rglob("*.md")
        for link in re.findall(r"(?<!\\)\]\(([^)]+)\)", page.read_text())
    }
    assert {drawn / f"figures/goetschmann-figure-{n}.svg" for n in (1, 2, 3)} <= links
    assert set(drawn.rglob("*.md")) <= links
    assert all(link.stat().st_size for link in links)
    text = "".join(ElementTree.parse(drawn / "figures/leaderboard.svg").getroot().itertext())
    assert "=a_b|*c* <i>&amp; $x$ \\y{ %#~^" in text and "`touch pwned`" in text
    (page,) = pypdf.PdfReader(drawn / "figures/leaderboard.pdf").pages
    (bare,) = pypdf.PdfReader(drawn / "figures/leaderboard-bare.pdf").pages
    assert "avx2-4x1-9limb" in page.extract_text() and "avx2-4x1-9limb" in bare.extract_text()
    assert "variable base" in page.extract_text() and "variable base" not in bare.extract_text()
    assert bare.mediabox.width <= 122 / 25.4 * 72


def test_the_same_runs_give_the_same_bytes(drawn, tmp_path):
    shutil.copytree(drawn / "runs", tmp_path / "runs")
    report(tmp_path)
    assert contents(tmp_path) == contents(drawn)
    assert "/CreationDate" not in pypdf.PdfReader(drawn / "figures/leaderboard.pdf").metadata


def test_without_gnuplot_tables_and_scripts_are_written_and_stale_pictures_go(
    drawn, tmp_path, monkeypatch
):
    out = shutil.copytree(drawn, tmp_path / "out")
    monkeypatch.setenv("PATH", "")
    assert report(out).exit_code == 0 and contents(out) == contents(drawn)
    (out / "figures" / "mine.svg").write_text("mine")
    shutil.rmtree(out / "runs")
    runfile.save(run(timed(NINE, 800), timed(TEN, 900)), out)
    result = report(out)
    assert result.exit_code == 0 and "gnuplot is not installed" in result.output
    assert {path.name for path in (out / "figures").iterdir()} == {
        "hisil-table-1.gp",
        "leaderboard.gp",
        "leaderboard-fixed.gp",
        "mine.svg",
    }
    assert not any(".svg" in page.read_text() for page in out.rglob("*.md"))


def test_refusals(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    runfile.save(run(timed(NINE, 800)), tmp_path)
    assert "no run has a variable-base figure" in report(tmp_path, "--baseline", "x").output
