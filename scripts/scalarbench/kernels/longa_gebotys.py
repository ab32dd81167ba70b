"""Longa and Gebotys's Tables 1 to 6 and their window sizes. See docs/design/longa-gebotys.md."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping

from scalarbench import paths
from scalarbench.kernels import counting
from scalarbench.kernels.fieldkernels import PRIMES
from scalarbench.kernels.kernel import Kernel, KernelSet, includes, operands
from scalarbench.spec import model
from scalarbench.spec.model import Element
from scalarbench.spec.primitives import PRIMITIVES

AMD64 = ("amd64",)
# A kernel, and the line of C that defines it.
Defined = tuple[Kernel, str]


def _set(name: str, source: str, defined: Iterable[Defined]) -> KernelSet:
    kernels, lines = zip(*defined, strict=True)
    return KernelSet(name, "\n".join([source, *lines, ""]), kernels, architectures=AMD64)


def _common(*headers: str) -> str:
    return includes(*(f"common/{header}.h" for header in headers))


# Field operations, on the sixteen elements of longa_elements.h.

FP = _common("params/jac256189", "field/p256189_amd64")
FP2 = _common("params/jac1271gls", "field/p1271_amd64")
ELEMENTS = includes("longa_elements.h")
OPERATIONS: dict[str, Callable[[Element, Element], Element]] = {
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "mul": lambda x, y: x * y,
    "mul2": lambda x, _: x + x,
    "mul3": lambda x, _: x + x + x,
    "div2": lambda x, _: x * Element(x.p, (x.p + 1) // 2),
    "square": lambda x, _: x * x,
}
BINARY = ("add", "sub", "mul")


def _steps(name: str, operation: str, steps: list[tuple[int, int, int]], degree: int = 1) -> Kernel:
    """A repetition sets x[r] = operation(x[a], x[b]) for each (r, a, b) of the steps."""
    p = PRIMES["p256189" if degree == 1 else "p1271"]
    size = 32 // degree

    def expected(block: bytes, count: int) -> bytes:
        parts = [part % p for part in operands(block, size, p.bit_length())]
        x = [Element(p, *parts[i * degree : (i + 1) * degree]) for i in range(16)]
        for r, a, b in steps * count:
            x[r] = OPERATIONS[operation](x[a], x[b])
        return b"".join(part.to_bytes(size, "little") for e in x for part in (e.re, e.im)[:degree])

    return Kernel(name, expected, 512 // len(steps), len(steps))


def _each(name: str, function: str, degree: int = 1) -> Defined:
    """The function on every element in turn. The name starts with its operation."""
    operation = name.partition("-")[0]
    kernel = _steps(name, operation, [(i, i, i ^ 8) for i in range(16)], degree)
    arity = "BINARY" if operation in BINARY else "UNARY"
    return kernel, f"{arity}_KERNEL({kernel.symbol}, {function})"


def _call(operation: str, step: tuple[int, int, int]) -> str:
    arguments = step if operation in BINARY else step[:2]
    return f"fe_{operation}({', '.join(f'x + {i}' for i in arguments)})"


def _sequence(
    name: str, operation: str, steps: list[tuple[int, int, int]], degree: int = 1
) -> Defined:
    kernel = _steps(name, operation, steps, degree)
    calls = "; ".join(_call(operation, step) for step in steps)
    return kernel, f"ELEMENTS_KERNEL({kernel.symbol}, {calls})"


def _dependence(operation: str) -> Iterable[Defined]:
    """Table 5's first two sequences for another operation, with every result stored in memory."""
    for kind, lag in (("independent", 0), ("dependent", 1)):
        steps = [(i, (i - lag) % 8, i + 8) for i in range(8)]
        kernel = _steps(f"{operation}-{kind}", operation, steps)
        calls = "; ".join(f"STORED({_call(operation, step)})" for step in steps)
        yield kernel, f"ELEMENTS_KERNEL({kernel.symbol}, {calls})"


def _products(degree: int) -> Iterable[Defined]:
    for operation in ("mul", "square"):
        yield _sequence(f"{operation}-latency", operation, [(0, 0, 1)], degree)
        yield _each(f"{operation}-throughput", f"fe_{operation}", degree)


