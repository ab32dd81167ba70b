"""The general rule: all that an instruction writes depends on all that it reads.

The decoder says what those are. The few finer rules here each follow from the instruction's
definition, and are there because compilers leave stale bytes in the registers that they use.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from iced_x86 import (
    CpuidFeature,
    Encoder,
    EncodingKind,
    Instruction,
    InstructionInfoFactory,
    MemorySizeExt,
    Mnemonic,
    OpAccess,
    OpKind,
    Register,
)

from scalarbench.proofs.constant_time import emulation, registers
from scalarbench.proofs.constant_time.registers import PARTS, WORD_SIZES, Part, names
from scalarbench.proofs.constant_time.steps import ALL, Do, Kind, Place, Rule, Step, Stop, Term

MNEMONICS = {value: name.lower() for value, name in names(Mnemonic).items()}
FEATURES = names(CpuidFeature)
# OF, SF, ZF, AF, CF and PF, as the decoder numbers them.
_FLAGS, _AF = 0x3F, 0x08
# The taint of MXCSR. Its low byte records exceptions, and says whether subnormals count as zero.
_EXCEPTIONS, _SUBNORMALS = 1, 2
_READS = {OpAccess.READ, OpAccess.COND_READ, OpAccess.READ_WRITE}
_WRITES = {OpAccess.WRITE, OpAccess.READ_WRITE}
_MAY_WRITE = {OpAccess.COND_WRITE, OpAccess.READ_COND_WRITE}

# Byte i of the result depends on byte i of each operand; or on the bytes up to i.
_BYTEWISE = re.compile(r"and|or|xor|not|test|andn|cmov\w+")
_CARRYING = re.compile(r"add|adc|sub|sbb|inc|dec|neg|shl|sal|imul")
# With one register as both operands, the result does not depend on it.
_CANCELLING = re.compile(r"sbb|v?p(cmpeq|cmpgt|sub|xor|andn)[bwdq]?|kxn?or[bwdq]")
_SHIFTS = re.compile(r"(sh[lr]d?|sa[lr]|r[oc][lr]|sh[lr]x|sarx)")
_VARIABLE_TIME = re.compile(r"i?div|v?(div|r?sqrt)\w+")
# The instructions on vectors that are not floating point, and so leave no trace in MXCSR.
_NO_ROUNDING = re.compile(
    r"v?(p|mov|and|x?or|shuf|unpck|blend|broadcast|insert|extract|align|gather|scatter|maskmov"
    r"|test|compress|expand|lddqu|aes|sha|gf2|dbpsad|mpsad)"
)


class Refused(Exception):
    """The prover does not know all that the instruction does."""


def part(register: int) -> Part:
    if register not in PARTS:
        raise Refused
    return PARTS[register]


def operands(instruction: Instruction) -> list[Part | None]:
    """Each operand that is a register or in memory; None for an immediate."""
    found: list[Part | None] = []
    for i in range(instruction.op_count):
        if (kind := instruction.op_kind(i)) == OpKind.REGISTER:
            found.append(part(instruction.op_register(i)))
        elif kind == OpKind.MEMORY:
            found.append(Part(Place.MEMORY, MemorySizeExt.size(instruction.memory_size)))
        else:
            found.append(None)
    return found


def at_operand(instruction: Instruction, step: Step, may_wrap: bool = False) -> Step:
    """The step with the address of the instruction's operand in memory."""
    base, index = (
        Part(Place.ZERO, 8) if register in (Register.NONE, Register.RIP) else part(register)
        for register in (instruction.memory_base, instruction.memory_index)
    )
    if instruction.is_vsib:
        # Without a base, only the displacement's size shows an address of 32 bits.
        index = Part(Place.ZERO, 4 if instruction.memory_displ_size == 4 else 8)
    if instruction.memory_segment == Register.GS or (
        min(base.size, index.size) < 8 and not may_wrap
    ):
        raise Refused
    step.base, step.index, step.scale = base.place, index.place, instruction.memory_index_scale
    step.displacement = None
    if step.do != Do.ADDRESS:
        step.addressed = True
        step.segment = Place.FS if instruction.memory_segment == Register.FS else Place.ZERO
    return step


def require(instruction: Instruction, stop: Stop, *parts: Part) -> Step:
    step = Step(Do.REQUIRE, stop=stop, sources=[Term(each.place, each.bytes) for each in parts])
    for each in parts:
        if each.place == Place.MEMORY:
            at_operand(instruction, step).size = each.size
    return step


