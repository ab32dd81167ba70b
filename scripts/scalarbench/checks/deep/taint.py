"""No branch or address depends on the scalar or the point: secret taint under valgrind.

Memcheck reports a secret branch whichever way it goes, so one call of each entry point is enough,
and one batch of each count.
"""

import re
import tempfile
from pathlib import Path

from scalarbench.checks.deep.candidate import (
    VARIABLE_TIME,
    Build,
    Calls,
    Candidate,
    NotApplicable,
    Skipped,
    for_each,
    need,
)
from scalarbench.errors import Failure
from scalarbench.native import binutils, compiling, cpu
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting

SLOWDOWN = 5
VALGRIND = (
    *("valgrind", "--quiet", "--command-line-only=yes", "--vgdb=no", "--leak-check=no"),
    "--max-stackframe=16777216",
)
_OTHER_VMOVQ = re.compile(rb"\xc5.\xd6[\xc0-\xff]", re.DOTALL)
_MEANINGS = {
    "Conditional jump": "a branch depends on a secret",
    "Use of uninitialised": "an address depends on a secret",
}


def check(candidate: Candidate) -> None:
    if not candidate.implementation.constant_time:
        raise NotApplicable(VARIABLE_TIME)
    if uses_avx512(candidate):
        raise NotApplicable("valgrind cannot run AVX-512; `trace` covers it")
    need("valgrind")
    if reason := candidate.implementation.unsupported:
        raise Skipped(reason)
    for_each(candidate.limited, _check)


def uses_avx512(candidate: Candidate) -> bool:
    if candidate.declares_features:
        return any("avx512" in feature for feature in candidate.implementation.features)
    return any(instruction.is_avx512 for instruction in candidate.limited[0].instructions)


def _decodable(built: Build) -> Build:
    """Valgrind 3.19 knows only one of the two encodings of vmovq between registers.

    Where a build has the other, the same compiler output is assembled again with the first.
    """
    if not any(_OTHER_VMOVQ.fullmatch(i.code) for i in built.instructions):
        return built
    macro = b".macro vmovq operands:vararg\n{vex3} vmovq \\operands\n.endm\n"
    prelude = compiling.compile_files({"vmovq.s": macro}, built.plain).folder / "vmovq.s"
    external = ["-fno-integrated-as"] if "clang" in built.setting.version else []
    flags = (*built.setting.flags, *external, "-Xassembler", str(prelude))
    return Build(built.implementation, Setting(built.setting.cc, flags))


def _check(built: Build) -> None:
    built = _decodable(built) if cpu.abi() == "amd64" else built
    # Valgrind starts a static program in half the time. A user's libraries may not be static.
    # Either way it loads where it was linked, so that its addresses name their source lines.
    fixed = "-static" if built.implementation.kind != "foreign" else "-no-pie"
    path = built.observer("taint.c", [fixed]).path
    with tempfile.TemporaryDirectory() as scratch:
        (log := Path(scratch) / "log").touch()
        runner = (*VALGRIND, f"--log-file={str(log).replace('%', '%%')}")
        calls: Calls = [*built.sample(0, 0), *built.batches(hard=False)]
        try:
            built.must_answer_as_usual(Program(path, runner, SLOWDOWN), calls)
        except Failure as failure:
            text = log.read_text(errors="replace")
            if unknown := re.search(r"unhandled instruction.*", text):
                raise Skipped(f"valgrind cannot run {built.label}'s code: {unknown[0]}") from None
            if "the call begins" not in text:
                raise Skipped(f"valgrind cannot start {built.label}'s program: {failure}") from None
            cause = str(failure).startswith(("memcheck", "crashes")) and _first_error(text, path)
            raise Failure(cause or str(failure)) from failure


def _first_error(log: str, program: Path) -> str:
    last_call = re.sub(r"(?m)^==\d+== ?", "", log).rpartition("the call begins")[2]
    error = last_call.strip().partition("\n\n")[0]
    first = error.partition("\n")[0]
    cause = next((text for start, text in _MEANINGS.items() if first.startswith(start)), first)
    addresses = dict.fromkeys(int(a, 16) for a in re.findall(r"(?:at|by) (0x\w+):", error))
    return f"{cause} in {binutils.source_lines(program, *addresses)}" if addresses else cause
