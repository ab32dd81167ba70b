"""Assembled objects, as pyelftools reads them and Capstone decodes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import capstone

from scalarbench.native import binutils, compiling, toolchain
from scalarbench.proofs.bounds import memory
from scalarbench.proofs.bounds.memory import Pointer
from scalarbench.proofs.ir.reader import Unsupported

_PC32 = 2  # the type of a relocation that is relative to its own place


@dataclass(frozen=True)
class Operand:
    """A register, a constant, or the memory at base + scale * index + value."""

    kind: str  # "register", "constant" or "memory"
    size: int
    register: str = ""  # or the base
    value: int = 0
    index: str = ""
    scale: int = 1
    # Where an address relative to the instruction leads.
    target: Pointer | None = None


@dataclass(frozen=True)
class Instruction:
    address: int
    name: str
    # The destination is first.
    operands: tuple[Operand, ...]
    mask: str = ""  # the register that says which lanes are written
    text: str = ""


@dataclass(frozen=True)
class Object:
    code: Sequence[Instruction]
    # The address of each global function.
    functions: dict[str, int]
    # The alignment of each block of constants.
    alignments: dict[memory.Block, int]


def assemble(text: bytes, cc: str, features: Sequence[str]) -> Object:
    """Raises Failure."""
    setting = toolchain.limited(cc, features)
    flags = ["-DCRYPTO_NAMESPACE(name)=name"]
    [path] = compiling.compile_files({"code.S": text}, setting, flags).objects
    return _load(binutils.elf(path))


def _load(elf: Any) -> Object:
    symbols = list(elf.get_section_by_name(".symtab").iter_symbols())
    relocations = elf.get_section_by_name(".rela.text")
    sections: dict[int, memory.Block] = {}
    places: dict[int, Pointer] = {}
    for relocation in relocations.iter_relocations() if relocations else ():
        symbol = symbols[relocation["r_info_sym"]]
        index = symbol["st_shndx"]
        constant = isinstance(index, int) and elf.get_section(index).name.startswith(".rodata")
        if relocation["r_info_type"] != _PC32 or not constant:
            raise Unsupported(f"a reference to {symbol.name or 'a section that is not constant'}")
        if index not in sections:
            sections[index] = memory.holding(elf.get_section(index).data(), 1, writable=False)[0]
        places[relocation["r_offset"]] = (
            sections[index],
            symbol["st_value"] + relocation["r_addend"],
        )

    decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    decoder.detail = True
    data = elf.get_section_by_name(".text").data()
    decoded = list(decoder.disasm(data, 0))
    if sum(each.size for each in decoded) != len(data):
        raise Unsupported("bytes that Capstone cannot decode")
    functions = {s.name: s["st_value"] for s in symbols if s["st_info"]["bind"] == "STB_GLOBAL"}
    alignments = {block: elf.get_section(i)["sh_addralign"] for i, block in sections.items()}
    return Object([_instruction(each, places) for each in decoded], functions, alignments)


def _instruction(decoded: Any, places: dict[int, Pointer]) -> Instruction:
    text, end = f"{decoded.mnemonic} {decoded.op_str}".strip(), decoded.address + decoded.size
    relocated = [at for at in range(decoded.address, end) if at in places]
    operands, mask = [], ""
    for each in decoded.operands:
        if each.type == capstone.x86.X86_OP_IMM:
            operands.append(Operand("constant", each.size, value=each.imm))
        elif each.type == capstone.x86.X86_OP_MEM:
            base, index = (decoded.reg_name(r, "") for r in (each.mem.base, each.mem.index))
            target = None
            if base == "rip" and relocated:
                block, offset = places[relocated[0]]
                target = block, offset + end - relocated.pop()
            address = base, each.mem.disp, index, each.mem.scale, target
            operands.append(Operand("memory", each.size, *address))
        elif f"{{{decoded.reg_name(each.reg)}}}" in text:
            mask = decoded.reg_name(each.reg)
        else:
            operands.append(Operand("register", each.size, decoded.reg_name(each.reg)))
    # Zeroing, broadcasts, embedded rounding and segments would all change the meaning.
    if (
        relocated
        or ("{" in text.replace(f"{{{mask}}}", ""))
        or ("s:" in text and "nop" not in text)
    ):
        raise Unsupported(f"the instruction `{text}`")
    return Instruction(decoded.address, decoded.mnemonic, tuple(operands), mask, text)