def public_mask(instruction: Instruction, lanes: int, runs: bool) -> Step:
    """An unknown mask will do unless the CPU is to run the instruction."""
    mask = Part(part(instruction.op_mask).place, (lanes + 7) // 8)
    return replace(require(instruction, Stop.MASK, mask), lenient=not runs)


def steps(instruction: Instruction, runs: bool) -> Iterator[Step]:
    """For an instruction that goes on to the next. Unless it `runs`, its results are unknown."""
    name, parts = MNEMONICS[instruction.mnemonic], operands(instruction)
    # After a whole turn through the carry, CPUs write a flag that the decoder does not list.
    if name in ("rcl", "rcr") and not instruction.rflags_modified:
        raise Refused
    step = _flow(instruction, name, parts, runs)
    yield from _conditions(instruction, name, parts, step)
    if not instruction.is_vsib:
        yield step
        return
    # The smaller of the indices and the data decides how many lanes there are.
    index, lane = part(instruction.memory_index), step.size
    each = 8 if instruction.is_vsib64 else 4
    data = next(p for p in parts if p and p.is_vector)
    count = min(index.size // each, data.size // lane)
    lanes = Step(Do.LANES, source=index.place, other=each, width=count, lane=lane)
    lanes.writes, step.size = step.writes, 0
    public = require(instruction, Stop.ADDRESS, Part(index.place, count * each))
    yield replace(public, lenient=not runs and not lanes.writes)
    yield from [step, at_operand(instruction, lanes)][:: 1 if lanes.writes else -1]


def _conditions(
    instruction: Instruction, name: str, parts: list[Part | None], step: Step
) -> Iterator[Step]:
    """What must be public besides the address."""
    given = [each for each in parts if each]
    in_memory = any(each.place == Place.MEMORY for each in given)
    if in_memory and instruction.op_mask:
        widest = max((each.size for each in given if each.is_vector), default=64)
        # The result's lanes, which the name's last letter gives, may be narrower than memory's.
        named = 8 if name.endswith("pd") else WORD_SIZES.get(name[-1], 8)
        lane = min(named, MemorySizeExt.element_size(instruction.memory_size))
        yield public_mask(instruction, widest // lane, bool(step.native))
    elif "maskmov" in name or "gather" in name:
        yield require(instruction, Stop.MASK, given[2 if "gather" in name else 1])
    if _VARIABLE_TIME.fullmatch(name):
        # Only an integer division can trap on a value that is unknown.
        public = replace(step, do=Do.REQUIRE, stop=Stop.OPERAND, lenient=not name.endswith("div"))
        yield replace(public, targets=(), native=b"", writes=False)
    elif name in ("pdep", "pext"):
        # Before Zen 3, AMD's microcode loops over the bits of the mask.
        yield require(instruction, Stop.OPERAND, given[2])
    elif _SHIFTS.fullmatch(name) and (count := parts[-1]) and len(parts) > 1:
        yield require(instruction, Stop.SHIFT, Part(count.place, 1))
    elif name.endswith("ldmxcsr"):
        # The low byte may be the record of exceptions that the code saved earlier.
        mode = require(instruction, Stop.MODE, *given)
        yield replace(mode, sources=[Term(Place.MEMORY, 0b1110)])
    elif name in ("bt", "btc", "btr", "bts") and in_memory and parts[1]:
        # The bit's number is a second index, which reaches far beyond the operand.
        yield require(instruction, Stop.ADDRESS, parts[1])
        yield Step(Do.REFUSE)


def _flow(instruction: Instruction, name: str, parts: list[Part | None], runs: bool) -> Step:
    step = Step(Do.RUN, kind=_kind(name, parts))
    memory = next((each for each in parts if each and each.place == Place.MEMORY), None)
    pointer = None
    if memory:
        at_operand(instruction, step)
        if not instruction.is_vsib:
            instruction, pointer = _through_pointer(instruction)
    info = InstructionInfoFactory().info(instruction)
    accesses = [(part(each.register), each.access) for each in info.used_registers()]
    accesses = [each for each in accesses if each[0].place != pointer]
    used = info.used_memory()
    if len(used) > bool(memory) or (instruction.rflags_read | instruction.rflags_modified) > _FLAGS:
        raise Refused
    if memory and used:
        if not 0 < memory.size <= 64:
            raise Refused
        step.size, access = memory.size, used[0].access
        step.writes = access not in (OpAccess.READ, OpAccess.COND_READ)
        accesses.append((memory, OpAccess.COND_WRITE if step.writes and "mask" in name else access))

    carries = bool(_CARRYING.fullmatch(name)) and (name, len(parts)) != ("imul", 1)
    bytewise = carries or bool(_BYTEWISE.fullmatch(name))
    whole = not bytewise or any(each.offset for each, _ in accesses)
    relevant = _relevant(instruction, name, parts)
    sources, targets, stores, after = [], [], {}, b""
    loads: dict[int, int] = {}
    for each, access in accesses:
        # The decoder names the whole of a register whose upper part becomes zero.
        # The only vector that an instruction implies is xmm0.
        implied = Part(each.place, 16) if each.is_vector else each
        named = next((p for p in parts if p and p.place == each.place), implied)
        if access in _READS or access in _MAY_WRITE:
            sources.append(Term(each.place, each.bytes & relevant, whole))
            loads[each.place] = max(each.size, loads.get(each.place, 0))
        if access in _WRITES or access in _MAY_WRITE:
            clears = access in _WRITES and each.size > named.size >= 4
            written = named if clears else each
            targets.append(Term(each.place, written.bytes, whole, ALL & ~each.bytes))
            stores[each.place] = written.size
            if each.size < 4:
                loads[each.place] = 8
            if clears and each.is_vector:
                after += registers.zero_above(each.place, written.size)

    # A flag that is undefined, or that a count of zero would leave alone, may keep its value.
    changed, fixed = (
        instruction.rflags_modified,
        instruction.rflags_cleared | instruction.rflags_set,
    )
    doubtful = changed if _SHIFTS.fullmatch(name) and parts[-1] else instruction.rflags_undefined
    if instruction.rflags_read:
        sources.append(Term(Place.FLAGS, instruction.rflags_read))
    if changed:
        targets.append(Term(Place.FLAGS, changed & ~fixed, True, ALL & ~changed | doubtful))
        stores[Place.FLAGS] = 8
    if instruction.rflags_read or (changed and (changed & ~doubtful | _AF) != _FLAGS):
        loads[Place.FLAGS] = 8
    if step.kind == Kind.FLOATING_POINT:
        sources.append(Term(Place.MXCSR, _SUBNORMALS))
        targets.append(Term(Place.MXCSR, _EXCEPTIONS, True, ALL))
    elif name.endswith("ldmxcsr"):
        targets, step.lenient = [Term(Place.MXCSR, _EXCEPTIONS | _SUBNORMALS)], True
    elif name.endswith("stmxcsr"):
        sources = [Term(Place.MXCSR, _EXCEPTIONS, False)]
        targets, step.lenient = [Term(Place.MEMORY, 1, False)], True

    step.sources, step.targets = sources, targets
    if carries or (name in ("and", "test") and not whole):
        step.rule = Rule.CARRIES if carries else Rule.AND
    if runs:
        loads.pop(Place.MEMORY, 0), stores.pop(Place.MEMORY, 0)
        encoder = Encoder(64)
        encoder.encode(instruction, 0)
        step.native = registers.function(encoder.take_buffer(), loads, stores, pointer, after)
    elif instruction.encoding == EncodingKind.EVEX:
        step.native = emulation.function(instruction, name, parts)
    return step


def _relevant(instruction: Instruction, name: str, parts: list[Part | None]) -> int:
    """The bytes of the operands that can change the result."""
    if name in ("and", "test", "or") and parts[0] and not parts[0].offset and not parts[1]:
        absorbing = 0xFF if name == "or" else 0
        constant = instruction.immediate(1).to_bytes(8, "little")
        return sum(1 << i for i, byte in enumerate(constant) if byte != absorbing)
    if not instruction.op_mask:
        if _CANCELLING.fullmatch(name) and parts[-1] == parts[-2]:
            return 0
        if name.startswith("vpternlog") and instruction.immediate8 in (0, 0xFF):
            return 0
    return ALL


def _through_pointer(instruction: Instruction) -> tuple[Instruction, int]:
    """The instruction with its operand in memory at a register that it does not otherwise use."""
    taken = {each.place for each in operands(instruction) if each}
    pointer = next(
        r for r in (Register.RSI, Register.RDI, Register.R8) if part(r).place not in taken
    )
    moved = instruction.copy()
    moved.memory_base = pointer
    moved.memory_index = moved.segment_prefix = Register.NONE
    moved.memory_index_scale, moved.memory_displacement, moved.memory_displ_size = 1, 0, 0
    return moved, part(pointer).place


def _kind(name: str, parts: list[Part | None]) -> Kind:
    multiplies = "mul" in name or "madd" in name
    if not name.startswith(("cvt", "vcvt")) and not any(each and each.is_vector for each in parts):
        return Kind.INTEGER_PRODUCTS if multiplies else Kind.INTEGER_ARITHMETIC
    if not _NO_ROUNDING.match(name):
        return Kind.FLOATING_POINT
    return Kind.VECTOR_PRODUCTS if multiplies else Kind.VECTOR_ARITHMETIC
