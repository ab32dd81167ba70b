"""Compares a directory's compiled field operations with Python's integers. See docs/checks.md."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from scalarbench.checks.fieldtest import expressions, operands
from scalarbench.checks.fieldtest.model import Model
from scalarbench.errors import Failure
from scalarbench.native import compiling, makeup
from scalarbench.native.catalog import Implementation, with_common
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting

HERE = Path(__file__).parent
# A directory has its prime and its field before its first method or table.
_METHODS = re.compile(rb'^#include "common/(?:curve|tables)/', re.MULTILINE)
_CHOICES = re.compile(rb'^#(?:define .*|include "common/field/.*)', re.MULTILINE)
_NAMES = re.compile(rb"^(?:NOINLINE|static) \w+ (\w+)\(", re.MULTILINE)


def compare(
    implementation: Implementation, setting: Setting, runnable: Callable[[Path], Program]
) -> None:
    """Raises Failure at the first wrong result."""
    files = implementation.files()
    headers = {name.removeprefix("common/") for name in makeup.included(files)}
    if not (fields := makeup.of(implementation).fields):
        raise Failure("it includes none of the headers of common/interface/")
    tests = expressions.for_headers(headers, ("number", *fields))
    if missing := [interface for interface, chosen in tests.items() if not chosen]:
        raise Failure(f"variant.toml names the field {missing[0]}, whose header is not included")
    for interface, chosen in tests.items():
        unit = compiling.compile_files(_sources(files, interface, chosen), setting)
        _run(implementation, runnable(compiling.link([unit], setting)), chosen)


def _sources(files: dict[str, bytes], interface: str, chosen: Sequence[str]) -> dict[str, bytes]:
    """USES_NAME tells the interface's header that the directory includes NAME.h."""
    first, *rest = _METHODS.split(files["smult.c"], maxsplit=1)
    own = {name: (HERE / name).read_bytes() for name in (f"{interface}.h", "driver.h")}
    # The directory may have functions of the same names as the test.
    names = {"value", *(name.decode() for name in _NAMES.findall(b"".join(own.values())))}
    lines = [
        *(
            f"#define USES_{Path(name).stem}"
            for name in makeup.included(files)
            if "common/" in name
        ),
        *(f"#define {name} tested_{name}" for name in sorted(names)),
        f"#define EXPRESSIONS {' '.join(f'CASE({i}, {text})' for i, text in enumerate(chosen))}",
        *(f'#include "tested_{name}"' for name in own),
    ]
    main = b"\n".join([first, *_CHOICES.findall(b"".join(rest)), *map(str.encode, lines), b""])
    sources = {f"tested_{name}": text for name, text in own.items()}
    sources |= {"smult.c": main, "crypto_scalarmult.h": b""}
    return makeup.included(with_common(files | sources))


def _run(implementation: Implementation, program: Program, chosen: Sequence[str]) -> None:
    """The protocol is in driver.h."""
    primitive = implementation.primitive
    lanes, factor, degree = map(int, program.run("describe").split())
    model = Model(primitive.p, factor, degree)
    limbs = implementation.variant.get("limbs", -(-primitive.p.bit_length() // 52))
    rows = operands.rows(primitive.p, limbs, lanes)
    encoded = [primitive.point(*a, *b, *c) for a, b, c in rows]
    output = program.run(
        stdin=b"".join(bytes([i]) + row for i in range(len(chosen)) for row in encoded)
    )
    size, position = lanes * primitive.field_bytes, 0
    for text in chosen:
        for row in rows:
            if output[position : position + size] != primitive.point(*model.evaluate(text, *row)):
                named = (f"{n} = {', '.join(map(hex, x))}" for n, x in zip("abc", row, strict=True))
                raise Failure(f"{text} is wrong for {'; '.join(named)}")
            position += size
