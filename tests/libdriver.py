"""Builds libscalarmult, and calls it through library/driver.c on real and emulated CPUs."""

import dataclasses
import functools
import io
import re
import struct
from dataclasses import dataclass
from pathlib import Path

import pytest

from scalarbench import paths
from scalarbench.checks.deep import aarch64
from scalarbench.native import bochs, compiling, cpu, library
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting
from scalarbench.spec import model
from support import need

CURVES = {curve.name: curve for curve in library.curves()}
LEVELS = {
    "portable": (),
    "avx2": ("avx2", "fma", "bmi", "bmi2"),
    "ifma": ("adx", "avx512f", "avx512dq", "avx512bw", "avx512vl", "avx512ifma"),
}
PLACES = [*LEVELS, "zen4", "aarch64"]
VARIABLE, FIXED, BATCH, FIXED_BATCH, ECDH, KEYPAIR = range(6)
_REPLY = struct.Struct("<qQQ")


@dataclass(frozen=True)
class Request:
    operation: int
    scalars: tuple[bytes, ...]
    points: tuple[bytes, ...]
    # Which buffer is q: 0 for its own, 1 for n, 2 for p.
    q_is: int = 0
    point_length: int = 0


@dataclass(frozen=True)
class Reply:
    returns: int
    result: bytes
    stack: int
    registers: int


@functools.cache
def installed(cc="gcc"):
    """The prefix of the whole library, without a warning."""
    need("cmake", "make", cc)
    options = ["-DCMAKE_C_FLAGS=-Werror", "-DSCALARMULT_PROVIDER=ON"]
    return library.install(cc, list(CURVES.values()), options)


def from_the_page(language, word=""):
    """The manual's first example in that language with that word."""
    page = (paths.ROOT / "docs/library.md").read_text()
    return next(text for text in re.findall(rf"(?s)```{language}\n(.*?)```", page) if word in text)


def point_bytes(curve):
    return curve.primitive.point_bytes + (curve.encoding == "sec1")


def turned(curve, point):
    """A primitive's point in the library's encoding."""
    half = len(point) // 2
    return b"\4" + point[:half][::-1] + point[half:][::-1] if curve.encoding == "sec1" else point


def scalar(curve, k):
    return k.to_bytes(curve.primitive.scalar_bytes, "big" if curve.encoding == "sec1" else "little")


def expected(curve, n, p=None):
    """The library's contract, on the model."""
    primitive, refusal = curve.primitive, (-1, bytes(point_bytes(curve)))
    if curve.encoding == "rfc7748":
        _, result = model.scalarmult(primitive, n, p or primitive.base)
        return (0, result) if any(result) else refusal
    if (p and p[0] != 4) or not 0 < int.from_bytes(n, "big") < primitive.r:
        return refusal
    point = turned(curve, p[1:])[1:] if p else primitive.base
    returns, result = model.scalarmult(primitive, n[::-1], point)
    return refusal if returns else (0, turned(curve, result))


def single(curve, n, p=None, q_is=0):
    return Request(VARIABLE if p else FIXED, (n,), (p or bytes(point_bytes(curve)),), q_is)


def ecdh(curve, n, p, q_is=0):
    """Its result is followed by what the buffer held."""
    size = point_bytes(curve)
    return Request(ECDH, (n,), (p.ljust(size, b"\0")[:size],), q_is, len(p))


def compressed(p):
    return bytes([2 + p[-1] % 2]) + p[1 : 1 + len(p) // 2]


def driver(curve, prefix, cc="gcc", names=None):
    """`names` take the place of the public functions'."""
    last = "_ecdh" if curve.encoding == "sec1" else ""
    suffixes = ["", "_base", "_batch", "_base_batch", last, "_keypair"]
    functions = names or [f"scalarmult_{curve.name}{suffix}" for suffix in suffixes]
    macros = {
        "FUNCTIONS": ",".join(f"(void(*)(void)){function}" for function in functions),
        "POINT_BYTES": point_bytes(curve),
        "SCALAR_BYTES": curve.primitive.scalar_bytes,
    } | ({"UNWIPED": ",".join(names)} if names else {})
    folders = [f"-I{prefix}/include", f"-I{library.SOURCE}/src"]
    flags = [*folders, "-Wextra", "-Werror", *(f"-D{k}={v}" for k, v in macros.items())]
    source = Path(__file__).parent / "library" / "driver.c"
    setting = Setting(cc, ("-O2",))
    unit = compiling.compile_files({source.name: source.read_bytes()}, setting, flags)
    wrap = "-Wl,--wrap=scalarmult_internal_machine"
    return compiling.link([unit], setting, [f"{prefix}/lib/libscalarmult.a", "-static", wrap])


@dataclass(frozen=True)
class Machine:
    """A driver where it runs, and the level that it must report there."""

    program: Program
    cap: int
    level: int

    @property
    def is_slow(self):
        return isinstance(self.program, bochs.Emulated) or bool(self.program.runner)

    def ask(self, requests):
        parts = [
            bytes([r.operation, len(r.scalars), r.q_is, r.point_length])
            + b"".join(r.scalars + r.points)
            for r in requests
        ]
        output = io.BytesIO(self.program.run(self.cap, stdin=b"".join(parts)))
        assert output.read(1)[0] == self.level
        replies = []
        for request in requests:
            returns, stack, registers = _REPLY.unpack(output.read(_REPLY.size))
            result = output.read(len(b"".join(request.points)))
            replies.append(Reply(returns, result, stack, registers))
        return replies

    def answers(self, requests):
        return [(reply.returns, reply.result) for reply in self.ask(requests)]


def is_emulated(level):
    """Whether this CPU lacks the level, so that it runs in Bochs."""
    if level != "portable" and cpu.abi() != "amd64":
        pytest.skip("that level is for x86-64")
    if lacking := bool(cpu.lacks((), LEVELS[level])):
        need(bochs.BOCHS)
    return lacking


def at_level(level, path):
    number = list(LEVELS).index(level)
    return Machine(bochs.Emulated(path) if is_emulated(level) else Program(path), number, number)


def machine(curve, where):
    """`where` is one of PLACES."""
    if where == "zen4":
        if curve.name == "x448" and is_emulated("ifma"):
            pytest.skip("Bochs 2.7 gets X448's vfmsub231pd wrong; the level avx2 has the same code")
        return dataclasses.replace(machine(curve, "ifma"), cap=3)
    if where != "aarch64":
        return at_level(where, driver(curve, installed()))
    need(aarch64.QEMU)
    path = driver(curve, installed(aarch64.COMPILER), aarch64.COMPILER)
    return Machine(Program(path, (aarch64.QEMU,), aarch64.SLOWDOWN), cap=2, level=0)
