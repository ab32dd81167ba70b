"""Runs a module of LLVM IR on unknown words."""

import functools
import re
from collections.abc import Callable
from typing import Any

from scalarbench.proofs.bounds import integers, intrinsics, memory, words
from scalarbench.proofs.bounds.audit import Audit
from scalarbench.proofs.bounds.floats import Floats
from scalarbench.proofs.bounds.integers import Int
from scalarbench.proofs.bounds.summaries import Summarized
from scalarbench.proofs.ir import inline
from scalarbench.proofs.ir.reader import Module, Parser, Type, Unsupported
from scalarbench.proofs.ir.translate import Translation, symbol

# A function of fewer instructions, counting those it calls, is always followed in place.
SMALL = 400
Wrapper = Callable[[str, Callable[..., Any]], Callable[..., Any]]


def _unsupported(what: str) -> None:
    raise Unsupported(f"{what} at {integers.where()}")


class Machine:
    # What the translated code calls for each instruction. A subclass may have other unknowns.
    domain: Any = words
    vectors = intrinsics.RANGES

    def __init__(self, module: Module, coarse: bool = False) -> None:
        self.module, self.coarse = module, coarse
        self.floats = Floats()
        # The values that have left the field code so far.
        self.results: list[Int] = []
        # By a function's name, what makes a replacement for it out of its name and body.
        self.stand_ins: dict[str, Wrapper] = {}
        # The same, for what goes around the stand-in or the summary.
        self.watchers: dict[str, Wrapper] = {}
        self.summarizes = True
        self.summaries: dict[str, Summarized] = {}
        self._functions: dict[str, Callable[..., Any]] = {}
        self._callers: dict[str, list[dict[str, Any]]] = {}
        self._blocks: dict[str, memory.Block] = {}
        self.weight = functools.cache(self._weight)
        self.widths = functools.cache(self._widths)

    def fault(self) -> str:
        """The earliest fault that reaches a result, or nothing."""
        everything = Int(0, 1, tuple(self.results))
        return Audit([everything]).verdict(everything).fault

    def call(self, name: str, *arguments: Any) -> Any:
        if name not in self._functions:
            function = self._translate(name)
            if name in self.stand_ins:
                function = self.stand_ins[name](name, function)
            elif self.summarizes and self.weight(name) >= SMALL:
                function = self.summaries[name] = Summarized(self, name, function)
            self.bind(name, function)
        return self._functions[name](*arguments)

    def has_run(self, name: str) -> bool:
        return name in self._functions

    def constants_read(self) -> dict[str, int]:
        """The size of each global that has been used."""
        return {name: block.size for name, block in self._blocks.items()}

    def bind(self, name: str, function: Callable[..., Any]) -> None:
        if name in self.watchers:
            function = self.watchers[name](name, function)
        self._functions[name] = function
        for scope in self._callers.get(name, []):
            scope[symbol(name)] = function

    def callees(self, name: str) -> list[str]:
        found = re.findall(r"@([\w.$]+)\(", "\n".join(self.module.functions[name].lines))
        return [callee for callee in found if callee in self.module.functions]

    def _weight(self, name: str) -> int:
        lines = self.module.functions[name].lines
        loops = any("!llvm.loop" in line for line in lines)
        return len(lines) + SMALL * loops + sum(map(self.weight, self.callees(name)))

    def _parameters(self, name: str) -> list[Type]:
        tail = self.module.functions[name].header.partition(f"@{name}(")[2]
        types, parser = [], Parser(self.module, tail)
        while not parser.take(")"):
            types.append(parser.operand()[0])
        return types

    def kinds(self, name: str) -> list[str]:
        """Of each parameter. A struct, even a returned one, is a pointer."""
        return [each.kind for each in self._parameters(name)]

    def _widths(self, name: str) -> list[int]:
        """Of the result and each parameter, or of their lanes; 0 for a struct."""
        head = self.module.functions[name].header.partition(f"@{name}(")[0]
        result = Parser(self.module, re.sub(r"\b(define|internal|dso_local|hidden)\b", "", head))
        return [each.bits for each in (result.type(), *self._parameters(name))]

    def _translate(self, name: str) -> Callable[..., Any]:
        translation = Translation(self.module, self.module.functions[name])
        scope = {"machine": self, "memory": memory, "words": self.domain, "each": words.each}
        scope |= {"constants": translation.constants, "locations": translation.locations}
        scope["unsupported"] = _unsupported
        for callee in set(self.callees(name)):
            scope[symbol(callee)] = self._functions.get(
                callee, functools.partial(self.call, callee)
            )
            self._callers.setdefault(callee, []).append(scope)
        exec(compile(translation.source, f"<{name}>", "exec"), scope)
        function: Any = scope["translated"]
        return _memoized(function) if self.is_arithmetic(name) else function

    def is_arithmetic(self, name: str) -> bool:
        """Whether it takes and gives plain integers, as the functions of limb indices do."""
        header = self.module.functions[name].header
        return bool(re.search(rf" i\d+ @{re.escape(name)}\((i\d+ [^,*)]*(, )?)+\)", header))

    def intrinsic(self, name: str, result: Type, arguments: list[Any]) -> Any:
        return intrinsics.call(self.vectors, self.floats, name, result, arguments)

    def assembly(self, statement: inline.Statement, arguments: list[Any]) -> Any:
        """What an asm statement reads counts as a result, and what it writes is any word."""

        def consume(x: words.Word) -> None:
            self.results += words.beyond_the_scalar([x])

        return statement.run(arguments, consume, lambda: integers.limb(0, 2**64 - 1))

    def block(self, name: str) -> memory.Block:
        """A global, which must be constant."""
        if name not in self._blocks:
            # clang 14 does not mark the initializers that it names constinit as constant.
            keyword = "(?:constant|global)" if name.startswith("constinit") else "constant"
            found = re.match(rf"([a-z_ ]*?)\b{keyword} (.*)", self.module.globals.get(name, ""))
            if not found or "external" in found[1]:
                raise Unsupported(f"the variable {name} at {integers.where()}")
            kind, value = Parser(self.module, found[2]).operand()
            block = self._blocks[name] = memory.Block(kind.size)
            memory.store((block, 0), kind, value)
            block.constant = True
        return self._blocks[name]


def _memoized(function: Callable[..., Any]) -> Callable[..., Any]:
    cached = functools.cache(function)
    return lambda *a: cached(*a) if all(type(x) is int for x in a) else function(*a)
