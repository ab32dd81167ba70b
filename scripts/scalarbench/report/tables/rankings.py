"""The leaderboards, which rank the implementations of each curve, and their charts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scalarbench.native import toolchain
from scalarbench.operations import BY_NAME, FIXED, TRY, VARIABLE, Operation
from scalarbench.report.machines import LEAK_CHECKS, Machine, Timing
from scalarbench.report.tables import records, sides, values
from scalarbench.report.tables.cells import Cell, Column, Table, doubt_notes, number, texts
from scalarbench.report.tables.charts import Chart, Panel, Series
from scalarbench.report.tables.claims import without_advice
from scalarbench.report.tables.values import Absent
from scalarbench.runfile import Entry
from scalarbench.spec.primitives import PRIMITIVES
from scalarbench.stats import YARDSTICK
from scalarbench.terminal import display

# Without OpenSSL, ratios are to the first of these.
BASELINES = (YARDSTICK, "p25519k/avx2-4x1-10limb", "curve25519/sandy2x", "curve25519/amd64-51")
TRY_MEANS = (
    "try is SUPERCOP's figure for two fixed-base plus two variable-base calls, and no estimate of"
    " either."
)
TRY_ADVICE = (
    "do-part times the two apart only for the winner of a primitive; after"
    " scalarbench install --split, every implementation is one."
)
WRAPPER = "A wrapper around the fastest code that the SUPERCOP tree has for this curve."
# A chart leaves out rows this many times slower than most, which would dwarf the rest, but
# never the fastest peer.
CHART_RANGE = 8


def baseline_of(machine: Machine, named: str | None) -> str | None:
    choices = [named, *BASELINES] if named else BASELINES
    return next((name for name in choices if machine.best(name)), None)


def ratio(timing: Timing | None, machine: Machine, baseline: str | None) -> Cell:
    if not timing or not baseline:
        return Cell()
    doubts = doubt_notes(map(values.cell, (timing, machine.best(baseline))))
    return number(machine.ratio(timing, baseline), "ratio", doubts)


def legend(machine: Machine, baseline: str | None) -> str:
    ratios = f" Ratios are to {baseline}, variable base." if baseline else ""
    return machine.legend + ratios


def leaderboard(machines: Sequence[Machine], operation: str, named: str | None) -> Table:
    """Each curve's rows, in the first machine's order and then the next one's."""
    with_try = [m for m in machines if operation == VARIABLE.name and m.ranking(TRY.name)]
    machines = [m for m in machines if m.ranking(operation) or m in with_try]
    baselines = {machine: baseline_of(machine, named) for machine in machines}
    columns = [Column("Implementation"), Column("Whose")]
    columns += [Column("Security", numeric=True, csv_only=True), Column("Constant-time")]
    for machine, baseline in baselines.items():
        heads = [machine.unit, *["ratio"] * bool(baseline), *["try"] * (machine in with_try)]
        columns += [Column(head, machine.label, True) for head in heads]
        columns.append(Column("compiler", machine.label, legend=legend(machine, baseline)))

    def row(entry: Entry) -> list[Cell]:
        cells = _described(entry, machines)
        anywhere = any(machine.best(entry.name, operation) for machine in machines)
        for machine, baseline in baselines.items():
            best, tried = machine.best(entry.name, operation), machine.best(entry.name, TRY.name)
            figure = figure_or_reason(entry.name, operation, machine)
            cells.append(without_advice(figure) if anywhere else figure)
            cells += [ratio(best, machine, baseline)] * bool(baseline)
            cells += [values.cell(tried)] * (machine in with_try)
            shown = best or tried
            cells.append(_compiler(shown.entry.compiler if shown else ""))
        return cells

    title = f"Scalar multiplication, {BY_NAME[operation].title}"
    result = Table(_stem(operation), title, columns, [], [TRY_MEANS] * bool(with_try))
    ranked = [timing for machine in machines for timing in machine.ranking(operation)]
    ranked += [timing for machine in with_try for timing in machine.ranking(TRY.name)]
    for curve, timings in _by_curve(ranked).items():
        result.add_part(_heading(curve), [row(timing.entry) for timing in timings])
    return result


def _compiler(label: str) -> Cell:
    return Cell(display.short(label), notes=(records.NATIVE,) * (toolchain.NATIVE in label))


def batches(machines: Sequence[Machine], sizes: Sequence[Operation]) -> Table:
    """Each implementation that has a batch call, in the order of one size of batch."""
    machines = [m for m in machines if any(m.ranking(batch.name) for batch in sizes)]
    single = sizes[0].single or VARIABLE
    order = [*(job for job in records.JOBS if job in sizes), *sizes]
    sizes = (single, *sizes)
    columns = [Column("Implementation")]
    for machine in machines:
        group = f"{machine.label}, {machine.unit}"
        columns += [Column(str(size.count), group, True, legend=machine.legend) for size in sizes]
    title = f"Scalar multiplication in batches, {single.title}"
    notes = ["Each column is a size of batch, and each figure is for one result."]
    result = Table(
        "leaderboard-batch" if single == VARIABLE else "leaderboard-keys", title, columns, [], notes
    )
    ranked = [t for m in machines for each in order for t in m.ranking(each.name)]
    for curve, timings in _by_curve(ranked).items():
        rows = [
            [Cell(name), *(values.cell(m.best(name, s.name)) for m in machines for s in sizes)]
            for name in (timing.entry.name for timing in timings)
        ]
        result.add_part(_heading(curve), rows)
    return result


