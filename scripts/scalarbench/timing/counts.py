"""The x86-64 instructions that one call executes, by kind and by part of the computation."""

import collections
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scalarbench.native import binutils, compiling
from scalarbench.native.binutils import Instruction
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting
from scalarbench.timing import sources
from scalarbench.timing.sources import Frame

# By the names of the functions and files that an instruction lies in, or is called from. A later
# part overrules an earlier one. steps.c knows their number.
PARTS = {
    "the rest": "",
    "ladder, window or comb": r"ladder|window|wnaf|comb(?!ine)|batch_step|cmult",
    "inversion": r"divide|divstep|inver[ts]|(\b|_)inv(\b|_)|recip|fermat",
}
# By mnemonic; the first that matches. FMA and IFMA instructions are multiplies.
_ARITHMETIC = {
    "multiplies": r"mul|madd|msub",
    "additions": r"add|sub|^(adc|adox|sbb|inc|dec|neg|lea[lq]?$)",
    "shuffles and blends": r"perm|shuf|blend|unpck|pack|align|insert|extr|insr",
    "shifts and logic": r"^v?p?(s[lr][la]|s[ah][lr]|ro[lr]|and|or|xor|not|ternlog)",
}
LOADS, STORES, SPILLS, RELOADS = "loads", "stores", "spills, to the stack", "reloads, from it"
MOVES, OTHERS, LIBRARIES = "register moves", "branches and others", "in shared libraries"
KINDS = (*_ARITHMETIC, LOADS, STORES, SPILLS, RELOADS, MOVES, OTHERS, LIBRARIES)
_MEMORY = re.compile(r"\((%\w+)?[^)]*\)")


@dataclass
class Counts:
    kinds: collections.Counter[str] = field(default_factory=collections.Counter)
    # Arithmetic that reads the stack itself, and so needs no reload.
    stack_operands: int = 0
    # By address, the executions in each of PARTS. Those in shared libraries are at 0.
    runs: dict[int, list[int]] = field(default_factory=dict)

    def shares(self, weights: dict[int, int] | None = None) -> list[float]:
        """Of each of PARTS: in the instructions, or in samples by address.

        The samples of code that several parts call are divided as its executions are.
        """
        weights = weights or {address: sum(runs) for address, runs in self.runs.items()}
        known = [(self.runs[at], n) for at, n in weights.items() if at in self.runs]
        parts = [sum(n * runs[i] / sum(runs) for runs, n in known) for i in range(len(PARTS))]
        return [part / (sum(parts) or 1) for part in parts]


def count(command: Sequence[str], function: str, setting: Setting) -> Counts:
    """Of the second call of that function. The program lies at a fixed address. Raises Failure."""
    program = Path(command[0])
    listing = binutils.disassemble(program)
    frames = sources.frames(program, (each.address for each in listing))
    rows = (
        f"{each.address:x} {_part(frames[each.address])} {_leaves(each):d}\n" for each in listing
    )
    source = {"steps.c": Path(__file__).with_name("steps.c").read_bytes()}
    tracer = Program(compiling.link([compiling.compile_files(source, setting)], setting))
    entry = f"{binutils.symbols(program)[function]:x}"
    lines = tracer.run(entry, *command, stdin="".join(rows).encode()).splitlines()
    *listed, outside = (list(map(int, line.split())) for line in lines)

    counts = Counts()
    for each, stack, runs in zip(listing, _stack_uses(listing, frames), listed, strict=True):
        if any(runs):
            counts.runs[each.address] = runs
            counts.kinds[name := kind(each, stack)] += sum(runs)
            counts.stack_operands += sum(runs) * (stack and name in _ARITHMETIC)
    if any(outside):
        counts.runs[0], counts.kinds[LIBRARIES] = outside, sum(outside)
    return counts


def kind(each: Instruction, on_stack: bool) -> str:
    for name, pattern in _ARITHMETIC.items():
        if re.search(pattern, each.mnemonic):
            return name
    if each.mnemonic.startswith(("push", "pop")) and "cnt" not in each.mnemonic:
        return SPILLS if each.mnemonic.startswith("push") else RELOADS
    if not re.match(r"[vk]?p?(mov|broadcast)", each.mnemonic):
        return OTHERS
    if not _MEMORY.search(each.operands):
        return "shuffles and blends" if re.search("broadcast|dup", each.mnemonic) else MOVES
    if re.search(r"\)(\{.*\})?$", each.operands):
        return SPILLS if on_stack else STORES
    return RELOADS if on_stack else LOADS


def _leaves(each: Instruction) -> bool:
    return each.is_branch or each.mnemonic.startswith("ret")


def _part(chain: list[Frame]) -> int:
    names = " ".join(f"{frame.function} {Path(frame.path).name}" for frame in chain).lower()
    return max(i for i, pattern in enumerate(PARTS.values()) if re.search(pattern, names))


def _stack_uses(listing: Sequence[Instruction], frames: dict[int, list[Frame]]) -> Iterator[bool]:
    """Whether each reads or writes its function's own frame: through %rsp, or through a register
    that the code above it has set from %rsp. An operand behind a pointer does not count."""
    function, bases = "", {"%rsp"}
    for each in listing:
        if function != (function := frames[each.address][-1].function):
            bases = {"%rsp"}
        memory = _MEMORY.search(each.operands)
        based, is_lea = bool(memory and memory[1] in bases), each.mnemonic.startswith("lea")
        yield based and not is_lea
        source, _, target = each.operands.rpartition(",")
        target = re.sub(r"^%e|(?<=\d)d$", lambda match: "%r" * (match[0] == "%e"), target)
        if (is_lea and based) or (each.mnemonic == "mov" and source in bases):
            bases.add(target)
        elif source and target != "%rsp" and not each.mnemonic.startswith(("cmp", "add", "sub")):
            bases.discard(target)
