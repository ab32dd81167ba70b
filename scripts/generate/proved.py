"""Rewrites the manual's table of what is proved, from each directory's variant.toml.

python -m generate.proved
"""

import re

from scalarbench import paths
from scalarbench.files import write_atomically
from scalarbench.native import catalog

PAGE = paths.ROOT / "docs" / "checks.md"
BLOCK = re.compile(r"(?<=<!-- python -m generate.proved -->\n).*?(?=<!-- end -->)", re.DOTALL)
USUAL = "| proved | proved | proved |"


def _cells(directory: catalog.Implementation) -> str:
    proved = directory.variant["proved"]
    bounds = "proved" if "bounds" in proved else "no"
    arithmetic = "proved" if "arithmetic" in proved else "chains" if "chains" in proved else "no"
    return f"| {bounds} | {arithmetic} | {'proved' if directory.constant_time else 'no'} |"


def table() -> str:
    rows: dict[str, list[str]] = {}
    for directory in catalog.ours():
        rows.setdefault(_cells(directory), []).append(f"`{directory.name}`")
    lines = ["| Directories | `bounds` | `arithmetic` | Constant time |", "|---|---|---|---|"]
    lines += [f"| {', '.join(names)} {cells}" for cells, names in rows.items() if cells != USUAL]
    return "\n".join(["", *lines, f"| All the others {USUAL}", "", ""])


def page() -> str:
    text, count = BLOCK.subn(lambda _: table(), PAGE.read_text("utf-8"))
    assert count == 1, f"{PAGE} has no place for the table"
    return text


if __name__ == "__main__":
    write_atomically(PAGE, page().encode())
