"""Reads the LLVM IR that clang prints without optimization, with typed or opaque pointers."""

import re
import struct
from dataclasses import dataclass, field
from typing import Any

_TOKEN = re.compile(r'[c%@]?"[^"]*"|[%@!#]?[-\w.$+]+|<\{|\}>|\S')
_CLOSING = {"(": ")", "[": "]", "<": ">", "{": "}", "<{": "}>"}
_ATTRIBUTES = {
    *("noundef", "signext", "zeroext", "noalias", "nonnull", "inreg", "immarg", "nocapture"),
    *("nsw", "nuw", "nusw", "nneg", "exact", "inbounds", "disjoint", "volatile", "contract"),
    *("dead_on_unwind", "dead_on_return", "writable", "readonly", "writeonly", "returned"),
}
_DEBUGGING = "call void @llvm.dbg.", "#dbg_"


class Unsupported(Exception):
    """The code does something that the proof cannot follow."""


class Fault(Unsupported):
    """The code does something that it must not, so there is no following it further."""


@dataclass(frozen=True)
class Type:
    kind: str  # int, double, pointer, vector, array, struct or void
    size: int = 0
    align: int = 1
    bits: int = 0  # of a scalar, or of one lane
    count: int = 0
    members: tuple["Type", ...] = ()
    offsets: tuple[int, ...] = ()

    def member(self, index: int) -> tuple[int, "Type"]:
        """The offset and type of a field, element or lane."""
        if self.kind == "struct":
            return self.offsets[index], self.members[index]
        return index * self.members[0].size, self.members[0]


POINTER = Type("pointer", 8, 8, 64)


@dataclass(frozen=True)
class Name:
    """A register or a global, the latter with an offset."""

    text: str
    offset: int = 0


@dataclass
class Function:
    name: str
    header: str
    lines: list[str] = field(default_factory=list)


class Module:
    def __init__(self, text: str) -> None:
        self.wide_align = 16 if "i128:128" in text.partition("target triple")[0] else 8
        self.structs = dict(re.findall(r"^(%\S+) = type (.*)$", text, re.MULTILINE))
        self.globals = dict(re.findall(r"^@(\S+) = (.*)$", text, re.MULTILINE))
        self.metadata = dict(re.findall(r"^(!\d+) = (.*)$", text, re.MULTILINE))
        bodies = re.findall(r"^(define [^@]*@([\w.$]+)\(.*?)\n(.*?)^\}", text, re.M | re.DOTALL)
        self.functions = {
            name: Function(name, header, _instructions(body)) for header, name, body in bodies
        }
        self.named: dict[str, Type] = {}

    def location(self, line: str) -> tuple[str, int] | None:
        """The source file and line of an instruction."""
        if not (found := re.search(r"!dbg (!\d+)", line)):
            return None
        node = self.metadata[found[1]]
        number = re.search(r"line: (\d+)", node)
        while link := re.search(r"\bfile: (!\d+)", node) or re.search(r"scope: (!\d+)", node):
            node = self.metadata[link[1]]
        return node.split('"')[1], int(number[1]) if number else 0

    def object_sizes(self, name: str) -> list[int]:
        """Of a function's result and each parameter in C, or of what it points to. Void has 1."""

        def size(node: str) -> int:
            text = self.metadata.get(node, "")
            if "DIDerivedType" in text:
                return size(_field(text, "baseType"))
            return int(_field(text, "size") or 8) // 8

        node = self.functions[name].header.rpartition("!dbg ")[2].split()[0]
        for key in "type", "types":
            node = _field(self.metadata[node], key)
        return [size(each) for each in re.findall(r"!\d+|null", self.metadata[node])]


def _field(node: str, key: str) -> str:
    found = re.search(rf"\b{key}: (!?\w+)", node)
    return found[1] if found else ""


def _instructions(body: str) -> list[str]:
    body = re.sub(r"switch .*?\]", lambda m: m[0].replace("\n", " "), body, flags=re.DOTALL)
    lines = (line.strip() for line in body.splitlines())
    return [line for line in lines if line and not line.startswith(_DEBUGGING)]


