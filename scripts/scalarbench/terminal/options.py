"""Command-line options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from scalarbench import paths
from scalarbench.errors import UserError
from scalarbench.native import offered

F = TypeVar("F", bound=Callable[..., Any])

patterns = click.argument("patterns", nargs=-1, metavar="[PATTERN]...")


def _name_tree(_: click.Context, __: click.Parameter, tree: Path | None) -> None:
    if tree:
        if not offered.is_tree(tree):
            raise UserError(f"{tree} is not a SUPERCOP tree: it has no do-part")
        os.environ[offered.TREE_VARIABLE] = str(tree)


def directories(command: F) -> F:
    """--with, and --supercop, which acts through the environment."""
    command = click.option(
        "--supercop",
        type=click.Path(path_type=Path),
        envvar=offered.TREE_VARIABLE,
        callback=_name_tree,
        expose_value=False,
        metavar="DIR",
        help="The tree whose headers and libraries --with takes. Default: the directory's own.",
    )(command)
    return click.option(
        "--with",
        "directories",
        multiple=True,
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Add a SUPERCOP-format directory of your own, or a folder of them. Repeatable.",
    )(command)


out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=paths.RESULTS,
    metavar="DIR",
    help="The results folder; run files go to DIR/runs. Default: results.",
)


def compilers(command: F) -> F:
    """--cc, --cflags and --all-flags, the arguments of toolchain.settings."""
    for option in (
        click.option("--all-flags", is_flag=True, help="Use SUPERCOP's flags at its four levels."),
        click.option(
            "--cflags",
            multiple=True,
            metavar="FLAGS",
            help="Flags in place of -O3 and the default instruction set. Repeatable.",
        ),
        click.option(
            "--cc", multiple=True, metavar="CC", help="A compiler. Repeatable. Default: gcc, clang."
        ),
    ):
        command = option(command)
    return command
