"""A copy of the suite, for commands that change it."""

import shutil

from scalarbench import paths
from support import scalarbench


def copy_to(root):
    """Gives a function that runs the copy's own `scalarbench` there."""
    for part in ("crypto_scalarmult", "scripts/scalarbench", "lib", "results/published"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(paths.ROOT / part, root / part, symlinks=True, ignore=ignore)
    return lambda *arguments: scalarbench(*arguments, cwd=root, PYTHONPATH=str(root / "scripts"))
