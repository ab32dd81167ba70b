"""Drives engine.c, and decodes the code that it comes to."""

import contextlib
import math
import os
import re
import signal
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from pathlib import Path
from typing import IO, NamedTuple

from iced_x86 import Decoder

from scalarbench.errors import Failure
from scalarbench.native import binutils, compiling, process
from scalarbench.native.program import time_limit
from scalarbench.native.toolchain import Setting
from scalarbench.proofs.constant_time import steps, translate
from scalarbench.proofs.constant_time.steps import REPORT_WORDS, REQUEST_WORDS, Kind, Stop

# The program loads where it was linked, and binds the symbols of libraries before any call.
LINKING = ("-no-pie", "-Wl,-z,now")
BLOCK_BYTES = 8192
_LINE = re.compile(r":[1-9]\d*\)")
# By these, code could run or memory change unseen. The patterns are for the process's files
# `status` and `smaps`.
_HIDDEN_PATHS = {
    "a second thread": r"^Threads:\t(?!1$)",
    "a handler of signals": r"^SigCgt:\t0*[1-9a-f]",
    "shared memory": rf"^(?!{steps.STEPS:x}-)\S+ .w.s ",
    "memory that a fork wipes": r"^VmFlags:.* wf\b",
    "code that differs from its file": r"^\S+ r-xp .*\n([A-Z].*\n)*Anonymous: +[1-9]",
}


class Request(IntEnum):
    WRITE = auto()
    READ = auto()
    TAINT = auto()
    CALL = auto()
    FOLLOW = auto()
    SETTLE = auto()
    BRANCH = auto()
    UNDO = auto()


class Stopped(Exception):
    """The engine cannot go on. `secret` says that a secret is why, and not an unknown value.

    `merged` says that `settle` has widened the state, which makes values unknown.
    """

    def __init__(self, stop: Stop, secret: bool, where: str, merged: bool = False) -> None:
        self.stop, self.secret, self.where, self.merged = stop, secret, where, merged


class Caller(NamedTuple):
    """What a function inherits besides its arguments."""

    # How much deeper the stack is, a multiple of 16.
    stack: int = 0
    mxcsr: int = 0x1F80


USUAL = Caller()


class _Mapping(NamedTuple):
    start: int
    end: int
    offset: int
    path: Path


def unit(cc: str) -> compiling.Unit:
    """What to link the code with."""
    files = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("*.[ch]")}
    files["definitions.h"] = steps.definitions(Request)
    return compiling.compile_files(files, Setting(cc, ("-O2", "-Wextra", "-fno-strict-aliasing")))


@contextlib.contextmanager
def started(program: Path, lacking: tuple[str, ...] = ()) -> Iterator["Engine"]:
    """Instructions of the decoder's features that begin with one of `lacking` are never run."""
    pipe, environment = subprocess.PIPE, os.environ | {"LD_BIND_NOW": "1"}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen([program], stdin=pipe, stdout=pipe, stderr=log, env=environment) as child,
    ):
        try:
            yield Engine(program, lacking, child, log)
        finally:
            child.kill()


