"""The names of the report's files."""

import re
from collections.abc import Sequence

from scalarbench.report.machines import Machine

# The ends of the names of a table's claims, and of a table or chart without its title.
CLAIMS, BARE = "-claims", "-bare"
STEM = r"\w[\w.-]{0,99}"
_OWN = re.compile(
    r"all|all-kernels|checks(-\d+)?|cycle-budgets|fields|problems|runs"
    r"|leaderboard(-fixed|-batch|-keys)?(-521|-other-curves)?|records(-published|-speed)?"
    r"|summary-(claims|verdicts)"
)


def fault(name: str) -> str:
    """Why a user's table cannot have this name; empty if it can."""
    if not re.fullmatch(STEM, name, re.ASCII):
        return f'"{name}" should be up to 100 letters, digits, hyphens, underscores and dots'
    if _OWN.fullmatch(name.lower().removesuffix(BARE)):
        return f'"{name}" is the name of one of the report\'s own tables'
    return ""


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-")


def suffixes(machines: Sequence[Machine]) -> dict[Machine, str]:
    """The ends of the names of each machine's charts. The first machine's have none."""
    found: dict[Machine, str] = {}
    for index, machine in enumerate(machines):
        suffix = f"-{slug(machine.label)}" if index else ""
        found[machine] = f"{suffix}-{index}" if suffix in found.values() else suffix
    return found
