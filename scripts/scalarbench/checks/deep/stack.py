"""A call fits on a small thread stack, whatever a batch's count.

Records the facts `stack-bytes` and `code-bytes`, and `batch-stack-bytes` where there are batches.
"""

from scalarbench.checks import batches
from scalarbench.checks.deep.candidate import Build, Candidate, for_each
from scalarbench.errors import Failure
from scalarbench.native import binutils
from scalarbench.native.program import Program
from scalarbench.operations import FIXED, VARIABLE, Operation

# The default for a thread under musl, the smallest in common use on Linux.
LIMIT = 128 << 10
PAINTED = 8 * LIMIT
# Full vectors, and remainders that may take paths of their own.
COUNTS = (1, 7, 67)
JOBS = {VARIABLE: "batch", FIXED: "keys"}
# The second must take no more stack than the first.
LARGE_COUNTS = (512, 1024)


def check(candidate: Candidate) -> None:
    first = candidate.timed[0]

    def measure(built: Build) -> None:
        program = _painting(built)
        facts = {"stack-bytes": _stack_bytes(program, VARIABLE.name)}
        if jobs := [f"{JOBS[single]}{count}" for single in built.batched for count in COUNTS]:
            facts["batch-stack-bytes"] = max(_stack_bytes(program, job) for job in jobs)
        if built == first:
            candidate.facts |= facts | {"code-bytes": _code_bytes(built)}
        if (used := max(facts.values())) > LIMIT:
            raise Failure(f"uses {used:,} bytes of stack or more; the limit is {LIMIT:,}")
        for single in built.batched if built == first else ():
            _must_not_grow(built, single)

    for_each(candidate.builds, measure)


def _painting(built: Build, *flags: str) -> Program:
    observer = built.compile("stack.c", flags=[f"-DPAINTED={PAINTED}", *flags])
    # Lazy binding would count the dynamic linker's stack too.
    return built.observed([observer, *built.subject()], ["-Wl,-z,now"])


def _stack_bytes(program: Program, job: str) -> int:
    """Every job starts with a fixed-base call."""
    return max(int(word) for word in program.run("loop", job, 1).split() if word.isdigit())


def _must_not_grow(built: Build, single: Operation) -> None:
    primitive = built.implementation.primitive
    calls = [batches.good(primitive, single, count) for count in LARGE_COUNTS]
    built.exercise(_painting(built, "-DNO_GROWTH"), calls)


def _code_bytes(built: Build) -> int:
    """Instructions and tables."""
    sizes = binutils.section_sizes(*built.unit.objects)
    return sum(size for name, size in sizes if name.startswith((".text", ".rodata", ".data")))
