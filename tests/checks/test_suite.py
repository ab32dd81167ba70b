"""Every implementation and kernel, found by discovery, is right and compiles without a warning."""

import os
from pathlib import Path

import pytest

from scalarbench.kernels import kernel
from scalarbench.native import build, catalog, toolchain
from scalarbench.pipeline import prepare
from scalarbench.spec import model, vectors
from support import need

# Folders of further vector files, separated as in PATH and searched recursively.
FOLDER = os.environ.get("SCALARBENCH_VECTORS", "")
FOLDERS = [Path(folder) for folder in FOLDER.split(os.pathsep) if folder]
VECTORS = [vectors.load(path) for folder in FOLDERS for path in sorted(folder.rglob("*.json"))]
KERNELS = kernel.discover()


def must_be_right(target, setting):
    entries = prepare.prepare_one(target, setting, VECTORS, "if needed").entries
    if entries[0].status == "unsupported":
        pytest.skip(entries[0].detail)
    assert [(entry.name, entry.detail) for entry in entries if entry.status != "ok"] == []


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("target", catalog.ours(), ids=lambda target: target.name)
def test_a_directory_is_right_and_compiles_cleanly(target, cc):
    need(cc)
    must_be_right(target, setting := toolchain.native(cc))
    assert target.unsupported or build.library(target, setting).messages == ""


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("target", KERNELS, ids=lambda target: target.name)
def test_kernels_are_right_and_compile_cleanly_as_bench_builds_them(target, cc):
    need(cc)
    must_be_right(target, setting := toolchain.limited(cc, target.features))
    assert target.unsupported or target.compile(setting).messages == ""


@pytest.mark.parametrize("implementation", catalog.ours(), ids=lambda each: each.name)
def test_directory_follows_the_conventions(implementation):
    assert os.readlink(implementation.path / "common") == "../../common"
    assert {"summary", "shape", "limbs", "features"} <= set(implementation.variant)
    assert implementation.constant_time == (not implementation.name.endswith("wnaf"))
    assert not implementation.features or implementation.architectures == ("amd64",)


def test_every_shared_file_is_used():
    used = {name for each in catalog.ours() for name in each.files()}
    for each in kernel.discover():
        used |= set(each.files())
    library = (catalog.paths.ROOT / "lib" / "src").glob("*.c")
    used |= set(catalog.with_common({path.name: path.read_bytes() for path in library}))
    shared = catalog.paths.COMMON.rglob("*.*")
    assert {path.relative_to(catalog.paths.SUITE).as_posix() for path in shared} <= used


@pytest.mark.skipif(not FOLDER, reason="SCALARBENCH_VECTORS names no folder of vector files")
def test_model_agrees_with_the_vector_files():
    assert VECTORS
    for each in VECTORS:
        for case in each.cases[:60]:
            point = case.point or each.primitive.base
            returns, result = model.scalarmult(each.primitive, case.scalar, point)
            assert (returns, result[: len(case.result)]) == (case.returns, case.result), case.label
