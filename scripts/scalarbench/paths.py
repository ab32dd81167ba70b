"""Where the suite's files are, in a checkout and in an installed package."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "data").is_dir()
ROOT = PACKAGE / "data" if INSTALLED else PACKAGE.parents[1]
SUITE = ROOT / "crypto_scalarmult"
COMMON = SUITE / "common"
PUBLISHED = ROOT / "results" / "published"
# Our own runs, in its runs/ folder, and their report.
REFERENCE = ROOT / "results" / "reference"
DRIVERS = PACKAGE / "native" / "drivers"

# The default for --out. Run files go to its runs/ folder.
RESULTS = Path("results") if INSTALLED else ROOT / "results"


def cache() -> Path:
    """The folder of built programs. It can be deleted at any time."""
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("SCALARBENCH_CACHE") or Path(home) / "scalarbench").absolute()


def state() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "scalarbench"
