"""Compares a directory's compiled field operations with Python's integers. See docs/bounds.md."""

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
# The lines of smult.c that choose its prime and its field.
_CHOICES = re.compile(rb'^#(?:define .*|include "common/(?:params|field)/.*)', re.MULTILINE)


def compare(
    implementation: Implementation, setting: Setting, runnable: Callable[[Path], Program]
) -> None:
    """Raises Failure at the first wrong result."""
    files = implementation.files()
    headers = {name.removeprefix("common/") for name in files}
    if not (fields := makeup.of(implementation).fields):
        raise Failure("variant.toml names none of the field interfaces")
    tests = expressions.for_headers(headers, ("number", *fields))
    if missing := [interface for interface, chosen in tests.items() if not chosen]:
        raise Failure(f"variant.toml names the field {missing[0]}, whose header is not included")
    for interface, chosen in tests.items():
        unit = compiling.compile_files(_sources(files, interface, chosen), setting)
        _run(implementation, runnable(compiling.link([unit], setting)), chosen)


def _sources(files: dict[str, bytes], interface: str, chosen: Sequence[str]) -> dict[str, bytes]:
    """USES_NAME tells the interface's header that the directory includes NAME.h."""
    shared = {name: text for name, text in files.items() if name.startswith("common/")}
    lines = [
        *(line.decode() for line in _CHOICES.findall(files["smult.c"])),
        *(f"#define USES_{Path(name).stem}" for name in sorted(shared)),
        f"#define EXPRESSIONS {' '.join(f'CASE({i}, {text})' for i, text in enumerate(chosen))}",
        '#include "interface.h"\n#include "driver.h"\n',
    ]
    own = {
        "test.c": "\n".join(lines).encode(),
        "interface.h": (HERE / f"{interface}.h").read_bytes(),
        "driver.h": (HERE / "driver.h").read_bytes(),
    }
    return with_common(shared | own)


def _run(implementation: Implementation, program: Program, chosen: Sequence[str]) -> None:
    """The protocol is in driver.h."""
    primitive = implementation.primitive
    lanes, factor, degree = map(int, program.run("describe").split())
    model = Model(primitive.p, factor, degree)
    rows = operands.rows(primitive.p, implementation.variant["limbs"], lanes)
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
