"""The two kinds of error: the user's request is wrong, or a program under test is."""

import os

import click


class UserError(click.ClickException):
    """Ends the command with a one-line message and exit status 2."""

    exit_code = 2


class Failure(Exception):
    """One subject did not compile, crashed, hung or answered wrongly. The others go on."""


def in_ci() -> bool:
    """In continuous integration, a check that cannot run is a failure."""
    return os.environ.get("CI", "").lower() not in ("", "0", "false")
