"""Reads objects and programs with pyelftools and GNU binutils."""

import io
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from scalarbench.errors import Failure

_LINE = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.+)$", re.MULTILINE)
_PREFIXES = re.compile(r"((rep\w*|lock|notrack|bnd|data16|addr32|[c-gs]s|rex[.\w]*|\{\w+\}) +)*")


@dataclass(frozen=True)
class Instruction:
    address: int
    code: bytes
    # In AT&T syntax, without objdump's comment.
    text: str
    mnemonic: str
    operands: str

    @property
    def is_branch(self) -> bool:
        return self.mnemonic.startswith(("j", "call", "loop"))

    @property
    def is_avx512(self) -> bool:
        """In 64-bit mode 0x62 can only start an EVEX prefix. Mask instructions have VEX ones."""
        return self.code[0] == 0x62 or "%k" in self.operands


def run(*command: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    untranslated = os.environ | {"LC_ALL": "C"}
    return subprocess.run(
        command, input=stdin, capture_output=True, errors="replace", env=untranslated
    )


def output(*command: str | Path) -> str:
    done = run(*command)
    if done.returncode:
        raise Failure(f"{command[0]} fails: {done.stderr.strip().partition(chr(10))[0]}")
    return done.stdout


def disassemble(*arguments: str | Path) -> list[Instruction]:
    """The x86-64 instructions of the files among these arguments of objdump."""
    found = []
    for address, code, line in _LINE.findall(output("objdump", "-dz", "-w", *arguments)):
        text = " ".join(line.partition("#")[0].split())
        mnemonic, _, operands = _PREFIXES.sub("", text, count=1).partition(" ")
        found.append(Instruction(int(address, 16), bytes.fromhex(code), text, mnemonic, operands))
    return found


def elf(path: Path) -> Any:
    try:
        return ELFFile(io.BytesIO(path.read_bytes()))
    except ELFError as error:
        raise Failure(f"{path.name} is no ELF file: {error}") from error


def _globals(files: tuple[str | Path, ...]) -> list[Any]:
    """A table of symbols has its local ones first."""
    tables = (table for path in map(Path, files) for table in elf(path).iter_sections("SHT_SYMTAB"))
    return [t.get_symbol(i) for t in tables for i in range(t["sh_info"], t.num_symbols())]


def symbols(*files: str | Path) -> dict[str, int]:
    """From each global symbol that the files define to its address."""
    return {s.name: s["st_value"] for s in _globals(files) if s["st_shndx"] != "SHN_UNDEF"}


def undefined(*files: str | Path) -> set[str]:
    """The symbols that the files use and do not define."""
    return {symbol.name for symbol in _globals(files)} - symbols(*files).keys()


def shared_libraries(program: Path) -> set[str]:
    tables = elf(program).iter_sections("SHT_DYNAMIC")
    return {tag.needed for table in tables for tag in table.iter_tags("DT_NEEDED")}


def section_sizes(*files: Path) -> list[tuple[str, int]]:
    return [(each.name, each["sh_size"]) for path in files for each in elf(path).iter_sections()]


def linked_at(path: Path, offset: int) -> int:
    """The address that the linker gave to the byte at that offset of the file."""
    loaded = (s for s in elf(path).iter_segments("PT_LOAD") if s["p_offset"] <= offset)
    segment = max(loaded, key=lambda s: s["p_offset"])
    return int(segment["p_vaddr"] + offset - segment["p_offset"])


def source_lines(program: Path, *addresses: int) -> str:
    """Where instructions come from, innermost first: "select (table.h:12), from ..."."""
    lines = output("addr2line", "-Cfis", "-e", program, *map(hex, addresses)).splitlines()
    frames = zip(lines[::2], (line.partition(" ")[0] for line in lines[1::2]), strict=True)
    own = [f"{name} ({place})" for name, place in frames if "intrin.h" not in place]
    return ", from ".join(own[:3])
