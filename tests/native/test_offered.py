"""Our stand-ins for SUPERCOP's headers and functions."""

import itertools
import random
import subprocess

import pytest

from scalarbench.native import compiling, offered, toolchain
from scalarbench.native.program import Program
from support import need

SETTING = toolchain.Setting("gcc", ("-O2", "-Wextra", "-Wconversion", "-Wno-sign-conversion"))


def run(source, stdin=b"", wanted=()):
    files = {path.name: path.read_bytes() for path in offered.STANDINS.iterdir()}
    files |= offered.standins(set(wanted)) | {"main.c": f"#include <stdio.h>\n{source}".encode()}
    return Program(compiling.link([compiling.compile_files(files, SETTING)], SETTING)).run(
        stdin=stdin
    )


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
@pytest.mark.parametrize("signed", [False, True])
def test_cryptoint_agrees_with_integers(bits, signed):
    size, ones = bits // 8, 2**bits - 1

    def typed(x):
        return (x & ones) - (2**bits if signed and x >> bits - 1 & 1 else 0)

    tests = {
        "bottombit_{}(x)": lambda x, y: x & 1,
        "topbit_{}(x)": lambda x, y: x >> bits - 1 & 1,
        "nonzero_{}(x)": lambda x, y: x != 0,
        "zero_{}(x)": lambda x, y: x == 0,
        "bitmod_{}(x, y)": lambda x, y: x >> y % bits & 1,
        "bitinrangepublicpos_{}(x, y & 7)": lambda x, y: x >> y % 8 & 1,
        "unequal_{}(x, y)": lambda x, y: x != y,
        "equal_{}(x, y)": lambda x, y: x == y,
        "smaller_{}(x, y)": lambda x, y: x < y,
        "leq_{}(x, y)": lambda x, y: x <= y,
    }
    if signed:
        tests |= {"negative_{}(x)": lambda x, y: x < 0, "positive_{}(x)": lambda x, y: x > 0}
    calls = {call.format("01"): model for call, model in tests.items()}
    calls |= {call.format("mask"): lambda x, y, f=f: -f(x, y) for call, f in tests.items()}
    calls |= {
        "min(x, y)": min,
        "max(x, y)": max,
        "shlmod(x, y)": lambda x, y: x << y % bits,
        "shrmod(x, y)": lambda x, y: x >> y % bits,
        "ones_num(x)": lambda x, y: (x & ones).bit_count(),
        "bottomzeros_num(x)": lambda x, y: (x & -x).bit_length() - 1 if x else bits,
        "load_bigendian(in)": lambda x, y: int.from_bytes((x & ones).to_bytes(size, "little")),
    }
    name = f"crypto_{'' if signed else 'u'}int{bits}"
    writes = "".join(f"put(({name}){name}_{call});\n" for call in calls)
    source = f"""#include "{name}.h"
    static void put({name} x) {{
      unsigned char out[{size}];
      {name}_store_bigendian(out, x);
      fwrite(out, {size}, 1, stdout);
    }}
    int main(void) {{
      unsigned char in[2 * {size}];
      while (fread(in, sizeof in, 1, stdin)) {{
        {name} x = {name}_load(in), y = {name}_load(in + {size});
        {writes}
        {name}_minmax(&x, &y), put(x), put(y);
      }}
    }}"""
    generator = random.Random(bits)
    values = [0, 1, 2, -1, -2, ones // 2, ones // 2 + 1, ones // 2 + 2]
    values = [typed(x) for x in values + [generator.getrandbits(bits) for _ in range(12)]]
    pairs = list(itertools.product(values, repeat=2))
    stdin = b"".join((x & ones).to_bytes(size, "little") for pair in pairs for x in pair)
    expected = [model(*pair) for pair in pairs for model in (*calls.values(), min, max)]
    assert run(source, stdin) == b"".join((x & ones).to_bytes(size) for x in expected)


def test_crypto_verify_sees_every_byte():
    source = """#include "crypto_verify_48.h"
    int main(void) {
      unsigned char x[49] = {0}, y[49] = {0};
      for (int i = 0; i < 49; i++) x[i] = 128, printf("%d ", crypto_verify_48(x, y)), x[i] = 0;
    }"""
    assert run(source, wanted=["crypto_verify_48.h"]).split() == [b"-1"] * 48 + [b"0"]


def test_randombytes_is_chacha20_that_replaces_its_key():
    need("openssl")
    key, expected = bytes(32), b""
    for _ in range(3):
        command = ["openssl", "enc", "-chacha20", "-K", key.hex(), "-iv", "00" * 16]
        stream = subprocess.run(command, input=bytes(768), capture_output=True).stdout
        key, expected = stream[:32], expected + stream[32:]
    source = """#include "randombytes.h"
    int main(void) {
      unsigned char out[1000];
      for (size_t n = 1; n <= 1000; n *= 10) randombytes(out, n), fwrite(out, 1, n, stdout);
    }"""
    assert run(source) == expected[:1111]
