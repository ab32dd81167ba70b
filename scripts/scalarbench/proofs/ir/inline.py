"""Asm statements on general registers, as far as `bounds` needs them: that they cannot branch, and
which words they read and write. What they compute is for `arithmetic` to prove."""

import functools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scalarbench.proofs.bounds import integers
from scalarbench.proofs.bounds.words import Word
from scalarbench.proofs.ir.reader import Fault, Unsupported

_STRAIGHT = re.compile(
    r"(mov|movz[bw]|movs[bwl]|movabs|lea|add|adc|adcx|adox|sub|sbb|neg|not|inc|dec|andn?|x?or|test"
    r"|cmp|sh[lr][dx]?|sarx?|r[oc][lr]|stc|clc|cqt?o|rorx|i?mul|mulx|bt[rs]?|cmov[a-z]{1,3}|set[a-z]{1,3})[blq]?"
)
_ADDRESS = re.compile(r"([\d*+]*)\(\$\{?(\d+)\}?\)")
_OPERAND = re.compile(r"(?:[^,(]|\([^)]*\))+")


def expanded(template: str) -> str:
    """Without LLVM's escapes and the assembler's repetitions."""

    def repeated(found: re.Match[str]) -> str:
        name, *values = found[1].split(",")
        return "".join(found[2].replace(f"\\{name}", value.strip()) for value in values)

    text = re.sub(
        r"\\([0-9A-F]{2}|\\)", lambda m: m[1] if m[1] == "\\" else chr(int(m[1], 16)), template
    )
    return re.sub(r"\.irp ([^\n]*)(.*?)\.endr", repeated, text.replace("\t", " "), flags=re.DOTALL)


@dataclass(frozen=True)
class Statement:
    """The two strings of LLVM's `asm`."""

    template: str
    constraints: str

    @functools.cached_property
    def _outputs(self) -> int:
        if re.search(r"\*|(^|,)[=&]*[a-z]*m", self.constraints):
            raise Unsupported(f"an asm statement with a memory operand at {integers.where()}")
        return self.constraints.count("=")

    @functools.cached_property
    def accesses(self) -> list[tuple[int, int, bool]]:
        """In order: the argument that points to a word, the offset, and whether it is written."""
        accesses, targets = [], set()
        for line in re.split(r"[;\n]", expanded(self.template)):
            name, _, rest = line.strip().partition(" ")
            if name and not _STRAIGHT.fullmatch(name):
                raise Unsupported(f"the instruction {name} at {integers.where()}")
            operands = [operand.strip() for operand in _OPERAND.findall(rest)]
            for i, operand in enumerate(operands, 1):
                written = i == len(operands) and not re.fullmatch("(test|cmp|mul)q?", name)
                if written or (name.startswith("mulx") and i == 2):
                    targets.add(operand)
                if "(" not in operand or name.startswith("lea"):
                    continue
                found = _ADDRESS.fullmatch(operand)
                if not found or int(found[2]) < self._outputs or f"${found[2]}" in targets:
                    raise Unsupported(f"the address {operand} at {integers.where()}")
                terms = [term.split("*") for term in found[1].split("+") if term]
                place = int(found[2]) - self._outputs, sum(math.prod(map(int, t)) for t in terms)
                if not (written and name.startswith("mov")):
                    accesses.append((*place, False))
                if written:
                    accesses.append((*place, True))
        return accesses

    def run(
        self, arguments: list[Any], consume: Callable[[Word], None], produce: Callable[[], Word]
    ) -> Any:
        """Hands each word that it reads to `consume`, and has `produce` make each that it gives."""
        for argument in arguments:
            if type(argument) is not tuple:
                consume(argument)
        for index, offset, written in self.accesses:
            if type(arguments[index]) is not tuple:
                raise Fault(f"an address may depend on a secret at {integers.where()}")
            block, start = arguments[index]
            if written:
                block.write(start + offset, 8, produce())
            else:
                consume(block.read(start + offset, 8))
        results = [produce() for _ in range(self._outputs)]
        return results[0] if len(results) == 1 else results
