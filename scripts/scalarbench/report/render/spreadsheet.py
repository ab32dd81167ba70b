"""A table in CSV."""

import csv
import io
import re

from scalarbench.report.tables.cells import Cell, Column, Table, plain


def comma_separated(table: Table) -> str:
    """Numbers unrounded and bare, so a saving is a fraction; a row's notes in its last field."""

    def guarded(text: str) -> str:
        """A spreadsheet would run text that starts like a formula."""
        return re.sub(r"^(?=\s*[=+\-@])", "'", plain(text))

    def content(cell: Cell, column: Column) -> str:
        if cell.value is not None:
            return f"{cell.value:.8g}"
        return "" if column.numeric else guarded(cell.text)

    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    heads = [": ".join(filter(None, (column.group, column.name))) for column in table.columns]
    writer.writerow([*map(guarded, heads), "Notes"])
    for row in table.rows:
        notes = [
            f"{head} is {' and '.join(cell.doubts)}."
            for head, cell in zip(heads, row, strict=True)
            if cell.mark
        ]
        notes += dict.fromkeys(note for cell in row for note in cell.notes)
        writer.writerow([*map(content, row, table.columns), guarded(" ".join(notes))])
    return output.getvalue()
