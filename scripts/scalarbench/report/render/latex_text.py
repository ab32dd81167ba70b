"""Text for LaTeX: how it is escaped, how wide it is at 8 points, and where its lines break."""

import functools
import re
import unicodedata

from scalarbench.report.tables.cells import POWER, plain

# The widths in points of Computer Modern at 8 points (cmr8), rounded up. Times is narrower.
_WIDTHS = {
    character: points
    for points, characters in {
        0: "^",
        2.4: "!',.:;[]`il|",
        2.9: " -fj",
        3.4: "()Irst_",
        3.8: "cez",
        4.3: "$*/0123456789?\\ago{}~",
        4.8: '"JSbdhknpquvxy',
        5.8: "EFLPZ",
        6.4: "ABCHNRTUVXYw",
        6.7: "&+<=>@DGKOQ\N{MINUS SIGN}\N{PLUS-MINUS SIGN}\N{MULTIPLICATION SIGN}",
        7.1: "#%m",
        8.8: "MW",
    }.items()
    for character in characters
}
_COMMANDS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': "''",
    # These could be taken for part of a command, or of a ligature.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": "{}`{}",
    "\N{MINUS SIGN}": "$-$",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
}
# What pdflatex can set from UTF-8 with its default fonts: these letters, and these accents on any.
_LETTERS = "ßæÆøØœŒłŁ\N{LATIN SMALL LETTER DOTLESS I}\N{EN DASH}\N{RIGHT SINGLE QUOTATION MARK}"
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~u.\"rHvc",
        strict=True,
    )
)


def escape_latex(text: str) -> str:
    pieces = POWER.split(_with_signs(text))
    escaped = "".join(
        f"$^{{{piece}}}$" if i % 2 else "".join(map(_character, piece))
        for i, piece in enumerate(pieces)
    )
    return re.sub(r"-(?=-)", "-{}", escaped)


@functools.cache
def width(text: str) -> float:
    """In points, and rather too much than too little."""
    signed = _with_signs(text)
    # A caret takes no room only where it raises what follows.
    carets = signed.count("^") - len(POWER.findall(signed))
    return sum(map(_character_width, signed)) + carets * _WIDTHS["0"]


def visible(source: str) -> str:
    """Roughly the text that a piece of LaTeX prints, to be measured."""
    cited = re.sub(r"\\cite\w*\{([^}]*)\}", lambda m: f"[{'00,' * (m[1].count(',') + 1)}]", source)
    return re.sub(r"\\[a-zA-Z]+|[\\{}$]", "", cited).replace("~", "_")


def pieces(word: str, room: float) -> list[str]:
    """The word, cut where it would pass `room`."""
    if width(word) <= room:
        return [word]
    found = [""]
    for character in word:
        if found[-1] and width(found[-1] + character) > room:
            found.append("")
        found[-1] += character
    return found


def words(text: str) -> list[str]:
    """What a line may not break within. A formula such as "2^255 - 19" is one word."""
    return re.split(r"(?<! -) (?!- )", plain(text))


@functools.cache
def wrap(text: str, room: float) -> tuple[str, ...]:
    lines: list[str] = []
    for piece in (piece for word in words(text) for piece in pieces(word, room)):
        if lines and width(f"{lines[-1]} {piece}") <= room:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return tuple(lines)


def paragraph(text: str, room: float) -> str:
    """Escaped, with leave to break inside any word that is wider than `room`."""
    if all(width(word) <= room for word in words(text)):
        return escape_latex(text)
    cut = (map(escape_latex, pieces(word, room)) for word in words(text))
    return " ".join(r"\allowbreak{}".join(word) for word in cut)


def _with_signs(text: str) -> str:
    signed = plain(text).replace("+/-", "\N{PLUS-MINUS SIGN}")
    return re.sub(r"(?:^|(?<= ))-(?=[\d ])", "\N{MINUS SIGN}", signed)


def _character(character: str) -> str:
    if character in _COMMANDS or character.isascii() or character in _LETTERS:
        return _COMMANDS.get(character, character)
    decomposed = unicodedata.normalize("NFD", character)
    letter, accent = decomposed[0], decomposed[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    # pdflatex stops at a character that its fonts lack.
    return f"(U+{ord(character):04X})"


def _character_width(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    source = _character(character)
    return width(source) if source.startswith("(") else _WIDTHS["W"]
