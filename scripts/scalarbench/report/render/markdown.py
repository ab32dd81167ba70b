"""A table in Markdown."""

import re
from collections.abc import Iterable

from scalarbench.report.tables.cells import POWER, Cell, Table, doubt_legend, plain


def escape_markdown(text: str) -> str:
    # An underscore inside a word is no markup, and is common in names.
    escaped = re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", plain(text))
    return POWER.sub(r"<sup>\1</sup>", escaped)


def markdown(table: Table) -> str:
    marks = table.marks
    shown = [i for i, column in enumerate(table.columns) if not column.csv_only]
    columns = [table.columns[i] for i in shown]

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    def show(cell: Cell, emphasis: str = "") -> str:
        letters = ",".join(dict.fromkeys(marks[note] for note in cell.notes if note in marks))
        text = f"{emphasis}{escape_markdown(cell.text)}{emphasis}{cell.mark}"
        return f"{text} <sup>({letters})</sup>" if letters else text

    heads = ("<br>".join(escape_markdown(p) for p in (c.group, c.name) if p) for c in columns)
    lines = [line(heads), line("--:" if column.numeric else "---" for column in columns)]
    for index, row in enumerate(table.rows):
        if index in table.headings:
            lines.append(line([show(table.headings[index], "**"), *[""] * (len(shown) - 1)]))
        lines.append(line(show(row[i]) for i in shown))
    notes = [*dict.fromkeys(column.legend for column in columns if column.legend), *table.legend]
    notes += doubt_legend(table.cells) + [f"({mark}) {note}" for note, mark in marks.items()]
    below = [f"- {escape_markdown(text)}" for text in notes]
    return "\n".join([*lines, *([""] if below else []), *below])
