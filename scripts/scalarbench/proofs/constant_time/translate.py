"""From machine code to the engine's steps. The engine itself does moves, jumps and the stack."""

import re
from collections.abc import Iterator

from iced_x86 import (
    Code,
    Decoder,
    DecoderOptions,
    EncodingKind,
    FlowControl,
    Instruction,
    MemorySizeExt,
    OpKind,
)

from scalarbench.proofs.constant_time import dataflow, registers
from scalarbench.proofs.constant_time.dataflow import Refused, at_operand, operands, part, require
from scalarbench.proofs.constant_time.registers import Part
from scalarbench.proofs.constant_time.steps import ALL, START, Do, Place, Step, Stop, Term, low

LONGEST_INSTRUCTION = 15
# The instruction sets whose members do only what the decoder says, given the rules here.
_KNOWN = re.compile(
    r"INTEL(8086|186|386|486)|X64|CMOV|CPUID|MULTIBYTENOP|PAUSE|CET_IBT|PREFETCHW|POPCNT|LZCNT"
    r"|BMI[12]|ADX|MOVBE|S?SSE[234_1]*|AVX2?|FMA|F16C|V?AES|V?PCLMULQDQ|GFNI|SHA|AVX_(IFMA|VNNI)"
    r"|AVX512(F|VL|DQ|BW|CD|_IFMA|_VBMI2?|_VNNI|_BITALG|_VPOPCNTDQ)"
)
_SYSTEM = re.compile(r"reservednop|str|s[gil]dt|smsw|lar|lsl|ver[rw]")
_IDLE = re.compile(r"nop|endbr64|pause|[lms]fence|cld")
_MOVES = re.compile(r"mov|movzx|v?mov([dq]|[au]p[sd]|dq[au]\d*)|kmov[bwdq]")
_STRINGS = re.compile(r"(movs|stos)[bwdq]")
_TEMPORARY = Part(Place.TEMPORARY, 8)

# By an instruction's bytes without its displacement. None stands for that displacement.
_Template = list[tuple[int | None, bytes]]
_templates: dict[tuple[bytes, tuple[str, ...]], _Template] = {}


def block(code: bytes, address: int, lacking: tuple[str, ...]) -> bytes:
    """The steps up to the first jump. Features that begin with one of `lacking` are not run."""
    decoder, packed = Decoder(64, code, ip=address), []
    for instruction in decoder:
        start, end = instruction.ip - address, instruction.next_ip - address
        if start and instruction.is_invalid and start + LONGEST_INSTRUCTION > len(code):
            end = start
            break
        jumps = instruction.flow_control != FlowControl.NEXT
        key = code[start:end]
        if not instruction.is_vsib:
            offsets = decoder.get_constant_offsets(instruction)
            at, size = offsets.displacement_offset, offsets.displacement_size
            key = key[:at] + bytes(size) + key[at + size :]
        if jumps:
            # AMD and Intel read a jump with a prefix for its operand's size differently.
            on_amd = Decoder(64, code[start:end], DecoderOptions.AMD, instruction.ip).decode()
            template = _template(instruction if on_amd == instruction else Instruction(), lacking)
        elif (template := _templates.get((key, lacking), [])) == []:
            template = _templates[key, lacking] = _template(instruction, lacking)
        for displacement, rest in template:
            own = instruction.memory_displacement if displacement is None else displacement
            packed += [START.pack(instruction.ip, own & ALL), rest]
        if jumps:
            return b"".join(packed)
    return b"".join([*packed, START.pack(address, address + end), _jump().packed()])


def _template(instruction: Instruction, lacking: tuple[str, ...]) -> _Template:
    try:
        steps = list(_steps(instruction, lacking))
    except Refused:
        steps = [Step(Do.REFUSE)]
    return [(step.displacement, step.packed()) for step in steps]


