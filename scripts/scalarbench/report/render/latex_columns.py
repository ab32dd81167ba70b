"""Fits a table's columns to a width at 8 points, by wrapping and splitting."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scalarbench.report.render import latex_text
from scalarbench.report.tables.cells import Column

# Lengths are in points.
LEAST_GAP, MOST_GAP = 6, 18
# A word that takes more of the width is broken, so that any two columns fit.
LONGEST_WORD = 0.41
# Sentences are given at least this much.
PROSE = 96


@dataclass
class Content:
    """What a column has to hold."""

    column: Column
    texts: list[str]
    # Room at its right for the marks of notes.
    overhang: float
    longest_word: float

    @property
    def natural(self) -> float:
        return max(self.least, *map(latex_text.width, self.texts))

    @property
    def least(self) -> float:
        """Enough for each word, and for most labels on two lines."""
        longest = max(map(latex_text.width, self.texts))
        words = [
            word for text in [*self.texts, self.column.name] for word in latex_text.words(text)
        ]
        lines = min(longest, PROSE) if self.column.prose else longest / 2
        return min(max(lines, *map(latex_text.width, words)), self.longest_word)


@dataclass
class Part:
    """Columns that are printed side by side, by their indices, with the width of each."""

    widths: dict[int, float]
    gap: float
    # Those that name the rows.
    keys: list[int]


def split(contents: dict[int, Content], keys: list[int], width: float) -> list[Part]:
    """Each part repeats the keys. A group of columns stays together if it can."""
    least = {index: content.least for index, content in contents.items()}

    def fits(indices: Sequence[int]) -> bool:
        return _total(contents, _for_headings(contents, {i: least[i] for i in indices})) <= width

    if not fits(keys) or not all(fits([*keys, i]) for i in contents if i not in keys):
        keys = keys[:1]
    parts: list[list[int]] = []
    for group in groups(contents, [index for index in contents if index not in keys]):
        whole = contents[group[0]].column.group and fits(keys + group)
        for unit in [group] if whole else [[index] for index in group]:
            if parts and fits(keys + parts[-1] + unit):
                parts[-1] += unit
            else:
                parts.append(unit)
    return [
        _spread(contents, {i: least[i] for i in keys + part}, keys, width) for part in parts or [[]]
    ]


def groups(contents: dict[int, Content], indices: Sequence[int]) -> Iterator[list[int]]:
    for _, members in itertools.groupby(indices, lambda index: contents[index].column.group):
        yield list(members)


def _span(widths: dict[int, float], indices: Sequence[int]) -> float:
    return sum(widths[index] for index in indices) + LEAST_GAP * (len(indices) - 1)


def _total(contents: dict[int, Content], widths: dict[int, float]) -> float:
    return _span(widths, list(widths)) + sum(contents[index].overhang for index in widths)


def _for_headings(contents: dict[int, Content], widths: dict[int, float]) -> dict[int, float]:
    """Widens a group that is narrower than a word of its heading."""
    widths = dict(widths)
    for group in groups(contents, list(widths)):
        word = max(map(latex_text.width, latex_text.words(contents[group[0]].column.group)))
        widths[group[-1]] += max(
            0, min(word, contents[group[0]].longest_word) - _span(widths, group)
        )
    return widths


def _spread(
    contents: dict[int, Content], least: dict[int, float], keys: list[int], width: float
) -> Part:
    """Spare room goes to unwrap the cells, then the headings, and then between columns."""
    widths = _for_headings(contents, least)

    def spare() -> float:
        return width - _total(contents, widths)

    natural = {index: contents[index].natural for index in widths}
    for index in sorted(widths, key=lambda index: natural[index] - widths[index]):
        if natural[index] - widths[index] <= spare():
            widths[index] = max(widths[index], natural[index])
    wrapped = [index for index in widths if widths[index] < natural[index]]
    share = spare() / len(wrapped) if wrapped else 0
    for index in wrapped:
        widths[index] += share
    headings = [([index], contents[index].column.name) for index in widths]
    for group in groups(contents, list(widths)):
        heading = contents[group[0]].column.group
        headings += [(group, text) for text in (*heading.split(", "), heading)]
    for group, text in headings:
        if 0 < (more := latex_text.width(text) - _span(widths, group)) <= spare() / 2:
            widths[group[-1]] += more
    return Part(widths, min(LEAST_GAP + spare() / max(len(widths) - 1, 1), MOST_GAP), keys)
