"""The deep checks on users' directories that are not plain C for one of our primitives."""

import platform
import shutil
import subprocess

import pytest

from planted import plant, verdict
from scalarbench.checks.deep import matrix
from scalarbench.native import toolchain
from support import need

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs every check to run")

SINK = "static volatile u8 sink;"
OURS_ALONE = {"bounds", "field", "arithmetic", "warnings", "flags", "features"}
# Adding is an exchange too: both sides get 9 + a + b.
ADDER = """
static int inner(u8 *q, const u8 *n, const u8 *p) {
  for (int i = 0; i < 32; i++) q[i] = n[i] + p[i];
  return 0;
}
static int inner_base(u8 *q, const u8 *n) { return inner(q, n, (u8[32]){9}); }
"""
EXCHANGE = """
#include "crypto_dh.h"
#include "randombytes.h"
int crypto_dh_keypair(unsigned char *pk, unsigned char *sk) {
  randombytes(sk, 8);
  for (int i = 0; i < 8; i++) pk[i] = sk[i] + 9;
  return 0;
}
int crypto_dh(unsigned char *s, const unsigned char *pk, const unsigned char *sk) {
  for (int i = 0; i < 8; i++) s[i] = pk[i] + sk[i];
  return 0;
}
"""


@pytest.fixture(autouse=True)
def one_level(monkeypatch):
    need("gcc", "valgrind", "aarch64-linux-gnu-gcc", "qemu-aarch64")
    monkeypatch.setattr(toolchain, "LEVELS", ("-O2",))


def unmodelled(tmp_path, **code):
    target = tmp_path / "crypto_scalarmult" / "sums" / "ref"
    return shutil.copytree(plant(tmp_path, features=None, inner=ADDER, **code), target)


def not_passed(folder):
    verdicts = {check: verdict(check, folder) for check in matrix.CHECKS.keys() - OURS_ALONE}
    return {check: text.partition(":")[0] for check, text in verdicts.items() if text != "pass"}


def test_a_primitive_without_a_model_gets_all_that_needs_none(tmp_path):
    assert not_passed(unmodelled(tmp_path)) == {"buffers": "n/a"}


@pytest.mark.parametrize(
    ("check", "code", "message"),
    [
        ("taint", "if (n[1] & 1) sink = 1;", "a branch depends on a secret"),
        ("trace", "if (n[1] & 1) sink = 1;", "a branch depends on a secret"),
        ("rounding", "if (__builtin_ia32_stmxcsr() >> 13) q[0]++;", "wrong answer"),
    ],
)
def test_its_faults_are_found_too(check, code, message, tmp_path):
    assert verdict(check, unmodelled(tmp_path, top=SINK, after=code)).startswith(f"fail: {message}")


def test_a_key_exchange_gets_the_checks_that_watch_no_call(tmp_path):
    (folder := tmp_path / "crypto_dh" / "sums" / "ref").mkdir(parents=True)
    sizes = ("SECRETKEYBYTES", "PUBLICKEYBYTES", "BYTES")
    (folder / "api.h").write_text("".join(f"#define CRYPTO_{size} 8\n" for size in sizes))
    (folder / "dh.c").write_text(EXCHANGE)
    for goal in ("goal-constbranch", "goal-constindex"):
        (folder / goal).touch()
    watching = ("buffers", "rounding", "taint", "trace", "abi", "stack")
    assert not_passed(folder) == dict.fromkeys(watching, "n/a")


def test_a_declassified_value_is_no_secret(tmp_path):
    code = "u8 bit = n[0] & 1; crypto_declassify(&bit, 1); if (bit) sink = 1;"
    folder = plant(tmp_path, top=f'#include "crypto_declassify.h"\n{SINK}', before=code)
    assert verdict("taint", folder) == "pass"
    assert verdict("trace", folder) == "pass"


@pytest.mark.parametrize("check", ["taint", "trace"])
@pytest.mark.parametrize("where", ["helper.cpp", "a static library"])
def test_a_leak_is_followed_into_cpp_and_into_a_library(check, where, tmp_path):
    need("g++")
    helper = 'extern "C" int helper(int i) { static volatile char t[256]; return t[i]; }'
    if where == "a static library":
        subprocess.run(["g++", "-xc++", "-c", "-", "-o", tmp_path / "a.o"], input=helper.encode())
        subprocess.run(["ar", "crs", tmp_path / "liba.a", tmp_path / "a.o"], check=True)
        files = {"variant.toml": f'libraries = ["{tmp_path}/liba.a"]'}
    else:
        files = {where: helper}
    folder = plant(tmp_path, top="int helper(int);", before="helper(n[0]);", files=files)
    assert verdict(check, folder).startswith("fail: an address depends on a secret")
