"""The set-up script, and the package outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from scalarbench import paths
from scalarbench.native import catalog

PYTHON = '[ "$1" = -c ] || { mkdir -p .venv/bin && ln -s ../../bin/pip .venv/bin; }'
FAKES = {
    "id": "echo 1000",
    "dpkg-query": "echo install ok installed",
    "gnuplot": "",
    "pip": "",
    "python3": PYTHON,
}


def test_a_wheel_made_from_the_sdist_benches_elsewhere(tmp_path):
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, paths.ROOT]
    subprocess.run(command, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")

    def run(*arguments):
        command, environment = [sys.executable, "-m", "scalarbench"], {"PYTHONPATH": str(site)}
        return subprocess.run(
            [*command, *arguments],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    assert "p261/ref" in run("list")
    run("bench", "curve25519/portable-radix51", "--cc", "gcc", "--rounds", "1", "--report")
    assert "portable-radix51" in (tmp_path / "results" / "pages" / "leaderboards.md").read_text()
    packed = site / "scalarbench" / "data" / "crypto_scalarmult"
    for each in catalog.ours():
        for name, data in each.files().items():
            assert (packed / ("" if "/" in name else each.name) / name).read_bytes() == data


def setup(tmp_path, target, fakes, **environment):
    """Runs a copy of the script, with these shell scripts as its only tools but the basic ones."""
    (tmp_path / "scripts").mkdir()
    shutil.copy(paths.ROOT / "scripts" / "setup", tmp_path / "scripts")
    (tmp_path / "pyproject.toml").touch()
    (tools := tmp_path / "bin").mkdir()
    for name in ("dirname", "grep", "find", "touch", "mkdir", "ln"):
        (tools / name).symlink_to(shutil.which(name))
    for name, body in (FAKES | fakes).items():
        (tools / name).write_text(f"#!/bin/sh\n{body}\n")
        (tools / name).chmod(0o755)
    command = [tmp_path / "scripts" / "setup", target]
    environment["PATH"] = str(tools)
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def lacking(*packages):
    pattern = "|".join(f"*\\ {package}" for package in packages)
    return f'case "$*" in {pattern}) exit 1;; *) echo install ok installed;; esac'


def test_setup_without_root_prints_the_install_line_and_goes_on(tmp_path):
    done = setup(tmp_path, "bench", {"dpkg-query": lacking("clang", "gnuplot-nox")})
    assert done.returncode == 0
    assert done.stderr.endswith("apt-get install -y --no-remove --no-install-recommends clang\n")


def test_setup_goes_on_without_intels_library(tmp_path):
    done = setup(tmp_path, "bench", {"pip": 'case "$*" in *peers*) exit 1;; esac'})
    assert done.returncode == 0 and "without Intel's library" in done.stderr
    assert (tmp_path / ".venv" / "ready-bench").exists()


@pytest.mark.parametrize("has_clang_19", [False, True])
def test_setup_leaves_out_a_package_that_would_remove_another(tmp_path, has_clang_19):
    apt = """[ "$1" = update ] && exit
    case "$*" in
      *--no-remove*aarch64*) exit 100;;
      *aarch64*) echo removed gcc-multilib >>log;;
      *) shift 5; echo "$*" >>log;;
    esac"""
    fakes = {
        "id": "echo 0",
        "apt-get": apt,
        "apt-cache": "echo Version: 19" if has_clang_19 else "exit 100",
        "dpkg-query": lacking("valgrind", "gcc-aarch64-linux-gnu", "clang-19"),
    }
    done = setup(tmp_path, "test", fakes)
    assert (done.returncode, done.stderr) == (0, "Going on without gcc-aarch64-linux-gnu.\n")
    assert (tmp_path / "log").read_text().split() == ["valgrind", *["clang-19"] * has_clang_19]


@pytest.mark.parametrize(
    ("name", "environment", "status"),
    [("python3.12", {}, 0), ("mine", {"PYTHON": "mine"}, 0), ("mine", {}, 1)],
)
def test_setup_finds_a_recent_python_or_asks_for_one(tmp_path, name, environment, status):
    done = setup(tmp_path, "bench", {"python3": "exit 1", name: PYTHON}, **environment)
    assert done.returncode == status
    assert ("PYTHON=" in done.stderr) == bool(status)
    assert (tmp_path / ".venv" / "ready-bench").exists() != bool(status)
