"""The prover's rules against the CPU, on random encodings of each instruction that it accepts.

A byte that the prover calls public must not change with the secrets, and a value that it claims
to know must be the CPU's.
"""

import contextlib
import os
import platform
import random
import re
from pathlib import Path

import pytest
from iced_x86 import (
    Decoder,
    Encoder,
    EncodingKind,
    FlowControl,
    InstructionInfoFactory,
    OpKind,
    Register,
)

from scalarbench.native import binutils, compiling, cpu
from scalarbench.native.toolchain import Setting
from scalarbench.proofs.constant_time import dataflow, engine
from scalarbench.proofs.constant_time.registers import PARTS
from scalarbench.proofs.constant_time.steps import Place
from support import need

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or bool(cpu.lacks((), ("avx2",))), reason="needs AVX2"
)

SEED = int(os.environ.get("SCALARBENCH_SEED", "1"))
WIDE = not cpu.lacks((), ("avx512f", "avx512bw"))
# These would fault on random operands, or change how the engine itself runs.
UNFIT = re.compile(r"i?div|v?ldmxcsr|cpuid|xgetbv")
GENERAL = ["rax", "rcx", "rdx", "rbx", "rbp", "rsi", *(f"r{i}" for i in range(8, 15))]
SAVED = ["rbx", "rbp", "r12", "r13", "r14", "r15"]
# Each register with its move. It has 64 bytes of the state, as have memory and the flags.
SLOTS = [("mov", name) for name in (*GENERAL, "rdi")]
SLOTS += [("vmovups", f"zmm{i}" if WIDE else f"ymm{i}") for i in range(32 if WIDE else 16)]
SLOTS += [("kmovq", f"k{i}") for i in range(8 * WIDE)]
OPERAND, FLAGS, SIZE = (64 * (len(SLOTS) + i) for i in range(3))
HARNESS = "\n".join(
    [
        "load: mov %rdi, %r15",
        f"ldmxcsr usual(%rip); mov {FLAGS}(%r15), %al; add {FLAGS + 1}(%r15), %al",
        f"incb {FLAGS + 2}(%r15)",
        *(f"{move} {64 * i}(%r15), %{name}" for i, (move, name) in enumerate(SLOTS)),
        "ret; usual: .long 0x1f80; store:",
        *(f"{move} %{name}, {64 * i}(%r15)" for i, (move, name) in enumerate(SLOTS)),
        *(f"set{flag} {FLAGS + i}(%r15)" for i, flag in enumerate("oszcp")),
        f"stmxcsr {FLAGS + 8}(%r15); vzeroupper",
        *(f"pop %{name}" for name in reversed(SAVED)),
        f"ret; .comm state, {SIZE}, 64",
        '.section .note.GNU-stack, "", @progbits; .text\n',
    ]
)


def has(feature):
    """Linux names most features as the decoder does."""
    always = re.fullmatch(r"INTEL(8086|[134]86)|X64|SSE3|LZCNT|MULTIBYTENOP", feature)
    spelling = {"SHA": "sha_ni", "AVX512_IFMA": "avx512ifma", "AVX512_VBMI": "avx512vbmi"}
    return always or spelling.get(feature, feature.lower()) in CPU_FLAGS


CPU_FLAGS = set(Path("/proc/cpuinfo").read_text().split())


def encodings(rng):
    def byte(chosen=0xFF, always=0):
        return rng.getrandbits(8) & chosen | always

    for _ in range(150_000):
        legacy = rng.choice([b"", b"", b"\x66", b"\xf2", b"\xf3"]) + rng.choice(
            [b"", bytes([byte(15, 0x40)])]
        )
        escape = rng.choice([b"", b"\x0f", b"\x0f\x38", b"\x0f\x3a"])
        unused = 0x78 * rng.getrandbits(1)
        vex = [0xC4, byte(0xE0, rng.randint(1, 3)), byte(always=unused)]
        plain = rng.choice([0xFF, 0x68, 0x68])
        evex = [0x62, byte(0xF0, rng.randint(1, 3)), byte(always=unused | 4), byte(plain, 8)]
        prefix = rng.choice([legacy + escape, bytes(vex), bytes(evex), bytes(evex)])
        # Some have one register twice.
        modrm = rng.choice([byte(), byte(always=0xC0), 0xC0 + 9 * byte(3)])
        constant = rng.choice([bytes(8), b"\xff" * 8, bytes([byte(31)] * 8), rng.randbytes(8)])
        yield Decoder(64, prefix + bytes([byte(), modrm]) + constant * 2).decode()