class Engine:
    def __init__(
        self,
        program: Path,
        lacking: tuple[str, ...],
        child: "subprocess.Popen[bytes]",
        log: IO[bytes],
    ) -> None:
        self._program, self.lacking, self._child, self._log = program, lacking, child, log
        self._mappings: list[_Mapping] = []
        self._merged = False
        # What has touched a secret so far.
        self.kinds: set[Kind] = set()
        # A megabyte for arguments, and the top of the stack. Both are secret as each call starts.
        self.buffers, self.stack, constructors, size, count = self._words(5)
        imports = self._words(count)
        if self._is_own(imports[0]) or len(set(map(self._mapping, imports))) > 1:
            what = "its own malloc, memmove or the like, or is linked statically"
            raise Failure(f"the proof cannot follow code that has {what}")
        self._refuse_hidden_paths()
        for (constructor,) in struct.iter_unpack("<Q", self.read(constructors, size)):
            self.follow(constructor, (), exact=True)

    def write(self, address: int, data: bytes, secret: bool = True) -> None:
        self._ask(Request.WRITE, address, len(data), secret)
        self._send(data)

    def read(self, address: int, size: int) -> bytes:
        self._ask(Request.READ, address, size)
        return self._receive(size)

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 8), "little")

    def taint(self, address: int, size: int) -> bytes:
        """For each byte: 1 if it is secret, plus 2 if it is unknown."""
        self._ask(Request.TAINT, address, size)
        return self._receive(size)

    def call(self, function: int, arguments: Sequence[int]) -> None:
        """Lets the CPU run the function by itself."""
        self._ask(Request.CALL, function, *arguments)
        self._words(REPORT_WORDS)

    def follow(
        self, function: int, arguments: Sequence[int], exact: bool, caller: Caller = USUAL
    ) -> int:
        """Returns rax, or raises Stopped. Only an `exact` run computes the values of secrets."""
        pretends = "AVX512" in self.lacking
        self._ask(Request.FOLLOW, exact, pretends, *caller, function, len(arguments), *arguments)
        while (report := self._words(REPORT_WORDS))[0] == Stop.UNTRANSLATED:
            block = translate.block(self._code(report[1]), report[1], self.lacking)
            self._send(struct.pack("<Q", len(block)) + block)
        stop, address, secret, kinds, *callers = report
        self.kinds |= {kind for kind in Kind if kinds >> kind & 1}
        if stop != Stop.RETURNED:
            raise Stopped(Stop(stop), bool(secret), self._where(address, callers), self._merged)
        return self.word(steps.VALUES)

    def settle(self, widen: bool) -> int:
        """How the digest of what calls leave behind has changed, or 0; see state.h."""
        self._merged = widen
        self._ask(Request.SETTLE, widen)
        return self._words(1)[0]

    @contextlib.contextmanager
    def undone(self) -> Iterator[None]:
        """What the block does to the program does not last."""
        self._ask(Request.BRANCH)
        yield
        self._merged = False
        self._ask(Request.UNDO)

    def _refuse_hidden_paths(self) -> None:
        """What runs before the program's constructors is not followed, and may have left one."""
        text = self._process_file("status") + self._process_file("smaps")
        for what, pattern in _HIDDEN_PATHS.items():
            if re.search(pattern, text, re.MULTILINE):
                raise Failure(f"the proof cannot follow a program that has {what}")

    def _process_file(self, name: str) -> str:
        return os.fsdecode(Path(f"/proc/{self._child.pid}/{name}").read_bytes())

    def _mapping(self, address: int) -> _Mapping:
        """Code is read from its file, so it must be where nothing can have changed it."""
        if not self._mappings:
            for line in self._process_file("maps").rstrip("\n").split("\n"):
                span, rights, offset, *_, path = line.split(maxsplit=5)
                if rights.startswith("r-x") and os.path.isabs(path):
                    start, end = (int(each, 16) for each in span.split("-"))
                    self._mappings.append(_Mapping(start, end, int(offset, 16), Path(path)))
        for mapping in self._mappings:
            if mapping.start <= address < mapping.end:
                return mapping
        raise Stopped(Stop.REFUSED, False, "code that is writable, or in no file")

    def _code(self, address: int) -> bytes:
        mapping = self._mapping(address)
        with mapping.path.open("rb") as file:
            file.seek(mapping.offset + address - mapping.start)
            return file.read(min(BLOCK_BYTES, mapping.end - address))

    def _where(self, address: int, callers: Sequence[int]) -> str:
        """The instruction and its source line. Unless that is in the program, a caller's too."""
        text = f"`{Decoder(64, self._code(address), ip=address).decode():g}`"
        place = self._place(address)
        own = (self._place(each) for each in (address, *callers) if each and self._is_own(each))
        if (caller := next(filter(_LINE.search, own), place)) != place:
            place += f", from {caller}"
        return f"{text} in {place}"

    def _place(self, address: int) -> str:
        start, _, offset, path = self._mapping(address)
        lines = binutils.source_lines(path, binutils.linked_at(path, offset + address - start))
        return lines if _LINE.search(lines) or self._is_own(address) else path.name

    def _is_own(self, address: int) -> bool:
        return self._mapping(address).path.samefile(self._program)

    def _ask(self, request: Request, *words: int) -> None:
        padded = [request, *words, *[0] * REQUEST_WORDS][:REQUEST_WORDS]
        self._send(struct.pack(f"<{REQUEST_WORDS + 1}Q", *padded, math.ceil(time_limit())))

    def _send(self, data: bytes) -> None:
        assert self._child.stdin
        # If the engine has ended, the next reply says why.
        with contextlib.suppress(BrokenPipeError):
            view = memoryview(data)
            while view:
                view = view[os.write(self._child.stdin.fileno(), view) :]

    def _words(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}Q", self._receive(8 * count))

    def _receive(self, size: int) -> bytes:
        assert self._child.stdout
        if len(data := self._child.stdout.read(size)) == size:
            return data
        if (status := self._child.wait()) == -signal.SIGALRM:
            raise Failure(f"hangs: no answer within {time_limit():g} s")
        if status < 0:
            raise Failure(f"crashes: {signal.strsignal(-status)}")
        self._log.seek(0)
        raise Failure(process.first_line(self._log.read()) or f"exits with status {status}")
