"""Runs x86-64 programs in the Bochs emulator, for code that this CPU cannot execute.

A small ROM (boot.S, kernel.c, rom.ld) stands in for the BIOS and for Linux.
"""

import functools
import shutil
import struct
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from scalarbench.errors import Failure
from scalarbench.native import binutils, compiling, cpu, process, toolchain
from scalarbench.native.program import Program, time_limit
from scalarbench.native.toolchain import Setting

# When code runs in Bochs: never, where this CPU lacks its features, or also if it is AVX-512.
Emulation = Literal["never", "if needed", "forced"]
# The detail of a right entry that did not run on this CPU.
EMULATED = "in Bochs"
BOCHS = "bochs-bin"
SLOWDOWN = 10
SECTOR = 512
# Bochs takes a disk's geometry from its size: 16 heads of 63 sectors.
CYLINDER = 16 * 63 * SECTOR
# Tiger Lake has every feature of cpu.FEATURES. No display library but `term` works without X.
CONFIGURATION = """\
cpu: model=tigerlake, count=1, ips=1000000, reset_on_triple_fault=0
memory: guest=256, host=256
romimage: file=rom
vgaromimage: file=vga
display_library: term
ata0-master: type=disk, path=disk, mode=flat
boot: disk
com1: enabled=1, mode=file, dev=stdout
com2: enabled=1, mode=file, dev=stderr
com3: enabled=1, mode=file, dev=status
clock: sync=none, time0=946684800
speaker: enabled=0
sound: driver=dummy
log: log
panic: action=fatal
"""
_WRONG_CASES = {"vpsravq": "for a count of 64", "vfmsub231pd": "for some terms that nearly cancel"}
_ROM_FLAGS = (
    *("-O2", "-ffreestanding", "-fno-pic", "-fno-pie", "-fno-stack-protector", "-mno-red-zone"),
    *("-fcf-protection=none", "-fno-asynchronous-unwind-tables", "-mgeneral-regs-only"),
)


class Unavailable(Exception):
    """Bochs cannot run this code. The message says why."""


class Code(Protocol):
    @property
    def architectures(self) -> tuple[str, ...]: ...
    @property
    def features(self) -> tuple[str, ...]: ...


def wanted(code: Code, emulation: Emulation) -> bool:
    """Whether the code is to run in Bochs here."""
    if emulation == "never" or cpu.abi() != "amd64" or cpu.lacks(code.architectures, ()):
        return False
    forced = emulation == "forced" and any("avx512" in feature for feature in code.features)
    return forced or bool(cpu.lacks((), code.features))


def setting(native: Setting, features: Sequence[str]) -> Setting:
    """The setting with `features` in place of this CPU's, and static linking."""
    kept = [flag for flag in native.flags if not flag.startswith(("-march=", "-mtune=native"))]
    flags = (*(f"-m{feature}" for feature in features), *kept)
    return Setting(native.cc, tuple(dict.fromkeys(flags)), (*native.libraries, "-static"))


def require(unit: compiling.Unit | None = None) -> None:
    """Raise Unavailable unless Bochs is installed and can be trusted with this code."""
    if not shutil.which(BOCHS):
        raise Unavailable("Bochs is not installed (Debian: bochs and bochs-term)")
    if unit and "adox" in _mnemonics(unit):
        raise Unavailable("Bochs 2.7 computes a wrong carry in adox, which this code uses")


def doubt(unit: compiling.Unit) -> str:
    """What to add to a wrong answer that may be the emulator's own."""
    used = [(name, case) for name, case in _WRONG_CASES.items() if name in _mnemonics(unit)]
    return "".join(
        f" (Bochs 2.7 gets {x} wrong {case}, and this code uses {x})" for x, case in used
    )


@dataclass(frozen=True)
class Emulated(Program):
    """A static program that runs in Bochs."""

    slowdown: float = SLOWDOWN

    def _execute(self, arguments: list[str], stdin: bytes) -> process.Done:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            files = {
                "configuration": CONFIGURATION.encode(),
                # Debian's build starts in its debugger.
                "commands": b"continue\nquit\n",
                "rom": _rom(),
                # Bochs insists on a video BIOS, which nothing here calls.
                "vga": bytes(SECTOR),
                "disk": _disk(self.path.read_bytes(), ["program", *arguments], stdin),
                "stdout": b"",
                "stderr": b"",
                "status": b"",
            }
            for name, data in files.items():
                (folder / name).write_bytes(data)
            messages = self._boot(folder)
            stdout, stderr, status = ((folder / name).read_bytes() for name in list(files)[-3:])
        if not status:
            last = [line for line in messages.splitlines() if line.strip("= ")][-1:]
            raise Failure(f"Bochs stopped before the program ended: {''.join(last)}")
        return process.Done(struct.unpack("b", status)[0], stdout, stderr)

    def _boot(self, folder: Path) -> str:
        command = [BOCHS, "-q", "-f", "configuration", "-rc", "commands"]
        limit = time_limit() * self.slowdown
        done = process.run(command, limit, cwd=folder, environment={"TERM": "dumb"})
        return done.stderr.decode(errors="replace")


def _disk(program: bytes, arguments: Sequence[str], stdin: bytes) -> bytes:
    """The layout is described in kernel.c."""
    header = "\0".join([f"{len(program)} {len(stdin)} {len(arguments)}", *arguments, ""]).encode()
    if len(header) > SECTOR:
        raise Failure(f"its arguments exceed {SECTOR} bytes, the limit in Bochs")
    image = b"".join(part + bytes(-len(part) % SECTOR) for part in (header, program, stdin))
    return image + bytes(-len(image) % CYLINDER)


@functools.cache
def _rom() -> bytes:
    compiler = Setting(toolchain.compilers()[0], _ROM_FLAGS)
    sources = [Path(__file__).with_name(name) for name in ("boot.S", "kernel.c", "rom.ld")]
    unit = compiling.compile_files({path.name: path.read_bytes() for path in sources}, compiler)
    script = str(unit.folder / "rom.ld")
    return compiling.link([unit], compiler, ["-nostdlib", "-static", "-T", script]).read_bytes()


@functools.cache
def _mnemonics(unit: compiling.Unit) -> set[str]:
    return {instruction.mnemonic for instruction in binutils.disassemble(*unit.objects)}
