"""The real machine code runs the same instructions on the same addresses for every input tried.

This covers what valgrind cannot run: AVX-512, and the -march=native builds that `bench` times.
"""

import re

from scalarbench.checks.deep import probes, taint
from scalarbench.checks.deep.candidate import (
    HERE,
    ONLY_SCALARMULT,
    Build,
    Candidate,
    NotApplicable,
    Skipped,
    for_each,
    need_amd64,
    needed,
)
from scalarbench.errors import Failure
from scalarbench.native import binutils, build, compiling
from scalarbench.native.binutils import Instruction
from scalarbench.native.identify import DH
from scalarbench.native.program import Program

# A partial link gathers all the code that is to be traced in one section, with what it takes
# from static libraries.
GATHER = b"SECTIONS { .traced : { *(.text .text.*) } }\n"
REPLACED = ("memcpy", "memmove", "memset", "memcmp", "bcmp")
# Neither is executed by code that works.
HARMLESS = {"_GLOBAL_OFFSET_TABLE_", "__stack_chk_fail"}
ENTRIES = ("subject_mult", "subject_base", "subject_batch", "subject_base_batch")
# The copy lies far from the rest, so that its size moves nothing else.
LAYOUT = ("-no-pie", f"-Wl,--section-start={probes.SECTION}=0x2000000,--defsym=origin=0")


def check(candidate: Candidate) -> None:
    if not candidate.implementation.constant_time:
        raise NotApplicable("variable-time: it does not claim to be constant-time")
    need_amd64()
    for_each(candidate.builds if taint.uses_avx512(candidate) else candidate.timed, _check)


def _check(built: Build) -> None:
    if built.implementation.operation == DH:
        raise NotApplicable(ONLY_SCALARMULT)
    if "crypto_declassify" in binutils.undefined(*built.unit.objects):
        raise NotApplicable("it declassifies values, which a trace cannot tell from secrets")
    gathered = _gather(built)
    # The drivers refer weakly to the batch entry points, which may be absent.
    absent = set(build.batch_symbols(built.implementation).values())
    if outside := sorted(binutils.undefined(gathered) - HARMLESS - absent):
        raise Skipped(f"the trace cannot follow calls of {', '.join(outside)}")

    def link(copy: probes.Copy) -> Program:
        observer = built.compile("trace.c", flags=[f"-DMAX_PROBES={probes.MAX_PROBES}"])
        probed = compiling.compile_files({"probed.s": copy.source}, built.plain)
        return built.observed([observer, probed], [gathered, *LAYOUT])

    # The first link, with an empty copy, fixes the addresses that the real copy refers to.
    empty = link(probes.copy([], {f"probed_{name}": 0 for name in ENTRIES})).path
    addresses = binutils.symbols(empty)
    code = binutils.disassemble("-j", ".traced", empty)
    if built.implementation.kind != "foreign" and (masked := _masked_by_comparison(code)):
        where = binutils.source_lines(empty, masked.address)
        raise Failure(f"{probes.MASK} comes from comparing data: `{masked.text}` in {where}")
    copy = probes.copy(code, {f"probed_{name}": addresses[name] for name in ENTRIES})
    try:
        built.must_answer_as_usual(link(copy), [*built.sample(40, 10), *built.batches()])
    except Failure as failure:
        word, *numbers = str(failure).split()
        if word != "probes":
            raise
        # One secret branch can upset all the probes that follow it, so branches are named first.
        differing = [copy.probes[int(number)] for number in numbers]
        kind, address = min(differing, key=lambda probe: probe[0] != probes.BRANCH)
        text = next(instruction.text for instruction in code if instruction.address == address)
        where = binutils.source_lines(empty, address)
        raise Failure(f"{kind} depends on a secret: `{text}` in {where}") from failure


def _masked_by_comparison(code: list[Instruction]) -> Instruction | None:
    """The first access to memory under a mask that a vector comparison wrote, in program order.

    A comparison may hold for so few secrets that none of the traced inputs shows it.
    """
    compared: dict[str, bool] = {}
    for instruction in code:
        mask = re.search(r"\{(%k\d)\}", instruction.operands)
        if mask and "(" in instruction.operands and compared.get(mask[1]):
            return instruction
        if written := re.search(r"(%k\d)(\{%k\d\})?$", instruction.operands):
            sources = re.findall(r"%k\d", instruction.operands[: written.start()])
            from_vectors = instruction.mnemonic.startswith("v")
            compared[written[1]] = from_vectors or any(map(compared.get, sources))
    return None


def _gather(built: Build) -> str:
    sources = {"gather.ld": GATHER, "strings.c": (HERE / "trace_strings.c").read_bytes()}
    strings = compiling.compile_files(sources, built.plain)
    wraps = [f"-Wl,--wrap={name}" for name in REPLACED]
    options = ["-r", "-nostdlib", "-T", str(strings.folder / "gather.ld"), *wraps]
    archives = [name for name in build.libraries(built.implementation) if name.endswith(".a")]
    units = [*built.subject(), strings]
    with needed("as one object for the trace, it"):
        return str(compiling.link(units, built.plain, [*options, *archives]))
