"""`bench` loses no measurement, and does not mind how many runs are stored."""

import errno
import re
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import runs
from scalarbench import runfile
from scalarbench.cli import main
from scalarbench.commands import bench as command
from scalarbench.native import cpu
from scalarbench.pipeline import prepare
from scalarbench.terminal import display
from scalarbench.timing import disturbance, noise, schedule

NAME = "curve25519/portable-radix51"


@pytest.fixture
def bench():
    arguments = ["bench", NAME, "--cc", "gcc", "--cflags", "-O1", "--rounds=1", "--wait=0", "--out"]
    return lambda out: CliRunner().invoke(main, [*arguments, str(out)])


def test_a_folder_that_takes_no_file_is_refused_before_any_work(bench, tmp_path, monkeypatch):
    monkeypatch.delattr(prepare, "prepare")
    # Not even root can make a file there.
    (tmp_path / "runs").symlink_to("/proc")
    result = bench(tmp_path)
    assert result.exit_code == 2 and "cannot write to" in result.output


def test_a_full_disk_costs_neither_the_table_nor_the_run(bench, tmp_path, monkeypatch):
    write = runfile.write_atomically

    def full(path, data):
        if path.is_relative_to(tmp_path / "out"):
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    monkeypatch.setattr(runfile, "write_atomically", full)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = bench(tmp_path / "out")
    assert result.exit_code == 2 and "No space left" in result.output
    assert re.search(rf"{NAME.partition('/')[2]} +\d", result.output)
    spare = Path(result.output.rpartition("The run is in ")[2].strip())
    assert NAME in {entry.name for entry in runfile.load(spare).entries}


@pytest.mark.parametrize("rounds", [0, 1])
def test_an_interrupted_run_prints_and_saves_what_it_has(bench, tmp_path, monkeypatch, rounds):
    left, take = iter(range(rounds)), schedule.Timer._round

    def interrupted(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return take(*arguments)

    monkeypatch.setattr(schedule.Timer, "_round", interrupted)
    result = bench(tmp_path)
    assert result.exit_code == 1 and ("median" in result.output) == bool(rounds)
    assert [run.warnings for run in runfile.load_all(tmp_path)] == [[noise.INTERRUPTED]] * rounds


@pytest.mark.parametrize(("first", "withdrawn"), [(0.7, True), (0.51, False)])
def test_a_first_look_on_a_busy_core_is_withdrawn(tmp_path, monkeypatch, first, withdrawn):
    only, loads = command.choose([NAME], []), [first]
    monkeypatch.setattr(command, "choose", lambda *_: only)
    monkeypatch.setattr(command, "FIRST_LOOK_WAIT", 0)
    monkeypatch.setattr(disturbance.Watch, "probe", property(lambda _: loads[-1]))
    monkeypatch.setattr(display, "timings", lambda *_: loads.append(0.5))
    arguments = ["bench", "--cc=gcc", "--cflags=-O1", "--rounds=1", "--wait=0", "--out"]
    result = CliRunner().invoke(main, [*arguments, str(tmp_path)])
    assert result.exit_code == 0 and ("disregard" in result.output) == withdrawn


def test_only_the_newest_stored_runs_are_opened(bench, tmp_path, monkeypatch):
    stored = [runfile.save(runs.run(day=day, cpu=cpu.name()), tmp_path) for day in range(1, 29)]
    stored[-1].write_text("damaged")
    opened, load = [], runfile.load
    monkeypatch.setattr(runfile, "load", lambda path: opened.append(path) or load(path))
    assert bench(tmp_path).exit_code == 0
    assert opened == stored[:-7:-1]
