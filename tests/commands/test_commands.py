"""`list`, `check` and `bench` as a user runs them."""

import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from planted import plant
from scalarbench import paths, runfile, stats
from scalarbench.errors import UserError
from scalarbench.native import cache, catalog, cpu, identity, toolchain
from scalarbench.pipeline import prepare
from support import need, scalarbench

GOOD = "curve25519/portable-radix51"
QUICK = ("--cc", "gcc", "--cflags", "-O1")


def test_list_shows_every_directory():
    done = scalarbench("list")
    rows = {line.split()[0]: line for line in done.stdout.splitlines() if "/" in line}
    assert {each.name for each in catalog.ours()} <= set(rows)
    assert " yes " in rows[GOOD]
    assert "variable-time" in rows["ted256189/amd64-wnaf"]
    assert "AVX2" in rows["curve25519/avx2-4x1-9limb"]


@pytest.mark.parametrize(
    ("pattern", "present", "absent"),
    [
        ("p261", "p261/ref", "p261k/ref"),
        ("avx2", "curve25519/avx2-4x1-9limb", GOOD),
        ("p261*/ref", "p261k/ref", "p2519/ref"),
        (f"crypto_scalarmult/{GOOD}/", GOOD, f"{GOOD}-gs"),
    ],
)
def test_patterns(pattern, present, absent):
    names = [each.name for each in catalog.select(catalog.ours(), [pattern])]
    assert present in names
    assert absent not in names


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "curve25518"], "nothing matches 'curve25518'"),
        (["bench", GOOD, "--cc", "no-such-cc"], "compiler 'no-such-cc' not found"),
        (["check", GOOD, "--cflags", "-fno-such-flag"], "does not work with these flags"),
        (["check", GOOD, "--cflags", "'-O2"], "--cflags"),
        (["check", "--with", paths.COMMON], "it has no api.h"),
        (["check", GOOD, "--vectors", paths.ROOT / "Makefile"], "it is not JSON"),
        (["check", GOOD, "--vectors", "absent.json"], "No such file"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    done = scalarbench(*arguments)
    assert done.returncode == 2
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_bench_times_what_is_right_and_names_the_rest(tmp_path):
    faults = {
        "broken": ({"top": "#error planted"}, "does not compile: smult.c:"),
        "crashing": ({"before": "*(volatile int *)8 = 0;"}, "crashes: Segmentation fault"),
        "hanging": ({"before": "for (volatile int i = 1; i;) {}"}, "hangs: no answer within 5 s"),
        "wrong": ({}, "wrong answer"),
        # As sandy2x does, this one reads the top bit of the point.
        "lax [b]": ({"on": GOOD, "before": "u8 top = p[31] >> 7;", "after": "q[0] ^= top;"}, None),
    }
    arguments = []
    for name, (code, _) in faults.items():
        folder = plant(tmp_path / name, **code)
        arguments += ["--with", folder.rename(folder.with_name(name))]
    out = tmp_path / "out"
    done = scalarbench(
        "bench",
        GOOD,
        *QUICK,
        *arguments,
        "--rounds=2",
        "--wait=0",
        "--out",
        out,
        SCALARBENCH_TIMEOUT="5",
    )
    assert done.returncode == 1
    for name, (_, cause) in faults.items():
        verdict = f"FAILED curve25519/{name} [gcc -O1]: {cause}"
        assert (verdict if cause else f"DEVIATES curve25519/{name}") in done.stdout
    assert "does not ignore the point's top bits" in done.stdout

    (run,) = runfile.load_all(out)
    timed = set(stats.summary(run)["name"]) - {each.name for each in catalog.peers()}
    assert {name for name in timed if name.startswith("curve")} == {GOOD, "curve25519/lax [b]"}
    assert all(not entry.series for entry in run.entries if entry.status == "failed")
    assert (run.cpu, run.counter.unit) == (cpu.name(), "cycles")
    assert run.counter.description in done.stdout


def test_our_own_directory_may_not_deviate(tmp_path):
    folder = plant(tmp_path, on=GOOD, before="u8 top = p[31] >> 7;", after="q[0] ^= top;")
    ours = catalog.Implementation("x/y", catalog.PRIMITIVES["curve25519"], folder, "implementation")
    (outcome,) = prepare.prepare([ours], toolchain.settings(["gcc"], ["-O1"]))
    assert (outcome.entries[0].status, outcome.subject) == ("failed", None)


def test_code_for_another_machine_is_no_error(tmp_path):
    folder = plant(tmp_path, top="#error unreachable", files={"architectures": "sparcv9\r\n"})
    done = scalarbench("check", "planted", *QUICK, "--with", folder)
    assert (done.returncode, done.stdout) == (0, "not run curve25519/planted: needs sparcv9\n")


def test_an_absent_feature_is_named(monkeypatch):
    monkeypatch.setattr(cpu, "features", lambda: {"avx2"})
    assert cpu.lacks((), ("avx2", "avx512f", "avx512vl")) == "needs AVX-512"
    assert cpu.lacks((), ("avx2",)) == ""


def test_a_changed_header_is_rebuilt(tmp_path):
    folder = tmp_path / "mine"
    shutil.copytree(paths.SUITE / GOOD, folder)
    assert scalarbench("check", "mine", *QUICK, "--with", folder).returncode == 0
    header = folder / "common" / "params" / "curve25519.h"
    header.write_text(header.read_text().replace("486662", "486666"))
    assert "wrong answer" in scalarbench("check", "mine", *QUICK, "--with", folder).stdout


def test_vector_files_are_used(tmp_path):
    case = {
        "scalar": "09" + "00" * 31,
        "point": "09" + "00" * 31,
        "returns": 0,
        "result": "00" * 32,
    }
    path = tmp_path / "wrong.json"
    path.write_text(json.dumps({"primitive": "curve25519", "cases": [case]}))
    done = scalarbench("check", GOOD, *QUICK, "--vectors", path)
    assert done.returncode == 1
    assert "wrong.json case 0" in done.stdout


def test_all_flags_are_supercops_eight():
    need("gcc", "clang")
    labels = [setting.label for setting in toolchain.settings(all_flags=True)]
    assert len(labels) == 8
    assert {"gcc -march=native -mtune=native -Os", "clang -march=native -O"} <= set(labels)


def test_a_kernel_is_timed_again_by_the_name_that_a_warning_gives(tmp_path):
    name = "field/p2213/portable-gs/square-latency"
    done = scalarbench("bench", name, "--cc=gcc", "--rounds=1", "--wait=0", "--out", tmp_path)
    assert done.returncode == 0 and name in done.stdout


def test_a_second_bench_adds_to_the_first_until_the_code_changes(tmp_path):
    folder = plant(tmp_path / "a", on=GOOD, top='#include "extra.h"')
    (tmp_path / "extra.h").write_text("")

    def bench(*more):
        flags = f"--cflags=-O1 -I{tmp_path}"
        options = ("--cc=gcc", flags, "--rounds=1", "--wait=0", "--out", tmp_path, *more)
        saved = scalarbench("bench", "planted", "--with", folder, *options).stdout
        run = runfile.load(Path(saved.rpartition("Saved ")[2].splitlines()[0]))
        return run, next(entry for entry in run.entries if entry.kind == "foreign")

    # On a busy machine the first run has no good round, so it is given some.
    first, entry = bench()
    entry.series["variable"], first.probe = [runfile.Round([12345] * 3)] * 3, 1e-9
    shutil.rmtree(tmp_path / "runs")
    runfile.save(first, tmp_path)
    _, again = bench()
    assert (again.series["variable"], again.carried["variable"]) == (entry.series["variable"], 3)
    assert bench("--fresh")[1].carried == {}
    (tmp_path / "extra.h").write_text("/* edited */")
    _, edited = bench()
    assert edited.code not in ("", entry.code) and edited.carried == {}


def test_a_digest_does_not_depend_on_the_compiler():
    need("gcc", "clang")
    [ours] = catalog.select(catalog.ours(), [GOOD])
    built = {identity.built(ours, setting) for setting in toolchain.settings([], ["-O1"])}
    assert built == {identity.code(ours)}


def test_a_compiler_may_have_a_launcher():
    done = scalarbench("check", GOOD, "--cc", "env gcc", "--cflags", "-O1")
    assert done.stdout == f"ok {GOOD} [env gcc -O1]\n"


def test_a_default_compiler_that_does_not_work_is_left_out(tmp_path):
    (tmp_path / "clang").write_text("#!/bin/sh\necho broken >&2; exit 1")
    (tmp_path / "clang").chmod(0o755)
    done = scalarbench("check", GOOD, "--cflags=-O1", PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert done.stdout == f"ok {GOOD} [gcc -O1]\n" and "clang is left out" in done.stderr


def test_a_cache_that_cannot_be_used_is_named_and_no_directory_is_blamed(tmp_path, monkeypatch):
    (full := tmp_path / "full").write_text(
        '#!/bin/sh\ncase "$*" in *" -c "*) echo No space left on device >&2; exit 1; esac\ngcc "$@"'
    )
    full.chmod(0o755)
    done = scalarbench("check", GOOD, "--cc", full, "--cflags=-O1")
    assert done.returncode == 2 and "No space left" in done.stderr
    assert "SCALARBENCH_CACHE" in done.stderr and "FAILED" not in done.stdout
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=os.ST_NOEXEC))
    with pytest.raises(UserError, match="noexec; SCALARBENCH_CACHE"):
        cache.entry([b"any"], lambda _: cache.Inputs())
