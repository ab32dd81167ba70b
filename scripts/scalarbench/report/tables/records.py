"""Our fastest code against other people's, and where its cycles go."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scalarbench.doubt import TOLERANCE
from scalarbench.native import catalog, toolchain
from scalarbench.operations import BY_NAME, FIXED, KERNEL, SINGLE, VARIABLE, Operation
from scalarbench.report.machines import Machine, Timing
from scalarbench.report.tables import sides, tablefile, values
from scalarbench.report.tables.cells import Cell, Column, Table, doubt_notes, listing, number, texts
from scalarbench.report.tables.charts import Chart, Panel, Series
from scalarbench.report.tables.tablefile import File, Record
from scalarbench.runfile import GENERIC_BASE
from scalarbench.spec.primitives import PRIMES, PRIMITIVES

# The size of batch that stands for all where there is room for one.
BATCH, KEYS = BY_NAME["batch8"], BY_NAME["keys8"]
# The operations that have records.
JOBS = (*SINGLE, BATCH, KEYS)
# From an instruction set to how the names of our directories for it begin.
TIERS = {"AVX-512 IFMA": ("ifma-",), "AVX2 and FMA": ("fma-", "avx2-"), "portable": ("portable-",)}
SINGLY = "It has no batch call, so this is a single call."
GENERIC = "Its fixed base is only a variable-base call on the base point, and no record to beat."
NATIVE = "Built with -march=native, so it may use any of this CPU's instructions and registers."


@dataclass
class Contest:
    """One job on one machine. Both sides are in order of speed, with the figures in doubt."""

    primitive: str
    operation: Operation
    ours: list[Timing]
    peers: list[Timing]
    # The peers that have no batch call, and stand here with their single call.
    singly: list[Timing]

    @property
    def title(self) -> str:
        return f"{sides.title(self.primitive)}, {self.operation.title}"

    @property
    def best(self) -> Timing | None:
        """A figure in doubt holds no record."""
        return next((timing for timing in self.ours if not timing.doubt), None)

    @property
    def peer(self) -> Timing | None:
        """Even if in doubt, since passing it over would flatter us."""
        return next(iter(self.peers), None)

    @property
    def contenders(self) -> list[Timing]:
        """Our figures in doubt that may be below `best`."""
        return [t for t in self.ours if not self.best or t.may_beat(self.best)]

    @property
    def peer_is_open(self) -> bool:
        """Whether the fastest peer is in doubt, or one in doubt may be faster."""
        return any(timing.may_beat(self.peers[0]) for timing in self.peers)

    @property
    def passed_over(self) -> list[str]:
        """A note on the figures in doubt that might change the outcome, if there are any."""
        doubted = self.contenders + [timing for timing in self.peers if timing.doubt]
        names = listing(sides.directory(timing.entry.name) for timing in doubted)
        return [f"Not counted, for want of a steady and confirmed figure: {names}."] * bool(names)

    @property
    def ratio(self) -> Cell:
        if not self.best or not self.peer or self.peer_is_open:
            return Cell()
        ratio = values.of(self.best).combined("/", values.of(self.peer))
        notes = ["The two are from different runs."] * ratio.across_runs
        return number(ratio.number, "ratio", notes + self.passed_over)

    @property
    def peer_name(self) -> str:
        name = sides.directory(self.peer.entry.name) if self.peer else ""
        return name + " (wins)" * ((self.ratio.value or 0) > 1)

    def peer_cell(self, timing: Timing | None) -> Cell:
        if timing is None:
            return Cell()
        singly = [SINGLY] * (timing in self.singly)
        beatable = timing is self.peer and self.peer_is_open and not timing.doubt
        notes = values.remarks(timing) + singly + self.passed_over * beatable
        return number(timing.median, notes=notes)


def contests(machine: Machine) -> Iterator[Contest]:
    """For each curve on which we have a rival, here or anywhere, each job that we have timed."""
    timed: dict[tuple[str, str, str], list[Timing]] = {}
    for operation in JOBS:
        for timing in machine.ranking(operation.name):
            name = timing.entry.name
            if FIXED in (operation, operation.single) and has_generic_base(name, machine):
                continue
            # Our library and SUPERCOP's wrapper only call a directory, which holds the record.
            if timing.entry.kind != "library" and not sides.is_wrapper(name):
                key = sides.primitive_of(name), operation.name, sides.side(timing.entry)
                timed.setdefault(key, []).append(timing)
    rivalled = contested() | {primitive for primitive, _, side in timed if side == sides.PEER}
    known = [primitive for primitive in PRIMITIVES if primitive in rivalled]
    for primitive in sorted(known, key=lambda primitive: PRIMITIVES[primitive].security):
        for operation in JOBS:
            ours = timed.get((primitive, operation.name, sides.OURS), [])
            peers = timed.get((primitive, operation.name, sides.PEER), [])
            singly = []
            if operation.single:
                batched = {timing.entry.name for timing in peers}
                alone = timed.get((primitive, operation.single.name, sides.PEER), [])
                singly = [timing for timing in alone if timing.entry.name not in batched]
            if ours:
                rivals = sorted(peers + singly, key=lambda timing: timing.median)
                yield Contest(primitive, operation, ours, rivals, singly)


def has_generic_base(name: str, machine: Machine) -> bool:
    """A peer says so. Another's directory shows it, by taking as long as with any other point."""
    fixed, variable = (machine.best(name, operation.name) for operation in (FIXED, VARIABLE))
    if not fixed or not variable:
        return False
    alike = abs(fixed.median / variable.median - 1) <= TOLERANCE
    return GENERIC_BASE in fixed.entry.facts or (alike and fixed.entry.kind == "foreign")


