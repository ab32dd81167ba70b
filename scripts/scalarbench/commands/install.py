import contextlib
import fnmatch
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from scalarbench.errors import UserError
from scalarbench.native import catalog, offered
from scalarbench.native.catalog import Implementation
from scalarbench.native.identify import DH, SCALARMULT
from scalarbench.report.tables import tablefile, values
from scalarbench.supercop import parts, tree
from scalarbench.supercop.tree import Conflict, Tree
from scalarbench.terminal import console, options

PEERS = ("sandy2x", "amd64-51", "s2n")


@click.command("install")
@click.argument("path", metavar="TREE", type=click.Path(path_type=Path))
@options.patterns
@options.directories
@click.option(
    "--split",
    is_flag=True,
    help="Make each implementation a primitive of its own, so that do-part records cycles for all.",
)
@click.option("--peers", is_flag=True, help=f"With --split: split the tree's {', '.join(PEERS)}.")
@click.option(
    "--also",
    multiple=True,
    metavar="NAME",
    help="With --split: split this one of the tree's X25519 directories, as ref10. Repeatable.",
)
@click.option(
    "--table",
    "tables",
    multiple=True,
    metavar="PATTERN",
    help="Install, split, just what these tables need, as 'hisil-table-1'. Repeatable.",
)
@options.out
def command(
    path: Path,
    patterns: tuple[str, ...],
    directories: tuple[Path, ...],
    split: bool,
    peers: bool,
    also: tuple[str, ...],
    tables: tuple[str, ...],
    out: Path,
) -> None:
    """Copy the implementations into a SUPERCOP tree, changing nothing else in it."""
    split = split or bool(tables)
    if (peers or also) and not split:
        raise UserError("--peers and --also need --split: the tree has those directories already")
    with tree.opened(path) as folders:
        needs = _needs(tables, path, catalog.ours() + catalog.foreign(directories), out)
        theirs = [_own(folders[SCALARMULT], name) for name in (*(PEERS if peers else ()), *also)]
        named = catalog.foreign([*directories, *theirs, *needs.comparators])
        everything = catalog.ours() + named
        chosen = catalog.select(everything, patterns) if patterns or not tables else []
        chosen += [
            e for e in everything if e not in chosen and (e in named or e.name in needs.ours)
        ]
        places = _places(chosen, split)
        if absent := {operation for operation, _ in places} - folders.keys():
            raise UserError(f"{path} has no {absent.pop()}")
        _drop_retired(folders[SCALARMULT])
        written, installed = 0, {}
        for (operation, where), implementation in places.items():
            try:
                written += folders[operation].add(implementation, where)
                installed[operation, where] = implementation
            except Conflict as conflict:
                console.say(f"NOT INSTALLED {where}: {conflict}", "red")
    current = len(installed) - written
    console.say(f"Installed {written} directories in {path}; {current} were up to date.")
    if needs.untimed:
        console.sentence(f"The tables also use what this tree cannot time: {_some(needs.untimed)}.")
    runnable = {place: each for place, each in installed.items() if not each.unsupported}
    if unfit := [each.name for place, each in installed.items() if place not in runnable]:
        console.sentence(f"This CPU cannot run {_some(unfit)}.")
    headers = {name for each in runnable.values() for name in offered.includes(each.files())}
    if lacking := parts.missing(path, headers):
        console.sentence(parts.advice(lacking), "yellow")
    primitives = [f"{operation}/{where.partition('/')[0]}" for operation, where in runnable]
    if primitives := list(dict.fromkeys(primitives + needs.races)):
        console.say("To time them and write the report, run:")
        console.say(f"  {parts.line(path, primitives, out)}")
    sys.exit(len(installed) < len(places))


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")


@dataclass
class _Needs:
    """What some tables read."""

    ours: set[str] = field(default_factory=set)
    # The tree's own directories; and its primitives of which a table takes the winner.
    comparators: list[Path] = field(default_factory=list)
    races: list[str] = field(default_factory=list)
    # Kernels, libraries, and directories that this tree lacks.
    untimed: list[str] = field(default_factory=list)


def _needs(patterns: Sequence[str], path: Path, known: list[Implementation], out: Path) -> _Needs:
    needs = _Needs()
    for name in _names(patterns, out):
        place = name if name.startswith(f"{DH}/") else f"{SCALARMULT}/{name}"
        if matches := fnmatch.filter([each.name for each in known], name):
            needs.ours.update(matches)
        elif (path / place / "api.h").is_file():
            needs.comparators.append(path / place)
        elif place.endswith("/*") and place.count("/") == 2 and (path / place[:-2]).is_dir():
            needs.races.append(place[:-2])
        else:
            needs.untimed.append(name)
    if patterns and not (needs.ours or needs.comparators or needs.races):
        raise UserError("SUPERCOP times nothing that those tables need; `scalarbench bench` does")
    return needs


def _names(patterns: Sequence[str], out: Path) -> list[str]:
    """Of all that the matching tables and their claims measure."""
    tables = {t.name: t for file in tablefile.load(out) for t in file.table} if patterns else {}
    found = []
    for pattern in patterns:
        if not (matches := fnmatch.filter(tables, pattern)):
            raise UserError(f"--table: no table matches {pattern!r}; there are {', '.join(tables)}")
        found += [n for each in matches for e in tables[each].expressions for n in values.names(e)]
    return list(dict.fromkeys(found))


def _own(target: Tree, name: str) -> Path:
    """One of the tree's directories, as NAME of curve25519 or as PRIMITIVE/NAME."""
    directory = target.root / (name if "/" in name.strip("/") else f"curve25519/{name}")
    if not (directory / "api.h").is_file():
        raise UserError(f"the tree has no implementation {directory}")
    return directory


def _places(chosen: Sequence[Implementation], split: bool) -> dict[tuple[str, str], Implementation]:
    """By operation and folder. Refuses two that would share a folder, or a split primitive."""
    taken: dict[tuple[str, str], Implementation] = {}
    for each in chosen:
        where = tree.place(each, split)
        other = taken.setdefault(
            (each.operation, where.partition("/")[0] if split else where), each
        )
        if other is not each:
            raise UserError(f"{other.path} and {each.path} would share a name in the tree")
    return {(each.operation, tree.place(each, split)): each for each in taken.values()}


def _drop_retired(target: Tree) -> None:
    """Take out what an earlier release installed and this one no longer has."""
    names = {implementation.name for implementation in catalog.ours()}
    for where, source in target.installed().items():
        if source and source not in names:
            with contextlib.suppress(Conflict):
                target.remove(where)
                console.say(f"Removed {where}, which the suite no longer has.")
                target.remove(where.partition("/")[0])
