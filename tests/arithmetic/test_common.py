"""The rules of common/: the order of includes, and whole interfaces."""

import functools
import itertools
import re
import subprocess

import pytest

import clibrary
from scalarbench import paths
from scalarbench.native import catalog
from support import need

pytestmark = clibrary.amd64

OURS = catalog.ours()
INCLUDE = re.compile(r'#include "common/')
GUARD = re.compile(r'(#error "|NEEDS\(\w+, ")(include|define) ')
# Reading <immintrin.h> takes most of a compiler's time. No guard needs what it declares.
WITHOUT_INTRINSICS = "-D_IMMINTRIN_H_INCLUDED"


def each(directories):
    return pytest.mark.parametrize("directory", directories, ids=lambda found: found.name)


def text_of(directory):
    return (directory.path / "smult.c").read_text()


@pytest.fixture(scope="module")
def precompiled(tmp_path_factory):
    """From a set of flags to those that read <immintrin.h> precompiled, which is much faster."""
    need("gcc")

    @functools.cache
    def flags(*features):
        if not any(feature.startswith("-mavx") for feature in features):
            return features
        header = tmp_path_factory.mktemp("precompiled") / "intrinsics.h"
        header.write_text("#include <immintrin.h>\n")
        subprocess.run(["gcc", "-fPIC", *features, header], check=True)
        return (*features, "-include", str(header))

    return flags


def features_of(directory):
    return [f"-m{feature}" for feature in directory.features]


def compiler(source, *flags):
    need("gcc")
    folders = [f"-I{paths.SUITE}", f"-I{paths.PACKAGE / 'kernels'}"]
    command = [
        "gcc",
        "-fPIC",
        "-DCRYPTO_NAMESPACE(name)=ours_##name",
        *folders,
        *flags,
        "-x",
        "c",
        "-",
    ]
    return subprocess.run(command, input=source, text=True, capture_output=True)


def first_error(source, *flags):
    """The compiler's message with the line that it quotes, or "" if it accepts the source."""
    strict = ["-Wfatal-errors", "-Werror=implicit-function-declaration"]
    done = compiler(source, "-fsyntax-only", *strict, *flags)
    return done.stderr if done.returncode else ""


def code(source, *flags):
    """The preprocessed lines. Their order matters only where the compiler would object."""
    return sorted(compiler(source, "-E", "-P", WITHOUT_INTRINSICS, *flags).stdout.split("\n"))


def is_optional(line):
    """Without this include, the directory is a whole one that uses another method, or
    makes no batches of exchanges."""
    files = catalog.with_common({"smult.c": line.encode()}).values()
    return any(re.search(rb"#define FIXED_BASE|\nint CRYPTO_NAMESPACE\(batch", x) for x in files)


def mistakes(source):
    """Each include dropped, but for the entry points, and each exchanged with the next."""
    lines = source.splitlines(keepends=True)
    includes = [i for i, line in enumerate(lines) if INCLUDE.match(line)]
    for i, j in itertools.pairwise(includes):
        dropped = "".join(lines[:i] + lines[i + 1 :])
        yield f"without {lines[i]}", dropped, is_optional(lines[i])
        swapped = list(lines)
        swapped[i], swapped[j] = lines[j], lines[i]
        yield f"too late: {lines[i]}", "".join(swapped), False


@each(OURS)
def test_a_missing_or_misplaced_include_meets_a_guard_or_changes_nothing(directory, precompiled):
    source, features = text_of(directory), features_of(directory)
    unguarded = {}
    for mistake, changed, may_differ in mistakes(source):
        if error := first_error(changed, *precompiled(*features)):
            if not GUARD.search(error):
                unguarded[mistake] = error
        elif not may_differ and code(changed, *features) != code(source, *features):
            unguarded[mistake] = "compiles to other code"
    assert not unguarded, "".join(f"\n{mistake}{error}" for mistake, error in unguarded.items())


def prototypes(interface):
    text = (paths.COMMON / "interface" / interface).read_text()
    return set(re.findall(r"^PROTOTYPE [^(]*?(\w+)\(", text, re.MULTILINE))


@each(OURS)
def test_a_field_declares_an_interface_and_defines_all_of_it(directory):
    text = compiler(text_of(directory), "-E", "-P", WITHOUT_INTRINSICS, *features_of(directory))
    heads = re.findall(r"^static __attribute__\(\(unused\)\) [^(]*?(\w+)\(", text.stdout, re.M)
    defined = re.findall(r"(\w+)\([^(){};]*\) *\{", text.stdout)
    assert set(heads) - set(defined) == set()
    interfaces = [file.name for file in (paths.COMMON / "interface").iterdir()]
    assert set(heads) & set().union(*map(prototypes, interfaces))


def test_a_program_may_bring_its_own_field_and_its_own_ladder():
    curve, entry = '#include "common/params/p261.h"', '#include "common/curve/xonly.h"'
    field = (paths.COMMON / "field/reference.h").read_text()
    field = re.sub(r".*(interface/|#pragma once).*", "", field)
    ladder = """#include "common/field/reference.h"
        void ladder(number *x, number *z, const u8 *k, const number *x1) {}"""
    for own in (f'{field}\n#include "common/curve/rfc7748.h"', ladder):
        assert first_error(f"{curve}\n{own}\n{entry}", f"-I{paths.COMMON / 'field'}") == ""


@each([found for found in OURS if not found.architectures])
def test_portable_code_builds_without_a_128_bit_type_or_says_why_not(directory):
    error = first_error(text_of(directory), "-U__SIZEOF_INT128__", "-D__int128=missing")
    assert (error == "") if "WORD_32" in text_of(directory) else re.search("#error.*128", error)
