"""Every instruction has unwind data that follows the stack, so a backtrace gets through it."""

import bisect
import re
from dataclasses import dataclass
from pathlib import Path

from elftools.dwarf.callframe import FDE
from elftools.dwarf.descriptions import describe_reg_name

from scalarbench.checks.deep import linking
from scalarbench.checks.deep.candidate import Build, Candidate, for_each, need_amd64
from scalarbench.errors import Failure
from scalarbench.native import binutils
from scalarbench.native.binutils import Instruction

_NONE = ""
_PADDING = ("nop", "int3", "xchg %ax,%ax")


@dataclass(frozen=True)
class Frames:
    """From each of `starts` up to the next, the caller's stack is at that one of `rules`."""

    starts: list[int]
    rules: list[str]

    def at(self, address: int) -> str:
        return self.rules[bisect.bisect(self.starts, address) - 1]


def check(candidate: Candidate) -> None:
    need_amd64()
    for_each(candidate.timed, _check)


def _check(built: Build) -> None:
    path = linking.alone(built, "-no-pie")
    frames = _frames(path)
    for instruction in binutils.disassemble("-j", ".text", path):
        if fault := _fault(instruction, frames):
            where = binutils.source_lines(path, instruction.address)
            raise Failure(f"a backtrace stops at `{instruction.text}` in {where}: {fault}")


def _frames(path: Path) -> Frames:
    dwarf, rules = binutils.elf(path).get_dwarf_info(), {0: _NONE}
    for entry in dwarf.EH_CFI_entries() if dwarf.has_EH_CFI() else ():
        if isinstance(entry, FDE):
            rules.setdefault(entry["initial_location"] + entry["address_range"], _NONE)
            for row in entry.get_decoded().table:
                cfa = row["cfa"]
                plain = cfa.expr is None and f"{describe_reg_name(cfa.reg, 'x64')}{cfa.offset:+}"
                rules[row["pc"]] = plain or "expression"
    return Frames(sorted(rules), [rules[start] for start in sorted(rules)])


def _fault(instruction: Instruction, frames: Frames) -> str:
    before = frames.at(instruction.address)
    if before == _NONE:
        is_padding = instruction.mnemonic.startswith(_PADDING) or instruction.text in _PADDING
        return "" if is_padding else "it has no unwind data"
    register, _, offset = before.partition("+")
    after = frames.at(instruction.address + len(instruction.code))
    growth = _growth(instruction) if register == "rsp" else None
    if growth is not None and after.startswith("rsp+"):
        follows = after == f"rsp+{int(offset) + growth}"
    else:
        follows = after != before or not _writes(instruction, register)
    return "" if follows else f"the unwind data does not follow its change of %{register}"


def _growth(instruction: Instruction) -> int | None:
    """By how many bytes it lowers %rsp, if that is a constant."""
    if instruction.mnemonic in ("push", "pushf", "pop", "popf"):
        return 8 if instruction.mnemonic.startswith("push") else -8
    if step := re.fullmatch(r"(add|sub) \$(\w+),%rsp", instruction.text):
        amount = (int(step[2], 16) + 2**63) % 2**64 - 2**63
        return amount if step[1] == "sub" else -amount
    return None


def _writes(instruction: Instruction, register: str) -> bool:
    if instruction.mnemonic == "leave":
        return register in ("rsp", "rbp")
    reads_only = instruction.mnemonic.startswith(("push", "cmp", "test"))
    return not reads_only and instruction.operands.rpartition(",")[2] == f"%{register}"
