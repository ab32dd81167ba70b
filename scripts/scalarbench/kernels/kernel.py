"""Kernels: checked benchmarks of parts of a scalar multiplication. See docs/adding.md."""

import importlib
import pkgutil
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from scalarbench import kernels, paths
from scalarbench.errors import Failure
from scalarbench.native import compiling, cpu
from scalarbench.native.catalog import with_common
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting

# KERNEL_BYTES in drivers/kernel.h.
BYTES = 1024


@dataclass(frozen=True)
class Kernel:
    """`KERNEL(name)` in a set's C source, with a hyphen here for each underscore there."""

    name: str
    # From the input block and the count to the first bytes of the output block.
    model: Callable[[bytes, int], bytes]
    # Repetitions in a timed call: enough for a few thousand cycles.
    count: int = 256
    # The operations in one repetition. Figures are for one operation.
    operations: int = 1
    # Counted figures, from the compiled set.
    facts: Callable[[compiling.Unit], Mapping[str, float]] | None = None

    @property
    def symbol(self) -> str:
        return self.name.replace("-", "_")


@dataclass(frozen=True)
class KernelSet:
    """Kernels that compile together. Each is reported as "`name`/kernel name"."""

    name: str
    # C source. It can include "kernel.h", "common/..." and the headers beside these modules.
    source: str | Callable[[], str]
    kernels: Sequence[Kernel] = field(compare=False)
    features: tuple[str, ...] = ()
    architectures: tuple[str, ...] = ()

    @property
    def unsupported(self) -> str:
        return cpu.lacks(self.architectures, self.features)

    def files(self) -> dict[str, bytes]:
        text = self.source if isinstance(self.source, str) else self.source()
        files = {"set.c": f'#include "kernel.h"\n{text}'.encode()}
        folder = paths.PACKAGE / "kernels"
        headers = {h.name: h for h in [*folder.glob("*.h"), paths.DRIVERS / "kernel.h"]}
        while wanted := [h for h in headers if any(f'"{h}"'.encode() in t for t in files.values())]:
            files |= {name: headers.pop(name).read_bytes() for name in wanted}
        return with_common(files)

    def compile(self, setting: Setting) -> compiling.Unit:
        return compiling.compile_files(self.files(), setting.lean)

    def program(self, setting: Setting) -> Program:
        units = [compiling.driver(setting, "kernels.c", "timing.c"), self.compile(setting)]
        return Program(compiling.link(units, setting, ["-rdynamic", "-ldl"]))


def includes(*headers: str, **macros: object) -> str:
    """C source that defines the macros and then includes the headers."""
    lines = [f"#define {name} {value}" for name, value in macros.items()]
    return "\n".join([*lines, *(f'#include "{header}"' for header in headers), ""])


def operands(block: bytes, size: int, bits: int) -> Iterator[int]:
    """The block as little-endian integers of `size` bytes, less their bits from `bits` up."""
    for start in range(0, len(block) - size + 1, size):
        yield int.from_bytes(block[start : start + size], "little") % 2**bits


def discover() -> list[KernelSet]:
    names = sorted(module.name for module in pkgutil.iter_modules(kernels.__path__))
    modules = (importlib.import_module(f"{kernels.__name__}.{name}") for name in names)
    return [each for module in modules for each in getattr(module, "SETS", ())]


def verify(kernel: Kernel, program: Program) -> None:
    """Compare with the model at the timed count and at a small one. Raises Failure."""
    rng = random.Random(kernel.name)
    trials = [(kernel.count, [rng.randbytes(BYTES)])]
    trials.append((min(kernel.count, 2), [bytes(BYTES), b"\xff" * BYTES, rng.randbytes(BYTES)]))
    for count, blocks in trials:
        output = program.run("call", kernel.symbol, count, stdin=b"".join(blocks))
        for i, block in enumerate(blocks):
            expected = kernel.model(block, count)
            if not expected or not output.startswith(expected, i * BYTES):
                raise Failure(f"wrong answer after {count} repetitions")
