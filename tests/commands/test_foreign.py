"""Users' directories, with the quirks that SUPERCOP's own have."""

import subprocess

import pytest

from planted import plant
from scalarbench import paths, runfile, stats
from scalarbench.errors import UserError
from scalarbench.native import catalog, cpu, offered, toolchain
from scalarbench.pipeline import prepare
from support import need, scalarbench

GOOD = "curve25519/portable-radix51"
STDIO = "#include <stdio.h>\n"
HELPER = {"top": "int helper(void);", "before": "if (helper() != 7) return -1;"}
# Exchanges by multiplication modulo 2^64: no secret, but quick, and both sides agree.
TOY = """
#include <stdint.h>
#include <string.h>
static int product(unsigned char *q, const unsigned char *n, const void *p) {
  uint64_t x, y;
  memcpy(&x, n, 8), memcpy(&y, p, 8);
  x = (x | 1) * y;
  memcpy(q, &x, 8);
  return 0;
}
"""
TOY_SCALARMULT = {
    "api.h": "#define CRYPTO_BYTES 8\n#define CRYPTO_SCALARBYTES 8\n",
    "a.c": TOY
    + """#include "crypto_scalarmult.h"
    int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
      return product(q, n, p);
    }
    int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
      return product(q, n, "a base..");
    }""",
}
TOY_DH = {
    "api.h": '#include "sizes.h"\n'
    + "".join(f"#define CRYPTO_{name}BYTES SIZE\n" for name in ("", "PUBLICKEY", "SECRETKEY")),
    "sizes.h": "#define SIZE 8\n",
    "a.c": TOY
    + """#include "crypto_dh.h"
    #include "randombytes.h"
    int crypto_dh(unsigned char *s, const unsigned char *pk, const unsigned char *sk) {
      return product(s, sk, pk);
    }
    int crypto_dh_keypair(unsigned char *pk, unsigned char *sk) {
      randombytes(sk, 8);
      return product(pk, sk, "a base..");
    }""",
}
# What do-part of release 20260330 prints for the two.
TOY_CHECKSUMS = {
    "crypto_scalarmult": "17e54cc15c38963ad4f0662c5c56c29691ea1b20882b502b0b99c42b86ceeb43",
    "crypto_dh": "01e32f9554eac8cab8e49e9ff65fe2de73411923fe736a18bb6f7d39aca2ddbf",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def checked(folder):
    [target] = catalog.foreign([folder])
    setting = toolchain.Setting("gcc", ("-O2",))
    [entry] = prepare.prepare_one(target, setting, (), "never").entries
    return f"{entry.status}: {entry.detail}"


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        (
            {"before": "(void)((const volatile u8 *)p)[32];"},
            "deviates: reads offset 32 of the 32-byte point",
        ),
        ({"before": "((volatile u8 *)q)[-1] += 0;"}, "writes offset -1 of the 32-byte output"),
        (
            {"top": STDIO + '__attribute__((destructor)) static void f(void) { puts("bye"); }'},
            "deviates: prints: bye",
        ),
        (
            {"top": STDIO, "before": 'for (;;) puts("carrying");'},
            "failed: prints more than 64 MiB: carrying",
        ),
        ({"top": "#include <stdlib.h>", "before": "exit(0);"}, "failed: exits early"),
        (
            {
                "top": '#include "crypto_declassify.h"\n#include "crypto_verify_32.h"\n'
                '#include "crypto_uint64.h"\n#include "crypto_int8.h"\n#include "randombytes.h"',
                "before": "u8 r[32]; randombytes(r, 32); crypto_declassify(r, 32);"
                "if (crypto_uint64_zero_mask(crypto_verify_32(r, n))) return -1;",
            },
            "ok: ",
        ),
        (
            {
                "files": {
                    "api.h": "#define CRYPTO_BYTES (0x20)\r\n// #define CRYPTO_BYTES 33\r\n"
                    "#define CRYPTO_SCALARBYTES (CRYPTO_BYTES)"
                }
            },
            "ok: ",
        ),
        (
            {"files": {"test.c": "int main(void) {}"}},
            "ok: links only without the files that nothing uses: test.c:1: multiple definition",
        ),
        (HELPER, "undefined reference to `helper'"),
        (
            {"top": '#include "crypto_hash_sha512.h"'},
            "name a tree that has run `./do-part crypto_hash sha512` with --supercop DIR",
        ),
        ({"files": {"Cargo.toml": ""}}, "unsupported: is in Rust"),
    ],
)
def test_a_quirk_gets_its_verdict(tmp_path, code, verdict):
    found = checked(plant(tmp_path, on=GOOD, **code))
    assert found == verdict if verdict == "ok: " else verdict in found


