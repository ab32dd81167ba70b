"""The report's tables of kernels, problems, checks and runs, and its warnings."""

from collections.abc import Iterator, Sequence

from scalarbench.doubt import DOUBTS
from scalarbench.operations import KERNEL
from scalarbench.operations import TRY as TRIAL
from scalarbench.report import machines as combining
from scalarbench.report.machines import Machine
from scalarbench.report.tables import values
from scalarbench.report.tables.cells import Aside, Cell, Column, Table, listing, number, texts
from scalarbench.runfile import Computer, Run
from scalarbench.terminal import display

# The table of runs lists the newest.
MOST_RUNS = 30


def warnings(machine: Machine) -> list[str]:
    """What a reader must know before trusting the machine's figures."""
    current = [timings[0] for (_, op), timings in machine.timings.items() if op != TRIAL.name]
    found = [f"FAILED, and not ranked: {listing(sorted(machine.barred))}."] * bool(machine.barred)
    for doubt in DOUBTS:
        doubted = sorted(
            (t.entry.kind == "kernel", t.entry.name) for t in current if t.doubt == doubt
        )
        if doubted:
            which = listing((name for _, name in doubted), 3)
            found.append(f"{doubt.capitalize()}, so with no verdict and no record: {which}.")
    if again := machine.rerun():
        found.append(f"To confirm them, run do-part again for {listing(again, 20)}.")
    if machine.outdated:
        which = listing(sorted(machine.outdated))
        found.append(f"Changed since they were timed, so left out until the next bench: {which}.")
    return found + [text for run in machine.runs[-1:] for text in run.warnings]


def kernels(machines: Sequence[Machine]) -> Table:
    """The field benchmarks, an operation a column."""
    operations = [
        f"{op}-{how}" for op in ("mul", "square", "carry") for how in ("latency", "throughput")
    ]
    operations += ["invert-fermat", "invert-divsteps"]
    columns = [Column("Field"), Column("Machine", csv_only=True), Column("Elements", numeric=True)]
    columns += [Column(each.split("-")[1], each.split("-")[0], True) for each in operations]
    legend = ["Cycles a call. A call of vector code works on several elements."]
    result = Table("fields", "Field operations", columns, [], legend, keys=3)
    for machine in machines:
        found = {t.entry.name: t for t in machine.ranking(KERNEL.name)}
        rows = []
        for name in sorted({n.rpartition("/")[0] for n in found if n.startswith("field/")}):
            timings = [found.get(f"{name}/{operation}") for operation in operations]
            if elements := [t.entry.facts.get("elements", 1) for t in timings if t]:
                label = texts(name.removeprefix("field/"), machine.label)
                rows.append([*label, number(elements[0], "count"), *map(values.cell, timings)])
        result.add_part(Cell(machine.label, notes=(machine.legend,)), rows)
    return result


def all_kernels(machines: Sequence[Machine]) -> Table:
    machines = [machine for machine in machines if machine.ranking(KERNEL.name)]
    columns = [Column("Kernel")]
    columns += [Column(m.unit, m.label, True, legend=m.legend) for m in machines]
    names = sorted({t.entry.name for machine in machines for t in machine.ranking(KERNEL.name)})
    rows = [
        [Cell(name), *(values.cell(machine.best(name, KERNEL.name)) for machine in machines)]
        for name in names
    ]
    return Table("all-kernels", "Every kernel", columns, rows)


def problems(machines: Sequence[Machine]) -> Table:
    """What failed, deviates or could not run, in the newest run that has it."""
    words = {"failed": "FAILED", "deviates": "deviates", "unsupported": "not run"}
    rows = []
    for machine in machines:
        grouped: dict[tuple[str, str, str], list[str]] = {}
        for name, entries in sorted(machine.entries.items()):
            for entry in (entry for entry in entries if entry.status != "ok"):
                whole_set = entry.kind == "kernel" and entry.detail.startswith(
                    ("needs", "does not")
                )
                key = name.rpartition("/")[0] if whole_set else name, entry.status, entry.detail
                grouped.setdefault(key, []).append(display.short(entry.compiler))
            if name in machine.barred and not combining.disqualification(entries):
                grouped[name, "failed", machine.barred[name]] = []
        for (name, status, detail), compilers in grouped.items():
            settings = ", ".join(dict.fromkeys(compilers))
            rows.append(texts(name, machine.label, words[status], detail[:500], settings))
    columns = [Column("Name"), Column("Machine"), Column("Status"), Column("Cause", prose=True)]
    legend = [
        "A compile error rules out only its own compiler setting. After a wrong answer, a crash or"
        " a leak under any setting, the name is not ranked."
    ]
    return Table("problems", "Problems", [*columns, Column("Under", prose=True)], rows, legend)


def matrices(runs: Sequence[Run]) -> Iterator[Table]:
    """Implementation against deep check, for each machine that ran `check --deep`."""
    words = {"fail": "FAIL", "skipped": "skip"}
    for index, (computer, named) in enumerate(sorted(combining.checked(runs).items())):
        checks = list(dict.fromkeys(check for entry in named.values() for check in entry.checks))
        columns = [Column("Implementation"), *map(Column, checks)]
        columns += [Column(part, "Bytes", True) for part in ("stack", "code")]
        rows = []
        for name, entry in sorted(named.items()):
            verdicts = [entry.checks.get(check, "").partition(": ") for check in checks]
            row = [Cell(words.get(v, v), notes=(Aside(why),) * bool(why)) for v, _, why in verdicts]
            sizes = [
                number(entry.facts.get(f"{part}-bytes"), "count") for part in ("stack", "code")
            ]
            rows.append([Cell(name), *row, *sizes])
        stem = f"checks-{index + 1}" if index else "checks"
        yield Table(stem, f"Deep checks on {computer[2]}, {_host(computer)}", columns, rows)


def _host(computer: Computer) -> str:
    identity, host, _ = computer
    if identity.startswith(combining.REFERENCE):
        return "the project's reference"
    return f"host {host}" + f" ({identity[-4:]})" * bool(identity)


def history(runs: Sequence[Run]) -> Table:
    heads = ("Date", "Source", "Machine", "CPU", "Counter", "Commit or release")
    columns = [*map(Column, heads), Column("Names", numeric=True), Column("Compilers", prose=True)]
    rows = []
    for run in runs[-MOST_RUNS:]:
        day = run.date[:10] if run.source == "supercop" else run.date[:16].replace("T", " ")
        row = [
            Cell(day, notes=tuple(map(Aside, run.warnings))),
            *texts(run.source, _host(run.computer), run.cpu),
        ]
        counter = Cell("-")
        if run.counter:
            described = Aside(f"{run.counter.name}: {run.counter.description}.")
            counter = Cell(f"{run.counter.name}, {run.counter.unit}", notes=(described,))
        row += [counter, Cell(run.commit), number(len({e.name for e in run.entries}), "count")]
        rows.append([*row, Cell("; ".join(sorted(set(run.compilers.values()))))])
    older = [f"These are the newest of {len(runs)} runs."] * (len(runs) > MOST_RUNS)
    return Table("runs", "The runs behind this report", columns, rows, older)
