import re
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from scalarbench import paths
from scalarbench.cli import main
from scalarbench.native import catalog, offered
from scalarbench.supercop import tree

ONE = "curve25519/portable-radix51"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def snapshot(root):
    return {p.relative_to(root): p.is_file() and p.read_bytes() for p in root.rglob("*")}


@pytest.fixture
def supercop(tmp_path):
    """The skeleton of a tree, with a curve25519 of its own."""
    root = tmp_path / "a tree"
    theirs = root / "crypto_scalarmult" / "curve25519"
    for name in ("sandy2x", "amd64-51", "s2n", "ref10"):
        (theirs / name).mkdir(parents=True)
        (theirs / name / "api.h").write_text(f"/* {name} */")
    for name in tree.CHECKSUMS:
        shutil.copy(paths.SUITE / "curve25519" / name, theirs)
    (root / "do-part").touch()
    (theirs.parent / "try.c").touch()
    return root


def test_install_adds_every_directory_without_links_and_uninstall_restores_the_tree(supercop):
    before = snapshot(supercop)
    assert run("install", supercop).exit_code == 0
    suite = supercop / "crypto_scalarmult"
    for implementation in catalog.ours():
        for name, data in implementation.files().items():
            assert (suite / implementation.name / name).read_bytes() == data
        assert (suite / implementation.primitive.name / "checksumbig").is_file()
    assert not any(path.is_symlink() for path in supercop.rglob("*"))
    assert before.items() <= snapshot(supercop).items()
    assert run("uninstall", supercop).exit_code == 0
    assert snapshot(supercop) == before


def test_a_second_install_writes_nothing_but_restores_a_deleted_file(supercop):
    run("install", supercop, ONE)
    after = snapshot(supercop)
    assert "Installed 0 " in run("install", supercop, ONE).output
    (supercop / "crypto_scalarmult" / ONE / "smult.c").unlink()
    assert "Installed 1 " in run("install", supercop, ONE).output
    assert snapshot(supercop) == after


def test_split_gives_each_directory_a_primitive_with_checksums(supercop):
    before = snapshot(supercop)
    assert run("install", "--split", "--peers", "--also", "ref10", supercop).exit_code == 0
    added = [p for p in (supercop / "crypto_scalarmult").glob("*/") if p.name != "curve25519"]
    assert len(added) == len(catalog.ours()) + 4
    for primitive in added:
        assert re.fullmatch("[a-z0-9]+", primitive.name)
        assert len(list(primitive.glob("*/api.h"))) == 1
        assert (primitive / "checksumsmall").is_file()
    assert (supercop / "crypto_scalarmult/curve25519amd6451/amd64-51/api.h").is_file()
    run("uninstall", supercop)
    assert snapshot(supercop) == before


@pytest.mark.parametrize("name", ["smult.c", "notes.txt", "common/mine.h"])
def test_a_users_work_in_an_installed_directory_survives(supercop, name):
    run("install", supercop, ONE)
    (supercop / "crypto_scalarmult" / ONE / name).write_text("mine")
    edited = snapshot(supercop)
    for arguments in (["install", supercop, ONE], ["uninstall", supercop]):
        result = run(*arguments)
        assert result.exit_code == 1 and name in result.output
        assert snapshot(supercop) == edited


def test_a_copy_of_our_directory_is_the_users_and_keeps_its_checksums(supercop):
    run("install", supercop, "p261/ref")
    primitive = supercop / "crypto_scalarmult" / "p261"
    shutil.copytree(primitive / "ref", primitive / "mine")
    assert "KEPT p261: it also holds mine" in run("uninstall", supercop).output
    assert {p.name for p in primitive.glob("[!.]*")} == {"mine", *tree.CHECKSUMS, *tree.CREDITS}


def test_the_trees_own_directory_or_primitive_of_the_same_name_is_left_alone(supercop):
    suite = supercop / "crypto_scalarmult"
    (suite / ONE).mkdir()
    (suite / "p261").mkdir()
    (suite / "p261" / "checksumbig").write_text("00")
    before = snapshot(supercop)
    result = run("install", supercop, ONE, "p261/ref")
    assert result.exit_code == 1
    assert "not put there" in result.output and "another function" in result.output
    assert snapshot(supercop) == before


def test_a_primitive_that_the_tree_has_gains_directories_and_nothing_else(supercop):
    theirs = supercop / "crypto_scalarmult" / "nistp521"
    theirs.mkdir()
    (theirs / "description").write_text("theirs")
    before = snapshot(theirs)
    assert run("install", supercop, "nistp521/portable-gs").exit_code == 0
    assert {k: v for k, v in snapshot(theirs).items() if k.parts[0] != "portable-gs"} == before


@pytest.mark.parametrize("pattern", ["link", "mine"])
def test_a_pattern_selects_a_users_directory_by_either_name(pattern, supercop, tmp_path):
    shutil.copytree(paths.SUITE / ONE, tmp_path / "curve25519" / "mine")
    (tmp_path / "link").symlink_to(tmp_path / "curve25519" / "mine")
    assert "Installed 1 " in run("install", supercop, pattern, "--with", tmp_path / "link").output
    assert (supercop / "crypto_scalarmult/curve25519/link/smult.c").is_file()


def test_a_users_own_primitive_is_installed_with_its_checksums(supercop, tmp_path):
    shutil.copytree(paths.SUITE / ONE, tmp_path / "mycurve" / "mine")
    (tmp_path / "mycurve" / "checksumsmall").write_text("00ff\r\n")
    assert run("install", supercop, "mine", "--with", tmp_path / "mycurve" / "mine").exit_code == 0
    installed = supercop / "crypto_scalarmult" / "mycurve"
    assert {p.name for p in installed.glob("[!.]*")} == {"mine", "checksumsmall"}
    assert (installed / "checksumsmall").read_bytes() == b"00ff\n"


