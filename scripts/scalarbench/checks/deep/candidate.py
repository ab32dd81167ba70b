"""An implementation with the builds of it that the deep checks share."""

import contextlib
import functools
import itertools
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scalarbench import paths
from scalarbench.checks import batches
from scalarbench.checks.calls import Batch, Call, disagreements
from scalarbench.checks.verify import verify
from scalarbench.errors import Failure
from scalarbench.native import binutils, bochs, build, compiling, cpu, toolchain
from scalarbench.native.catalog import Implementation
from scalarbench.native.identify import DH
from scalarbench.native.program import Program
from scalarbench.native.toolchain import Setting
from scalarbench.operations import Operation
from scalarbench.spec import cases
from scalarbench.spec.vectors import Vectors

HERE = Path(__file__).parent
# Neither changes the machine code. Line numbers alone compile faster than full debug information.
REPORTING = ("-Wextra", "-g1")
# Several distributions' default. It adds `endbr64` and a note, and asks assembly for the same.
CET = "-fcf-protection"
# No input, each remainder that may have a path of its own, and several full vectors.
BATCH_COUNTS = (0, 1, 2, 3, 5, 7, 12, 37)
# Without a model, so many rounds of SUPERCOP's checksum take the place of any list of calls.
CHECKSUM_ROUNDS = 6
ONLY_SCALARMULT = "this check watches the calls of crypto_scalarmult, and not of crypto_dh"
VARIABLE_TIME = "variable-time: it lacks the file goal-constbranch or goal-constindex"
_WRAP = "-Wl,--wrap=subject_mult,--wrap=subject_base,--wrap=subject_batch,--wrap=subject_base_batch"

Calls = Sequence[Call | Batch]


class Skipped(Exception):
    """The check applies, but cannot run on this machine."""


class NotApplicable(Exception):
    """The check says nothing about this implementation, on any machine."""


def need(*tools: str) -> None:
    for tool in tools:
        if not shutil.which(tool):
            raise Skipped(f"{tool} is not installed")


@contextlib.contextmanager
def needed(what: str) -> Iterator[None]:
    """A failure inside is the machine's and not the implementation's."""
    try:
        yield
    except Failure as failure:
        raise Skipped(f"{what} {failure}") from failure


def need_amd64() -> None:
    if cpu.abi() != "amd64":
        raise Skipped("this check needs an x86-64 machine")


