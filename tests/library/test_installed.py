"""The installed library, as other programs build against it and use it."""

import ctypes
import functools
import operator
import os
import platform
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import libdriver
from libdriver import CURVES, LEVELS, from_the_page
from scalarbench.native import cpu, library
from support import need

HERE = Path(__file__).parent
OPENSSL = {
    "x25519": ["-algorithm", "X25519"],
    "x448": ["-algorithm", "X448"],
    **{
        f"p{bits}": ["-algorithm", "EC", "-pkeyopt", f"ec_paramgen_curve:P-{bits}"]
        for bits in (256, 384, 521)
    },
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """A copy, so that any path from the build's time is wrong."""
    target = tmp_path_factory.mktemp("moved") / "prefix"
    return shutil.copytree(libdriver.installed(), target, symlinks=True)


@pytest.fixture
def lib(prefix):
    loaded = ctypes.CDLL(prefix / "lib/libscalarmult.so.0")
    loaded.scalarmult_level_name.restype = ctypes.c_char_p
    yield loaded
    loaded.scalarmult_cap_level(2)


@pytest.fixture
def run(prefix, tmp_path):
    """Runs a command in an empty folder, with the prefix on the usual search paths."""
    search = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}

    def command(*words):
        environment = os.environ | search | {"CMAKE_PREFIX_PATH": prefix}
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    return command


def levels_here():
    return [name for name, features in LEVELS.items() if not cpu.lacks((), features)]


def test_the_pages_example_builds_with_pkg_config_alone_and_takes_the_best_level(run, tmp_path):
    need("pkg-config")
    (tmp_path / "exchange.c").write_text(from_the_page("c"))
    said = run("sh", "-c", from_the_page("sh", "exchange.c"))
    assert said.decode() == f"Both sides agree, at the level {levels_here()[-1]}.\n"
    assert b"[libscalarmult.so.0]" in run("readelf", "-d", "exchange")


def test_the_pages_python_runs(run):
    assert re.fullmatch(rb"[0-9a-f]{64}\n", run(sys.executable, "-c", from_the_page("python")))


