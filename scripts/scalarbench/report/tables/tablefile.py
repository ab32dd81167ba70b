"""Reads and validates the table files of a published/ folder. See docs/report.md."""

import contextlib
import dataclasses
import difflib
import math
import re
import tomllib
import typing
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PlainValidator

from scalarbench import paths, schema
from scalarbench.errors import UserError
from scalarbench.operations import CALLS
from scalarbench.report.tables import names
from scalarbench.terminal import console

MAX_BYTES = 1 << 20
_THOUSANDS = "a number has no thousands separator: write 95437 or 95_437"


def _figure(given: Any) -> float | None:
    with contextlib.suppress(ValueError, TypeError):
        if given == "-" or math.isfinite(float(given)):
            return None if given == "-" else float(given)
    raise ValueError('should be "-" or a number with no thousands separator')


def _template(*words: str, **named: str) -> AfterValidator:
    return AfterValidator(lambda text: _formats(text, *words, **named))


def _formats(template: str, *words: str, **named: str) -> str:
    try:
        template.format(*words, **named)
    except (ValueError, LookupError, AttributeError, TypeError):
        allowed = "{unit}" if named else "a word's number, from {0}"
        raise ValueError(f"braces may hold only {allowed}; one as text is written twice") from None
    return template


def _operation(name: str) -> str:
    if name not in (known := [operation.name for operation in CALLS]):
        raise ValueError(f"should be one of {', '.join(known)}")
    return name


Heading = Annotated[str, _template(unit="")]
Index = Annotated[int, Field(ge=0)]
Finite = Annotated[float, Field(allow_inf_nan=False)]
Positive = Annotated[Finite, Field(gt=0)]
Expression = Annotated[str, Field(min_length=1, max_length=500)]
Style = Literal["amount", "count", "ratio", "percent", "exact"]


@dataclass
class Published:
    cpu: str
    statistic: str
    detail: str = ""
    cores: list[str] = field(default_factory=list)


@dataclass
class Column:
    name: Heading
    measure: Annotated[Expression, _template(*[""] * 100)] | None = None
    ratio: Index | None = None
    saving: tuple[Index, Index] | None = None
    optional: bool = False
    style: Style = "amount"
    series: str = ""

    @property
    def is_derived(self) -> bool:
        return self.ratio is not None or self.saving is not None


@dataclass
class Row:
    label: list[str]
    latex: list[str] = field(default_factory=list)
    of: list[str | int] = field(default_factory=list)
    published: list[list[Annotated[float | None, PlainValidator(_figure)]]] = field(
        default_factory=list
    )
    baseline: bool = False
    note: str = ""
    absent: str = ""
    style: Style | None = None
    over: Index | None = None
    x: Finite | None = None

    def expression(self, column: Column) -> str | None:
        """What its cell measures; None if it gives too few words for the column's template."""
        with contextlib.suppress(IndexError):
            return column.measure and column.measure.format(*self.of)
        return None


@dataclass
class Panel:
    axis: Heading
    columns: Annotated[list[Index], Field(min_length=1)]


@dataclass
class Claim:
    text: str
    ratios: Annotated[list[tuple[Expression, Expression]], Field(min_length=1)]
    kind: Literal["claim", "ordering", "question"] = "claim"
    section: str = ""
    note: str = ""
    below: Positive = 1
    within: Positive | None = None

    def __post_init__(self) -> None:
        if self.within and self.below != 1:
            raise ValueError("should have below or within, not both")

    @property
    def expressions(self) -> list[str]:
        return [each for pair in self.ratios for each in pair]


@dataclass
class Table:
    name: str
    title: str
    labels: Annotated[list[str], Field(min_length=1)]
    columns: Annotated[list[Column], Field(min_length=1, max_length=100)]
    rows: Annotated[list[Row], Field(min_length=1, max_length=2000)]
    source: str = ""
    latex_title: str = ""
    published: list[Published] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    figure: Literal["ratios", "bars", "lines"] | None = None
    figure_label: str = "{0}"
    panels: list[Panel] = field(default_factory=list)
    abscissa: str = ""

    @property
    def expressions(self) -> list[str]:
        """All that its cells and claims measure."""
        cells = [row.expression(column) for row in self.rows for column in self.columns]
        return [*filter(None, cells), *(e for claim in self.claims for e in claim.expressions)]

    def printed(self, row: Row, cpu: int) -> list[float | None]:
        """The row's figures for one published CPU, with None in the columns that are derived."""
        given = iter(row.published[cpu] if cpu < len(row.published) else [])
        return [None if column.is_derived else next(given, None) for column in self.columns]


@dataclass
class RecordFigure:
    operation: Annotated[str, AfterValidator(_operation)]
    cpu: str
    cycles: Positive


@dataclass
class Record:
    software: str
    source: str
    statistic: str
    primitive: str
    figures: list[RecordFigure]


@dataclass
class File:
    order: Finite = 0
    authors: str = ""
    title: str = ""
    table: list[Table] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    # Where it was read from.
    path: Path = Path()


def load(out: Path | None = None) -> list[File]:
    """The suite's files and those of `out`/published, which replace any of the same name."""
    found: dict[str, Path] = {}
    for folder in [paths.PUBLISHED, *([out / "published"] if out else [])]:
        for path in sorted(folder.glob("[!.]*")):
            if path.suffix.lower() == ".toml":
                found[path.name] = path
            elif ".toml" in path.name.lower() and not path.name.endswith("~"):
                console.warn(f"{path} is not read: a table file's name ends in .toml")
    files = [read(path) for path in found.values()]
    _check_names(files)
    return sorted(files, key=lambda file: file.order)