@pytest.mark.parametrize(
    ("on", "code", "words"),
    [
        (
            "nistp256/portable-5limb",
            {"after": "result = 0;"},
            "does not refuse invalid points, or the identity as a result",
        ),
        (
            "nistp256/portable-5limb",
            {"after": "if (result) q[0] = 1;"},
            "does not zero a result that it refuses",
        ),
        (
            GOOD,
            {"before": "u8 top = p[31] >> 7;", "after": "q[0] ^= top;"},
            "does not ignore the point's top bits",
        ),
        (
            GOOD,
            {"after": "if (!memcmp(q, (u8[32]){0}, 32)) result = -1;"},
            "refuses some inputs that the contract accepts",
        ),
        (
            GOOD,
            {"before": "u8 zero = !memcmp(n, (u8[32]){0}, 32);", "after": "q[0] ^= zero;"},
            "wrong answer on some unusual scalars",
        ),
    ],
)
def test_only_a_wrong_result_is_called_a_wrong_answer(tmp_path, on, code, words):
    assert checked(plant(tmp_path, on=on, **code)) == f"deviates: {words}"


def test_our_name_with_other_checksums_is_another_primitive(tmp_path, capsys):
    folder = write(tmp_path / "crypto_scalarmult/nistp256/ref", TOY_SCALARMULT)
    write(folder.parent, {"checksumsmall": TOY_CHECKSUMS["crypto_scalarmult"]})
    assert catalog.foreign([folder])[0].name == "nistp256-other/ref"
    assert "another primitive than our nistp256" in capsys.readouterr().err
    assert checked(folder) == "ok: checked by the checksums beside it, and no further"


@pytest.mark.parametrize("linkage", ["", 'extern "C"'])
def test_cpp_links_with_c_in_either_language(tmp_path, linkage):
    need("g++")
    source = TOY_SCALARMULT["a.c"].replace("return product", "return helper() + product")
    files = {
        "a.c": f"int helper(void);\n{source}",
        "b.cpp": f'#include <string>\n{linkage} int helper() {{ return std::stoi("0"); }}',
    }
    folder = write(tmp_path / "crypto_scalarmult/toy/ref", TOY_SCALARMULT | files)
    assert checked(folder).startswith("ok")


def test_a_trees_headers_and_libraries_are_taken(tmp_path, monkeypatch):
    tree = write(tmp_path / "tree", {"do-part": "", "include/s2n-bignum.h": "int helper(void);"})
    code = HELPER | {"top": '#include "s2n-bignum.h"'}
    inside = plant(tree / "crypto_scalarmult", on=GOOD, **code)
    assert checked(inside).endswith(f"`helper'; run `./do-part s2n-bignum` in {tree}")
    built = write(tree / "bench/host/lib" / cpu.abi(), {"a.c": "int helper(void) { return 7; }"})
    subprocess.run("gcc -c a.c && ar crs libs2nbignum.a a.o", shell=True, cwd=built, check=True)
    assert checked(inside) == "ok: "

    monkeypatch.delenv(offered.TREE_VARIABLE, raising=False)
    outside = plant(tmp_path, on=GOOD, **code)
    assert checked(outside).endswith("with --supercop DIR")
    arguments = "check", "planted", "--cc", "gcc", "--cflags=-O2", "--with", outside, "--supercop"
    assert scalarbench(*arguments, "tree", cwd=tmp_path).returncode == 0
    assert "is not a SUPERCOP tree" in scalarbench(*arguments, tmp_path).stderr


def test_a_library_in_variant_toml_is_relative_to_the_directory(tmp_path):
    folder = plant(tmp_path, on=GOOD, files={"variant.toml": 'libraries = ["../a.o"]'}, **HELPER)
    write(folder.parent, {"a.c": "int helper(void) { return 7; }"})
    subprocess.run(["gcc", "-c", "a.c"], cwd=folder.parent, check=True)
    assert checked(folder) == "ok: "


@pytest.mark.parametrize(
    ("operation", "files"), [("crypto_scalarmult", TOY_SCALARMULT), ("crypto_dh", TOY_DH)]
)
def test_without_a_model_the_checksums_decide(tmp_path, operation, files):
    folder = write(tmp_path / operation / "toy" / "ref", files)
    assert checked(folder).startswith("ok: has no checksums beside it")
    write(folder.parent, {"checksumsmall": f"{TOY_CHECKSUMS[operation]}\r\n"})
    assert checked(folder) == "ok: checked by the checksums beside it, and no further"
    write(folder, {"a.c": files["a.c"].replace("a base", "b base")})
    assert checked(folder).startswith("failed: wrong answer: SUPERCOP's checksumsmall differs: it")
    (folder.parent / "checksumsmall").unlink()
    for wrong, cause in [("x = (x | 1) * y + x", "two sides"), ("x = 0", "the same result")]:
        write(folder, {"a.c": files["a.c"].replace("x = (x | 1) * y", wrong)})
        assert cause in checked(folder)


