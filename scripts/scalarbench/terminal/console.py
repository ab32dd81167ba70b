"""Terminal output: results on standard output, progress on standard error."""

import contextlib
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

# The width of a paragraph, and the room between a table's columns.
LINE, GAP = 80, 2
STATUS_SECONDS = 15


def _console(stderr: bool = False) -> Console:
    """Users' text is never markup, and a line that goes to a file is never folded."""
    terminal = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if terminal else 10_000
    return Console(stderr=stderr, width=width, markup=False, highlight=False, emoji=False)


def say(text: str = "", style: str | None = None) -> None:
    _console().print(text, style=style, soft_wrap=True)


def paragraph(text: str, style: str | None = None) -> None:
    """In lines of up to 80 columns, broken only at spaces."""
    width = min(_console().width, LINE)
    say(textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False), style)


def sentence(text: str, style: str | None = None) -> None:
    """A paragraph on a terminal, and one line in a file."""
    for line in text.splitlines():
        (paragraph if sys.stdout.isatty() else say)(line, style)


def warn(text: str) -> None:
    _console(stderr=True).print(f"Warning: {text}", style="yellow")


def table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], spare: Sequence[str] = ()
) -> None:
    """A column whose name starts with ">" is aligned right.

    No word is ever folded. A table that is too wide loses its `spare` columns, then wraps at
    spaces, and then goes on below, beside its first column again.
    """
    grid = [[column.lstrip(">") for column in columns], *rows]
    cells = [[row[i] if i < len(row) else "" for row in grid] for i in range(len(columns))]
    natural = [_widest(line for cell in own for line in cell.splitlines()) for own in cells]
    least = [_widest(word for cell in own for word in cell.split()) for own in cells]
    room = _console().width

    def excess(indices: Sequence[int], widths: Sequence[int]) -> int:
        return sum(widths[i] + GAP for i in indices) - GAP - room

    shown = list(range(len(columns)))
    if excess(shown, natural) > 0:
        shown = [i for i in shown if columns[i] not in spare]
    parts = [shown[:2]]
    for index in shown[2:]:
        if excess([*parts[-1], index], least) > 0:
            parts.append(shown[:1])
        parts[-1].append(index)
    say(f"\n{title}" if title else "", "bold")
    for part in parts:
        widths = list(natural)
        while excess(part, widths) > 0 and (loose := [i for i in part if widths[i] > least[i]]):
            widths[max(loose, key=lambda i: widths[i] - least[i])] -= 1
        result = Table(box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), pad_edge=False, show_edge=False)
        for i in part:
            right = columns[i].startswith(">")
            result.add_column(cells[i][0], justify="right" if right else "left", width=widths[i])
        for row in list(zip(*(cells[i] for i in part), strict=True))[1:]:
            result.add_row(*row)
        if part is not parts[0]:
            say()
        console = _console()
        # Where even two columns do not fit, a long line is better than a name cut short.
        console.width = room + max(excess(part, widths), 0)
        console.print(result)


def _widest(texts: Iterable[str]) -> int:
    return max(map(cell_len, texts), default=0)


@contextlib.contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each of `total` steps."""
    console = _console(stderr=True)
    if not console.is_terminal:
        console.print(f"{description} ({total})...")
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)


@contextlib.contextmanager
def status(description: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that says how far the work is. A file gets a line now and then."""
    console, due = _console(stderr=True), 0.0
    columns = (TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(description, total=None)

        def update(text: str) -> None:
            nonlocal due
            bar.update(task, description=f"{description}: {text}")
            if not console.is_terminal and time.monotonic() > due:
                console.print(f"{description}: {text}...")
                due = time.monotonic() + STATUS_SECONDS

        yield update
