"""Seeded single edits to proved code. The proofs alone must refuse each, or it must be harmless."""

import dataclasses
import itertools
import platform
import random
import re
from pathlib import Path

import pytest

from planted import edited, verdict_of
from scalarbench import paths
from scalarbench.native import toolchain
from scalarbench.proofs.arithmetic import proof, scheduled
from scalarbench.proofs.arithmetic.calls import Buffers
from scalarbench.proofs.bounds import proof as bounds
from scalarbench.proofs.ir.reader import Fault
from scalarbench.proofs.outcome import Refuted
from scalarbench.proofs.x86 import objects
from support import need

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="the proof reads x86-64 intrinsics"
)

# A pattern, and what becomes of a match.
C_EDITS = {
    "constant": (r"(?<![\w.$%])\d+(?![\w.])", lambda text: str(int(text) + 1)),
    "sign": (
        r"(?<= )[-+](?==? )|(?<=_)(add|sub)(?=\()",
        {"+": "-", "-": "+", "add": "sub", "sub": "add"}.get,
    ),
    "shift": (r"(?<= )(>>|<<)=? ", lambda text: f"{text}1 + "),
}
ASSEMBLY_EDITS = {
    "operation": (
        r"(?<=\tv)p?(add|sub)(?=pd |q )",
        {"add": "sub", "sub": "add", "padd": "psub", "psub": "padd"}.get,
    ),
    "operand order": (
        r"(?<=fmadd)\d+|(?<=52)[lh]",
        {"132": "213", "213": "231", "231": "132", "l": "h", "h": "l"}.get,
    ),
    "register": (r"(?<=mm)\d+", lambda text: str(int(text) ^ 1)),
    "offset": (r"(?<= )\d+(?=\(%r)", lambda text: str(int(text) + 64)),
    "immediate": (r"(?<=\$)\d+(?=,)", lambda text: str(int(text) ^ 1)),
    "constant": (r"(?<=0x)[0-9a-f]", lambda text: f"{int(text, 16) ^ 1:x}"),
}
# Each directory, a header that is proved in all that it does there, the functions to edit, and
# how many of their mutants a claim must refute. `bounds` refuses others first.
TARGETS = [
    (
        "curve25519/portable-radix51",
        "field/parts/p25519_scalar.h",
        "fe_sub fe_carry_columns fe_mul fe_square",
        1,
    ),
    ("curve25519/portable-radix51", "number.h", "number_add_limb number_bits number_load", 3),
    ("curve25519/avx2-4x1-9limb", "field/fe4_p25519_karatsuba.h", "fe4_coefficients fe4_third", 1),
    ("nistp256/portable-5limb", "curve/jacobian.h", "point_double point_add_affine", 3),
]


def mutant(text, edit, spans, seed):
    """The text with one match within the spans replaced, or nothing if there is none."""
    pattern, change = edit
    matches = [m for start, end in spans for m in re.compile(pattern).finditer(text, start, end)]
    if not matches:
        return None
    match = random.Random(seed).choice(matches)
    return text[: match.start()] + change(match[0]) + text[match.end() :]


def c_mutants(header, names):
    text = (paths.COMMON / header).read_text()
    bodies = [re.search(rf"(?s) {name}\([^;{{]*\{{.*?\n\}}", text).span() for name in names.split()]
    code = re.sub(r"(?s)/\*.*?\*/", lambda m: " " * len(m[0]), text)
    for (kind, edit), seed in itertools.product(C_EDITS.items(), range(2)):
        if changed := mutant(code, edit, bodies, f"{Path(header).name} {kind} {seed}"):
            yield text, changed


@pytest.mark.parametrize(("directory", "header", "names", "least"), TARGETS)
def test_mutants_of_the_c_are_refuted_or_harmless(directory, header, names, least, monkeypatch):
    """One that the proofs cannot follow is neither."""
    need("clang", "gcc")
    monkeypatch.setattr(toolchain, "LEVELS", ())
    refuted = 0
    for edit in c_mutants(header, names):
        subject = proof.Subject.of(implementation := edited(directory, header, *edit))
        report = proof.prove(subject)
        if report.refuted:
            refuted += 1
        elif report.unproved:
            fault = bounds.prove(subject.files, subject.features, subject.primitive)
            assert fault and not fault.startswith(bounds.CANNOT_FOLLOW), report.unproved
        else:
            assert verdict_of("field", implementation) == "pass"
            assert verdict_of("answers", implementation) == "pass"
    assert refuted >= least


@dataclasses.dataclass
class Loop:
    """A directory's ladder.S and its C."""

    directory: str
    state_bytes: int

    def __post_init__(self):
        self.implementation = edited(self.directory)
        self.text = self.implementation.files()["ladder.S"].decode()

    def prove(self, text):
        files, features = self.implementation.files(), self.implementation.features
        routine = objects.assemble(text.encode(), "clang", features)
        site = Buffers(((0, 0), (1, 0), (2, 0), 19), (self.state_bytes, self.state_bytes, 3))
        scheduled.prove(bounds.emit(files, features), "clang", routine, "ladder_steps", [site])


LOOPS = [Loop("curve25519/fma-4x1-6limb", 6 * 32), Loop("curve25519/ifma-8x1-5limb", 5 * 64)]


@pytest.mark.parametrize("loop", LOOPS, ids=lambda loop: loop.directory)
def test_the_assembly_as_it_is_is_proved(loop):
    need("clang")
    loop.prove(loop.text)


@pytest.mark.parametrize("kind", ASSEMBLY_EDITS)
@pytest.mark.parametrize("loop", LOOPS, ids=lambda loop: loop.directory)
def test_a_mutant_of_a_step_is_refused(loop, kind):
    """Generated code has nothing to spare, so no edit to its step or its constants is harmless."""
    need("clang")
    marks = (
        ("/* the step */", "/* end of the step */")
        if kind != "constant"
        else (".quad", "#endif\n\t")
    )
    span = loop.text.index(marks[0]), loop.text.rindex(marks[1])
    with pytest.raises(Refuted):
        loop.prove(mutant(loop.text, ASSEMBLY_EDITS[kind], [span], kind))


FRAME_EDITS = {
    "a step too few": ("\tjns ", "\tjnz "),
    "another bit of the scalar": ("shr $3, %eax", "shr $4, %eax"),
    "a swap that forgets the last bit": ("\tmov %rax, %r8\n", ""),
    "a first swap that is not set": ("\txor %r8d, %r8d\n", ""),
    "a step too few for one scalar in 2^8": (
        "\tsub $1, %ecx\n\t.p2align",
        "cmpb $0x17, 1(%rdx); sete %al; movzbl %al, %eax; sub %eax, %ecx; sub $1, %ecx; .p2align",
    ),
    "a limb that is not stored": ("\tvmovapd %ymm5, 160(%rdi)\n", ""),
    "a stack that is not aligned": ("and $-64, %rsp", "and $-16, %rsp"),
    "a frame that is too small": (r"sub \$\d+, %rsp", "sub $64, %rsp"),
    "a register that is not restored": (
        "\tvzeroupper\n",
        "\tvzeroupper\n\txor %ebx, %ebx\n\tleave\n\tret\n",
    ),
}


@pytest.mark.parametrize("name", FRAME_EDITS)
def test_a_mutant_of_the_frame_is_refused(name):
    need("clang")
    old, new = FRAME_EDITS[name]
    changed, count = re.subn(old if "\\" in old else re.escape(old), new, LOOPS[0].text)
    assert count == 1
    with pytest.raises((Refuted, Fault)):
        LOOPS[0].prove(changed)