@pytest.mark.parametrize("renames", range(4))
def test_an_interrupted_install_can_be_undone_or_finished(supercop, monkeypatch, renames):
    before, rename, left = snapshot(supercop), Path.rename, iter(range(renames))

    def failing(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", failing)
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)  # as after SIGKILL
        assert run("install", "--split", supercop, ONE, "p261/ref").exit_code == 1
    copy = shutil.copytree(supercop, supercop.with_name("copy"))
    assert run("install", "--split", copy, ONE, "p261/ref").exit_code == 0
    assert (copy / "crypto_scalarmult/p261ref/ref/smult.c").is_file()
    for root in (supercop, copy):
        assert run("uninstall", root).exit_code == 0
        assert snapshot(root) == before


def test_a_directory_that_the_suite_has_dropped_is_taken_out(supercop, monkeypatch):
    run("install", supercop, "p261/ref")
    rest = [each for each in catalog.ours() if each.name != "p261/ref"]
    monkeypatch.setattr(catalog, "ours", lambda: rest)
    run("install", supercop, ONE)
    assert not (supercop / "crypto_scalarmult" / "p261").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--peers"], "need --split"),
        (["--split", "--also", "sandy3x"], "no implementation"),
        (["p999"], "nothing matches"),
        (["--table", "hisil-table-9"], "no table matches"),
        (["--table", "longa-table-1"], "times nothing that those tables need"),
    ],
)
def test_a_mistake_changes_nothing(supercop, arguments, message):
    before = snapshot(supercop)
    result = run("install", supercop, *arguments)
    assert result.exit_code == 2 and message in result.output
    assert snapshot(supercop) == before


def added(supercop, operation="crypto_scalarmult"):
    return set(tree.Tree(supercop / operation).installed())


def test_a_table_gets_just_its_directories_and_the_trees_comparators(supercop):
    before = snapshot(supercop)
    assert run("install", supercop, "--table", "goetschmann-figures-4-*").exit_code == 0
    directories = {where.partition("/")[2] for where in added(supercop)} - {""}
    assert directories == {"sandy2x", "amd64-51", "fma-2x2-12limb", "avx2-2x2-10limb"}
    assert "curve25519sandy2x/sandy2x" in added(supercop)
    run("uninstall", supercop)
    assert snapshot(supercop) == before


def test_comparators_under_crypto_dh_are_split_or_raced_whole(supercop):
    for name in ("curve25519/mpfq", "ecfp256e/v01/var"):
        (supercop / "crypto_dh" / name).mkdir(parents=True)
        (supercop / "crypto_dh" / name / "api.h").write_text("#include <gmp.h>")
    (supercop / "crypto_dh/curve25519/checksumsmall").write_text("0123")
    before = snapshot(supercop)
    output = run("install", supercop, "--table", "longa-table-7").output
    assert (supercop / "crypto_dh/curve25519mpfq/checksumsmall").read_text() == "0123\n"
    assert " crypto_dh/curve25519mpfq crypto_dh/ecfp256e; do" in output
    assert "cannot time: " in output and "crypto_dh/gls1271/ref4" in output and "`gmp`" in output
    run("uninstall", supercop)
    assert snapshot(supercop) == before


def test_a_tree_that_is_not_set_up_is_told_which_part_it_lacks(supercop):
    def lacking(*arguments):
        output = run(*arguments, supercop).output
        assert ("subroutines-do-part" in output) == ("not set up" in output)
        return re.findall("`([^`]+)`", output)

    assert lacking("import") == ["init", "crypto_stream chacha20", "crypto_rng chacha20"]
    assert run("import", supercop).exit_code == 1
    for name in ("lib/amd64/libsupercop.a", "security/amd64/c/crypto_stream_chacha20"):
        (offered.workplace(supercop) / name).parent.mkdir(parents=True)
        (offered.workplace(supercop) / name).touch()
    assert lacking("install") == ["crypto_rng chacha20"]
    (offered.workplace(supercop) / "lib/amd64/knownrandombytes.o").touch()
    assert lacking("install") == []


def test_the_printed_line_imports_after_each_call_and_ends_on_the_report(supercop, tmp_path):
    """This do-part replays a real run, and ends with status 1 as the real one may."""
    shutil.copy(Path(__file__).parent / "data/repeats/3.data", supercop / "all")
    script = '#!/bin/sh\nmkdir -p bench/vm; grep " $1 $2/" all >bench/vm/data; exit 1\n'
    (supercop / "do-part").write_text(script)
    (supercop / "do-part").chmod(0o755)
    (out := tmp_path / "my $results").mkdir()
    names = "curve25519/mulx-4limb", "curve25519/avx2-4x1-9limb"
    if any(each.unsupported for each in catalog.select(catalog.ours(), names)):
        pytest.skip("needs AVX2 and ADX")
    line = run("install", supercop, "--split", *names, "--out", out).output.splitlines()[-1]
    done = subprocess.run(line, shell=True, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(list((out / "runs").iterdir())) == 2
    assert "mulx-4limb" in (out / "pages/leaderboards.md").read_text()


@pytest.mark.parametrize("command", ["install", "uninstall", "import"])
def test_another_folder_is_refused_in_one_line(tmp_path, command):
    result = run(command, tmp_path)
    assert result.exit_code == 2
    assert result.output == f"Error: {tmp_path} is not a SUPERCOP tree: it has no do-part\n"
