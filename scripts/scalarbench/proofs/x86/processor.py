"""The x86-64 instructions on general registers, on the words of terms.py or of bounds/words.py."""

import functools
import re
from collections.abc import Callable
from typing import Any

from scalarbench.proofs.bounds.memory import Block, Pointer
from scalarbench.proofs.bounds.words import UNDEFINED, Word, concat, piece
from scalarbench.proofs.ir.reader import Unsupported
from scalarbench.proofs.outcome import require
from scalarbench.proofs.x86.objects import Instruction, Operand

REGISTERS = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"]
REGISTERS += [f"r{i}" for i in range(8, 16)]
RED_ZONE = 128
STACK_BYTES = 1 << 16
Flag = Callable[[], Word]  # most are never read, so none is computed until then


def part_of(register: str, bits: int) -> str:
    """The name of its low 8, 32 or 64 bits."""
    if register[1].isdigit():
        return register + {8: "b", 32: "d", 64: ""}[bits]
    return {8: register[1:].removesuffix("x") + "l", 32: f"e{register[1:]}", 64: register}[bits]


_WHOLE = {part_of(register, bits): register for register in REGISTERS for bits in (8, 32, 64)}


class Processor:
    def __init__(self, domain: Any) -> None:
        self.d = domain
        self.registers: dict[str, Word] = dict.fromkeys(REGISTERS, UNDEFINED)
        self.flags: dict[str, Flag] = {}
        # For each block that is a part of the stack, the lowest offset that is known to be its own.
        self.floors: dict[Block, int] = {}
        self.alignments: dict[Block, int] = {}

    def execute(self, instruction: Instruction) -> None:
        name, operands = instruction.name, instruction.operands
        w = 8 * operands[0].size if operands else 64
        if name.startswith("cmov"):
            flag = self.condition(name[4:])
            yes, no = self.read(operands[1], w), self.read(operands[0], w)
            self.write(operands[0], self.d.select(flag, yes, no, w))
        elif name.startswith("set"):
            self.write(operands[0], self.d.zext(self.condition(name[3:]), 1, 8))
        elif name in ("add", "adc", "sub", "sbb", "cmp", "adcx", "adox"):
            self._sum(name, w, *operands)
        elif name in ("and", "or", "xor", "test"):
            self._logic(name, w, *operands)
        elif name in ("shl", "shr", "sar"):
            self._shift(name, w, *operands)
        elif name not in ("nop", "endbr64"):
            if not (method := getattr(self, f"_on_{name}", None)):
                raise Unsupported(f"the instruction `{instruction.text}`")
            method(w, *operands)

    def address(self, operand: Operand) -> Pointer:
        base = operand.target or self.registers.get(operand.register)
        if type(base) is not tuple:
            raise Unsupported("an address that is not within an argument, a constant or the stack")
        index = self.d.public(self.registers[operand.index], 64) if operand.index else 0
        return base[0], base[1] + operand.value + operand.scale * index

    def place(self, operand: Operand) -> Pointer:
        """The address, of something that no signal and no other part of the frame can overwrite."""
        block, offset = self.address(operand)
        top = self.registers["rsp"]
        if type(top) is tuple and top[0] is block:
            require(offset >= top[1] - RED_ZONE, "it uses the stack below its frame")
        require(offset >= self.floors.get(block, 0), "two parts of its frame may overlap")
        return block, offset

    def read(self, operand: Operand, w: int) -> Word:
        if operand.kind == "constant":
            return operand.value % (1 << w)
        if operand.kind == "memory":
            block, offset = self.place(operand)
            return block.read(offset, operand.size)
        if operand.register not in _WHOLE:
            raise Unsupported(f"the register {operand.register}")
        whole = self.registers[_WHOLE[operand.register]]
        return whole if operand.size == 8 else self.d.trunc(whole, 64, 8 * operand.size)

    def write(self, operand: Operand, x: Word) -> None:
        if operand.kind == "memory":
            block, offset = self.place(operand)
            block.write(offset, operand.size, x)
        elif operand.register not in _WHOLE:
            raise Unsupported(f"a write to {operand.register}")
        elif operand.size == 1:
            upper = piece(self.registers[_WHOLE[operand.register]], 64, 8, 56)
            self.registers[_WHOLE[operand.register]] = concat([(x, 8), (upper, 56)])
        else:
            whole = x if operand.size == 8 else self.d.zext(x, 32, 64)
            self.registers[_WHOLE[operand.register]] = whole

    def flag(self, name: str) -> Word:
        if name not in self.flags:
            raise Unsupported(f"a use of the flag {name.upper()}F where it is not known")
        return self.flags[name]()

    def condition(self, code: str) -> Word:
        code = {"b": "c", "ae": "nc", "e": "z", "ne": "nz"}.get(code, code)
        if not re.fullmatch("n?[czso]", code):
            raise Unsupported(f"the condition {code}")
        return self.d.select(self.flag(code[-1]), 0, 1, 1) if code[0] == "n" else self.flag(code)

    def _result_flags(self, x: Word, w: int) -> dict[str, Flag]:
        return {"z": lambda: self.d.icmp(x, 0, w, "eq"), "s": lambda: self.d.icmp(x, 0, w, "slt")}

    def _low(self, wide: Word, w: int) -> Word:
        return self.d.trunc(self.d.and_(wide, (1 << w) - 1, 2 * w), 2 * w, w)

    def _sum(self, name: str, w: int, target: Operand, source: Operand) -> None:
        d, x, y = self.d, self.read(target, w), self.read(source, w)
        adds, chain = name.startswith("ad"), "o" if name == "adox" else "c"
        if type(x) is tuple and name in ("add", "sub"):
            self.flags = {}
            return self.write(target, (x[0], x[1] + d.public(y, w) * (1 if adds else -1)))
        combine = d.add if adds else d.sub
        wide = combine(d.zext(x, w, 2 * w), d.zext(y, w, 2 * w), 2 * w)
        if name not in ("add", "sub", "cmp"):
            wide = combine(wide, d.zext(self.flag(chain), 1, 2 * w), 2 * w)
        result = self._low(wide, w)

        def carry() -> Word:
            above = d.ashr(wide, w, 2 * w)
            return d.trunc(above if adds else d.sub(0, above, 2 * w), 2 * w, 1)

        kept = self.flags if name in ("adcx", "adox") else self._result_flags(result, w)
        self.flags = kept | {chain: functools.cache(carry)}
        return None if name == "cmp" else self.write(target, result)

    def _logic(self, name: str, w: int, target: Operand, source: Operand) -> None:
        x, y = self.read(target, w), self.read(source, w)
        if type(x) is tuple and name == "and" and target.register == "rsp":
            return self._align(x, -self.d.public(y, w))
        if target == source:
            result = 0 if name == "xor" else x
        else:
            result = getattr(self.d, {"or": "or_", "xor": "xor"}.get(name, "and_"))(x, y, w)
        self.flags = self._result_flags(result, w) | {"c": lambda: 0, "o": lambda: 0}
        return None if name == "test" else self.write(target, result)

    def _align(self, top: Pointer, alignment: int) -> None:
        """How far this lowers the stack is not known. So all that is unused becomes a new block."""
        block, offset = top
        require(alignment > 0 and alignment.bit_count() == 1, "it garbles the stack pointer")
        self.floors[block] = used = min(block.cells)
        aligned = Block(STACK_BYTES + used - offset)
        self.alignments[aligned], self.flags = alignment, {}
        self.registers["rsp"] = aligned, STACK_BYTES

    def _shift(self, name: str, w: int, target: Operand, count: Operand) -> None:
        x, n = self.read(target, w), self.d.public(self.read(count, 8), 9) % w
        shift = {"shl": self.d.shl, "shr": self.d.lshr, "sar": self.d.ashr}[name]
        self.write(target, result := shift(x, n, w))
        if n:
            self.flags = self._result_flags(result, w)
        if n == 1 and name != "shl":
            self.flags["c"] = lambda: self._bit(x, 0, w)

    def _bit(self, x: Word, position: int, w: int) -> Word:
        return self.d.trunc(self.d.and_(self.d.lshr(x, position, w), 1, w), w, 1)

    def _on_rcr(self, w: int, target: Operand, count: Operand) -> None:
        if self.read(count, 8) != 1:
            raise Unsupported("a rotation by more than one bit")
        x, top = self.read(target, w), self.d.shl(self.d.zext(self.flag("c"), 1, w), w - 1, w)
        self.write(target, self.d.add(self.d.lshr(x, 1, w), top, w))
        self.flags = {"c": lambda: self._bit(x, 0, w)}

    def _on_btr(self, w: int, target: Operand, bit: Operand) -> None:
        if bit.kind != "constant":
            raise Unsupported("btr by a register")
        x, position = self.read(target, w), bit.value % w
        self.write(target, self.d.and_(x, (1 << w) - 1 - (1 << position), w))
        self.flags = {"c": lambda: self._bit(x, position, w)}

    def _on_stc(self, w: int) -> None:
        self.flags["c"] = lambda: 1

    def _on_mov(self, w: int, target: Operand, source: Operand) -> None:
        self.write(target, self.read(source, w))

    _on_movabs = _on_mov

    def _on_movzx(self, w: int, target: Operand, source: Operand) -> None:
        self.write(target, self.d.zext(self.read(source, w), 8 * source.size, w))

    def _on_lea(self, w: int, target: Operand, source: Operand) -> None:
        base = source.target or self.registers.get(source.register)
        if type(base) is tuple:
            return self.write(target, self.address(source))
        if base is None or source.index or w != 64:
            raise Unsupported("lea with an index, or on part of a register")
        return self.write(target, self.d.add(base, source.value % 2**64, 64))

    def _on_neg(self, w: int, target: Operand) -> None:
        self.write(target, result := self.d.sub(0, x := self.read(target, w), w))
        self.flags = self._result_flags(result, w) | {"c": lambda: self.d.icmp(x, 0, w, "ne")}

    def _on_not(self, w: int, target: Operand) -> None:
        self.write(target, self.d.sub((1 << w) - 1, self.read(target, w), w))

    def _on_cqo(self, w: int) -> None:
        self.registers["rdx"] = self.d.ashr(self.registers["rax"], 63, 64)

    def _on_imul(self, w: int, target: Operand, *sources: Operand) -> None:
        if not sources:
            raise Unsupported("a signed product of two words")
        x, y = (self.read(operand, w) for operand in (target, *sources)[-2:])
        self.write(target, self.d.mul(x, y, w))
        self.flags = {}

    def _product(self, register: str, source: Operand) -> tuple[Word, Word]:
        if source.size != 8:
            raise Unsupported("a wide product of short words")
        x, y = (self.d.zext(v, 64, 128) for v in (self.registers[register], self.read(source, 64)))
        wide = self.d.mul(x, y, 128)
        return self._low(wide, 64), self.d.trunc(self.d.lshr(wide, 64, 128), 128, 64)

    def _on_mul(self, w: int, source: Operand) -> None:
        self.registers["rax"], self.registers["rdx"] = self._product("rax", source)
        self.flags = {}

    def _on_mulx(self, w: int, high: Operand, low: Operand, source: Operand) -> None:
        for target, half in zip((low, high), self._product("rdx", source), strict=True):
            self.write(target, half)

    def _on_push(self, w: int, source: Operand) -> None:
        value, (block, offset) = self.read(source, 64), self.registers["rsp"]
        self.registers["rsp"] = block, offset - 8
        self.write(_TOP, value)

    def pop(self) -> Word:
        value, (block, offset) = self.read(_TOP, 64), self.registers["rsp"]
        self.registers["rsp"] = block, offset + 8
        return value

    def _on_pop(self, w: int, target: Operand) -> None:
        self.write(target, self.pop())

    def _on_leave(self, w: int) -> None:
        self.registers["rsp"] = self.registers["rbp"]
        self.registers["rbp"] = self.pop()


_TOP = Operand("memory", 8, "rsp")