def figure_or_reason(name: str, operation: str, machine: Machine) -> Cell:
    """Empty if the machine has not even tried the name."""
    if name in {*machine.entries, *machine.outdated} and not machine.best(name, operation):
        return Absent(values.why_absent(name, machine, operation)).cell
    figure = values.cell(machine.best(name, operation))
    generic = operation == FIXED.name and records.has_generic_base(name, machine)
    return replace(figure, notes=(*figure.notes, *[records.GENERIC] * generic))


def charts(machine: Machine, operation: str, suffix: str) -> Iterator[Chart]:
    """One for each curve that has rivals, or for the two of 521 bits, and one for the rest."""
    groups: dict[str, dict[str, list[Timing]]] = {}
    for curve, timings in _by_curve(machine.ranking(operation)).items():
        groups.setdefault(_chart_of(curve), {})[curve] = timings
    for part, curves in groups.items():
        timings = [timing for each in curves.values() for timing in each]
        limit = CHART_RANGE * sorted(timing.median for timing in timings)[len(timings) // 4]
        peers = [timing.median for timing in timings if sides.side(timing.entry) == sides.PEER]
        shown = [timing for timing in timings if timing.median <= max(limit, min(peers, default=0))]
        series = [
            Series(name, [values.cell(t if sides.side(t.entry) == name else None) for t in shown])
            for name in sides.CLASSES
        ]
        subject = "Other curves" if "other" in part else " and ".join(map(sides.title, curves))
        title = f"{subject}, {BY_NAME[operation].title}"
        if len(shown) < len(timings):
            title += f" (without the slowest {len(timings) - len(shown)})"
        labels = [timing.entry.name for timing in shown]
        if len(curves) == 1 and "other" not in part:
            labels = [sides.directory(label) for label in labels]
        if len(shown) > 1:
            name, panels = _stem(operation) + part + suffix, [Panel(machine.unit, series)]
            yield Chart(name, title, machine.subtitle, labels, panels)


def constant_time(entry: Entry, machines: Sequence[Machine]) -> str:
    """A directory's marker files are a claim; a passed check of each code shown makes it more."""
    if entry.constant_time is None:
        return "unknown"
    if not entry.constant_time:
        return "NO" if entry.kind == "implementation" else "not claimed"
    shown = [machine for machine in machines if entry.name in machine.entries]
    # The reference lends a user's code no verdict.
    shown = [machine for machine in shown if not machine.is_reference] or shown
    verdicts: dict[object, set[str]] = {}
    for machine in shown:
        own = machine.entries[entry.name]
        checked = machine.checks.get(entry.name)
        found = [each.checks.get("timecop", "") for each in own]
        found += [checked.checks.get(c, "") for c in LEAK_CHECKS if checked and checked.code]
        verdicts.setdefault(own[0].code or machine, set()).update(v[:4] for v in found)
    if any("fail" in each for each in verdicts.values()):
        return "FAILS a check"
    return "checked" if all("pass" in each for each in verdicts.values()) else "claimed"


def _by_curve(timings: Iterable[Timing]) -> dict[str, list[Timing]]:
    """Each name's first timing. Curves with rivals come first, by size, and those we lack last."""
    found: dict[str, dict[str, Timing]] = {}
    for timing in timings:
        name = timing.entry.name
        found.setdefault(sides.curve_of(name), {}).setdefault(name, timing)

    def place(curve: str) -> tuple[int, float, str]:
        if curve in records.contested() and curve in PRIMITIVES:
            return 0, PRIMITIVES[curve].security, curve
        return 1 if curve in PRIMITIVES else 2, 0, curve

    return {curve: list(found[curve].values()) for curve in sorted(found, key=place)}


def _chart_of(curve: str) -> str:
    """The part of a chart's name that tells its curves."""
    if curve not in records.contested():
        return "-other-curves"
    return "" if curve == "curve25519" else "-521" if curve.endswith("521") else f"-{curve}"


def _heading(curve: str) -> Cell:
    if curve not in PRIMITIVES:
        return Cell(curve)
    return Cell(f"{sides.title(curve)}: {PRIMITIVES[curve].security:g} bits of security")


def _stem(operation: str) -> str:
    return "leaderboard" if operation == VARIABLE.name else f"leaderboard-{operation}"


def _described(entry: Entry, machines: Sequence[Machine]) -> list[Cell]:
    primitive = PRIMITIVES.get(sides.primitive_of(entry.name))
    whose = "ours" if sides.is_ours(entry) else "library" if entry.kind == "peer" else entry.kind
    name = Cell(entry.name, notes=(WRAPPER,) * sides.is_wrapper(entry.name))
    security = number(primitive.security, "exact") if primitive else Cell()
    return [name, Cell(whose), security, *texts(constant_time(entry, machines))]
