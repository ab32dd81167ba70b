"""Where a run comes from: the time, the machine, the compilers and the commit."""

import datetime
import hmac
import platform
import subprocess
import uuid
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Literal

from scalarbench import paths
from scalarbench.files import write_atomically
from scalarbench.native import cpu
from scalarbench.native.toolchain import Setting
from scalarbench.runfile import Entry, Run

MACHINE_ID = Path("/etc/machine-id")


def new_run(
    source: Literal["bench", "check"], settings: Sequence[Setting], entries: Sequence[Entry]
) -> Run:
    now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    versions = {setting.label: setting.version for setting in settings}
    machine = platform.node(), cpu.name(), cpu.abi()
    return Run(
        source, now, *machine, None, _commit(), versions, machine=_machine(), entries=list(entries)
    )


def _machine() -> str:
    """A digest of the system's machine ID, which its manual asks programs not to show as it is.

    A container often has none. It then gets a random one, kept with the user's state.
    """
    known = MACHINE_ID.read_bytes().strip() if MACHINE_ID.is_file() else b""
    if not known:
        kept = paths.state() / "machine-id"
        try:
            if not kept.is_file():
                write_atomically(kept, uuid.uuid4().hex.encode())
            known = kept.read_bytes()
        except OSError:
            known = uuid.uuid4().bytes
    return hmac.digest(known, b"scalarbench", "sha256").hex()[:8]


def _commit() -> str:
    """The checkout's commit, marked if the code differs from it; else the package's version."""
    if paths.INSTALLED or not (paths.ROOT / ".git").exists():
        return f"scalarbench {metadata.version('scalarbench')}"

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(paths.ROOT), *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    changed = git("status", "--porcelain", "--", "crypto_scalarmult", "lib", "scripts")
    return (git("rev-parse", "--short=12", "HEAD") or "unknown") + ("-dirty" if changed else "")
