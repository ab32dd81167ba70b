"""What can be timed. Every table, driver and run file takes its operations from here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Operation:
    # The key of its series in a run file, and of its job in the driver.
    name: str
    # As in a sentence: "variable base".
    title: str
    # The kinds of line in which SUPERCOP's data has it.
    supercop: tuple[str, ...] = ()
    # The results of one call. A figure is for one of them.
    count: int = 1
    # The operation of which this is a batch.
    single: "Operation | None" = None

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]


VARIABLE = Operation("variable", "variable base", ("cycles",))
FIXED = Operation("fixed", "fixed base", ("base_cycles", "keypair_cycles"))
_COUNTS = (4, 8, 16, 64)
BATCHES = tuple(Operation(f"batch{n}", f"batch of {n}, each", (), n, VARIABLE) for n in _COUNTS)
KEY_BATCHES = tuple(
    Operation(f"keys{n}", f"batch of {n} keys, each", (), n, FIXED) for n in _COUNTS
)
TRY = Operation("try", "SUPERCOP's two fixed-base and two variable-base calls")
KERNEL = Operation("kernel", "kernels")

# Every directory has these two. It may have batches of either, of both or of neither.
SINGLE = (VARIABLE, FIXED)
CALLS = (*SINGLE, *BATCHES, *KEY_BATCHES)
BY_NAME = {operation.name: operation for operation in (*CALLS, TRY, KERNEL)}
# The entry point for batches of each, as an argument of CRYPTO_NAMESPACE.
BATCH_ENTRY_POINTS = {VARIABLE: "batch", FIXED: "base_batch"}
