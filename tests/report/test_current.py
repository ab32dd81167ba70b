"""A user's tables hold only their own figures and verdicts, of the present code."""

import pytest

from reports import NINE, OPENSSL, TEN, report, rows, tables, with_figures
from runs import failed, run, timed
from scalarbench import paths, runfile
from scalarbench.commands.report import finish
from scalarbench.report import machines
from scalarbench.runfile import Entry
from scalarbench.supercop.datafile import UNKNOWN_CPU


def checked(code, day=1, machine="", **checks):
    entry = Entry(NINE, "implementation", "gcc", "ok", checks=checks, code=code)
    return run(entry, day=day, source="check", counter=None, machine=machine)


@pytest.mark.parametrize(
    ("old", "new", "median"), [("a", "a", 800), ("a", "b", 900), ("", "a", 900), ("", "", 900)]
)
def test_another_settings_figure_counts_only_for_the_same_known_code(old, new, median):
    first = run(timed(NINE, 800, compiler="clang", code=old))
    (machine,) = machines.combine([first, run(timed(NINE, 900, code=new), day=2)])
    assert machine.best(NINE).median == median


def test_an_operation_goes_with_the_code_that_had_it():
    first = run(with_figures(NINE, variable=800, batch8=300))
    (machine,) = machines.combine([first, run(timed(NINE, 900, code="b"), day=2)])
    assert machine.best(NINE, "batch8") is None


@pytest.mark.parametrize(
    ("old", "new", "word"), [("a", "a", "checked"), ("a", "b", "claimed"), ("", "", "claimed")]
)
def test_a_pass_belongs_to_the_code_that_earned_it(old, new, word):
    both = checked(old, taint="pass"), run(timed(NINE, 800, code=new), day=2)
    assert rows(*both, name="leaderboard")[0]["Constant-time"] == word
    assert ("checks" in tables(*both)) == (old == new)


def test_a_leak_is_forgotten_with_its_code_and_comes_back_with_it():
    runs = [checked("a", taint="fail: a branch"), run(timed(NINE, 800, code="b"), day=2)]
    assert machines.combine(runs)[0].best(NINE).median == 800
    (machine,) = machines.combine([*runs, run(timed(NINE, 700, code="a"), day=3)])
    assert machine.best(NINE) is None and "a branch" in machine.barred[NINE]


def test_a_figure_goes_when_check_meets_newer_code():
    both = run(timed(NINE, 800, code="a"), timed(TEN, 900)), checked("b", day=2, taint="pass")
    row = rows(*both, name="hisil-table-1")[4]
    assert row["Zen 3: cycles"] == "" and "changed since it was timed" in row["Notes"]


def test_two_machines_of_one_name_are_two_and_a_run_without_a_cpu_is_neither():
    runs = [run(timed(NINE, i), machine=name) for i, name in enumerate(("1111", "2222", ""), 1)]
    (row,) = rows(*runs, name="leaderboard")
    labels = ("1111", "2222", "older runs")
    assert [row[f"Zen 3, {label}: cycles"] for label in labels] == ["1", "2", "3"]
    imported = run(timed(NINE, 5), source="supercop")
    nameless = run(failed(NINE), source="supercop", cpu=UNKNOWN_CPU, counter=None, day=2)
    found = {machine.cpu: machine.barred for machine in machines.combine([imported, nameless])}
    assert (found[imported.cpu], list(found[UNKNOWN_CPU])) == ({}, [NINE])


@pytest.fixture
def out(tmp_path, monkeypatch):
    """A user's results folder, and a reference from a machine that looks just like theirs."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(paths, "REFERENCE", tmp_path / "reference")
    runfile.save(run(timed(NINE, 777), timed(OPENSSL, 4321, "peer"), day=3), paths.REFERENCE)
    runfile.save(checked("c0de", day=3, taint="pass"), paths.REFERENCE)
    return tmp_path / "out"


def test_the_reference_stands_in_until_the_user_has_a_run(out, capsys):
    assert "Reference records" in report(out).stdout
    assert "Reference, Zen 3: cycles" in (out / "tables/hisil-table-1.csv").read_text()
    runfile.save(mine := run(timed(NINE, 800)), out)
    finish(mine, out)
    texts = [path.read_text() for path in out.rglob("*.*") if path.suffix in (".md", ".csv", ".gp")]
    for text in (capsys.readouterr().out, *texts):
        assert not any(word in text for word in ("Reference", "4,321", "4321", "777.0"))


def test_the_reference_on_request_lends_nothing_and_takes_nothing(out):
    runfile.save(run(timed(NINE, 800), timed(TEN, 900)), out)
    both = *machines.load(out), *machines.reference()
    mine, _, theirs, _ = rows(*both, name="records")
    assert (mine["Machine"], mine["Ours"], mine["Best peer"]) == ("Zen 3", "800", "none measured")
    assert (theirs["Machine"], theirs["Ours"]) == ("Reference, Zen 3", "777")
    nine, ten, _ = rows(*both, name="leaderboard")
    assert (nine["Constant-time"], ten["Reference, Zen 3: cycles"]) == ("claimed", "")
    assert "Reference" not in report(out, "--reference").stdout
    assert "Reference, Zen 3" in (out / "README.md").read_text()