def instructions(rng):
    """With each operand in memory moved into the state."""
    chosen, factory = {}, InstructionInfoFactory()
    for each in encodings(rng):
        in_memory = any(each.op_kind(i) == OpKind.MEMORY for i in range(each.op_count))
        # The finer rules are for the old instructions, so those get more samples.
        is_old = each.encoding == EncodingKind.LEGACY and each.rflags_modified
        key = each.code, in_memory, bool(each.op_mask), is_old and rng.randrange(4)
        if key in chosen or each.flow_control != FlowControl.NEXT or each.is_privileged:
            continue
        if each.is_vsib or each.is_string_instruction or each.is_stack_instruction:
            continue
        if UNFIT.fullmatch(dataflow.MNEMONICS[each.mnemonic]):
            continue
        if not all(has(dataflow.FEATURES[feature]) for feature in each.cpuid_features()):
            continue
        used = [PARTS.get(use.register) for use in factory.info(each).used_registers()]
        if not all(used) or {part.place for part in used} & {Place.RSP, 15}:
            continue
        if in_memory and dataflow.MNEMONICS[each.mnemonic] != "lea":
            each.memory_base, each.memory_index = Register.R15, Register.NONE
            each.memory_index_scale, each.memory_displ_size = 1, 8
            each.memory_displacement = OPERAND
        elif each.is_ip_rel_memory_operand:
            continue
        with contextlib.suppress(ValueError):
            (encoder := Encoder(64)).encode(each, 0)
            chosen[key] = f"{each:g}", encoder.take_buffer()
    return list(chosen.values())


@pytest.fixture(scope="module")
def samples():
    need("gcc")
    chosen = instructions(random.Random(SEED))
    pushes = "".join(f"push %{name};" for name in SAVED)
    source = HARNESS + "".join(
        f".globl f{i}; f{i}: {pushes} call load; .byte {','.join(map(str, code))}; jmp store\n"
        for i, (_, code) in enumerate(chosen)
    )
    setting = Setting("gcc", ())
    unit = compiling.compile_files({"samples.s": source.encode()}, setting)
    program = compiling.link([engine.unit("gcc"), unit], setting, engine.LINKING)
    symbols = binutils.symbols(program)
    return (
        program,
        symbols["state"],
        [(text, symbols[f"f{i}"]) for i, (text, _) in enumerate(chosen)],
    )


def contents(rng, size):
    return rng.randbytes(size) if rng.getrandbits(1) else bytes([255 * rng.getrandbits(1)]) * size


def faults(running, start, function, rng, exact):
    """Runs it with part of some registers secret. Yields the slot and byte of what is wrong."""
    state = b"".join(contents(rng, 64) for _ in range(0, SIZE, 64))
    secret = [
        (
            slot + rng.choice([0, 0, 1, 2, rng.randrange(8), rng.randrange(56)]),
            rng.choice([1, 1, 8]),
        )
        for slot in range(0, SIZE, 64)
        if rng.random() < 0.4
    ]
    running.write(start, state, secret=False)
    for offset, size in secret:
        running.write(start + offset, state[offset : offset + size], secret=True)
    running.follow(function, [start], exact)
    taint, followed, changed = (
        running.taint(start, SIZE),
        running.read(start, SIZE),
        bytearray(state),
    )
    # First the same secrets, for all known values; then others, for the public ones.
    for sure in b"\xff\xff", b"\xff", b"\xff":
        running.write(start, changed, secret=False)
        running.call(function, [start])
        differing = int.from_bytes(running.read(start, SIZE)) ^ int.from_bytes(followed)
        if wrong := differing & int.from_bytes(taint.translate(sure.ljust(256, b"\0"))):
            yield divmod(SIZE - 1 - (wrong.bit_length() - 1) // 8, 64)
        for offset, size in secret:
            changed[offset : offset + size] = contents(rng, size)


@pytest.mark.parametrize(("lacking", "exact"), [((), True), (("AVX512",), False)])
def test_what_is_called_public_is_the_same_for_all_secrets(samples, lacking, exact):
    program, start, functions = samples
    rng, wrong, followed = random.Random(SEED), {}, 0
    with engine.started(program, lacking) as running:
        for text, function in functions:
            with contextlib.suppress(engine.Stopped):
                if found := list(faults(running, start, function, rng, exact)):
                    wrong[text] = found
                followed += 1
    assert wrong == {}
    assert followed > max(1000, 0.8 * len(functions))
