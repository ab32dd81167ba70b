"""Whatever a packager or a parent project asks for, the build is right or stops."""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import libdriver
from libdriver import from_the_page
from scalarbench import paths
from scalarbench.native import library
from support import need

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="has x86-64's flags")

HERE = Path(__file__).parent
# This compiles in a moment.
X25519 = "x25519 curve25519 rfc7748" + " portable-radix51" * 3


@pytest.fixture
def run(tmp_path):
    need("cmake", "make")

    def command(*words, fails=False, **environment):
        done = subprocess.run(
            words, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )
        assert bool(done.returncode) == fails, (done.returncode, done.stderr)
        return " ".join(done.stderr.split()) if fails else done.stdout

    return command


def project_with(folder, *curves):
    shutil.copytree(library.SOURCE, folder / "lib")
    shutil.copy(paths.ROOT / "Makefile", folder)
    (folder / "crypto_scalarmult").symlink_to(paths.SUITE)
    (folder / "lib/curves.cmake").write_text("".join(f"curve({line})\n" for line in curves))


def make_lib(run, **more):
    return run("make", "lib", "ARGS=-DSCALARMULT_PROVIDER=OFF", **more)


def test_a_parent_project_changes_neither_the_code_nor_its_hosts_arithmetic(run, tmp_path):
    extensions = "-mavx2 -mavx512vl -mbmi -mbmi2 -mlzcnt -mmovbe -mgfni -msse2avx"
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.18)
        project(parent C)
        set(CMAKE_UNITY_BUILD ON)
        set(CMAKE_C_STANDARD 90)
        set(CMAKE_C_VISIBILITY_PRESET hidden)
        add_compile_options(-O3 -O0 {extensions} -ffast-math -fsingle-precision-constant)
        add_library(app MODULE plugin.c)
        {from_the_page("cmake", "FetchContent")}
    """)
    (tmp_path / "plugin.c").write_text("""
        #include <scalarmult.h>
        __attribute__((visibility("default"))) int plugin(uint8_t *q) {
          return scalarmult_x25519_base(q, q);
        }
    """)
    flags = {"CFLAGS": "-march=native -Ofast -flto -mpc32", "LDFLAGS": "-Ofast"}
    run("cmake", ".", f"-DFETCHCONTENT_SOURCE_DIR_SCALARMULT={paths.ROOT}", CC="gcc", **flags)
    run("cmake", "--build", ".")
    built = tmp_path / "_deps/scalarmult-build"

    def code(archive):
        members = re.split(r"(?m)^.*file format.*$", run("objdump", "-dr", archive))[1:]
        return {member.strip() for member in members}

    assert code(built / "libscalarmult.a") < code(libdriver.installed() / "lib/libscalarmult.a")
    assert "p256" not in run("nm", built / "libscalarmult.a")
    assert run("nm", "-Dj", "--defined-only", "libapp.so") == "plugin\n"
    modes = """if True:
        import ctypes, sys
        def modes():
            ctypes.CDLL("libm.so.6").fegetmode(found := ctypes.create_string_buffer(8))
            return found.raw[:2], found.raw[4] & 0xC0, found.raw[5], sys.float_info.min / 2 > 0
        before = modes()
        ctypes.CDLL(sys.argv[1])
        assert modes() == before
    """
    run(sys.executable, "-c", modes, built / "libscalarmult.so")


def test_a_compiler_cache_leaves_the_wipe_deep_enough(run, tmp_path):
    need("ccache")
    project_with(tmp_path, X25519)
    cached = {"CC": "ccache gcc", "CCACHE_DIR": str(tmp_path / "cache")}
    deep = "-fno-inline -fstack-protector-all -fstack-clash-protection -D_FORTIFY_SOURCE=2"
    for flags in deep, "", deep:
        run("make", "lib", f"ARGS=-DCMAKE_C_FLAGS='{flags}' -DSCALARMULT_PROVIDER=OFF", **cached)
        run("gcc", "-O", "-Ilib/include", HERE / "sanitized.c", "build/lib/libscalarmult.a")
        run("./a.out")
    assert "direct_cache_hit\t0\n" not in run("ccache", "--print-stats", **cached)


@pytest.mark.parametrize(
    ("cc", "sanitizer", "report"),
    [
        ("gcc", "address,undefined", "heap-buffer-overflow"),
        ("clang", "address --coverage", "heap-buffer-overflow"),
        ("clang", "memory", "use-of-uninitialized-value"),
        ("clang", "safe-stack", None),
    ],
)
def test_under_a_sanitizer_it_works_and_wipes(cc, sanitizer, report, run, tmp_path):
    need(cc, "setarch")
    project_with(tmp_path, X25519)
    flag = f"-fsanitize={sanitizer}"
    make_lib(run, CC=cc, CFLAGS=f"{flag} -Werror")
    run(cc, "-O", *flag.split(), "-Ilib/include", HERE / "sanitized.c", "build/lib/libscalarmult.a")
    # Older sanitizers crash where the kernel scatters addresses widely. Not every container lets
    # that be turned off.
    fixed = [] if subprocess.run(["setarch", "-R", "true"]).returncode else ["setarch", "-R"]
    run(*fixed, "./a.out", ASAN_OPTIONS="detect_leaks=0")
    if report:
        assert report in run(*fixed, "./a.out", "bad", fails=True)


def test_a_flag_that_hides_the_stacks_depth_stops_the_build(run, tmp_path):
    project_with(tmp_path, X25519)
    said = make_lib(run, fails=True, CC="gcc", CFLAGS="-pg")
    assert "it uses mcount" in said and "-pg" in said


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("volatile char a[n[0] + 1]; return a[0] = 0;", "has the instruction"),
        ("return ((int (*)(void))n)() + 1;", "has the instruction 'call"),
        ("return n[0] ? crypto_scalarmult_base(q, n + 1) / 3 : q[0];", "is recursive"),
    ],
)
def test_so_does_code_whose_depth_has_no_bound(body, message, run, tmp_path):
    project_with(tmp_path, "x25519 curve25519 rfc7748" + " ../../own" * 3)
    suite = tmp_path / "crypto_scalarmult"
    suite.unlink()
    (suite / "curve25519").mkdir(parents=True)
    (suite / "common").symlink_to(paths.COMMON)
    own = shutil.copytree(
        paths.SUITE / "curve25519/portable-radix51", tmp_path / "own", symlinks=True
    )
    (own / "smult.c").write_text(f"""
        #include "crypto_scalarmult.h"
        typedef unsigned char u8;
        __attribute__((noinline))
        int crypto_scalarmult(u8 *q, const u8 *n, const u8 *p) {{ {body} }}
        int crypto_scalarmult_base(u8 *q, const u8 *n) {{ return crypto_scalarmult(q, n, n); }}
    """)
    assert message in make_lib(run, fails=True, CC="gcc")


def test_a_list_of_curves_installs_into_split_folders(run, tmp_path):
    need("pkg-config")
    project_with(
        tmp_path, *(X25519.replace("x25519", name, 1) for name in ("x25519", "wanted", "other"))
    )
    folders = (
        f"-DCMAKE_INSTALL_LIBDIR={tmp_path}/out/lib -DCMAKE_INSTALL_INCLUDEDIR={tmp_path}/dev/h"
    )
    run("make", "install-lib", "PREFIX=out", f"ARGS=-DSCALARMULT_CURVES=x25519;wanted {folders}")
    moved = shutil.move(tmp_path / "out/lib/pkgconfig", tmp_path / "dev")
    flags = run("pkg-config", "--cflags", "--libs", "scalarmult", PKG_CONFIG_PATH=moved).split()
    run("gcc", HERE / "sanitized.c", *flags)
    names = run("nm", "out/lib/libscalarmult.a")
    assert "scalarmult_wanted" in names and "scalarmult_other" not in names


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x25519 curve25519 rfc7748 portable-radix51 mulx-4limb ifma-8x1-5limb", "needs adx"),
        ("x jac256189 sec1 amd64-wnaf amd64-wnaf amd64-wnaf", "is no constant-time directory"),
    ],
)
def test_a_directory_that_does_not_fit_its_level_stops_the_build(line, message, run, tmp_path):
    project_with(tmp_path, line)
    assert message in make_lib(run, fails=True)
