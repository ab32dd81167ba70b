"""Judges the papers' claims on each machine, and counts the verdicts."""

import collections
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scalarbench.report.machines import Machine
from scalarbench.report.tables import names, tablefile, values
from scalarbench.report.tables.cells import NOT_MEASURED, Advice, Cell, Column, Table, number, texts
from scalarbench.report.tables.tablefile import Claim, File
from scalarbench.report.tables.values import CLOSE, DOUBTED, FAILS, HOLDS, Absent, Value

CLAIM, ORDERING, QUESTION = "claim", "ordering", "question"
_HEADINGS = {
    CLAIM: "Claimed in the text",
    ORDERING: "Only the order of the table's figures, which the text does not claim",
    QUESTION: "Further questions, on which the text makes no claim",
}
MARGIN = "A verdict needs the whole 95% interval (+/-) of the ratio on one side of the bound."


def table(
    spec: tablefile.Table, title: str, machines: Sequence[Machine], printed: Mapping[str, float]
) -> Table:
    """`printed` has the first published CPU's figures, each by the expression beside it."""
    published = [_published_ratio(claim, printed) for claim in spec.claims]
    columns = [Column("Claim", prose=True), Column("Kind", csv_only=True), Column("Where")]
    columns.append(Column("Needs a ratio"))
    if any(published):
        legend = f"Published ratios are for {spec.published[0].cpu}."
        columns.append(Column("Published", numeric=True, legend=legend))
    for machine in machines:
        columns += [Column(head, machine.label, True) for head in ("ratio", "+/-")]
        columns.append(Column("verdict", machine.label, legend=machine.legend))
    several = any(len(claim.ratios) > 1 for claim in spec.claims)
    legend = MARGIN + " Of several pairs, the worst is shown." * several
    result = Table(spec.name + names.CLAIMS, title, columns, [], [legend])
    for kind, heading in _HEADINGS.items():
        rows = []
        for claim, ratio in zip(spec.claims, published, strict=True):
            if claim.kind == kind:
                row = [_text(claim), *texts(kind, _where(claim, spec), _bound(claim))]
                row += [number(ratio, "ratio")] * any(published)
                rows.append(row + [cell for cells in _on_each(claim, machines) for cell in cells])
        result.add_part(Cell(heading), rows)
    return result


def summary(papers: Sequence[File], machines: Sequence[Machine]) -> Table:
    """The verdict on each claim that a paper's text makes."""
    columns = [Column("Paper", csv_only=True), Column("Claim", prose=True), Column("Where")]
    columns += [Column(machine.label, legend=machine.legend) for machine in machines]
    result = Table("summary-claims", "The papers' claims", columns, [], keys=2)
    for paper in papers:
        rows = [
            [Cell(paper.authors), Cell(claim.text), Cell(_where(claim, spec))]
            + [Cell(judged(claim, machine)[-1].text) for machine in machines]
            for spec in paper.table
            for claim in spec.claims
            if claim.kind == CLAIM
        ]
        result.add_part(Cell(paper.authors), rows)
    return result


def counts(papers: Sequence[File], machines: Sequence[Machine]) -> Table:
    heads = {HOLDS: "hold", FAILS: "do not hold", CLOSE: CLOSE, DOUBTED: DOUBTED}
    heads[NOT_MEASURED] = NOT_MEASURED
    columns = [Column("Paper"), Column("Machine", csv_only=True)]
    columns += [Column(head, "Claims", True) for head in heads.values()]
    columns += [Column(head, "Orderings", True) for head in ("hold", "measured")]
    legend = [
        "An ordering is the order of two figures in a paper's table that its text does not claim.",
        "A claim gets no verdict if one of its figures is unsteady or unconfirmed.",
    ]
    result = Table("summary-verdicts", "Verdicts on each paper", columns, [], legend)
    for machine in machines:
        rows = []
        for paper in papers:
            claimed, ordered = (tally(paper, machine, kind) for kind in (CLAIM, ORDERING))
            figures = [claimed[verdict] for verdict in heads]
            figures += [ordered[HOLDS], ordered.total() - ordered[NOT_MEASURED]]
            if claimed or ordered:
                label = texts(paper.authors, machine.label)
                rows.append(label + [number(figure, "count") for figure in figures])
        result.add_part(Cell(machine.label, notes=(machine.legend,)), rows)
    return result


def tally(paper: File, machine: Machine, kind: str) -> collections.Counter[str]:
    """How many of a paper's claims of one kind have each verdict."""
    claims = (claim for spec in paper.table for claim in spec.claims)
    return collections.Counter(judged(c, machine)[-1].text for c in claims if c.kind == kind)


def judged(claim: Claim, machine: Machine) -> list[Cell]:
    """The ratio, its margin and the verdict."""
    try:
        pairs = [[values.evaluate(each, machine) for each in pair] for pair in claim.ratios]
        ratios = [a.combined("/", b) for a, b in pairs]
    except Absent as reason:
        return [Cell(), Cell(), Cell(NOT_MEASURED, notes=reason.cell.notes)]
    worst = _worst(ratios, claim)
    notes = tuple(dict.fromkeys(note for ratio in ratios for note in ratio.notes))
    if any(ratio.across_runs for ratio in ratios):
        notes += ("It compares figures of different runs, so the margin is wider.",)
    # The interval of a figure in doubt means nothing.
    margin = None if any(ratio.doubted for ratio in ratios) else worst.margin
    verdict = values.verdict(ratios, claim.below, claim.within)
    return [number(worst.number, "ratio", notes), number(margin, "ratio"), Cell(verdict)]


def without_advice(cell: Cell) -> Cell:
    return replace(cell, notes=tuple(note for note in cell.notes if not isinstance(note, Advice)))


def _on_each(claim: Claim, machines: Sequence[Machine]) -> list[list[Cell]]:
    """Without advice on how to get figures that some machine already has."""
    found = [judged(claim, machine) for machine in machines]
    wanted = {name for each in claim.expressions for name in values.names(each)}
    if all(
        any(values.is_timed(name, m) for m in machines if not m.is_reference) for name in wanted
    ):
        return [[without_advice(cell) for cell in cells] for cells in found]
    return found


def _text(claim: Claim) -> Cell:
    return Cell(claim.text, notes=(claim.note,) * bool(claim.note))


def _where(claim: Claim, spec: tablefile.Table) -> str:
    return claim.section or spec.source * (claim.kind != QUESTION)


def _bound(claim: Claim) -> str:
    if claim.within:
        return f"1 +/- {claim.within:g}"
    return f"below {claim.below:g}"


def _worst(ratios: Sequence[Value], claim: Claim) -> Value:
    return max(ratios, key=lambda r: abs(r.number - 1) if claim.within else r.number)


def _published_ratio(claim: Claim, printed: Mapping[str, float]) -> float | None:
    if not all(each in printed for each in claim.expressions):
        return None
    return _worst([Value(printed[a] / printed[b]) for a, b in claim.ratios], claim).number
