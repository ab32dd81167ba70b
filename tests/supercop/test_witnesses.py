"""Pooling and confirming SUPERCOP's figures, on six real runs of one shared Zen 3."""

import bz2
import copy
import itertools
import lzma
import math
import os
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from scalarbench import runfile
from scalarbench.cli import main
from scalarbench.report import machines
from scalarbench.supercop import datafile, witnesses

FILES = sorted((Path(__file__).parent / "data" / "repeats").glob("*.data"))
RUNS = [run for path in FILES for run in datafile.read(path, set(), print)]
NINE, TEN = "curve25519/avx2-4x1-9limb", "curve25519/avx2-4x1-10limb"
# Core cycles in a sustained loop on that machine, where a tick was about 1.24 cycles.
CYCLES = {
    "p25519k/avx2-4x1-10limb": 70_500,
    "curve25519/avx2-2x2-10limb": 73_200,
    NINE: 77_900,
    TEN: 78_800,
    "curve25519/mulx-4limb": 91_300,
}


def confirmed(runs):
    (machine,) = machines.combine(runs)
    return {t.entry.name: t for t in machine.ranking("variable") if not t.doubt}


def only(run, *names):
    run = copy.deepcopy(run)
    run.entries = [entry for entry in run.entries if entry.name in names]
    return run


def imported(out, *files):
    result = CliRunner().invoke(main, ["import", *map(str, files), "--out", str(out)])
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("count", range(1, 7))
def test_no_choice_of_runs_confirms_a_ratio_that_misses_the_truth(count):
    for runs in itertools.combinations(RUNS, count):
        for (a, x), (b, y) in itertools.combinations(confirmed(runs).items(), 2):
            error = x.median / y.median / (CYCLES[a] / CYCLES[b]) - 1
            assert abs(error) <= math.hypot(x.uncertainty, y.uncertainty), (a, b)


@pytest.mark.parametrize("count", range(1, 4))
def test_confirmed_figures_are_true_whether_primitives_come_together_or_apart(count):
    for runs in itertools.combinations(RUNS, count):
        together = confirmed(runs)
        assert confirmed([only(run, n) for run in runs for n in CYCLES]).keys() == together.keys()
        for name, timing in together.items():
            bound = max(timing.uncertainty, 0.04)
            assert timing.median * 1.24 == pytest.approx(CYCLES[name], rel=bound), name


def test_each_pool_is_judged_once_however_many_runs_it_has(monkeypatch):
    calls, judged = [], witnesses.judged
    monkeypatch.setattr(witnesses, "judged", lambda pool: calls.append(pool) or judged(pool))
    machines.combine(RUNS)
    assert len(calls) == len(CYCLES)


def test_six_runs_confirm_everything_to_four_percent():
    found = {name: timing.median * 1.24 for name, timing in confirmed(RUNS).items()}
    assert found == pytest.approx(CYCLES, rel=0.04)


def test_one_consistent_run_is_enough():
    names = {TEN, "curve25519/avx2-2x2-10limb", "curve25519/mulx-4limb"}
    assert set(confirmed([only(RUNS[3], *names)])) == names


def test_a_figure_without_a_witness_is_unconfirmed_however_often_it_is_imported():
    run = only(RUNS[3], TEN)
    for entry in run.entries:
        entry.series.pop("try")
    assert confirmed([run, copy.deepcopy(run)]) == {}


@pytest.mark.parametrize("stored_with_code", [True, False])
@pytest.mark.parametrize("change", ["size", "release", "version", "flags"])
def test_changed_code_starts_a_new_pool(tmp_path, change, stored_with_code):
    text = FILES[3].read_text()
    changed = {
        "size": re.sub(r" (\d+) 0 0 smult.o", r" 1\1 0 0 smult.o", text),
        "release": re.sub("(?m)^20260330", "20270101", text),
        "version": re.sub(r"( compiler \S+) \S+", r"\1 15.1", text),
        "flags": text.replace("-O3", "-O2"),
    }

    def best(text):
        (tmp_path / "data").write_text(text)
        runs = [only(run, NINE) for run in (RUNS[2], *datafile.read(tmp_path / "data", {}, print))]
        for entry in (entry for run in runs for entry in run.entries if not stored_with_code):
            entry.code = ""
        return runs.index(machines.combine(runs)[0].best(NINE).run)

    assert (best(text), best(changed[change])) == (0, 1)


