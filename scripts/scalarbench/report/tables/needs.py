"""Which figures the records and the claims rest on."""

import fnmatch
from collections.abc import Callable, Sequence

from scalarbench.operations import KERNEL
from scalarbench.report.tables import records, sides, values
from scalarbench.report.tables.tablefile import File
from scalarbench.runfile import Entry


def of(files: Sequence[File]) -> Callable[[Entry, str], bool]:
    """From an entry and an operation to whether a record, or a claim in `files`, needs it."""
    claims = [claim for file in files for table in file.table for claim in table.claims]
    terms = {term for c in claims for each in c.expressions for term in values.terms(each)}
    jobs = [operation.name for operation in records.JOBS]

    def is_needed(entry: Entry, operation: str) -> bool:
        rivalled = entry.kind == "foreign" or sides.primitive_of(entry.name) in records.contested()
        if rivalled and operation in jobs and entry.kind != "library":
            return True
        return any(
            operation in term.operations and fnmatch.fnmatchcase(entry.name, term.pattern)
            for term in terms
        )

    return is_needed


def named(_: Entry, operation: str) -> bool:
    """Whoever names rows needs them all, in the operations that stand for a row."""
    return operation in (job.name for job in (*records.JOBS, KERNEL))