def test_bench_times_a_folder_of_directories_whatever_they_print(tmp_path):
    chatty = STDIO + '__attribute__((constructor)) static void f(void) { puts("{"); }'
    write(tmp_path / "crypto_dh/toy/v1/chatty", TOY_DH | {"b.c": chatty})
    write(tmp_path / "crypto_scalarmult/toy/ref", TOY_SCALARMULT)
    options = "--cc", "gcc", "--rounds", 1, "--out", tmp_path / "out", "--report"
    done = scalarbench("bench", "toy", "--with", tmp_path, *options)
    assert done.returncode == 0, done.stderr
    [run] = runfile.load_all(tmp_path / "out")
    timed = {tuple(row) for row in stats.summary(run)[["name", "operation"]].values}
    names = "crypto_dh/toy/v1/chatty", "toy/ref"
    assert timed >= {(name, operation) for name in names for operation in ("fixed", "variable")}


def test_sizes_that_fit_several_primitives_are_said_to(tmp_path, capsys):
    api = "enum { HALF = 32 };\n#define CRYPTO_BYTES (2 * HALF)\n#define CRYPTO_SCALARBYTES HALF\n"
    folder = write(tmp_path / "mine", {"api.h": api})
    assert catalog.foreign([folder])[0].name == "jac256189/mine"
    warning = capsys.readouterr().err
    assert all(words in warning for words in ("for jac256189", "nistp256", 'primitive = "NAME"'))
    write(folder, {"variant.toml": 'primitive = "nistp256"'})
    assert catalog.foreign([folder])[0].name == "nistp256/mine"


def test_our_checksums_beside_a_directory_name_its_primitive(tmp_path):
    folder = write(tmp_path / "renamed" / "mine", {"api.h": "#error not needed"})
    write(folder.parent, {"checksumsmall": (paths.SUITE / "p2519k/checksumsmall").read_text()})
    assert catalog.foreign([folder])[0].name == "p2519k/mine"


def test_a_pattern_selects_a_directory_by_link_target_or_path(tmp_path):
    (link := tmp_path / "latest").symlink_to(target := plant(tmp_path))
    everything = catalog.ours() + catalog.foreign([link, target])
    for pattern in ("latest", "curve25519/planted", str(link), f"{target}/"):
        assert [each.name for each in catalog.select(everything, [pattern])] == [
            "curve25519/latest"
        ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("libraries = [1]", "libraries[0]: should be a valid string, not 1"),
        ('features = ["sse9"]', "features[0]: should be one of avx, "),
        ('limbs = "9"', "limbs: should be a valid integer"),
        ("summary =", "Invalid value"),
    ],
)
def test_a_mistake_in_variant_toml_is_named(tmp_path, text, message):
    with pytest.raises(UserError) as error:
        catalog.foreign([folder := plant(tmp_path, files={"variant.toml": text})])
    assert error.value.message.startswith(f"{folder}/variant.toml: {message}")


def test_an_unknown_key_is_a_warning_and_ours_have_none(tmp_path):
    done = scalarbench("list", "--with", plant(tmp_path, files={"variant.toml": "libs = []"}))
    assert done.returncode == 0
    assert done.stderr.count("\n") == done.stderr.count("the unknown key libs is ignored") == 1


@pytest.mark.parametrize("limit", ["5m", "0", "nan"])
def test_a_bad_time_limit_is_one_line(tmp_path, limit):
    arguments = "check", "planted", "--cc", "gcc", "--with", plant(tmp_path)
    done = scalarbench(*arguments, SCALARBENCH_TIMEOUT=limit)
    assert done.returncode == 2
    assert done.stderr.endswith(f"must be a positive number of seconds, not '{limit}'\n")


def test_a_command_says_that_it_is_not_the_clones(tmp_path):
    write(tmp_path, {"crypto_scalarmult/a": "", "scripts/scalarbench/a": ""})
    assert (
        f"not those of the clone {tmp_path}"
        in scalarbench("list", cwd=tmp_path / "crypto_scalarmult").stderr
    )


@pytest.mark.parametrize(
    ("body", "overlap", "verdict"),
    [
        ("product(q + 8 * i, n + 8 * i, p + 8 * i)", "", "ok"),
        ("product(q + 8 * i, n + 8 * i, p + 8 * (i % 64))", "", "failed: wrong answer in a batch"),
        ("", "q[1] = 0;", "failed: wrong answer where the output is the scalar, fixed base"),
    ],
)
def test_without_a_model_single_calls_judge_batches_and_overlaps(tmp_path, body, overlap, verdict):
    source = TOY_SCALARMULT["a.c"].replace("uint64_t x, y;", f"uint64_t x, y; {overlap}")
    source += f"""typedef unsigned char u8;
    int CRYPTO_NAMESPACE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {{
      for (size_t i = 0; i < count; i++) {body};
      return 0;
    }}"""
    folder = write(tmp_path / "crypto_scalarmult/toy/ref", TOY_SCALARMULT | {"a.c": source})
    assert checked(folder).startswith(verdict)
