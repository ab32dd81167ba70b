"""A table of the report, before it is rendered."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from scalarbench.doubt import DOUBTS

NOT_MEASURED = "not measured"
# Follows a figure that is in doubt, in every rendering.
DOUBT_MARK = "?"
# As in "2^255 - 19".
POWER = re.compile(r"(?<=\d)\^(\d+(?:\.\d+)?)")


class Aside(str):
    """A note for the suite's user. A paper's reader gets `printed` in its place, if anything."""

    printed: str

    def __new__(cls, text: str, printed: str = "") -> "Aside":
        note = super().__new__(cls, text)
        note.printed = printed
        return note


class Advice(Aside):
    """An aside on how to get a missing figure. It is dropped once some machine has that figure."""


@dataclass(frozen=True)
class Cell:
    text: str = ""
    # The number that the text rounds, for CSV and for charts.
    value: float | None = None
    notes: tuple[str, ...] = ()
    # Printed in place of the text, unescaped.
    latex: str = ""

    @property
    def doubts(self) -> list[str]:
        """The keys of doubt.DOUBTS that apply. Their sentences are among the notes."""
        return [doubt for doubt, sentence in DOUBTS.items() if sentence in self.notes]

    @property
    def mark(self) -> str:
        return DOUBT_MARK if self.doubts and self.value is not None else ""


@dataclass(frozen=True)
class Column:
    name: str
    # A heading that neighbouring columns share, such as a machine.
    group: str = ""
    numeric: bool = False
    # Holds sentences, which LaTeX has to wrap.
    prose: bool = False
    # Where its figures come from.
    legend: str = ""
    # Left out of Markdown and LaTeX, where the table's headings say the same.
    csv_only: bool = False


@dataclass
class Table:
    # The stem of its files.
    name: str
    title: str
    columns: list[Column]
    rows: list[list[Cell]]
    legend: list[str] = field(default_factory=list)
    # By the index of the first row below it: a heading across the table.
    headings: dict[int, Cell] = field(default_factory=dict)
    # How many columns name a row. Each part of a table that is split repeats them.
    keys: int = 1
    # Printed in place of the title, unescaped.
    latex_title: str = ""

    @property
    def marks(self) -> dict[str, str]:
        """From each of the cells' notes to its letter."""
        notes = (note for cell in self.cells for note in cell.notes)
        return letters(note for note in notes if note not in DOUBTS.values())

    @property
    def cells(self) -> list[Cell]:
        """In reading order, with the headings."""
        found = []
        for index, row in enumerate(self.rows):
            found += [self.headings[index], *row] if index in self.headings else row
        return found

    def add_part(self, heading: Cell, rows: list[list[Cell]]) -> None:
        if rows:
            self.headings[len(self.rows)] = heading
            self.rows += rows


def number(value: float | None, style: str = "amount", notes: Iterable[str] = ()) -> Cell:
    """Styles: "amount" for times, "count", "ratio", "percent", and "exact" to keep all digits."""
    if value is None:
        return Cell(notes=tuple(notes))
    forms = {
        "amount": ",.0f" if abs(value) >= 999.95 else ",.1f",
        "count": ",.0f" if value == round(value) or value >= 1000 else ",.1f",
        "ratio": ".3f" if abs(value) < 9.9995 else ",.2f",
        "percent": ".0%",
        "exact": ",.10g",
    }
    return Cell(re.sub(r"^-(?=0%)", "", format(value, forms[style])), value, tuple(notes))


def texts(*words: str) -> list[Cell]:
    return [Cell(word) for word in words]


def plain(text: str) -> str:
    """On one line, without control characters."""
    return "".join(c if c.isprintable() else " " for c in text)


def letters(notes: Iterable[str]) -> dict[str, str]:
    """A letter for each different note."""
    alphabet = "abcdefghijklmnopqrstuvwxyz"
    return {note: alphabet[i % 26] * (i // 26 + 1) for i, note in enumerate(dict.fromkeys(notes))}


def doubt_notes(cells: Iterable[Cell]) -> list[str]:
    """The sentences of the doubts about these cells, which a figure made from them inherits."""
    found = {doubt for cell in cells for doubt in cell.doubts}
    return [sentence for doubt, sentence in DOUBTS.items() if doubt in found]


def doubt_legend(cells: Iterable[Cell]) -> list[str]:
    return [f"({DOUBT_MARK}) {sentence}" for sentence in doubt_notes(cells)]


def listing(names: Iterable[str], most: int = 5) -> str:
    """The first few names, and a count of the rest."""
    found = list(dict.fromkeys(names))
    return ", ".join(found[:most]) + (f" and {len(found) - most} more" if len(found) > most else "")
