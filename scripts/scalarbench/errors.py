"""The two kinds of error: the user's request is wrong, or a program under test is."""

import click


class UserError(click.ClickException):
    """Ends the command with a one-line message and exit status 2."""

    exit_code = 2


class Failure(Exception):
    """One subject did not compile, crashed, hung or answered wrongly. The others go on."""
