"""The objects take no protection from a program that links them.

They ask for no executable stack, are marked for CET, and link as a PIE without text relocations.
"""

from pathlib import Path
from typing import Any

from elftools.elf.constants import SH_FLAGS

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


def _has_cet(elf: Any) -> bool:
    """The property's two lowest bits are IBT and SHSTK."""
    notes = (note for section in elf.iter_sections("SHT_NOTE") for note in section.iter_notes())
    held = (x for note in notes if note.n_type == "NT_GNU_PROPERTY_TYPE_0" for x in note.n_desc)
    return any(x.pr_type == "GNU_PROPERTY_X86_FEATURE_1_AND" and x.pr_data & 3 == 3 for x in held)


def _check(built: Build) -> None:
    objects = {path.stem: binutils.elf(path) for path in built.unit.objects}
    for name, elf in objects.items():
        note = elf.get_section_by_name(".note.GNU-stack")
        if note is None or note["sh_flags"] & SH_FLAGS.SHF_EXECINSTR:
            cause = "has no .note.GNU-stack section" if note is None else "asks for it"
            raise Failure(f"the stack would be executable: {name} {cause}")
    try:
        alone(built, "-pie", "-Wl,-z,text")
    except Failure as failure:
        cause = str(failure).removeprefix("does not link: ")
        raise Failure(
            f"has text relocations: it does not link with -pie -z text ({cause})"
        ) from None
    for name, elf in objects.items():
        if CET in built.setting.flags and not _has_cet(elf):
            raise Failure(
                f"{name} has no CET note (see <cet.h>), which turns that protection off for any "
                "program that links it"
            )