@functools.cache
def contested() -> frozenset[str]:
    """The primitives for which the suite knows of other people's code."""
    libraries = [peer.name for peer in catalog.peers()]
    cited = [record.primitive for record in _records(tablefile.load())]
    return frozenset([*map(sides.primitive_of, libraries), *cited])


def records(machines: Sequence[Machine]) -> Table:
    """Our best constant-time figure against the best of anyone else's."""
    columns = [Column("Job"), Column("Machine", csv_only=True), Column("Unit", csv_only=True)]
    heads = ["Best of ours", "Ours", "Best peer", "Peer", "Ratio"]
    columns += [Column(head, numeric=not head.startswith("Best")) for head in heads]
    title = "Our fastest constant-time code against the fastest peer on the same machine"
    result = Table("records", title, columns, [])
    for machine in machines:
        rows = []
        for contest in contests(machine):
            best, peer = contest.best, contest.peer
            row = texts(contest.title, machine.label, machine.unit)
            if best:
                notes = tuple(contest.passed_over if contest.contenders else ())
                row += [Cell(sides.directory(best.entry.name), notes=notes), values.cell(best)]
            else:
                row += [Cell(f"no record: {contest.ours[0].doubt}"), Cell()]
            row.append(Cell(contest.peer_name or "none measured"))
            rows.append([*row, contest.peer_cell(peer), contest.ratio])
        result.add_part(_heading(machine, _libraries(machine)), rows)
    return result


def chart(machine: Machine, suffix: str) -> Chart:
    """Our time over the best peer's, for each curve and job."""
    found = [contest for contest in contests(machine) if contest.ratio.value]
    curves = list(dict.fromkeys(contest.primitive for contest in found))
    ratios = {(contest.primitive, contest.operation): contest.ratio for contest in found}
    series = [
        Series(job.title, [ratios.get((curve, job), Cell()) for curve in curves])
        for job in JOBS
        if any(contest.operation == job for contest in found)
    ]
    panels = [Panel("our time over the fastest peer's; below 1, ours is faster", series)]
    title = "Our fastest constant-time code against the fastest peer"
    return Chart(f"records{suffix}", title, machine.subtitle, [*map(sides.title, curves)], panels)


def speed(machines: Sequence[Machine]) -> Table:
    """Each job on each instruction set, beside the fastest peer and OpenSSL."""
    columns = [Column("Job"), Column("Machine", csv_only=True), Column("Unit", csv_only=True)]
    columns += [Column(tier, "Ours", True) for tier in TIERS]
    columns += [Column("Fastest peer", numeric=True), Column("Which")]
    columns += [Column("Ratio", numeric=True), Column("OpenSSL", "", True)]
    result = Table("records-speed", "Constant-time code by instruction set", columns, [])
    for machine in machines:
        rows = []
        for contest in contests(machine):
            row = texts(contest.title, machine.label, machine.unit)
            row += [_tier(contest, machine, starts) for starts in TIERS.values()]
            peer, openssl = contest.peer, _first(contest.peers, ("openssl",))
            row += [contest.peer_cell(peer), Cell(contest.peer_name)]
            rows.append([*row, contest.ratio, contest.peer_cell(openssl)])
        result.add_part(_heading(machine, _libraries(machine)), rows)
    return result


