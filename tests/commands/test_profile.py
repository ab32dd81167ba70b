import os
import re
import shutil
import subprocess

import pytest

from scalarbench.timing import perf
from support import need, scalarbench

ONE = "curve25519/portable-radix51"


@pytest.fixture
def working_perf(tmp_path):
    need("perf", "addr2line", "gcc")
    trial = ["perf", "record", "-N", "-e", "cpu-clock:u", "-o", tmp_path / "data", "true"]
    if subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("this kernel does not let perf sample")


def fake_perf(folder, script):
    (folder / "perf").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "perf").chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def test_hot_spots_are_in_the_field_code(working_perf):
    done = scalarbench("profile", ONE, "--seconds", 0.2, "--top", 1000)
    assert done.returncode == 0, done.stderr
    assert re.search(r"% +common/field/(parts/)?p25519\w+\.h:\d+ +fe_mul", done.stdout)
    assert ("instructions per cycle" in done.stdout) != ("No hardware counters" in done.stdout)


def test_counted_events_are_for_one_call_less_the_start(working_perf, tmp_path):
    script = f"""
    for calls; do :; done
    case $1 in
    stat) echo "$((900 + 3000 * calls)),,instructions:u,1,100.00,," >&2
          echo "$((700 + 1200 * calls)),,cycles:u,1,100.00,," >&2;;
    *) exec {shutil.which("perf")} $(echo "$@" | sed s/cycles:u/cpu-clock:u/);;
    esac"""
    done = scalarbench("profile", ONE, "--seconds", 0.1, PATH=fake_perf(tmp_path, script))
    assert "3,000 instructions, 1,200 core cycles, 2.50 instructions per cycle" in done.stdout


@pytest.mark.parametrize(
    ("output", "totals"),
    [
        ("<not supported>,,instructions:u,0,100.00,,\n<not supported>,,cycles:u,0,100.00,,", None),
        ("50,,instructions:u,1,100.00,,\n0,,cycles:u,1,100.00,,", None),
        (
            "50,,cpu_core/instructions:u/,1,,\n<not counted>,,cpu_atom/instructions:u/,0,,\n"
            "20,,cpu_core/cycles/u,1,,\n5,,cpu_atom/cycles/u,1,,",
            {"instructions": 50, "cycles": 25},
        ),
    ],
)
def test_absent_dead_and_hybrid_counters(tmp_path, monkeypatch, output, totals):
    monkeypatch.setenv("PATH", fake_perf(tmp_path, f"echo '{output}' >&2"))
    assert perf.count(["true"]) == totals


def test_refusals(tmp_path):
    assert "matches" in scalarbench("profile", "curve25519").stderr
    assert "perf is not installed" in scalarbench("profile", ONE, PATH="").stderr
    need("addr2line", "gcc")
    script = "printf 'Error:\\nAccess is limited.\\nSee perf_event_paranoid\\n' >&2; exit 255"
    done = scalarbench("profile", ONE, PATH=fake_perf(tmp_path, script))
    assert done.returncode == 2
    assert "Access is limited. (it needs sysctl" in done.stderr


def test_a_missing_batch_is_named(working_perf):
    done = scalarbench("profile", ONE, "--batch", 8, "--seconds", 0.1)
    assert done.returncode == 1
    assert done.stdout.endswith("has no operation batch8\n")
