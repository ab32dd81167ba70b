"""Asm statements in C: each is given registers, assembled, decoded and run."""

import functools
import re
from dataclasses import dataclass
from typing import Any

from scalarbench.proofs.bounds.words import UNDEFINED
from scalarbench.proofs.ir import inline
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import require
from scalarbench.proofs.x86 import objects, processor
from scalarbench.proofs.x86.avx import VectorProcessor
from scalarbench.proofs.x86.processor import Processor

_VECTORS = [f"ymm{i}" for i in range(16)]


@dataclass(frozen=True)
class _Operand:
    register: str  # or nothing, for a constant
    is_output: bool  # one that is given back, and takes no argument
    in_memory: bool  # then the register has its address


def _register(name: str) -> str:
    """From LLVM's name, as in {ax} or {xmm11}."""
    return re.sub("^xmm", "ymm", name if name[0] in "rxy" else f"r{name}")


@functools.cache
def _allocate(constraints: str) -> list[_Operand]:
    taken = {_register(name) for name in re.findall(r"\{(\w+)\}", constraints)} | {"rsp"}
    general, vectors = ([r for r in rs if r not in taken] for rs in (processor.REGISTERS, _VECTORS))
    operands: list[_Operand] = []
    for constraint in (c for c in constraints.split(",") if not c.startswith("~")):
        kind = constraint.lstrip("=&")
        pool = vectors if kind in ("x", "v") else general if kind in ("r", "re", "*m") else []
        if kind.isdigit():
            register = operands[int(kind)].register
        elif kind in ("i", "n") or kind[0] == "{":
            register = _register(kind.strip("{}")) if kind[0] == "{" else ""
        elif pool:
            register = pool.pop(0)
        else:
            raise Unsupported(f"an asm operand with the constraint {kind}")
        operands.append(_Operand(register, constraint[0] == "=" and kind != "*m", kind == "*m"))
    return operands


@functools.cache
def _assemble(template: str, operands: tuple[str, ...], cc: str) -> objects.Object:
    def operand(found: re.Match[str]) -> str:
        if found[0] == "$$":
            return "$"
        text, bits = operands[int(found[1] or found[2])], {"k": 32, "b": 8}.get(found[3])
        return f"%{processor.part_of(text[1:], bits)}" if bits else text

    text = re.sub(r"\$\$|\$(\d+)|\$\{(\d+)(?::([kbq]))?\}", operand, inline.expanded(template))
    return objects.assemble(f"{text}\n".encode(), cc, ())


def run(statement: inline.Statement, arguments: list[Any], cpu: Processor, cc: str) -> Any:
    """The statement's outputs. Raises Refuted if it changes a register without saying so."""
    operands, given = _allocate(statement.constraints), iter(arguments)
    outputs = [operand.register for operand in operands if operand.is_output]
    vectors = cpu.vectors if isinstance(cpu, VectorProcessor) else []
    texts = []
    for operand in operands:
        place, x = operand.register, None if operand.is_output else next(given)
        text = f"%{place}" if place else f"${cpu.d.public(x, 65)}"
        texts.append(f"({text})" if operand.in_memory else text)
        if place in _VECTORS and not vectors:
            raise Unsupported("an asm statement on vectors")
        if x is not None and place in _VECTORS:
            vectors[int(place[3:])] = x + [UNDEFINED] * 4
        elif x is not None and place:
            cpu.registers[place] = x

    def contents() -> dict[str, Any]:
        return cpu.registers | dict(zip(_VECTORS, vectors, strict=False))

    before = contents()
    for instruction in _assemble(statement.template, tuple(texts), cc).code:
        cpu.execute(instruction)
    after = contents()
    changed = {name for name in before if after[name] is not before[name]}
    clobbered = map(_register, re.findall(r"~\{(\w+)\}", statement.constraints))
    require(changed <= {*outputs, *clobbered}, "it overwrites an undeclared register")
    results = [after[place][:4] if place in _VECTORS else after[place] for place in outputs]
    return results[0] if len(results) == 1 else results
