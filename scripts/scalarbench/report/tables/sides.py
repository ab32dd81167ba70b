"""Which curve a row is for, and whose code it is."""

import re
from collections.abc import Iterable

from scalarbench.operations import VARIABLE, Operation
from scalarbench.runfile import Entry
from scalarbench.spec.primitives import PRIMITIVES
from scalarbench.terminal import display

# SUPERCOP's crypto_dh primitives that use one of our curves.
SAME_CURVE = {name: name for name in PRIMITIVES} | {"ed521gs": "e521", "nist521gs": "nistp521"}
CLASSES = OURS, PEER, VARIABLE_TIME = "this suite", "other software", "this suite, variable-time"
LEAK_NOTES = {f"{word.capitalize()}.": word for word in display.TIMING_CLASSES}
DIFFERS = "Unlike ours: "


def primitive_of(name: str) -> str:
    first, second, *_ = *name.split("/"), ""
    return SAME_CURVE.get(second, "") if first == "crypto_dh" else first


def curve_of(name: str) -> str:
    """As primitive_of, but a curve of crypto_dh that we lack has a name too."""
    return primitive_of(name) or "/".join(name.split("/")[:2])


def title(primitive: str) -> str:
    """What people call the job: RFC 7748's functions are X25519 and X448."""
    known = PRIMITIVES.get(primitive)
    return re.sub(r"^Curve(?=\d)", "X", known.curve_name) if known else primitive


def is_ours(entry: Entry) -> bool:
    return entry.kind in ("implementation", "library")


def is_wrapper(name: str) -> bool:
    """SUPERCOP's crypto_dh/PRIMITIVE/ref calls the tree's fastest code, which may well be ours."""
    return name == f"crypto_dh/{primitive_of(name)}/ref"


def side(entry: Entry) -> str:
    """One of CLASSES."""
    if not is_ours(entry):
        return PEER
    return VARIABLE_TIME if entry.constant_time is False else OURS


def directory(name: str) -> str:
    """The name without its primitive."""
    return name if name.startswith("crypto_dh/") else name.partition("/")[2]


def remarks(entry: Entry, operation: Operation) -> list[str]:
    """How its code differs from our constant-time code, whatever its speed."""
    found = [note for note, word in LEAK_NOTES.items() if word == display.timing_class(entry)]
    exchange = VARIABLE in (operation, operation.single)
    clauses = [entry.caveat * exchange, entry.detail.rstrip(".") * (entry.status == "deviates")]
    return found + [f"{DIFFERS}{'; '.join(filter(None, clauses))}."] * any(clauses)


def marked(label: str, notes: Iterable[str]) -> str:
    """A row's label where there is no room for notes, as in a chart."""
    found = set(notes)
    return label + "".join(f" ({word})" for note, word in LEAK_NOTES.items() if note in found)
