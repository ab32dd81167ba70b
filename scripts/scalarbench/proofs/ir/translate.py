"""Turns a function of LLVM IR into Python source that calls words.py and memory.py.

Registers and plain local variables become Python variables, and vectors become lists of lanes.
A pointer is a pair (block, offset).
"""

import re
from typing import Any

from scalarbench.proofs.ir import inline
from scalarbench.proofs.ir.reader import Function, Module, Name, Parser, Type, Unsupported

_INTEGER = {"add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "xor", "icmp"}
_SHIFTS = {"shl", "lshr", "ashr"}
_DOUBLE = {"fadd", "fsub", "fmul", "fneg", "fdiv", "fcmp"}
_DIVISION = {"sdiv", "udiv", "srem", "urem"}
_CASTS = {"zext", "sext", "trunc", "sitofp", "uitofp", "fptosi", "fptoui"}


def symbol(name: str) -> str:
    """The Python name of a function."""
    return "f_" + re.sub(r"\W", "_", name)


class Translation:
    """`source` defines `translated`. Its line n comes from `locations[n - 1]`."""

    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function = module, function
        self.constants: list[Any] = []
        self.variables = self._plain_variables()
        self.label = "entry"
        self.lines: list[str] = []
        self.locations: list[tuple[str, int] | None] = []
        self._header()
        for line in function.lines:
            if label := re.match(r"([\w.]+):", line):
                self.label = label[1]
                self._emit(f"  if block == {label[1]!r}:")
            else:
                self._emit("   " + self._instruction(line), line)
        self.source = "\n".join(self.lines)

    def _emit(self, text: str, origin: str = "") -> None:
        self.lines.append(text)
        self.locations.append(self.module.location(origin))

    def _header(self) -> None:
        parser = Parser(self.module, self.function.header.partition(self.function.name + "(")[2])
        names, copies = [], []
        while not parser.take(")"):
            parser.type()
            copied = parser.attributes().get("byval")
            names.append(name := self._text(Name(parser.next())))
            if copied:
                copies.append(f" {name} = memory.copy_of({name}, {copied.size})")
            parser.take(",")
        if not re.match(r"[\w.]+:", self.function.lines[0]):
            self.label = str(len(names))
        start = [f" block = {self.label!r}", " while True:", f"  if block == {self.label!r}:"]
        for text in (f"def translated({', '.join(names)}):", *copies, *start, "   pass"):
            self._emit(text)

    def _plain_variables(self) -> set[str]:
        """The stack slots that are only ever loaded and stored whole."""
        text = "\n".join(self.function.lines)
        uses: dict[str, int] = {}
        for name in re.findall(r"%[\w.]+", text):
            uses[name] = uses.get(name, 0) + 1
        kinds = dict(re.findall(r"^(%[\w.]+) = alloca ([^,]*), align", text, re.MULTILINE))
        for pattern in (
            r"= load ([^,]*), [^,]* (%[\w.]+), align",
            r"^store (<\d+ x \w+>\**|\[.*\]\*+|\S+) .* (%[\w.]+), align",
        ):
            for kind, name in re.findall(pattern, text, re.MULTILINE):
                uses[name] -= kinds.get(name) == kind
        return {name for name in kinds if uses[name] == 1}

    def _text(self, value: Any) -> str:
        if isinstance(value, int):
            return str(value)
        if not isinstance(value, Name):
            return self._constant(value)
        if value.text[0] == "@":
            return f"(machine.block({value.text[1:]!r}), {value.offset})"
        return "v" + re.sub(r"\W", "_", value.text[1:])

    def _constant(self, value: Any) -> str:
        self.constants.append(value)
        return f"constants[{len(self.constants) - 1}]"

    def _operand(self, parser: Parser) -> tuple[Type, str]:
        kind, value = parser.operand()
        return kind, self._text(value)

    def _instruction(self, line: str) -> str:
        parser = Parser(self.module, line)
        target = parser.next() if line[0] == "%" else ""
        parser.take("=")
        operation = parser.next()
        if target in self.variables:
            return f"{self._text(Name(target))} = words.UNDEFINED"
        method = getattr(self, f"_on_{operation}", None)
        text = method(parser) if method else self._arithmetic(operation, parser)
        return f"{self._text(Name(target))} = {text}" if target else text

    def _arithmetic(self, operation: str, parser: Parser) -> str:
        extra = [repr(parser.next())] if operation.endswith("cmp") else []
        if operation not in _INTEGER | _DIVISION | _CASTS | _DOUBLE:
            raise Unsupported(f"the instruction {operation}")
        kind, first = self._operand(parser)
        operands = [first]
        if operation in _CASTS:
            parser.next()
            extra = [str(parser.type().bits)]
        elif operation != "fneg":
            operands.append(self._text(parser.value(kind)))
        if operation in _SHIFTS and not operands[1].isdigit() and not kind.count:
            operands[1] = f"words.shift_count({operands[1]}, {kind.bits})"
        function = f"words.{operation}" + "_" * (operation in ("and", "or"))
        if operation in _DIVISION:
            function, extra = "words.divide", [repr(operation)]
        if operation[0] == "f" or operation.endswith("fp"):
            function = f"machine.floats.{operation}"
        rest = ", ".join([str(kind.bits), *extra])
        if kind.kind == "vector":
            return f"each({function}, ({', '.join(operands)},), {rest})"
        return f"{function}({', '.join(operands)}, {rest})"

    def _on_alloca(self, parser: Parser) -> str:
        size = parser.type().size
        if parser.take(",") and parser.peek() != "align":
            raise Unsupported("an array of variable length")
        return f"(memory.Block({size}), 0)"

    def _on_load(self, parser: Parser) -> str:
        kind = parser.type()
        parser.next()
        pointer = parser.operand()[1]
        if isinstance(pointer, Name) and pointer.text in self.variables:
            return self._text(pointer)
        return f"memory.load({self._text(pointer)}, {self._constant(kind)})"

    def _on_store(self, parser: Parser) -> str:
        kind, value = self._operand(parser)
        pointer = parser.operand()[1]
        if isinstance(pointer, Name) and pointer.text in self.variables:
            return f"{self._text(pointer)} = {value}"
        return f"memory.store({self._text(pointer)}, {self._constant(kind)}, {value})"

    def _on_getelementptr(self, parser: Parser) -> str:
        base, offset, variable = parser.address()
        steps = [f"words.public({self._text(i)}, {bits}) * {size}" for i, bits, size in variable]
        pointer = self._text(base)
        return f"({pointer}[0], {' + '.join([f'{pointer}[1]', str(offset), *steps])})"

    def _on_bitcast(self, parser: Parser) -> str:
        old, value = self._operand(parser)
        parser.next()
        new = parser.type()
        if (old.bits, old.count) == (new.bits, new.count):
            return value
        lanes = f"words.regroup({value if old.count else f'[{value}]'}, {old.bits}, {new.bits})"
        return lanes if new.count else f"{lanes}[0]"

    def _on_select(self, parser: Parser) -> str:
        (flag, condition), (kind, yes), (_, no) = (self._operand(parser) for _ in range(3))
        if not kind.count:
            return f"words.select({condition}, {yes}, {no}, {kind.bits})"
        flags = condition if flag.count else f"[{condition}] * {kind.count}"
        return f"each(words.select, ({flags}, {yes}, {no}), {kind.bits})"

    def _on_shufflevector(self, parser: Parser) -> str:
        first, second, order = (self._operand(parser)[1] for _ in range(3))
        return f"list(map(({first} + {second}).__getitem__, {order}))"

    def _on_extractelement(self, parser: Parser) -> str:
        vector, index = (self._operand(parser)[1] for _ in range(2))
        return f"{vector}[words.public({index}, 32)]"

    def _on_insertelement(self, parser: Parser) -> str:
        vector, value, index = (self._operand(parser)[1] for _ in range(3))
        return f"{vector}[:]; {self._text(Name(parser.tokens[0]))}[{index}] = {value}"

    def _on_extractvalue(self, parser: Parser) -> str:
        return f"{self._operand(parser)[1]}[{parser.next()}]"

    def _on_freeze(self, parser: Parser) -> str:
        return self._operand(parser)[1]

    def _on_phi(self, parser: Parser) -> str:
        kind, text = parser.type(), ""
        while parser.take("["):
            value = self._text(parser.value(kind))
            parser.next()
            text += f"{value} if previous == {parser.next()[1:]!r} else "
            parser.next()
            parser.take(",")
        return text + "None"

    def _labels(self, parser: Parser) -> list[str]:
        tokens = parser.tokens
        return [repr(tokens[i + 1][1:]) for i, token in enumerate(tokens) if token == "label"]

    def _on_br(self, parser: Parser) -> str:
        labels = self._labels(parser)
        if len(labels) == 2:
            labels[0] += f" if words.public({self._operand(parser)[1]}, 1) else {labels[1]}"
        return f"previous = {self.label!r}; block = {labels[0]}"

    def _on_switch(self, parser: Parser) -> str:
        default, *labels = self._labels(parser)
        kind, value = self._operand(parser)
        keys = [parser.tokens[i - 2] for i, t in enumerate(parser.tokens) if t == "label"][1:]
        table = ", ".join(f"{key}: {label}" for key, label in zip(keys, labels, strict=True))
        chosen = f"{{{table}}}.get(words.public({value}, {kind.bits}), {default})"
        return f"previous = {self.label!r}; block = {chosen}"

    def _on_ret(self, parser: Parser) -> str:
        return "return" if parser.peek() == "void" else f"return {self._operand(parser)[1]}"

    def _on_unreachable(self, parser: Parser) -> str:
        return "unsupported('code marked as unreachable')"

    def _on_call(self, parser: Parser) -> str:
        result = parser.type()
        if parser.take("asm"):
            parser.take("sideeffect")
            template, _, constraints = (parser.next().strip('"') for _ in range(3))
            return self._barrier(template, constraints, self._arguments(parser), result)
        name = parser.next()[1:]
        arguments = self._arguments(parser)
        if name in self.module.functions:
            return f"{symbol(name)}({', '.join(arguments)})"
        return f"machine.intrinsic({name!r}, {self._constant(result)}, [{', '.join(arguments)}])"

    def _arguments(self, parser: Parser) -> list[str]:
        parser.next()
        arguments = []
        while not parser.take(")"):
            arguments.append(self._operand(parser)[1])
        return arguments

    def _barrier(self, template: str, constraints: str, arguments: list[str], result: Type) -> str:
        """An asm statement without instructions hands each operand through."""
        if template:
            statement = self._constant(inline.Statement(template, constraints))
            return f"machine.assembly({statement}, [{', '.join(arguments)}])"
        passed = [c for c in constraints.split(",") if c[:1] not in "=~" or c[:2] == "=*"]
        outputs = [text for c, text in zip(passed, arguments, strict=True) if c.isdigit()]
        if result.kind == "struct":
            return f"[{', '.join(outputs)}]"
        return outputs[0] if outputs else "None"