def _steps(instruction: Instruction, lacking: tuple[str, ...]) -> Iterator[Step]:
    name = dataflow.MNEMONICS[instruction.mnemonic]
    features = [dataflow.FEATURES[each] for each in instruction.cpuid_features()]
    known = all(map(_KNOWN.fullmatch, features)) or name == "xgetbv"
    if instruction.is_invalid or instruction.is_privileged or not known or _SYSTEM.fullmatch(name):
        raise Refused
    if instruction.flow_control != FlowControl.NEXT:
        yield from _control(instruction)
    elif instruction.is_string_instruction:
        yield from _string(instruction, name)
    elif instruction.is_stack_instruction:
        yield from _stack(instruction)
    elif name in ("vzeroupper", "vzeroall"):
        size, places = 16 * (name == "vzeroupper"), range(Place.VECTORS, Place.VECTORS + 16)
        clear = b"".join(registers.zero_above(place, size) for place in places)
        targets = [Term(place, 0, kept=low(size)) for place in places]
        yield Step(Do.RUN, targets=targets, native=registers.function(clear, {}, {}))
    elif not _IDLE.fullmatch(name):
        yield from _ordinary(instruction, name, not any(f.startswith(lacking) for f in features))


def _ordinary(instruction: Instruction, name: str, runs: bool) -> Iterator[Step]:
    parts = [each for each in operands(instruction) if each and not each.offset]
    plain = len(parts) == instruction.op_count == 2
    if name == "lea" and parts[0].size >= 4:
        step = Step(Do.ADDRESS, target=parts[0].place, width=parts[0].size)
        yield at_operand(instruction, step, may_wrap=parts[0].size == 4)
    elif name == "xchg" and plain:
        # An operand in memory comes first, and is done with before its address may change.
        first, second = parts
        temporary = Part(Place.TEMPORARY, first.size)
        for target, source in (temporary, first), (first, second), (second, temporary):
            yield _copy(instruction, target, source)
    elif _MOVES.fullmatch(name) and plain:
        yield from _move(instruction, name, *parts)
    elif name in ("cpuid", "xgetbv"):
        asked = Place.RAX if name == "cpuid" else Place.RCX
        yield require(instruction, Stop.OPERAND, Part(asked, 4))
        yield Step(Do[name.upper()])
    elif name == "lea":
        raise Refused
    else:
        yield from dataflow.steps(instruction, runs)


def _copy(instruction: Instruction, target: Part, source: Part, size: int = 0) -> Step:
    """With the zeros that x86-64 puts above a result."""
    step = Step(Do.COPY, source=source.place, target=target.place)
    step.size = size or min(source.size, target.size)
    step.writes = target.place == Place.MEMORY
    if target.is_vector:
        step.width = 16 if instruction.encoding == EncodingKind.LEGACY else 64
    else:
        step.width = target.size if step.writes or target.size < 4 else 8
    return at_operand(instruction, step) if Place.MEMORY in (source.place, target.place) else step


