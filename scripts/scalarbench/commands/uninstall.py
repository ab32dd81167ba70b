import sys
from pathlib import Path

import click

from scalarbench.supercop import tree
from scalarbench.terminal import console


@click.command("uninstall")
@click.argument("path", metavar="TREE", type=click.Path(path_type=Path))
def command(path: Path) -> None:
    """Remove from a SUPERCOP tree what `install` added, unless it has been changed since."""
    removed, kept = 0, 0
    with tree.opened(path) as folders:
        for target, where in [(t, where) for t in folders.values() for where in t.installed()]:
            try:
                target.remove(where)
                removed += "/" in where
            except tree.Conflict as conflict:
                kept += 1
                console.say(f"KEPT {where}: {conflict}", "yellow")
    console.say(f"Removed {removed} directories from {path}.")
    sys.exit(kept > 0)