class Parser:
    """The tokens of one line."""

    def __init__(self, module: Module, line: str) -> None:
        self.module = module
        self.tokens = [t for t in _TOKEN.findall(line) if t not in _ATTRIBUTES] + [""]
        self.at = 0

    def peek(self) -> str:
        return str(self.tokens[self.at])

    def next(self) -> str:
        if not self.peek():
            raise Unsupported(f"cannot parse `{' '.join(self.tokens)}`")
        self.at += 1
        return str(self.tokens[self.at - 1])

    def take(self, token: str) -> bool:
        found = self.peek() == token
        self.at += found
        return found

    def skip_to(self, *tokens: str) -> None:
        while self.next() not in tokens:
            pass

    def type(self) -> Type:
        result = self._base_type()
        while self.peek() == "*":
            self.next()
            result = POINTER
        return result

    def _base_type(self) -> Type:
        token = self.next()
        if re.fullmatch(r"i\d+", token):
            bits = int(token[1:])
            size = (bits + 7) // 8
            return Type("int", size, min(size, self.module.wide_align), bits)
        if token in ("[", "<"):
            count = int(self.next())
            self.next()
            element = self.type()
            self.next()
            size = count * element.size
            if token == "[":
                return Type("array", size, element.align, 0, count, (element,))
            return Type("vector", size, size, element.bits, count, (element,))
        if token in ("{", "<{"):
            return self._struct(packed=token == "<{")
        if token.startswith("%"):
            if self.peek() == "*":
                return POINTER
            if token not in self.module.named:
                self.module.named[token] = Parser(self.module, self.module.structs[token]).type()
            return self.module.named[token]
        simple = {"double": Type("double", 8, 8, 64), "ptr": POINTER, "void": Type("void")}
        # A float can be moved about, as in a shuffle, but takes part in no arithmetic.
        simple["float"] = Type("int", 4, 4, 32)
        if token not in simple:
            raise Unsupported(f"the type {token}")
        return simple[token]

    def _struct(self, packed: bool) -> Type:
        members, offsets, size, align = [], [], 0, 1
        while not self.take("}>" if packed else "}"):
            members.append(member := self.type())
            if not packed:
                size += -size % member.align
                align = max(align, member.align)
            offsets.append(size)
            size += member.size
            self.take(",")
        return Type("struct", size + -size % align, align, 0, 0, tuple(members), tuple(offsets))

    def attributes(self) -> dict[str, Type]:
        """Skip a parameter's attributes, and give those that name a type."""
        found = {}
        while self.peek() in ("align", "byval", "sret", "elementtype"):
            if (name := self.next()) != "align":
                self.next()
                found[name] = self.type()
            self.next()
        return found

    def operand(self) -> tuple[Type, Any]:
        kind = self.type()
        self.attributes()
        value = self.value(kind)
        self.take(",")
        return kind, value

    def value(self, kind: Type) -> Any:
        """A Name, an integer (the bits of a double too), or a list of values."""
        token = self.next()
        if token[0] in "%@":
            return Name(token)
        if token in ("zeroinitializer", "undef", "poison", "null", "false"):
            return _zero(kind)
        if token == "true":
            return 1
        if token.startswith('c"'):
            found = re.findall(r"\\([0-9A-F]{2})|\\(\\)|(.)", token[2:-1])
            return [int(code, 16) if code else ord(slash or plain) for code, slash, plain in found]
        if token in _CLOSING:
            values = []
            while not self.take(_CLOSING[token]):
                values.append(self.operand()[1])
            return values
        if token in ("splat", "bitcast", "getelementptr"):
            self.next()
            value = self._expression(token, kind)
            self.skip_to(")")
            return value
        if kind.kind == "double":
            if token.startswith(("0x", "f0x")):
                return int(token.removeprefix("f"), 16)
            return int.from_bytes(struct.pack("<d", float(token)), "little")
        if not re.fullmatch(r"-?\d+", token):
            raise Unsupported(f"the constant {token}")
        return int(token) % (1 << kind.bits)

    def _expression(self, name: str, kind: Type) -> Any:
        if name == "splat":
            return [self.operand()[1]] * kind.count
        if name == "bitcast":
            old, value = self.operand()
            if not old.count:
                return value
            whole = sum(lane << old.bits * i for i, lane in enumerate(value))
            return [whole >> kind.bits * i & (1 << kind.bits) - 1 for i in range(kind.count)]
        base, offset, _ = self.address()
        return Name(base.text, base.offset + offset)

    def address(self) -> tuple[Any, int, list[tuple[Name, int, int]]]:
        """getelementptr's base, constant offset, and each variable index, width and stride."""
        kind = Type("array", members=(self.type(),))
        self.next()
        base, offset, variable = self.operand()[1], 0, []
        while re.fullmatch(r"i\d+", self.peek()):
            width, index = self.operand()
            if isinstance(index, Name):
                kind = kind.members[0]
                variable.append((index, width.bits, kind.size))
            else:
                step, kind = kind.member(index - (index >> (width.bits - 1) << width.bits))
                offset += step
        return base, offset, variable


def _zero(kind: Type) -> Any:
    if kind.kind == "struct":
        return [_zero(member) for member in kind.members]
    return [_zero(kind.members[0])] * kind.count if kind.members else 0
