"""Runs a directory's C step on record.h, which gives its operations as a graph."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from scalarbench.native import compiling, makeup, toolchain
from scalarbench.native.catalog import with_common
from scalarbench.native.program import Program


@dataclass(frozen=True)
class Routine:
    """A C function that a directory has as assembly."""

    file: str
    function: str
    # The text in smult.c that asks for it.
    marker: str
    # C that records a call, after the first lines of smult.c.
    main: str
    # A pattern for the later lines of smult.c that it needs too.
    later: str = ""
    # A pattern for the first line of smult.c that it does not need.
    until: str = r"ladder_scheduled\.h"


LADDER = Routine(
    "ladder.S",
    "ladder_steps",
    "ladder_scheduled.h",
    """int main(void) {
      fv state, constants;
      record_inputs("state", &state, sizeof state);
      record_inputs("fixed", &constants, sizeof constants);
      state = ladder_step(state, record("swap", 0, 0, NULL), &constants);
      record("result", VEC_LANES, FV_LIMBS, state.v);
    }""",
)
CO_Z = Routine(
    "ladder.S",
    "ladder_steps",
    "SCHEDULED_LADDER",
    """int main(void) {
      loop_quad state;
      record_inputs("state", &state, sizeof state);
      state = ladder_step(state, record("swap", 0, 0, NULL));
      record("result", VEC_LANES, sizeof state / sizeof(vec), state.v);
    }""",
    until="common/tables/",
)
PAIRED = Routine(
    "ladder.S",
    "ladder_steps",
    "SCHEDULED_PAIRED",
    """int main(void) {
      union { ladder_points points; vec v[2 * PAIRS]; } state;
      window x1;
      integer_forms = LIMBS == 10;
      record_inputs("state", &state, sizeof state);
      record_inputs("fixed", &x1, sizeof x1);
      state.points = ladder_swap_and_step(state.points, record("swap", 0, 0, NULL), &x1);
      record("result", VEC_LANES, 2 * PAIRS, state.v);
    }""",
    until=r"xonly\.h",
)
COMB_STEP = Routine(
    "comb.S",
    "comb_step",
    "SCHEDULED_COMB_STEP",
    """#include "common/curve/parts/comb_step.h"
    int main(void) {
      static u64 row[8][COMB_WORDS][8];
      comb_state in;
      comb_sum out;
      record_inputs("fixed", &in, sizeof in);
      record_table(row, sizeof row);
      comb_step(&out, &in, row[0][0]);
      record_outputs(&out, sizeof out);
    }""",
)
BATCH = Routine(
    "batch.S",
    "batch_step",
    "SCHEDULED_BATCH",
    """int main(void) {
      batch_state in, out;
      batch_inputs with;
      record_inputs("fixed", &in, sizeof in);
      record_inputs("extra", &with, sizeof with);
      batch_step(&out, &in, &with);
      record_outputs(&out, sizeof out);
    }""",
    later=r".*curve/batch_(?:step|radix52).*\n",
)
KEYS = Routine(
    "keys.S",
    "batch_sum_add",
    "SCHEDULED_KEYS",
    """#include "common/curve/parts/batch_edwards.h"
    int main(void) {
      batch_sum in, out;
      batch_entry entry;
      record_inputs("fixed", &in, sizeof in);
      record_inputs("extra", &entry, sizeof entry);
      batch_sum_add(&out, &in, &entry);
      record_outputs(&out, sizeof out);
    }""",
)
DOUBLE = Routine(
    "double.S",
    "batch_double",
    "SCHEDULED_FORMULAS",
    """#include "common/curve/parts/batch_formulas.h"
    int main(void) {
      batch_point in, out;
      record_inputs("fixed", &in, sizeof in - sizeof in.powers);
      batch_double(&out, &in);
      record_outputs(&out, sizeof out - sizeof out.powers);
    }""",
    later=r".*field/(?:fb_|\w+_quad_fma).*\n",
    until="common/field/",
)
SCALE, CHORD = (
    replace(
        DOUBLE,
        file=f"{name}.S",
        function=f"batch_{name}",
        main=f"""#include "common/curve/parts/batch_formulas.h"
        int main(void) {{
          batch_pair p, q;
          {result} out;
          record_inputs("fixed", &p, sizeof p);
          record_inputs("extra", &q, sizeof q);
          batch_{name}(&out, &p, &q);
          record_outputs(&out, sizeof out);
        }}""",
    )
    for name, result in (("scale", "batch_pair"), ("chord", "batch_point"))
)
ROUTINES = (LADDER, CO_Z, PAIRED, COMB_STEP, BATCH, KEYS, DOUBLE, SCALE, CHORD)
# The inputs that stay in memory, by the register that points at them.
POINTERS = {"fixed": "%rsi", "extra": "%rdx"}


@dataclass(frozen=True)
class Node:
    """An input ("state", or one of POINTERS), a constant, or an operation on earlier nodes."""

    name: str
    immediate: int
    operands: tuple[int, ...]

    @property
    def lanes(self) -> list[int] | None:
        kind, *lanes = self.name.split(":")
        return [int(lane, 16) for lane in lanes] if kind == "constant" else None

    @property
    def is_leaf(self) -> bool:
        return self.name in ("state", *POINTERS) or self.lanes is not None


@dataclass
class Step:
    """The first nodes are the state, and `results` the next. A routine without one has outputs."""

    nodes: list[Node]
    results: tuple[int, ...]
    lanes: int
    # The operations in the order in which the C code performs them.
    source_order: list[int]


def trace(files: dict[str, bytes], routine: Routine) -> Step:
    """The routine's operations, with none repeated. Raises Failure."""
    text = files["smult.c"].decode(errors="replace")
    source = re.split(f".*{routine.until}", text)[0] + "".join(re.findall(routine.later, text))
    main = f"#define UNSCHEDULED\n{source}{routine.main}".encode()
    files = makeup.included(with_common(files | {"smult.c": main}))
    # The limb headers are written on the others.
    files |= {
        name: b'#include "record.h"\n' for name in files if re.match("common/vec/(?!limb_)", name)
    }
    files["record.h"] = Path(__file__).with_name("record.h").read_bytes()
    # The last two flags drop unused functions, which need not link.
    setting = toolchain.Setting(
        "gcc", ("-O0", "-std=gnu17", "-ffunction-sections", "-Wl,--gc-sections")
    )
    program = Program(compiling.link([compiling.compile_files(files, setting)], setting))
    recorded: dict[int, Node] = {}
    for line in program.run().decode().splitlines():
        number, name, immediate, *operands = line.split()
        node = Node(name, int(immediate), tuple(map(int, operands)))
        if name == "vpsllq" and (lanes := recorded[node.operands[0]].lanes):
            shifted = (f"{lane << node.immediate & 2**64 - 1:x}" for lane in lanes)
            node = Node(":".join(["constant", *shifted]), 0, ())
        elif name == "vpsllq" and node.immediate == 1:  # twice as many pipes can add
            node = Node("vpaddq", 0, node.operands * 2)
        elif name == "vpaddq" and all(terms := [recorded[o].lanes or [] for o in node.operands]):
            sums = (f"{(x + y) % 2**64:x}" for x, y in zip(*terms, strict=True))
            node = Node(":".join(["constant", *sums]), 0, ())
        recorded[int(number)] = node

    # Numbered depth first from the results, so that C's order of evaluation does not matter.
    nodes: dict[Node, int] = {}
    numbers: dict[int, int] = {}

    def visit(old: int) -> int:
        if old not in numbers:
            node = recorded[old]
            operands = tuple(map(visit, node.operands))
            numbers[old] = nodes.setdefault(Node(node.name, node.immediate, operands), len(nodes))
        return numbers[old]

    result = recorded[len(recorded) - 1]
    for state in range(len(result.operands)):
        visit(state)
    results = tuple(map(visit, result.operands))
    for old in (old for old, node in recorded.items() if node.name == "output"):
        visit(old)
    order = dict.fromkeys(numbers[old] for old in sorted(numbers) if not recorded[old].is_leaf)
    return Step(list(nodes), results, result.immediate, list(order))
