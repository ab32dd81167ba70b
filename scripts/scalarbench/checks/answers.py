"""Builds a directory and verifies it, on this CPU or in Bochs."""

from collections.abc import Sequence
from typing import NamedTuple

from scalarbench.checks.calls import Call, disagreements
from scalarbench.checks.verify import verify
from scalarbench.errors import Failure
from scalarbench.native import bochs, build
from scalarbench.native.catalog import Implementation
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting
from scalarbench.spec.cases import Case
from scalarbench.spec.vectors import Vectors


class Checked(NamedTuple):
    program: Program
    # How other people's code departs from the contract, if it does.
    deviation: str
    # What its author should know, though it does link.
    remark: str


def checked(
    target: Implementation,
    setting: Setting,
    vectors: Sequence[Vectors],
    emulated: bool,
    listed: bool = False,
) -> Checked:
    """Raises Failure, or bochs.Unavailable. `listed` is as for `verify`."""
    extra = [case for v in vectors if v.primitive == target.primitive for case in v.cases]
    if emulated:
        bochs.require(build.library(target, setting))
    linked = build.executable(target, setting)
    if emulated:
        program: Program = bochs.Emulated(linked.path)
        deviation = _verify_emulated(target, setting, program, extra, listed)
        return Checked(program, deviation, linked.remark)
    program = Program(linked.path)
    return Checked(program, verify(target, program, extra, listed=listed), linked.remark)


def _verify_emulated(
    target: Implementation, setting: Setting, program: Program, extra: Sequence[Case], listed: bool
) -> str:
    """A sample of the built-in cases, but every case of the files that the user named."""
    try:
        wrong = verify(target, program, quick=True, listed=listed)
        if extra and not wrong:
            wrong = disagreements(target.primitive, program, [Call(c, c.label) for c in extra])
        if wrong and target.kind != "foreign":
            raise Failure(wrong)
    except Failure as failure:
        doubt = bochs.doubt(build.library(target, setting))
        raise Failure(f"{failure}, {bochs.EMULATED}{doubt}") from failure
    return wrong
