"""The records, figures in doubt, and the closing screen."""

import pytest

from reports import NINE, OPENSSL, TEN, report, rows, tables, with_figures
from runs import failed, run, timed
from scalarbench import runfile
from scalarbench.commands.report import finish
from scalarbench.doubt import DOUBTS
from scalarbench.report.render import gnuplot, latex, markdown
from scalarbench.report.tables import document, needs, tablefile
from scalarbench.report.tables.charts import Chart


def record(*entries, job="X25519, variable base"):
    (row,) = (row for row in rows(run(*entries), name="records") if row["Job"] == job)
    return row["Best of ours"], row["Best peer"], row["Ratio"]


def test_records_take_our_best_constant_time_row_and_the_best_peer():
    assert record(
        timed("curve25519/leaky", 100, constant_time=False),
        timed("curve25519/record", 500),
        timed(NINE, 800),
        timed("curve25519/s2n", 1000, "foreign"),
        timed(OPENSSL, 1200, "peer"),
    ) == ("record", "s2n", "0.5")


def test_neither_our_library_nor_supercops_wrapper_is_a_peer():
    assert record(
        timed("nistp256/ifma-x", 500),
        timed("nistp256/libscalarmult", 495, "library"),
        timed("crypto_dh/nistp256/ref", 510, "foreign"),
        timed("crypto_dh/nistp256/nawaz", 1000, "foreign"),
        job="P-256, variable base",
    ) == ("ifma-x", "crypto_dh/nistp256/nawaz", "0.5")


def test_a_curve_has_a_record_once_it_has_a_rival():
    ours = [timed("p261/fma-x", 5), timed("curve448/fma-x", 9), timed("kummer/avx", 1, "foreign")]
    jobs = {row["Job"].partition(",")[0] for row in rows(run(*ours), name="records")}
    assert jobs == {"X448"}
    rival = with_figures("p261/mine", "foreign", variable=30, fixed=10)
    assert record(*ours, rival, job="M4318, fixed base") == ("fma-x", "mine", "0.5")


@pytest.mark.parametrize(
    ("single", "expected"), [(900, ("lib25519", "0.5")), (500, ("s2n", "0.6"))]
)
def test_a_batch_has_to_beat_single_calls_too(single, expected):
    entries = [
        with_figures("curve25519/fma-x", variable=700, batch4=400, batch8=300),
        with_figures("curve25519/lib25519", "peer", variable=950, batch8=600),
        timed("curve25519/s2n", single, "foreign"),
    ]
    assert record(*entries, job="X25519, batch of 8, each")[1:] == expected
    ours, theirs = rows(run(*entries), name="leaderboard-batch")
    assert [ours[f"Zen 3, cycles: {n}"] for n in (1, 4, 8, 16)] == ["700", "400", "300", ""]
    assert theirs["Implementation"] == "curve25519/lib25519"


def test_a_figure_in_doubt_holds_no_record_and_a_peers_gives_us_none():
    shaky = timed("curve25519/shaky", 100, disturbed=True)
    peer = timed(OPENSSL, 1000, "peer")
    assert record(shaky, timed(NINE, 800), peer) == ("avx2-4x1-9limb", "openssl", "0.8")
    assert record(shaky, peer) == ("no record: unsteady", "openssl", "")
    rival = timed("curve25519/s2n", 700, "foreign", disturbed=True)
    assert record(timed(NINE, 800), rival, peer) == ("avx2-4x1-9limb", "s2n", "")
    slowed = timed("curve25519/s2n", 1500, "foreign", disturbed=True)
    assert record(timed(NINE, 800), slowed, peer) == ("avx2-4x1-9limb", "openssl", "")