def test_the_cmake_package_gives_both_libraries(run, tmp_path):
    (tmp_path / "exchange.c").write_text(from_the_page("c"))
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.18)
        project(user C)
        find_package(scalarmult 0.1 REQUIRED)
        foreach(library scalarmult scalarmult_static)
          add_executable(${library}_user exchange.c)
          target_link_libraries(${library}_user scalarmult::${library})
        endforeach()
    """)
    run("cmake", ".")
    run("cmake", "--build", ".")
    assert run("./scalarmult_user") == run("./scalarmult_static_user") != b""
    assert b"libscalarmult" not in run("readelf", "-d", "scalarmult_static_user")


@pytest.mark.parametrize("compiler", [("gcc", "-xc", "-std=c99"), ("g++", "-xc++", "-std=c++98")])
def test_the_header_is_strict_c99_and_cpp(compiler, prefix, run, tmp_path):
    need(compiler[0])
    (tmp_path / "a").write_text("#include <scalarmult.h>\nint main(void){scalarmult_level();}\n")
    strict = ("-pedantic-errors", "-Wall", "-Wextra", "-Werror")
    run(*compiler, *strict, f"-I{prefix}/include", "a", f"-L{prefix}/lib", "-lscalarmult")


def test_only_the_shared_library_exports_and_just_the_headers_functions(prefix, run):
    declared = set(
        re.findall(r"int (scalarmult_\w+)\(", (prefix / "include/scalarmult.h").read_text())
    )
    archive = prefix / "lib/libscalarmult.a"
    run("gcc", "-shared", "-Wl,--whole-archive", archive, "-Wl,--no-whole-archive", "-o", "user.so")
    for shared, exported in [
        (prefix / "lib/libscalarmult.so", declared | {"scalarmult_level_name"}),
        (prefix / "lib/ossl-modules/scalarmult.so", {"OSSL_provider_init"}),
        ("user.so", set()),
    ]:
        assert set(run("nm", "-Dj", "--defined-only", shared).decode().split()) == exported
    names = run("nm", "-gj", "--defined-only", archive).split()
    assert all(name.startswith(b"scalarmult_") for name in names)


def test_the_archive_can_be_unpacked(prefix, run, tmp_path):
    archive = prefix / "lib/libscalarmult.a"
    run("ar", "x", archive)
    assert len(list(tmp_path.iterdir())) == len(run("ar", "t", archive).split()) > 30


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_an_ignored_result_or_a_null_pointer_draws_a_warning(cc, prefix, tmp_path):
    need(cc)
    header = (prefix / "include/scalarmult.h").read_text()
    calls = {
        name: ",".join("0" for _ in parameters.split(","))
        for name, parameters in re.findall(r"(scalarmult_[xp]\d\w+)\(([^)]*)\)", header)
    }
    body = "".join(f"{name}({arguments});\n" for name, arguments in calls.items())
    (tmp_path / "a.c").write_text(f"#include <scalarmult.h>\nvoid f(void) {{\n{body}}}\n")
    command = [cc, "-Wall", "-c", f"-I{prefix}/include", "a.c"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert len(calls) == 28
    for line, name in enumerate(calls, start=3):
        warnings = set(re.findall(rf"a.c:{line}:.*\[-W([a-z-]+)\]", said))
        assert warnings == {"unused-result"} | (set() if "batch" in name else {"nonnull"}), name


@pytest.mark.parametrize("name", CURVES)
def test_a_keypair_is_new_and_belongs_together(name, lib):
    curve, secrets = CURVES[name], set()
    public = ctypes.create_string_buffer(libdriver.point_bytes(curve))
    secret = ctypes.create_string_buffer(curve.primitive.scalar_bytes)
    for _ in range(64):
        assert lib[f"scalarmult_{name}_keypair"](public, secret) == 0
        secrets.add(int.from_bytes(secret.raw))
    assert libdriver.expected(curve, secret.raw) == (0, public.raw)
    bits = curve.primitive.r.bit_length() if curve.encoding == "sec1" else 8 * len(secret)
    assert len(secrets) == 64 and functools.reduce(operator.or_, secrets) == 2**bits - 1


@pytest.mark.parametrize("good", range(3))
@pytest.mark.parametrize("refused", [0, 255])
def test_a_keypair_takes_whichever_drawn_scalar_is_in_range(good, refused, prefix, run, tmp_path):
    (tmp_path / "a.c").write_text(f"""
        #include <scalarmult.h>
        #include <stdio.h>
        #include <string.h>
        int getentropy(void *to, size_t bytes) {{
          memset(to, {refused}, bytes);
          memset((char *)to + 32 * {good}, 7, 32);
          return 0;
        }}
        int main(void) {{
          uint8_t keys[97];
          int result = scalarmult_p256_keypair(keys, keys + 65);
          fwrite(keys, sizeof keys, 1, stdout);
          return result;
        }}
    """)
    run("gcc", f"-I{prefix}/include", "a.c", prefix / "lib/libscalarmult.a")
    secret = bytes([7]) * 32
    assert run("./a.out") == libdriver.expected(CURVES["p256"], secret)[1] + secret


@pytest.mark.parametrize("randomness", ["fails", "is stuck"])
def test_without_randomness_a_keypair_is_zeros_and_an_error(randomness, prefix, run, tmp_path):
    (tmp_path / "a.c").write_text(f"""
        #include <scalarmult.h>
        #include <stdio.h>
        #include <string.h>
        int getentropy(void *to, size_t bytes) {{
          memset(to, {"1" if randomness == "fails" else "255"}, bytes);
          return -{int(randomness == "fails")};
        }}
        int main(void) {{
          uint8_t keys[97] = {{1, [65] = 1}};
          int result = scalarmult_p256_keypair(keys, keys + 65);
          fwrite(keys, sizeof keys, 1, stdout);
          return result != -1;
        }}
    """)
    run("gcc", f"-I{prefix}/include", "a.c", prefix / "lib/libscalarmult.a")
    assert run("./a.out") == bytes(97)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="MXCSR is x86's")
@pytest.mark.parametrize(("model", "during"), [("Skylake-Server", "1fbf"), ("EPYC", "7f80")])
def test_mxcsr_is_as_intel_advises_during_a_call_on_its_cores(model, during, prefix, run):
    need("qemu-x86_64")
    folders = [f"-I{prefix}/include", f"-I{library.SOURCE}/src"]
    run("gcc", *folders, HERE / "mxcsr.c", prefix / "lib/libscalarmult.a")
    assert run("qemu-x86_64", "-cpu", model, "./a.out").decode() == f"{during} 7f80"
    # The fields that choose their rounding keep that value.
    code = run("objdump", "-d", prefix / "lib/libscalarmult.so")
    assert set(re.findall(rb"mov.*\$0x(1f80|1fbf),", code)) == {b"1fbf"}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="CET is x86's")
def test_linking_it_turns_off_no_protection(prefix, run):
    strict = "-Wl,-z,cet-report=error,-z,text,--whole-archive"
    run("gcc", "-shared", "-nostdlib", strict, prefix / "lib/libscalarmult.a", "-o", "user.so")
    assert b"IBT, SHSTK" in run("readelf", "-n", "user.so")
    for shared in (prefix / "lib/libscalarmult.so", "user.so"):
        assert re.search(rb"GNU_STACK .* RW  ", run("readelf", "-lW", shared))


def built_and_run(name, prefix, run):
    run(
        "gcc",
        "-O",
        "-Wno-unused-result",
        "-pthread",
        f"-I{prefix}/include",
        HERE / name,
        f"-L{prefix}/lib",
        "-lscalarmult",
    )
    return run("./a.out")


def test_every_backtrace_gets_through_a_call(prefix, run):
    assert built_and_run("backtraces.c", prefix, run) == b"0\n"


def test_threads_may_race_to_the_first_call_and_change_the_cap(prefix, run):
    k = (9).to_bytes(32, "little")
    for _ in range(30):
        k = libdriver.expected(CURVES["x25519"], k)[1]
        k = libdriver.expected(CURVES["x25519"], k, k)[1]
    assert built_and_run("threads.c", prefix, run) == k * 8


def test_the_cap_lowers_the_level_and_never_raises_it(lib):
    best = len(levels_here()) - 1
    for cap, level in [(0, 0), (1, min(best, 1)), (-5, 0), (99, best)]:
        assert lib.scalarmult_cap_level(cap) == lib.scalarmult_level() == level
    names = [lib.scalarmult_level_name(level) for level in range(-1, 4)]
    assert names == [None, b"portable", b"avx2", b"ifma", None]


@pytest.mark.parametrize("name", CURVES)
def test_openssl_takes_our_key_and_we_take_its(name, lib, run, tmp_path):
    need("openssl")
    curve, size = CURVES[name], libdriver.point_bytes(CURVES[name])
    run("openssl", "genpkey", *OPENSSL[name], "-out", "theirs.pem")
    encoded = run("openssl", "pkey", "-in", "theirs.pem", "-pubout", "-outform", "DER")
    heading, theirs = encoded[:-size], encoded[-size:]
    for level in range(len(levels_here())):
        lib.scalarmult_cap_level(level)
        secret = libdriver.scalar(curve, random.Random(level).randrange(1, curve.primitive.r))
        ours, shared = ctypes.create_string_buffer(size), ctypes.create_string_buffer(size)
        assert lib[f"scalarmult_{name}_base"](ours, secret) == 0
        assert lib[f"scalarmult_{name}"](shared, secret, theirs) == 0
        (tmp_path / "ours.der").write_bytes(heading + ours.raw)
        peer = ("-peerkey", "ours.der", "-peerform", "DER")
        derived = run("openssl", "pkeyutl", "-derive", "-inkey", "theirs.pem", *peer)
        assert derived == shared.raw[curve.encoding == "sec1" :][: curve.primitive.field_bytes]