@dataclass(frozen=True)
class Build:
    """The directory under one setting."""

    implementation: Implementation
    setting: Setting
    emulated: bool = False
    # Whether the directory need not compile so: a user's was not written for our variations.
    optional: bool = field(default=False, compare=False)

    @property
    def label(self) -> str:
        """The setting, less the options that only name the declared features."""
        words = self.setting.label.split(" ")
        hidden = {*REPORTING, CET, "-mtune=native", *(f"-m{feature}" for feature in cpu.FEATURES)}
        return " ".join(word for word in words if word not in hidden)

    @property
    def unit(self) -> compiling.Unit:
        """Raises Failure, or Skipped if the build is optional."""
        if not isinstance(compiled := _compile(self), Failure):
            return compiled
        if self.optional:
            raise Skipped(f"under {self.label} it {compiled}")
        raise Failure(str(compiled))

    @property
    def compiles(self) -> bool:
        return not isinstance(_compile(self), Failure)

    @property
    def batched(self) -> list[Operation]:
        """The single operations of which it has batches, if the model can judge them."""
        return _offered(self) if self.implementation.modelled else []

    @property
    def instructions(self) -> list[binutils.Instruction]:
        return binutils.disassemble(*self.unit.objects)

    @property
    def plain(self) -> Setting:
        """For drivers, which are compiled once for all levels and features."""
        return Setting(self.setting.cc, ("-O2",))

    def compile(self, *names: str, flags: Sequence[str] = ()) -> compiling.Unit:
        """C files of this package, with the drivers' headers at hand."""
        chosen = [*paths.DRIVERS.glob("*.h"), *HERE.glob("*.h"), *(HERE / n for n in names)]
        with needed(f"the check's own {names[0]}"):
            return compiling.compile_files(
                {p.name: p.read_bytes() for p in chosen}, self.plain, flags
            )

    def subject(self) -> list[compiling.Unit]:
        """The directory's objects, and those that give them the names of subject.h."""
        return [*build.adapters(self.implementation, self.unit, self.plain), self.unit]

    def link(self, units: Sequence[compiling.Unit], options: Sequence[str] = ()) -> Path:
        """These units with the driver of `check`."""
        is_dh = self.implementation.operation == DH
        driver = compiling.driver(
            self.plain, *(build.DH_DRIVER if is_dh else build.SCALARMULT_DRIVER)
        )
        static = ["-static"] if self.emulated else []
        options = [*options, *static]
        return build.linked(self.implementation, [driver, *units], self.setting, options).path

    def runnable(self, path: Path) -> Program:
        if self.emulated:
            bochs.require(self.unit)
            return bochs.Emulated(path)
        if reason := self.implementation.unsupported:
            raise Skipped(reason)
        return Program(path)

    def program(self) -> Program:
        return self.runnable(self.link(self.subject()))

    def observed(self, units: Sequence[compiling.Unit], options: Sequence[str] = ()) -> Program:
        """The program with an observer among `units` around each call; see observer.h."""
        if self.implementation.operation == DH:
            raise NotApplicable(ONLY_SCALARMULT)
        try:
            path = self.link(units, [_WRAP, *options])
        except Failure as failure:
            self.link(self.subject())
            raise Skipped(f"with the check's own code, it {failure}") from failure
        return self.runnable(path)

    def observer(self, name: str, options: Sequence[str] = ()) -> Program:
        return self.observed([self.compile(name), *self.subject()], options)

    def sample(self, native: int, emulated: int) -> list[Call]:
        """An ordinary call of each entry point, and about that many hard cases of all kinds."""
        if not self.implementation.modelled:
            return []
        primitive = self.implementation.primitive
        hard = cases.hard(primitive)
        kinds = {(re.sub(r"[-+]?\d+", "", case.label), not case.point): case for case in hard}
        # The cases on points come last, and are the ones that reach a refusal.
        ranked = list(dict.fromkeys([*reversed(kinds.values()), *hard[:4], *hard[::7]]))
        chosen = ranked[: emulated if self.emulated else native]
        return [Call(case, case.label) for case in (*cases.ordinary(primitive)[:2], *chosen)]

    def batches(self, brief: bool = False, hard: bool = True) -> list[Batch]:
        """Of each kind that it has, for each count: random inputs; then some, and all, odd."""
        primitive = self.implementation.primitive
        counts = (3, 9) if brief or self.emulated else BATCH_COUNTS
        chosen = []
        for single, count in itertools.product(self.batched, counts):
            chosen.append(batches.good(primitive, single, count))
            if hard and not brief and count:
                odd = batches.exceptional(primitive, single)
                for i in dict.fromkeys([0, count // 2, count - 1]):
                    chosen.append(batches.among(primitive, single, odd[i % len(odd)], i, count))
                chosen.append(Batch(single, (odd[0],) * count, f"{odd[0].label} throughout"))
        return chosen

    def placed_batches(self) -> list[Batch]:
        """Of each kind that it has: unaligned, in place, and against each guard page."""
        primitive = self.implementation.primitive
        return [b for single in self.batched for b in batches.hard(primitive, single, quick=True)]

    def answers(self, program: Program, calls: Calls) -> str:
        """Make the calls. Returns a sentence on the wrong answers, if there are any."""
        if self.implementation.modelled:
            return disagreements(self.implementation.primitive, program, calls)
        given, usual = (each.run("checksum", CHECKSUM_ROUNDS) for each in (program, self.program()))
        return "" if given == usual else "wrong answer: its checksum changes"

    def exercise(self, program: Program, calls: Calls) -> None:
        """Make the calls for a check that ends the program at a fault, and judges no answer."""
        if self.implementation.modelled:
            self.answers(program, calls)
        else:
            program.run("checksum", CHECKSUM_ROUNDS)

    def must_answer(self, program: Program, calls: Calls) -> None:
        if not self.implementation.modelled:
            verify(self.implementation, program, quick=True)
        elif wrong := self.answers(program, calls):
            raise Failure(wrong + (bochs.doubt(self.unit) if self.emulated else ""))

    def must_answer_as_usual(self, program: Program, calls: Calls) -> None:
        """Like must_answer, but a fault that the unobserved program has too is not this check's."""
        if (wrong := self.answers(program, calls)) and wrong != self.answers(self.program(), calls):
            raise Failure(wrong)


@functools.cache
def _compile(built: Build) -> compiling.Unit | Failure:
    """The cache on disk keeps no failures, and every check would meet this one anew."""
    try:
        return build.library(built.implementation, built.setting)
    except Failure as failure:
        return failure


@functools.cache
def _offered(built: Build) -> list[Operation]:
    return batches.offered(built.program())


@dataclass
class Candidate:
    implementation: Implementation
    # What --cc, --cflags and --all-flags ask for, as in `check` and `bench`.
    settings: Sequence[Setting]
    emulation: bochs.Emulation = "if needed"
    vectors: Sequence[Vectors] = ()
    facts: dict[str, float] = field(default_factory=dict)

    @property
    def emulated(self) -> bool:
        return bochs.wanted(self.implementation, self.emulation)

    @property
    def declares_features(self) -> bool:
        return self.implementation.kind != "foreign" or "features" in self.implementation.variant

    @property
    def timed(self) -> list[Build]:
        """What `check` verifies, and `bench` times where no features are declared."""
        features = self.implementation.features
        chosen = [bochs.setting(s, features) if self.emulated else s for s in self.settings]
        return [Build(self.implementation, setting, self.emulated) for setting in chosen]

    @property
    def limited(self) -> list[Build]:
        """Each compiler at each of SUPERCOP's levels, with the declared features alone."""
        compilers = dict.fromkeys(setting.cc for setting in self.settings)
        features = self._features
        return [self._build(cc, features, level) for cc in compilers for level in toolchain.LEVELS]

    @property
    def builds(self) -> list[Build]:
        return [*self.limited, *self.timed]

    def variation(self, cc: str, level: str, *flags: str) -> Build:
        """A build with the declared features and further flags."""
        return self._build(cc, self._features, level, *flags)

    def _build(self, cc: str, features: Sequence[str], level: str, *flags: str) -> Build:
        limited = toolchain.limited(cc, features, level)
        # At -O3 the machine code must be just what `bench` times.
        protection = [CET] if cpu.abi() == "amd64" and level != "-O3" else []
        setting = Setting(cc, (*limited.flags, *REPORTING, *protection, *flags))
        optional = self.implementation.kind == "foreign"
        return Build(self.implementation, setting, self.emulated, optional)

    @functools.cached_property
    def _features(self) -> Sequence[str]:
        """Where none are declared: this CPU's, but AVX-512 only if the code does need it."""
        if self.declares_features:
            return self.implementation.features
        narrow = [feature for feature in sorted(cpu.features()) if "avx512" not in feature]
        # As -m options, these bring in what variant.toml cannot name, such as PCLMUL.
        for features in (narrow, ["arch=native", "no-avx512f"]):
            if self._build(self.settings[0].cc, features, toolchain.LEVELS[0]).compiles:
                return features
        return ["arch=native"]


def for_each(builds: Sequence[Build], check: Callable[[Build], object]) -> None:
    """Check all the builds. Raises the first Failure, naming every build that has one."""
    failures, skips = {}, []
    for each in builds:
        try:
            check(each)
        except (Skipped, bochs.Unavailable) as skip:
            skips.append(skip)
        except Failure as failure:
            failures[each.label] = str(failure)
            if str(failure).startswith("hangs"):
                break
    if failures:
        raise Failure(f"{next(iter(failures.values()))} [{', '.join(failures)}]")
    if skips:
        raise skips[0]