@pytest.mark.parametrize(
    ("doubt", "one"),
    [
        ("unsteady", run(timed(NINE, 800, disturbed=True), timed(TEN, 1000))),
        ("unconfirmed", run(timed(NINE, 800), timed(TEN, 1000), source="supercop")),
    ],
)
def test_a_doubt_is_marked_in_every_rendering_and_on_all_that_is_made_from_it(doubt, one):
    report = document.sections([one], None)
    assert report[0].heading == "Warnings" and NINE in report[0].text
    charts = {p.name: p for section in report for p in section.parts if isinstance(p, Chart)}
    assert f"'800.0 ({doubt})'" in gnuplot.script(charts["leaderboard"])
    assert f"'0.800 ({doubt})'" in gnuplot.script(charts["hisil-table-1"])
    mirrored = tables(one)["hisil-table-1"]
    assert "| 800.0? | 0.800? |" in markdown.markdown(mirrored)
    for text in (latex.latex(mirrored), latex.tabular(mirrored)):
        assert r"800.0\rlap{?} & 0.800\rlap{?}" in text and DOUBTS[doubt] in text
    assert f"ratio is {doubt}." in rows(one, name="hisil-table-1")[4]["Notes"]
    assert "no verdict" in rows(one, name="hisil-table-1-claims")[0].values()


def test_a_chart_keeps_the_fastest_peer_however_far_behind():
    peers = [timed(OPENSSL, 9000, "peer"), timed("curve25519/libsodium", 9900, "peer")]
    parts = document.sections([run(timed(NINE, 100), timed(TEN, 110), *peers)], None)
    charts = {p.name: p for section in parts for p in section.parts if isinstance(p, Chart)}
    script = gnuplot.script(charts["leaderboard"])
    assert "openssl" in script and "libsodium" not in script and "slowest 1" in script


def test_a_budget_is_a_call_less_its_inversion_over_the_bits():
    inversion = timed("field/p25519/divsteps/invert-divsteps", 3000, "kernel")
    own, papers = timed("curve25519/fma-4x1-6limb", 54_000), timed("curve25519/fma-2x2-12limb", 9)
    (row,) = rows(run(own, papers, inversion), name="cycle-budgets")
    assert (row["Implementation"], row["Each bit"]) == (own.name, "200")


def test_the_answer_fits_one_screen_and_opens_the_front_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    entries = [timed(NINE, 80_000), timed(TEN, 90_000), failed("p261/x")]
    for curve in ("curve25519", "nistp256", "curve448", "nistp384", "e521", "nistp521"):
        entries.append(
            with_figures(f"{curve}/ifma-4x2-12limb", variable=30_000, fixed=9, batch8=7, keys8=5)
        )
        entries.append(
            with_figures(f"{curve}/granger-scott", "foreign", variable=1_200_000, fixed=99)
        )
    runfile.save(run(*entries), tmp_path)
    lines = report(tmp_path).stdout.partition("gnuplot is not")[0].splitlines()
    assert len(lines) <= 22 and max(map(len, lines)) <= 80
    words = [line.split() for line in lines]
    assert ["P-384", "ifma-4x2-12limb", "30,000", "granger-scott", "0.025"] in [
        each[:5] for each in words
    ]
    assert ["Egrice", "1", "0", "0", "0", "5"] in words
    assert "Warning: FAILED, and not ranked: p261/x." in lines
    headings = [line for line in (tmp_path / "README.md").read_text().splitlines() if "## " in line]
    assert headings[:3] == ["## Warnings", "## Records", "## Verdicts"]


@pytest.mark.parametrize(("disturbed", "named"), [(900, False), (9000, True)])
def test_the_screen_names_no_winner_while_a_disturbed_figure_may_beat_it(
    tmp_path, monkeypatch, disturbed, named
):
    monkeypatch.setenv("PATH", "")
    shaky = timed(TEN, disturbed, disturbed=True)
    runfile.save(one := run(shaky, timed(NINE, 800), timed(OPENSSL, 1000, "peer")), tmp_path)
    (line,) = (x for x in report(tmp_path).stdout.splitlines() if x.startswith("X25519"))
    assert ("9limb" in line, "0.800" in line, "unsteady" in line) == (named, named, not named)
    assert ("10limb" in rows(one, name="records")[0].get("Notes", "")) != named


