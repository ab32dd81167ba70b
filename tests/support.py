"""Helpers for the tests."""

import os
import shutil
import subprocess
import sys

import pytest


def need(*tools):
    """Skip the test where a program is missing, but fail it in CI."""
    for tool in tools:
        if not shutil.which(tool):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")


def scalarbench(*arguments, cwd=None, **environment):
    """Run the command as a user would."""
    command = [sys.executable, "-m", "scalarbench", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment
    )