def budgets(machines: Sequence[Machine]) -> Table:
    """A call of each of our own designs, split into its inversion and the bits of its scalar."""
    columns = [Column("Implementation"), Column("Machine", csv_only=True)]
    columns += [Column(head, numeric=True) for head in ("Call", "Inversion", "Bits", "Each bit")]
    legend = [
        "A variable-base call, less one inversion by division steps, over the bits of the scalar."
        " For a ladder, that is a step."
    ]
    result = Table("cycle-budgets", "Where the cycles of our own designs go", columns, [], legend)
    for machine in machines:
        timings = sorted(machine.ranking(VARIABLE.name), key=lambda timing: timing.entry.name)
        rows = [row for timing in timings if (row := _budget(timing, machine))]
        result.add_part(_heading(machine), rows)
    return result


def published_records(files: Sequence[File] | None = None) -> Table:
    columns = [Column(head) for head in ("Job", "Software", "CPU")]
    columns += [Column("Cycles", numeric=True), Column("Statistic"), Column("Source")]
    rows = [
        [
            Cell(f"{sides.title(record.primitive)}, {BY_NAME[figure.operation].title}"),
            *texts(record.software, figure.cpu),
            number(figure.cycles),
            *texts(record.statistic, record.source),
        ]
        for record in _records(tablefile.load() if files is None else files)
        for figure in record.figures
    ]
    legend = ["These figures were not measured here. Cycles of different CPUs do not compare."]
    return Table("records-published", "Peers' published figures", columns, rows, legend, keys=3)


def _records(files: Iterable[File]) -> list[Record]:
    return [record for file in files for record in file.records]


def _heading(machine: Machine, *more: str) -> Cell:
    legend = " ".join(filter(None, [machine.legend, *more]))
    return Cell(f"{machine.label}, {machine.unit}", notes=(legend,))


def _libraries(machine: Machine) -> str:
    """A system library gives its version in place of a compiler."""
    entries = (timing.entry for job in JOBS for timing in machine.ranking(job.name))
    versions = sorted({entry.compiler for entry in entries if entry.kind == "peer"})
    return f"The libraries are {'; '.join(versions)}." if versions else ""


def _tier(contest: Contest, machine: Machine, starts: tuple[str, ...]) -> Cell:
    """As a machine with just those instructions runs it, if it was ever built that way."""
    names = [t.entry.name for t in contest.ours if sides.directory(t.entry.name).startswith(starts)]
    timings = [t for name in names for t in machine.timings[name, contest.operation.name]]
    best = min(
        timings, key=lambda t: (toolchain.NATIVE in t.entry.compiler, t.median), default=None
    )
    if best and toolchain.NATIVE in best.entry.compiler:
        return number(best.median, notes=[*values.remarks(best), NATIVE])
    return values.cell(best)


def _first(timings: Sequence[Timing], starts: tuple[str, ...]) -> Timing | None:
    return next((t for t in timings if sides.directory(t.entry.name).startswith(starts)), None)


def _budget(timing: Timing, machine: Machine) -> list[Cell]:
    """Empty unless the directory is a design of our own on IFMA or FMA."""
    name = timing.entry.name
    primitive = PRIMITIVES.get(sides.primitive_of(name))
    own = sides.is_ours(timing.entry) and sides.directory(name).startswith(("ifma-", "fma-"))
    if not primitive or not own or name in _papers_rows():
        return []
    prime = next(prime for prime, p in PRIMES.items() if p == primitive.p)
    inversion = machine.best(f"field/{prime}/divsteps/invert-divsteps", KERNEL.name)
    if not inversion:
        return []
    parts = [values.cell(timing), values.cell(inversion)]
    each = (timing.median - inversion.median) / primitive.scalar_bits
    bits = number(primitive.scalar_bits, "count")
    return [*texts(name, machine.label), *parts, bits, number(each, notes=doubt_notes(parts))]


@functools.cache
def _papers_rows() -> set[str | int]:
    tables = [spec for file in tablefile.load() for spec in file.table if spec.published]
    return {word for spec in tables for row in spec.rows for word in row.of}
