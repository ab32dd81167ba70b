"""gcc's AddressSanitizer and UBSan find nothing, on hard cases and on misaligned buffers."""

import re
import tempfile
from pathlib import Path

from scalarbench.checks.deep.candidate import Build, Calls, Candidate, need, needed
from scalarbench.checks.verify import placements
from scalarbench.errors import Failure
from scalarbench.native.program import Program

COMPILER = "gcc"
SLOWDOWN = 5
NATIVE = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# The sanitizers' libraries need Linux. In Bochs, sanitizers_bare.c takes their place. Its shadow
# memory is the unused end of the disk's buffer; see bochs/kernel.c.
SHADOW = "0xE000000"
BARE = (
    *("-fsanitize=kernel-address,undefined", "-fsanitize-undefined-trap-on-error"),
    "--param=asan-instrumentation-with-call-threshold=0",
    *(f"-fasan-shadow-offset={SHADOW}", "--param=asan-stack=1", "--param=asan-globals=1"),
    *(f"-D{name}=checked_{name}" for name in ("memcpy", "memmove", "memset")),
)


def check(candidate: Candidate) -> None:
    need(COMPILER)
    built = _build(candidate, BARE if candidate.emulated else NATIVE)
    implementation = candidate.implementation
    placed = list(placements(implementation.primitive)) if implementation.modelled else []
    # An odd address is misaligned for every type.
    odd = [call for call in placed if call.q == 1025]
    if candidate.emulated:
        # Which batches it has shows in a linked program, and this build does not link by itself.
        _bare(built, [*odd, *candidate.timed[0].batches(brief=True)])
    else:
        overlaps = [call for call in placed if call.label.startswith("output overlaps")]
        _native(built, [*odd, *overlaps, *built.sample(12, 0), *built.batches(brief=True)])


def _build(candidate: Candidate, flags: tuple[str, ...]) -> Build:
    """Unoptimized code keeps every access, and compiles many times faster with nothing inlined.

    Code with immediate operands in its loops, or with few registers to spare, needs optimization.
    """
    for level in (("-O0", "-Dalways_inline=unused"), ("-Og",)):
        if (built := candidate.variation(COMPILER, *level, *flags)).compiles:
            return built
    return candidate.variation(COMPILER, "-O", *flags)


def _native(built: Build, calls: Calls) -> None:
    # Under some kernels' address randomization, a PIE can land in ASan's own region.
    units = built.subject()
    with needed("a program with the sanitizers' libraries"):
        path = built.runnable(built.link(units, ["-no-pie"])).path
    with tempfile.TemporaryDirectory() as scratch:
        runner = ("env", f'ASAN_OPTIONS=detect_leaks=0:log_path="{scratch}/log"', "UBSAN_OPTIONS=")
        program = Program(path, runner, SLOWDOWN)
        with needed("AddressSanitizer"):
            program.run("checksum", 0)
        try:
            built.exercise(program, calls)
        except Failure as failure:
            log = "".join(file.read_text(errors="replace") for file in Path(scratch).iterdir())
            found = re.search(r"SUMMARY: (.*)|(.*runtime error.*)", log)
            cause = found[1] or found[2] if found else str(failure)
            raise Failure(re.sub(r"\S*/unit/|(?<!\S)\./", "", cause)) from failure


def _bare(built: Build, calls: Calls) -> None:
    runtime = built.compile("sanitizers_bare.c", flags=[f"-DSHADOW={SHADOW}"])
    # Linked under the plain setting, or gcc would add its own libraries.
    plain = Build(built.implementation, built.plain, emulated=True)
    try:
        built.exercise(built.runnable(plain.link([runtime, *built.subject()])), calls)
    except Failure as failure:
        if str(failure).startswith("crashes: Illegal instruction"):
            raise Failure("runtime error: UBSan traps, and in Bochs cannot say where") from failure
        raise