def slower(text):
    """The same lines of the next day, with every time a third longer."""
    pattern = r"(cycles - |/\w{64} ok )(\d+)"
    text = re.sub(pattern, lambda found: f"{found[1]}{int(found[2]) * 4 // 3}", text)
    return text.replace(" 20261226 ", " 20261227 ")


QUIET = "".join(line for line in FILES[3].read_text().splitlines(True) if "mulx4limb/" in line)


def test_an_edit_that_the_data_cannot_show_is_a_dispute(tmp_path):
    for text in (QUIET, slower(QUIET)):
        (tmp_path / "data").write_text(text)
        output = imported(tmp_path, tmp_path / "data")
    assert "Disputed" in output
    assert confirmed(machines.load(tmp_path)) == {}


def test_a_tree_tells_an_edit_that_keeps_the_size(tmp_path):
    folder = tmp_path / "crypto_scalarmult/curve25519mulx4limb/mulx-4limb"
    data = tmp_path / "bench/vm/data"
    for path in (folder / "api.h", data, tmp_path / "do-part", folder.parents[1] / "try.c"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()

    def median(source, text):
        (folder / "api.h").write_text(source)
        data.write_text(text)
        imported(tmp_path, tmp_path)
        return confirmed(machines.load(tmp_path))["curve25519/mulx-4limb"].median

    old = median("old", QUIET)
    assert median("old", slower(QUIET)) == old
    assert median("new", slower(QUIET).replace("1227", "1228")) == pytest.approx(old * 4 / 3, 0.01)
    # Sources that are newer than the data are not the ones that it timed.
    os.utime(data, (0, 0))
    [run] = datafile.read(data, set(), print)
    assert run.entries[0].code.startswith("objects-")


def test_data_do_gives_what_three_runs_of_do_part_give(tmp_path):
    """It writes a primitive's `try` lines, and then three measurements of other days."""
    texts = [path.read_text().splitlines(True) for path in FILES[:3]]
    tries = [line for line in texts[0] if line.split()[6] in ("try", "objsize")]
    lines = [line.replace(" 20261226 ", " 20261225 ") for line in tries]
    for day, text in zip((26, 27, 28), texts, strict=True):
        measured = (line for line in text if line.split()[6] not in ("try", "objsize"))
        lines += [line.replace(" 20261226 ", f" 202612{day} ") for line in measured]
    (tmp_path / "data").write_text("".join(sorted(lines, key=lambda line: line.split()[5])))
    runs = list(datafile.read(tmp_path / "data", set(), print))
    assert [(run.date, run.cpu) for run in runs] == [("2026-12-28", RUNS[0].cpu)] * 3
    medians = [{n: t.median for n, t in confirmed(each).items()} for each in (runs, RUNS[:3])]
    assert len(medians[0]) == 4 and medians[0] == medians[1]


def test_runs_pool_alike_one_by_one_and_joined_and_packed(tmp_path):
    for path in FILES:
        one_by_one = imported(tmp_path / "a", path)
    joined = b"".join(path.read_bytes() for path in FILES)
    for name, pack in {"plain": bytes, "xz": lzma.compress, "bz2": bz2.compress}.items():
        (tmp_path / "data").write_bytes(pack(joined))
        output = imported(tmp_path / name, tmp_path / "data")
        assert output.partition("Saved")[0] == one_by_one.partition("Saved")[0]
    assert "unconfirmed" not in one_by_one.lower()
    assert confirmed(machines.load(tmp_path / "a")).keys() == CYCLES.keys()


def test_the_primitives_to_run_again_are_named_as_the_tree_has_them(tmp_path):
    output = imported(tmp_path, FILES[3])
    assert "./do-part crypto_scalarmult curve25519avx24x19limb\n" in output
    row = next(line for line in output.splitlines() if NINE in line)
    assert "unconfirmed" in row and row.split()[1].endswith("?") and row.split()[2].endswith("?")


def test_import_opens_a_bounded_number_of_stored_runs(tmp_path, monkeypatch):
    for second in range(100):
        run = only(RUNS[0], TEN)
        run.date = f"{run.date}T00:{second // 60:02}:{second % 60:02}Z"
        runfile.save(run, tmp_path)
    opened, load = [], runfile.load
    monkeypatch.setattr(runfile, "load", lambda path: opened.append(path) or load(path))
    imported(tmp_path, FILES[1])
    assert len(opened) == 64
    assert len(runfile.load_all(tmp_path)[-1].entries) == 10