def _field_sets() -> list[KernelSet]:
    source = FP + ELEMENTS + includes("longa_rivals.h")
    reduction = [
        _each(f"{operation}-{kind}", function)
        for operation in ("add", "mul2", "mul3", "div2")
        for kind, function in (
            ("incomplete", f"fe_{operation}"),
            ("complete", f"{operation}_complete"),
        )
    ]
    branchless = {
        "sub": "fe_sub",
        "add-incomplete": "fe_add",
        "add-complete": "add_complete",
        "mul2-incomplete": "fe_mul2",
        "mul2-complete": "mul2_complete",
    }
    branches = []
    for name, function in branchless.items():
        branches.append(_each(f"{name}-branchless", function))
        branches.append(_each(f"{name}-branching", f"{name.replace('-', '_')}_branching"))
    field = [_each(name, f"fe_{name}") for name in OPERATIONS if name != "mul3"]
    sequences = [
        _sequence("independent", "mul", [(i, i, i + 4) for i in range(4)]),
        _sequence("dependent", "mul", [(i, (i - 1) % 4, i + 4) for i in range(4)]),
        _sequence("reordered", "mul", [(i, i + 4, (i - 1) % 4) for i in range(4)]),
    ]
    dependence = [each for name in OPERATIONS if name != "mul" for each in _dependence(name)]
    return [
        _set("longa/reduction", source, reduction),
        _set("longa/branches", source, branches),
        _set("longa/field", source, field),
        _set("longa/sequence", source, sequences),
        _set("longa/dependence", source, dependence),
        _set("field/p256189/amd64", source, _products(1)),
        _set("field/p1271/amd64", FP2 + ELEMENTS, _products(2)),
    ]


# Point operations: the C statement, and what it does to the multiple of the base point that p is.

Operation = tuple[str, Callable[[int], int]]
TABLE_1: dict[str, Operation] = {
    "double": ("point_double_run(&p, 1)", lambda n: 2 * n),
    "mixed-add": ("mixed_add(&p, &affine)", lambda n: n + 1),
    "add": ("point_add_entry(&p, &general, 1)", lambda n: n + 2),
    "mixed-double-add": ("mixed_double_add(&p, &affine)", lambda n: 2 * n + 1),
    "double-add": ("point_double_add_entry(&p, &general, 0)", lambda n: 2 * n + 2),
}
TABLE_6: dict[str, Operation] = {
    "unscheduled": ("FOR(i, 4) unscheduled_double(&p)", lambda n: 16 * n),
    "scheduled": ("point_double_run(&p, 4)", lambda n: 16 * n),
}


def _point_set(
    name: str, curve: str, formulas: str, table: dict[str, Operation], operations: int = 1
) -> KernelSet:
    primitive = PRIMITIVES[curve]
    field = _common(f"params/{curve}", "field/p256189_amd64")
    rest = _common(f"curve/{formulas}") + includes("longa_points.h")

    def expected(step: Callable[[int], int], _: bytes, count: int) -> bytes:
        group = model.Group(primitive)
        multiple = functools.reduce(lambda n, _: step(n), range(count), 8)
        point = group.multiply(multiple, group.decode(primitive.base))
        assert point
        return group.encode(point)

    def facts(kernel: str, _: object) -> Mapping[str, float]:
        statements = {key: statement for key, (statement, _) in table.items()}
        counts = counting.count(field, rest + "point p; entry affine, general;", statements)
        return {kind: counts[kernel][kind] / operations for kind in "MS"}

    defined = []
    for key, (statement, step) in table.items():
        parts = functools.partial(expected, step), 64 // operations, operations
        kernel = Kernel(key, *parts, facts=functools.partial(facts, key))
        defined.append((kernel, f"POINT_KERNEL({kernel.symbol}, {statement})"))
    return _set(name, field + rest, defined)


# Whole scalar multiplications, from each curve's amd64-wnaf with other numbers of points.

WINDOW = """
#define WINDOW_KERNEL(name, size) \\
  KERNEL(name) { \\
    points = size; \\
    for (long i = 0; i < count; i++) crypto_scalarmult_base(out, i ? out : in); \\
  }
"""


def _window_set(curve: str) -> KernelSet:
    primitive = PRIMITIVES[curve]

    def source() -> str:
        shipped = (paths.SUITE / curve / "amd64-wnaf" / "smult.c").read_text()
        variable = re.sub("(#define WNAF_POINTS).*", r"static int points;\n\1 points", shipped)
        kernels = "".join(f"WINDOW_KERNEL(l{size}, {size})\n" for size in WINDOW_SIZES)
        return includes("crypto_scalarmult.h") + variable + WINDOW + kernels

    @functools.cache
    def expected(block: bytes, count: int) -> bytes:
        for _ in range(count):
            block = model.scalarmult(primitive, block[:32], primitive.base)[1]
        return block

    kernels = [Kernel(f"l{size}", expected, 1) for size in WINDOW_SIZES]
    return KernelSet(f"longa/window/{curve}", source, kernels, architectures=AMD64)


WINDOW_SIZES = (3, 5, 6, 7, 8, 15)
SETS = [
    *_field_sets(),
    _point_set("longa/jacobian", "jac256189", "longa_jacobian_cached", TABLE_1),
    _point_set("longa/edwards", "ted256189", "longa_edwards", TABLE_1),
    _point_set("longa/doubling", "jac256189", "longa_jacobian_cached", TABLE_6, 4),
    *(_window_set(curve) for curve in ("jac256189", "ted256189", "jac1271gls", "ted1271gls")),
]