def _move(instruction: Instruction, name: str, target: Part, source: Part) -> Iterator[Step]:
    size = registers.WORD_SIZES[name[-1]] if re.fullmatch(r"[kv]?mov[bwdq]", name) else 0
    step = _copy(instruction, target, source, size)
    if instruction.op_mask:
        step.do, step.mask = Do.BLEND, part(instruction.op_mask).place
        step.lane = MemorySizeExt.element_size(instruction.memory_size)
        step.other = Place.ZERO if instruction.zeroing_masking else target.place
        if step.addressed:
            yield dataflow.public_mask(instruction, step.size // step.lane, runs=False)
    yield step


def _string(instruction: Instruction, name: str) -> Iterator[Step]:
    if not _STRINGS.fullmatch(name) or instruction.op0_kind != OpKind.MEMORY_ESRDI:
        raise Refused
    if instruction.segment_prefix or instruction.has_repne_prefix:
        raise Refused
    moves, repeats = name.startswith("movs"), instruction.has_rep_prefix
    pointers = [Part(Place.RDI, 8), Part(Place.RSI, 8)][: 1 + moves]
    yield require(instruction, Stop.ADDRESS, *pointers)
    if repeats:
        yield require(instruction, Stop.COUNT, Part(Place.RCX, 8))
    source, count = Place.MEMORY if moves else Place.RAX, Place.RCX if repeats else Place.ZERO
    yield Step(Do.STRING, source=source, other=count, lane=registers.WORD_SIZES[name[-1]])


def _stack(instruction: Instruction) -> Iterator[Step]:
    if instruction.code == Code.LEAVEQ:
        yield _copy(instruction, Part(Place.RSP, 8), Part(Place.RBP, 8))
        yield from _pop()
        yield _copy(instruction, Part(Place.RBP, 8), _TEMPORARY)
    elif instruction.code in (Code.POP_R64, Code.POP_RM64):
        yield from _pop()
        yield _copy(instruction, _first(instruction), _TEMPORARY)
    elif instruction.code in (Code.PUSH_R64, Code.PUSH_RM64):
        yield _copy(instruction, _TEMPORARY, _first(instruction))
        yield from _push()
    elif instruction.code in (Code.PUSHQ_IMM8, Code.PUSHQ_IMM32):
        yield _constant(instruction.immediate(0))
        yield from _push()
    else:
        raise Refused


def _control(instruction: Instruction) -> Iterator[Step]:
    target, following = instruction.near_branch_target, instruction.next_ip
    if instruction.flow_control == FlowControl.CONDITIONAL_BRANCH:
        yield _is_taken(instruction)
        yield _jump(following, index=Place.TEMPORARY, scale=target - following)
    elif instruction.code in (Code.JMP_REL8_64, Code.JMP_REL32_64):
        yield _jump(target)
    elif instruction.code == Code.CALL_REL32_64:
        yield from [_constant(following), *_push(), _jump(target, do=Do.CALL)]
    elif instruction.code == Code.RETNQ:
        yield from [*_pop(), _jump(base=Place.TEMPORARY, do=Do.RETURN)]
    elif instruction.code in (Code.JMP_RM64, Code.CALL_RM64):
        yield _copy(instruction, Part(Place.DESTINATION, 8), _first(instruction))
        calls = instruction.code == Code.CALL_RM64
        yield from [_constant(following), *_push()] * calls
        yield _jump(base=Place.DESTINATION, do=Do.CALL if calls else Do.JUMP)
    else:
        raise Refused


def _is_taken(instruction: Instruction) -> Step:
    targets, counts = [Term(Place.TEMPORARY, low(8))], instruction.code == Code.LOOP_REL8_64_RCX
    if instruction.is_jcc_short_or_near:
        source = Term(Place.FLAGS, instruction.rflags_read)
        opcode = 0x70 + instruction.condition_code - 1
    elif counts or instruction.code == Code.JRCXZ_REL8_64:
        source, opcode = Term(Place.RCX, low(8)), 0xE2 if counts else 0xE3
    else:
        raise Refused
    code, stores = registers.is_taken(bytes([opcode])), {Place.RCX.value: 8} if counts else {}
    native = registers.function(code, {source.place: 8}, stores)
    return Step(Do.RUN, sources=[source], targets=targets, native=native)


def _first(instruction: Instruction) -> Part:
    [operand] = operands(instruction)
    assert operand
    return operand


def _jump(
    to: int = 0, base: int = Place.ZERO, index: int = Place.ZERO, scale: int = 1, do: Do = Do.JUMP
) -> Step:
    return Step(do, base, index, scale, to)


def _constant(value: int) -> Step:
    return Step(Do.ADDRESS, displacement=value, target=Place.TEMPORARY, width=8)


def _push() -> Iterator[Step]:
    yield Step(Do.ADDRESS, Place.RSP, displacement=-8, target=Place.RSP, width=8)
    yield _at_top(Place.MEMORY, Place.TEMPORARY)


def _pop() -> Iterator[Step]:
    yield _at_top(Place.TEMPORARY, Place.MEMORY)
    yield Step(Do.ADDRESS, Place.RSP, displacement=8, target=Place.RSP, width=8)


def _at_top(target: Place, source: Place) -> Step:
    step = Step(Do.COPY, Place.RSP, addressed=True, size=8, width=8, source=source, target=target)
    step.writes = target == Place.MEMORY
    return step