def test_bench_ends_with_its_own_machine_though_another_is_newer(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    mine = run(timed(NINE, 800), cpu="i7 (Skylake)", warnings=["It was noisy."])
    for each in (mine, run(timed(NINE, 500), day=2)):
        runfile.save(each, tmp_path)
    finish(mine, tmp_path)
    screen = capsys.readouterr().out
    assert "Records on i7 (Skylake)" in screen and "Warning: It was noisy." in screen
    assert f"{tmp_path}/README.md" in screen and "500" not in screen.partition("gnuplot")[0]


@pytest.mark.parametrize(("kind", "facts"), [("peer", {"generic-base": 1}), ("foreign", {})])
def test_a_call_on_the_base_point_is_marked_and_is_no_record_to_beat(kind, facts):
    entries = [timed(NINE, 800), timed("curve25519/plain", 1000, kind, facts=facts)]
    assert record(*entries)[1:] == ("plain", "0.8")
    assert record(*entries, job="X25519, fixed base")[1:] == ("none measured", "")
    assert "only a variable-base call" in rows(run(*entries), name="leaderboard-fixed")[1]["Notes"]


def test_a_peer_that_wins_or_does_less_work_is_said_to():
    entries = [timed(NINE, 800), timed(OPENSSL, 400, "peer", caveat="gives x alone")]
    assert record(*entries)[1:] == ("openssl (wins)", "2")
    exchange, key = rows(run(*entries), name="records")
    assert (exchange["Notes"], key["Notes"]) == ("Unlike ours: gives x alone.", "")


def test_a_batch_of_keys_has_to_beat_single_keys():
    entries = [with_figures("curve25519/fma-x", variable=700, fixed=200, keys8=100)]
    entries.append(with_figures(OPENSSL, "peer", variable=900, fixed=400))
    assert record(*entries, job="X25519, batch of 8 keys, each")[1:] == ("openssl", "0.25")
    assert rows(run(*entries), name="leaderboard-keys")[0]["Zen 3, cycles: 8"] == "100"


def test_a_column_by_instruction_set_prefers_the_build_with_just_those_instructions():
    native = timed("curve25519/fma-x", 500)
    (row, _) = rows(run(native), name="records-speed")
    assert row["Ours: AVX2 and FMA"] == "500" and "-march=native" in row["Notes"]
    declared = timed("curve25519/fma-x", 600, compiler="gcc -mavx2 -mfma -O3")
    (row, _) = rows(run(native, declared), name="records-speed")
    assert (row["Ours: AVX2 and FMA"], row["Notes"]) == ("600", "")


@pytest.mark.parametrize(
    ("kind", "words"),
    [("implementation", "variable-time"), ("foreign", "constant time not claimed")],
)
def test_code_that_may_leak_is_marked_in_every_table_and_chart(tmp_path, monkeypatch, kind, words):
    monkeypatch.setenv("PATH", "")
    names = ("ted1271gls/amd64-wnaf", "jac1271gls/amd64-wnaf")
    entries = [timed(name, 54_321, kind, constant_time=False) for name in names]
    runfile.save(run(*entries, timed(NINE, 80_000)), tmp_path)
    report(tmp_path)
    assert words in report(tmp_path, "wnaf", NINE).stdout
    texts = {path: path.read_text() for path in tmp_path.rglob("*.*") if path.suffix != ".json"}
    shown = {path: text for path, text in texts.items() if "54,321" in text or "54321" in text}
    assert {path.suffix for path in shown} == {".tex", ".csv", ".gp", ".md"}
    assert [path.name for path, text in shown.items() if words not in text.lower()] == []


def test_bench_knows_which_figures_the_records_and_the_claims_need():
    is_needed = needs.of(tablefile.load())
    for name, kind, operation, needed in [
        ("nistp256/openssl", "peer", "fixed", True),
        ("nistp256/intel", "peer", "keys8", True),
        ("nistp256/intel", "peer", "keys64", False),
        ("ted256189/amd64-wnaf", "implementation", "variable", True),
        ("ted256189/amd64-wnaf", "implementation", "fixed", False),
        ("radix/schoolbook-05/x25519", "kernel", "kernel", True),
    ]:
        assert is_needed(timed(name, 1, kind), operation) == needed, (name, operation)
