"""The built library under the deep checks, and as rows of `check` and `bench`."""

import platform
import re
import shutil
import time

import pytest

import libdriver
from libdriver import CURVES, LEVELS
from planted import path_without, verdict_of
from scalarbench.checks.deep import matrix
from scalarbench.checks.deep.candidate import Candidate
from scalarbench.native import binutils, cpu, library, toolchain
from support import need, scalarbench


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these checks are for x86-64")
@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("level", LEVELS)
def test_each_level_keeps_the_callers_state_and_passes_valgrind_where_it_can_run(
    name, level, monkeypatch
):
    # The compiler's level would change only the adapter.
    monkeypatch.setattr(toolchain, "LEVELS", ("-O2",))
    row = library.adapted(CURVES[name], libdriver.installed(), list(LEVELS).index(level))
    row.variant["features"] = list(LEVELS[level]) if libdriver.is_emulated(level) else []
    candidate = Candidate(row, toolchain.settings(["gcc"], ["-O2"]))
    assert candidate.timed[0].program().run("library").decode().strip() == level
    checks = ["abi"] + ([] if candidate.emulated else ["rounding", "buffers", "stack"])
    if level != "ifma" and not candidate.emulated:
        need("valgrind")
        checks.append("taint")
    assert {matrix.verdict(check, candidate) for check in checks} == {"pass"}
    # What the manual tells callers to allow.
    assert candidate.facts.get("stack-bytes", 0) < 64 << 10
    kibibytes = 96 if CURVES[name].encoding == "sec1" else 64
    assert candidate.facts.get("batch-stack-bytes", 0) < kibibytes << 10


@pytest.mark.skipif(platform.machine() != "x86_64", reason="this check is for x86-64")
@pytest.mark.parametrize(
    ("file", "after", "condition"),
    [
        ("sec1.c", "if (length == ENCODED) decode_point(point, p);", "length == ENCODED && *n"),
        ("sec1.c", "if (length == ENCODED) decode_point(point, p);", "n == x + COORDINATE && *n"),
        ("sec1.c", "decompress(point + COORDINATE, point, p[0] & 1);", "point[COORDINATE]"),
        ("sec1.c", "n + (first + i) * SCALAR_BYTES);", "first && *n"),
        ("sec1.c", "(void)p, (void)count;", "(uintptr_t)n % 8 && q != n && *n"),
        ("sec1.c", "decode_scalar(k, drawn);", "count == 1 && *drawn"),
        ("curve.c", "secret_key, drawn, DRAWS);", "*secret_key"),
    ],
)
def test_trace_finds_a_leak_in_any_public_function(file, after, condition, tmp_path, monkeypatch):
    leak = f'if ({condition} == 7) __asm__ volatile("pause");'
    found, line = traced_with(leak, file, after, tmp_path, monkeypatch)
    assert re.match(rf"fail: a branch depends .*\({file}:{line}\)", found)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="this check is for x86-64")
def test_trace_follows_the_shared_library_and_no_other_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(libdriver.installed() / "lib"))
    leak = '\n#ifdef EXPORTS\nif (*drawn == 7) __asm__ volatile("pause");\n#endif\n'
    found, line = traced_with(leak, "curve.c", "secret_key, drawn, DRAWS);", tmp_path, monkeypatch)
    assert re.match(rf"fail: a branch depends .*\(curve.c:{line + 2}\).*shared", found)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="this check is for x86-64")
@pytest.mark.parametrize(("first", "then"), [("AVX2", "PORTABLE"), ("PORTABLE", "IFMA")])
def test_trace_follows_what_a_keypair_leaves_for_another_level(first, then, tmp_path, monkeypatch):
    leak = "static volatile int made; int level = scalarmult_level();"
    leak += f'if (made && level == SCALARMULT_{then} && *drawn == 7) __asm__ volatile("pause");'
    leak += f"made = level == SCALARMULT_{first};"
    found, _ = traced_with(leak, "curve.c", "secret_key, drawn, DRAWS);", tmp_path, monkeypatch)
    assert found.startswith("fail: a branch depends on a secret")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="this check is for x86-64")
def test_trace_follows_the_path_of_a_cpu_without_avx512(tmp_path, monkeypatch):
    if "avx512f" in cpu.features():
        pytest.skip("this CPU has AVX-512")
    leak = 'if (!(machine & HAS_ZMM) && *n == 7) __asm__ volatile("pause");'
    found, line = traced_with(leak, "call.c", "probe(entry.stack_bytes);", tmp_path, monkeypatch)
    assert re.match(rf"fail: a branch depends .*\(call.c:{line}\)", found)


def test_the_library_is_built_again_when_a_header_outside_changes(tmp_path, monkeypatch):
    header = tmp_path / "outside.h"
    edited(f'\n#include "{header}"\n', "call.c", '#include "internal.h"', tmp_path, monkeypatch)
    for name in ("first_symbol", "second_symbol"):
        header.write_text(f'__asm__(".globl {name}; {name} = 1");')
        time.sleep(0.03)
        prefix = library.install("gcc", [CURVES["x25519"]])
        assert name in binutils.output("nm", prefix / "lib/libscalarmult.a")
    assert library.install("gcc", [CURVES["x25519"]]) == prefix


def edited(code, file, after, tmp_path, monkeypatch):
    """Puts a copy of the library with more code in its place, and returns the line of that code."""
    need("cmake", "make", "gcc")
    (tmp_path / "crypto_scalarmult").symlink_to(library.SOURCE.parent / "crypto_scalarmult")
    monkeypatch.setattr(library, "SOURCE", shutil.copytree(library.SOURCE, tmp_path / "lib"))
    text = (path := library.SOURCE / "src" / file).read_text()
    path.write_text(text.replace(after, after + code))
    return 1 + text[: text.index(after) + len(after)].count("\n")


def traced_with(*edit):
    """The verdict on P-256 after that edit, and its line."""
    line = edited(*edit)
    [row] = [row for row in library.rows() if row.primitive.name == "nistp256"]
    return verdict_of("trace", row), line


def test_check_verifies_the_librarys_row_under_the_first_compiler_alone():
    need("cmake", "make", "gcc", "clang")
    done = scalarbench("check", "curve25519/libscalarmult")
    assert done.returncode == 0
    assert "ok curve25519/libscalarmult [gcc" in done.stdout and "clang" not in done.stdout


def test_a_library_that_does_not_build_fails_with_the_cause(tmp_path):
    need("cmake", "make", "gcc")
    cc = tmp_path / "cc"
    cc.write_text('#!/bin/sh\nexec gcc -Dscalarmult_cap_level=1 "$@"\n')
    cc.chmod(0o755)
    done = scalarbench("check", "--only=trace", f"--cc={cc}", "curve25519/libscalarmult")
    assert done.returncode == 1 and "does not compile" in done.stdout


def test_without_cmake_only_the_librarys_row_is_missing(tmp_path):
    arguments = ("check", "--cc=gcc", "curve25519/libscalarmult", "curve25519/portable-radix51")
    done = scalarbench(*arguments, PATH=path_without("cmake", tmp_path))
    assert done.returncode == 0
    assert "ok curve25519/portable-radix51" in done.stdout and "needs cmake" in done.stdout