def read(path: Path) -> File:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES >> 20} MiB, the limit for a table file")
    try:
        text = path.read_text("utf-8-sig")
        parsed = tomllib.loads(text)
    except UnicodeError as error:
        raise UserError(f"{path} is not text in UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {error}") from error
    _refuse(path, _misspellings(File, parsed, ""))
    file = schema.validate(File, parsed, path)
    _refuse(path, _faults(file))
    for warning in _slips(text, file):
        console.warn(f"{path}: {warning}")
    return dataclasses.replace(file, authors=file.authors or path.stem, path=path)


def _refuse(path: Path, faults: Iterator[str]) -> None:
    if fault := next(faults, None):
        raise UserError(f"{path}: {fault}")


def _misspellings(kind: Any, parsed: object, place: str) -> Iterator[str]:
    """An unknown key is only a warning, unless it is so near a known one as to be meant for it."""
    if not isinstance(parsed, dict):
        return
    known = typing.get_type_hints(kind)
    for key, value in parsed.items():
        if key not in known:
            for close in difflib.get_close_matches(key.lower(), known, 1, 0.75):
                yield f"{place}{key} is not a key; did you mean {close}?"
        elif isinstance(value, list):
            for inner in filter(dataclasses.is_dataclass, typing.get_args(known[key])):
                for index, each in enumerate(value):
                    yield from _misspellings(inner, each, f"{place}{key}[{index}].")


def _faults(file: File) -> Iterator[str]:
    if not file.table and not file.records:
        yield "it has no [[table]] and no [[records]]"
    for i, table in enumerate(file.table):
        yield from (f"table[{i}].{fault}" for fault in _table_faults(table))


def _table_faults(table: Table) -> Iterator[str]:
    for i, row in enumerate(table.rows):
        yield from (f"rows[{i}].{fault}" for fault in _row_faults(table, row, first=not i))
    for i, column in enumerate(table.columns):
        yield from (f"columns[{i}].{fault}" for fault in _column_faults(table, column))
    for i, panel in enumerate(table.panels):
        yield from _index_faults(f"panels[{i}].columns", table, *panel.columns)
    try:
        _formats(table.figure_label, *table.labels)
    except ValueError as error:
        yield f"figure_label: {error}"
    if table.figure == "ratios" and all(column.ratio is None for column in table.columns):
        yield 'figure: "ratios" needs a column with ratio'
    if table.figure in ("bars", "lines") and not table.panels:
        yield f'figure: "{table.figure}" needs panels'
    if table.figure == "lines" or (table.figure == "bars" and table.abscissa):
        positions = {row.x for row in table.rows}
        if not table.abscissa or None in positions or len(positions) < 2:
            yield 'figure: "lines" needs abscissa, and an x in each of two or more rows'


def _column_faults(table: Table, column: Column) -> Iterator[str]:
    yield from _index_faults("saving", table, *column.saving or ())
    if column.ratio is not None:
        yield from _index_faults("ratio", table, column.ratio)
        if not any(row.baseline for row in table.rows):
            yield "ratio: needs a row with baseline = true"


def _row_faults(table: Table, row: Row, first: bool) -> Iterator[str]:
    if len(row.label) != len(table.labels):
        yield f"label: has {len(row.label)} texts, but labels has {len(table.labels)}"
    if len(row.latex) > len(table.labels):
        yield f"latex: has {len(row.latex)} texts, but labels has {len(table.labels)}"
    if row.over is not None:
        yield from _index_faults("over", table, row.over)
        yield from ["over: needs a row above"] * first
    if len(row.published) > len(table.published):
        yield f"published: is for {len(row.published)} CPUs; the table has {len(table.published)}"
    given = sum(not column.is_derived for column in table.columns)
    for i, figures in enumerate(row.published):
        if len(figures) > given:
            yield f"published[{i}]: has {len(figures)} figures for {given} column(s); {_THOUSANDS}"


def _index_faults(key: str, table: Table, *indices: int) -> Iterator[str]:
    if any(index >= len(table.columns) for index in indices):
        yield f"{key}: the columns are numbered from 0 to {len(table.columns) - 1}"


def _slips(text: str, file: File) -> Iterator[str]:
    """What is valid, but probably not meant."""
    for number, line in enumerate(text.splitlines(), 1):
        bare = re.sub(r'"(\\.|[^"\\])*"|\'[^\']*\'|#.*', "", line)
        if match := re.search(r"(?<![\d.])\d{1,3},\d{3}(?![\d.])", bare):
            yield f"line {number}: {match[0]} is read as two figures; {_THOUSANDS}"
    for i, table in enumerate(file.table):
        for j, row in enumerate(table.rows):
            if not row.latex and any("\\" in label for label in row.label):
                yield f"table[{i}].rows[{j}].label is printed as it is; LaTeX goes in the key latex"


def _check_names(files: list[File]) -> None:
    """No table's files may replace another's."""
    taken: dict[str, Path] = {}
    for file in files:
        for i, table in enumerate(file.table):
            name, place = table.name, f"{file.path}: table[{i}].name"
            if fault := names.fault(name):
                raise UserError(f"{place}: {fault}")
            for stem in (f"{name}{end}".lower() for end in ("", names.CLAIMS, names.BARE)):
                if stem in taken:
                    raise UserError(f'{place}: "{name}" is taken by a table of {taken[stem]}')
                taken[stem] = file.path
