"""No branch, address, count or mask of the machine code depends on the scalar or the point.

Records a fact, as `secret-floating-point`, for each kind of instruction that touches a secret;
and `traced-batches` if it has followed any.
"""

import contextlib
import dataclasses
import importlib.util
import itertools
from pathlib import Path

from scalarbench.checks.deep.candidate import (
    ONLY_SCALARMULT,
    VARIABLE_TIME,
    Build,
    Candidate,
    NotApplicable,
    Skipped,
    for_each,
    need_amd64,
    needed,
)
from scalarbench.errors import Failure
from scalarbench.native import binutils, build, compiling, cpu, library
from scalarbench.native.identify import DH
from scalarbench.native.toolchain import Setting

FACT = "secret-"
BATCHED = "traced-batches"
DECLASSIFIES = f"{FACT}declassification"
# Every remainder of eight lanes, alone and after a full vector; every number of vectors in a chunk
# of 32; and more than a chunk.
COUNTS = (*range(17), 20, 24, 28, 32, 37)
_KINDS = {"a": "static", "so": "shared"}
_LIBC = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}
_ASKS_LIBC = "__x86_get_cpu", "getauxval", "__getauxval"


def check(candidate: Candidate) -> None:
    target = candidate.implementation
    if not target.constant_time:
        raise NotApplicable(VARIABLE_TIME)
    if target.operation == DH:
        raise NotApplicable(ONLY_SCALARMULT)
    need_amd64()
    if not importlib.util.find_spec("iced_x86"):
        raise Skipped("the module iced_x86 is not installed: it is in scalarbench[proof]")
    if target in library.rows():
        _check_library(candidate)
    else:
        for_each(candidate.builds, lambda built: _prove(candidate, built))


def _check_library(candidate: Candidate) -> None:
    """As each compiler builds it, static and shared. Changes of level are among the calls."""
    if reason := library.lacks():
        raise Skipped(f"it {reason}")
    [curve] = [c for c in library.curves() if c.primitive == candidate.implementation.primitive]
    # Whether to pretend to have AVX-512, and the level that the library must then reach.
    machines = {candidate.emulation == "forced": "ifma"}
    if cpu.lacks((), tuple(cpu.FEATURES)):
        machines = {True: "ifma", False: ""}
    for cc in dict.fromkeys(setting.cc for setting in candidate.settings):
        prefix = library.install(cc, [curve], ["-DCMAKE_C_FLAGS=-gdwarf-4 -g1"])
        for suffix, (emulated, level) in itertools.product(_KINDS, machines.items()):
            adapted = library.adapted(curve, prefix, bare=suffix)
            try:
                _prove(candidate, Build(adapted, Setting(cc, ("-O2",)), emulated), level)
            except Failure as failure:
                machine = ", as if with AVX-512" * emulated
                raise Failure(f"{failure} [{cc}, {_KINDS[suffix]}{machine}]") from failure


def _prove(candidate: Candidate, built: Build, level: str = "") -> None:
    from scalarbench.proofs.constant_time import engine, proof

    target = built.implementation
    if target.unsupported and not built.emulated:
        raise Skipped(target.unsupported)
    with needed("the check's own engine"):
        own = engine.unit(built.setting.cc)
    # The engine stands in for Bochs, so the program need not be static.
    setting = dataclasses.replace(built.setting, libraries=())
    linking = target, [own, *built.subject()], setting, engine.LINKING
    programs = [build.linked(*linking).path]
    # With a weak symbol or a constructor, a file that nothing uses decides what runs.
    if target.kind == "foreign" and len(built.unit.objects) > 1:
        with contextlib.suppress(Failure):
            programs.append(build.archived(*linking))
    lacking, skips = _lacking() if built.emulated else (), []
    for program in dict.fromkeys(programs):
        try:
            kinds, batched = proof.prove(program, COUNTS, lacking, level)
        except proof.NeedsCpu as reason:
            skips.append(str(reason))
            continue
        if lacking and not level and (how := _may_dispatch(program, own)):
            skips.append(f"it {how}, so only a CPU with AVX-512 shows its path")
        candidate.facts |= {FACT + k.name.lower().replace("_", "-"): 1 for k in sorted(kinds)}
        candidate.facts |= {BATCHED: 1} if batched else {}
    if skips:
        raise Skipped(f"under {built.label}, {skips[0]}")


def _may_dispatch(program: Path, engine: compiling.Unit) -> str:
    """How the code could learn of the real CPU, or of features that the engine does not claim."""
    if libraries := binutils.shared_libraries(program) - _LIBC:
        return f"links {min(libraries)}"
    total, engines = (
        sum(each.mnemonic in ("cpuid", "xgetbv") for each in binutils.disassemble(*files))
        for files in ([program], engine.objects)
    )
    asks_libc = any(name.startswith(_ASKS_LIBC) for name in binutils.undefined(program))
    return "asks what the CPU has" if total > engines or asks_libc else ""


def _lacking() -> tuple[str, ...]:
    """The decoder's names for AVX-512, and for whatever else this CPU lacks."""
    absent = [names[0] for feature, names in cpu.FEATURES.items() if feature not in cpu.features()]
    return ("AVX512", *(name.upper() for name in absent if "512" not in name))
