import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import runs
from scalarbench import paths, runfile, stats
from scalarbench.errors import UserError

# What format version 1 looks like. Every later release must open it.
VERSION_1 = """{"format": "scalarbench-run", "version": 1, "source": "bench",
 "date": "2026-12-25T10:00:00Z", "host": "box", "cpu": "Chip", "architecture": "amd64",
 "counter": {"name": "tsc-scaled", "unit": "cycles", "description": "scaled"}, "commit": "abc",
 "compilers": {"gcc -O3": "gcc 12"}, "probe": 0.48, "warnings": [], "entries": [
 {"name": "curve25519/x", "kind": "implementation", "compiler": "gcc -O3", "status": "ok",
  "detail": "", "constant_time": true, "facts": {"code-bytes": 9}, "checks": {"taint": "pass"},
  "series": {"variable": [{"samples": [10, 20, 30], "scale": 1.5, "disturbed": false},
                          {"samples": [90, 90, 90], "scale": 1.5, "disturbed": true}]}}]}"""


def test_version_1_opens_whole(tmp_path):
    (path := tmp_path / "run.json").write_text(VERSION_1)
    run = runfile.load(path)
    expected = json.loads(VERSION_1) | {"version": 2, "machine": ""}
    expected["entries"][0] |= {"code": "", "caveat": "", "carried": {}}
    assert json.loads(runfile.dumps(run)) == expected
    assert list(stats.summary(run).loc[0, ["q1", "median", "q3"]]) == [22.5, 30, 37.5]


def test_an_unknown_key_is_a_warning_and_a_hidden_file_is_no_run(tmp_path, capsys):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs" / "._a.json").write_bytes(b"\0\5\26\7")
    (tmp_path / "runs" / "a.json").write_text(VERSION_1.replace('"probe"', '"mood": 1, "probe"'))
    assert [run.host for run in runfile.load_all(tmp_path)] == ["box"]
    assert "unknown key mood" in capsys.readouterr().err


def test_the_committed_runs_open():
    assert {run.source for run in runfile.load_all(paths.REFERENCE)} >= {"bench", "check"}


@given(text=st.text())
def test_any_text_survives_and_stays_in_the_folder(tmp_path_factory, text):
    out = tmp_path_factory.mktemp("out")
    run = runs.run(runs.failed(text, text), cpu=f"../{text}")
    assert runfile.save(run, out).parent == out / "runs"
    assert runfile.load_all(out) == [run]


def test_a_name_that_is_not_utf_8_opens_whichever_release_saved_it(tmp_path):
    runfile.save(runs.run(runs.failed(os.fsdecode(b"curve25519/caf\xe9"))), tmp_path)
    (tmp_path / "runs/old.json").write_text(VERSION_1.replace("/x", "/caf\\udce9"))
    names = [run.entries[0].name for run in runfile.load_all(tmp_path)]
    assert names == ["curve25519/caf\\xe9"] * 2


def test_runs_of_one_day_do_not_replace_each_other(tmp_path):
    for median in (100, 200):
        runfile.save(runs.run(runs.timed("curve25519/x", median)), tmp_path)
    assert len(runfile.load_all(tmp_path)) == 2


def test_an_interrupted_save_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    first = runfile.save(runs.run(), tmp_path)

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        runfile.save(runs.run(day=2), tmp_path)
    assert list(first.parent.iterdir()) == [first]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "format version 3"),
        ('"version": 1', '"version": "1"', 'version: should be a valid integer, not "1"'),
        ("scalarbench-run", "other", "not a run file"),
        ("]}}]}", "", "not JSON"),
        ('"cpu": "Chip",', "", "damaged"),
        ('"host": "box"', '"host": null', "host: should be a valid string"),
        ('"scale": 1.5', '"scale": NaN', "damaged"),
        ("[10, 20, 30]", "[]", "damaged"),
        ("[10, 20, 30]", '["10"]', "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, old, new, message):
    (path := tmp_path / "run.json").write_text(VERSION_1.replace(old, new))
    with pytest.raises(UserError, match=message):
        runfile.load(path)
