import pytest
from click.testing import CliRunner

from runs import TICKS, failed, run, timed
from scalarbench import runfile
from scalarbench.cli import main

OLD = run(timed("p261/a", 1000), timed("p261/b", 2000), timed("curve25519/openssl", 500, "peer"))


@pytest.fixture
def compare(tmp_path):
    def invoke(new, *options):
        paths = [str(runfile.save(each, tmp_path)) for each in (OLD, new)]
        return CliRunner().invoke(main, ["compare", *paths, *options])

    return invoke


@pytest.mark.parametrize(
    ("entry", "options", "status", "words"),
    [
        (timed("p261/a", 1100), [], 1, "+10.0% 0.8% REGRESSION"),
        (timed("p261/a", 1100), ["--threshold", "15"], 0, "+10.0% 0.8% slower"),
        (timed("p261/a", 900), [], 0, "-10.0% 0.6% faster"),
        (timed("p261/a", 1100, spread=100), [], 0, "% unsteady"),
        (timed("p261/a", 1005), [], 0, "within noise"),
        (timed("p261/a", 1400, disturbed=True), [], 0, "% unsteady"),
        (timed("curve25519/openssl", 600, "peer"), [], 0, "slower"),
        (failed("p261/a"), [], 1, "REGRESSION p261/a now failed: wrong answer"),
        (failed("p261/a"), ["p261/b"], 0, "0 regression(s)"),
    ],
)
def test_changes(compare, entry, options, status, words):
    result = compare(run(entry, timed("p261/b", 2000)), *options)
    assert result.exit_code == status
    assert words in " ".join(result.output.split())
    assert "Warning" not in result.output


def test_a_core_that_was_busy_throughout_shows_no_regression(tmp_path):
    both = run(timed("p261/a", 1000), probe=0.6), run(timed("p261/a", 1300), probe=0.8)
    result = CliRunner().invoke(main, ["compare", *(str(runfile.save(r, tmp_path)) for r in both)])
    assert result.exit_code == 0 and "unsteady" in result.output
    assert "in the new run, the core was never as idle" in result.output


def test_other_units_are_warned_of_and_judged_only_as_ratios(compare):
    new = run(timed("p261/a", 2400), timed("p261/b", 4000), cpu="Other", counter=TICKS)
    result = compare(new)
    assert result.exit_code == 0
    assert (
        "the CPUs differ" in result.output and "units differ: cycles, then ticks" in result.output
    )
    result = compare(new, "--baseline", "p261/b")
    assert result.exit_code == 1 and "+20.0%" in result.output


@pytest.mark.parametrize(
    ("new", "message"),
    [(run(timed("e521/c", 1)), "no timed name in common"), (run(source="check"), "no timings")],
)
def test_runs_that_cannot_be_compared(compare, new, message):
    result = compare(new)
    assert result.exit_code == 2 and message in result.output
