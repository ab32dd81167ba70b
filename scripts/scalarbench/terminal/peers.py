"""The option --peer, which acts through the environment."""

import os
from pathlib import Path

import click

from scalarbench.errors import UserError
from scalarbench.native import peers


def _add(_: click.Context, __: click.Parameter, prefixes: tuple[Path, ...]) -> None:
    absolute = [os.path.abspath(prefix) for prefix in prefixes]
    for prefix in absolute:
        if os.pathsep in prefix:
            raise UserError(f"{prefix} has a {os.pathsep!r}, which the loader cannot take")
        peers.under(Path(prefix))
    if absolute:
        os.environ[peers.VARIABLE] = os.pathsep.join(absolute)


option = click.option(
    "--peer",
    multiple=True,
    type=click.Path(path_type=Path),
    envvar=peers.VARIABLE,
    callback=_add,
    expose_value=False,
    metavar="PREFIX",
    help="Add the libraries that we know under this prefix, such as AWS-LC. Repeatable.",
)
