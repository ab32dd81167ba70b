"""From patterns to the implementations and kernels that they name."""

from collections.abc import Sequence
from pathlib import Path

from scalarbench.kernels import kernel
from scalarbench.kernels.kernel import KernelSet
from scalarbench.native import catalog, library
from scalarbench.native.catalog import Implementation

Target = Implementation | KernelSet


def choose(patterns: Sequence[str], directories: Sequence[Path] = ()) -> list[Target]:
    """Our implementations and kernels that match, and all of the user's directories."""
    own = catalog.foreign(directories)
    directories_and_libraries = [*catalog.ours(), *library.rows(), *catalog.peers(), *own]
    everything: list[Target] = [*directories_and_libraries, *kernel.discover()]
    wanted = select(everything, patterns)
    return wanted + [implementation for implementation in own if implementation not in wanted]


def select(targets: Sequence[Target], patterns: Sequence[str]) -> list[Target]:
    """As catalog.select. A kernel's full name, as the tables have it, stands for its set."""
    sets = [target for target in targets if isinstance(target, KernelSet)]
    homes = {f"{each.name}/{member.name}": each.name for each in sets for member in each.kernels}
    return catalog.select(targets, [homes.get(pattern, pattern) for pattern in patterns])


def is_prebuilt(target: Target) -> bool:
    """Whether it calls a library, ours or a peer, which a setting's flags do not reach."""
    return isinstance(target, Implementation) and target.kind in ("peer", "library")


def is_peer(target: Target) -> bool:
    return isinstance(target, Implementation) and target.kind == "peer"
