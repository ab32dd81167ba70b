"""Our flags against SUPERCOP's."""

import dataclasses
import subprocess

import pytest

from scalarbench.native import build, catalog, toolchain
from support import need


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("name", ["curve25519/portable-radix51", "p261k/avx2-4x1-10limb"])
def test_less_debugging_information_leaves_the_machine_code_as_supercop_has_it(cc, name):
    need(cc, "objdump")
    (directory,) = catalog.select(catalog.ours(), [name])[:1]
    if directory.unsupported:
        pytest.skip(directory.unsupported)
    ours = toolchain.native(cc)
    theirs = dataclasses.replace(ours, flags=(*ours.flags, "-g2"))
    (lean,), (full,) = (build.library(directory, setting).objects for setting in (ours, theirs))

    def code(path):
        return subprocess.check_output(["objdump", "-dr", path.name], cwd=path.parent)

    assert lean.stat().st_size < full.stat().st_size and code(lean) == code(full)
