"""The objects take no protection from a program that links them.

They ask for no executable stack, are marked for CET, and link as a PIE without text relocations.
"""

import re
from pathlib import Path

from scalarbench.checks.deep.candidate import CET, Build, Candidate, for_each
from scalarbench.errors import Failure
from scalarbench.native import binutils, compiling

_ALONE = (
    "-nostdlib",
    "-Wl,--entry=0,--unresolved-symbols=ignore-all,--defsym=__dso_handle=.,-z,muldefs",
)


def check(candidate: Candidate) -> None:
    for_each(candidate.builds, _check)


def alone(built: Build, *options: str) -> Path:
    """The directory's objects as a program with nothing else in it, which cannot be run."""
    return compiling.link([built.unit], built.plain, [*_ALONE, *options])


def _check(built: Build) -> None:
    listings = {p.stem: binutils.output("readelf", "-SnW", p) for p in built.unit.objects}
    for name, listing in listings.items():
        note = re.search(r"\.note\.GNU-stack .*", listing)
        if not note or " X " in note[0]:
            cause = "asks for it" if note else "has no .note.GNU-stack section"
            raise Failure(f"the stack would be executable: {name} {cause}")
    try:
        alone(built, "-pie", "-Wl,-z,text")
    except Failure as failure:
        cause = str(failure).removeprefix("does not link: ")
        raise Failure(
            f"has text relocations: it does not link with -pie -z text ({cause})"
        ) from None
    for name, listing in listings.items():
        if CET in built.setting.flags and "IBT, SHSTK" not in listing:
            raise Failure(
                f"{name} has no CET note (see <cet.h>), which turns that protection off for any "
                "program that links it"
            )
