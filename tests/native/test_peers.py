"""Libraries under a prefix. A libsodium made of one of our directories stands in for them."""

import subprocess

import pytest

from scalarbench import paths
from scalarbench.checks import answers
from scalarbench.errors import Failure, UserError
from scalarbench.native import catalog, peers, toolchain
from support import scalarbench

SETTING = toolchain.Setting("gcc", ("-O2",))
SODIUM = """
const char *sodium_version_string(void) { return VERSION; }
int sodium_init(void) { return 0; }
"""
RENAMED = """
#define crypto_scalarmult crypto_scalarmult_curve25519
#define crypto_scalarmult_base crypto_scalarmult_curve25519_base
#define CRYPTO_NAMESPACE(name) name
"""


def laid_out(prefix, *names):
    for name in names:
        (prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (prefix / name).touch()
    return prefix


def sodium(prefix, version):
    laid_out(prefix, "include/sodium.h", "lib/libsodium.so", "include/sodium/core.h")
    (prefix / "include/sodium/core.h").write_text("int sodium_init(void);")
    (prefix / "include/sodium/version.h").write_text("const char *sodium_version_string(void);")
    (prefix / "crypto_scalarmult.h").write_text(RENAMED)
    (prefix / "rest.c").write_text(SODIUM)
    source = paths.SUITE / "curve25519/portable-radix51/smult.c"
    options = ["-shared", "-fPIC", "-O1", "-Wl,-soname,libsodium.so", f'-DVERSION="{version}"']
    command = ["gcc", *options, "-I.", f"-I{paths.SUITE}", source, "rest.c", "-olib/libsodium.so"]
    subprocess.run(command, cwd=prefix, check=True)
    return prefix


def peer(name):
    return next(each for each in catalog.peers() if each.name == name)


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["include/openssl/cryptoerr.h", "lib64/libcrypto.so"], ["openssl-local"]),
        (["include/openssl/is_awslc.h", "lib/libcrypto.a"], ["aws-lc-local"]),
        (["include/openssl/is_boringssl.h", "build/libcrypto.a"], ["boringssl-local"]),
        (["include/s2n-bignum.h", "x86/libs2nbignum.a"], ["s2n-bignum-local"]),
        (
            ["include/lib25519.h", "include/sodium.h", "lib/lib25519.a", "lib/libsodium.a"],
            ["lib25519-local", "libsodium-local"],
        ),
        (
            ["include/wolfssl/wolfcrypt/curve25519.h", "lib/x86_64-linux-gnu/libwolfssl.so"],
            ["wolfssl-local"],
        ),
    ],
)
def test_a_prefix_gives_whichever_libraries_it_has(tmp_path, files, names):
    assert [each.name for each in peers.under(laid_out(tmp_path / "local", *files))] == names


@pytest.mark.parametrize("files", [["include/sodium.h"], ["lib/libcrypto.so"]])
def test_half_a_library_is_none(tmp_path, files):
    with pytest.raises(UserError, match="no library that we know"):
        peers.under(laid_out(tmp_path, *files))


def test_a_bad_prefix_is_one_line(tmp_path):
    done = scalarbench("list", "--peer", tmp_path / "nowhere")
    assert done.returncode == 2
    assert done.stderr == f"Error: the prefix {tmp_path}/nowhere is not a folder\n"


def test_two_copies_have_two_names_and_each_runs_its_own_code(tmp_path, monkeypatch):
    one, two = (sodium(tmp_path / f"a, {v}" / "libsodium-new", v) for v in ("1", "2"))
    monkeypatch.setenv(peers.VARIABLE, f"{one}:{two}:{one}")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(two / "lib"))
    names = [each.name for each in catalog.peers() if "libsodium-" in each.name]
    assert names == ["curve25519/libsodium-new", "curve25519/libsodium-new+"]
    programs = [answers.checked(peer(name), SETTING, (), False).program for name in names]
    assert [program.run("library") for program in programs] == [b"libsodium 1\n", b"libsodium 2\n"]


def test_a_library_that_is_there_and_does_not_link_says_why(tmp_path, monkeypatch):
    prefix = laid_out(tmp_path / "lib25519-x", "include/lib25519.h", "lib/lib25519.a")
    monkeypatch.setenv(peers.VARIABLE, str(prefix))
    assert "package" not in peer("curve25519/lib25519-x").variant
    with pytest.raises(Failure, match="lib25519_version"):
        answers.checked(peer("curve25519/lib25519-x"), SETTING, (), False)


@pytest.mark.parametrize("curve", ["curve25519", "nistp256", "nistp384", "nistp521"])
def test_intels_batches_are_right_and_can_be_timed(curve):
    intel = peer(f"{curve}/intel")
    if reason := intel.unsupported or ("" if intel.installed.is_there else "needs the extra peers"):
        pytest.skip(reason)
    program = answers.checked(intel, SETTING, (), False).program
    assert program.run("library").startswith(b"Intel Cryptography Primitives ")
    assert [program.run("loop", job, 3) for job in ("batch4", "batch16", "keys16")] == [b""] * 3


def test_every_adapter_is_used():
    used = {folder for library in peers.LIBRARIES for folder in library.adapters.values()}
    assert used == {path.parent.name for path in peers.ADAPTERS.glob("*/peer.c")}
