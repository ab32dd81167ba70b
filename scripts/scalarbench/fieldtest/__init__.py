"""A column of `check --deep`. See docs/bounds.md."""

from scalarbench.catalog import Implementation


def check(implementation: Implementation) -> str:
    """One of "pass", "fail: ...", "skipped: ..." and "n/a: ..."."""
    if implementation.kind != "implementation":
        return "n/a: not written on common/"
    return "skipped: not available yet"
