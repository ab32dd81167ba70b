"""Takes samples with Linux's `perf`, in user mode only, on a timer."""

import collections
import re
import shutil
import tempfile
from collections.abc import Sequence

from scalarbench.native import process
from scalarbench.native.program import time_limit

SAMPLES_A_SECOND = 4000
LONGEST_SECONDS = 30


class Unavailable(Exception):
    """There are no samples, for this reason."""


def sample(command: Sequence[str]) -> collections.Counter[int]:
    """Samples by their address in the program. Those in shared libraries are at 0."""
    if not shutil.which("perf"):
        raise Unavailable("perf is not installed; it is in the package linux-perf, or linux-tools")
    with tempfile.TemporaryDirectory() as scratch:
        data = f"{scratch}/perf.data"
        options = ["--no-buildid-cache", "-e", "cpu-clock:u", "-F", str(SAMPLES_A_SECOND)]
        _run("record", *options, "-o", data, "--", *command)
        output = _run("script", "-i", data, "-F", "ip,dso")
    if not (found := re.findall(r"^\s*([0-9a-f]+) \((.*)\)$", output, re.MULTILINE)):
        raise Unavailable("perf took no samples; try a larger --seconds")
    return collections.Counter(int(at, 16) if file == command[0] else 0 for at, file in found)


def _run(*arguments: str) -> str:
    limit = time_limit() + LONGEST_SECONDS
    done = process.run(["perf", *arguments], limit, environment={"LC_ALL": "C"})
    stdout, stderr = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    if done.status:
        lines = [line for line in stderr.splitlines() if line.strip() not in ("", "Error:")]
        cause = next(iter(lines), f"exit status {done.status}")
        if "perf_event_paranoid" in stderr:
            cause += " (it needs sysctl kernel.perf_event_paranoid=2 or less)"
        raise Unavailable(f"perf does not work here: {cause}")
    return stdout
