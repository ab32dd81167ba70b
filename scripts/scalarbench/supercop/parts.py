"""The parts that a tree must have built before it can time a directory, and the line that times.

Building them is the tree's own business. We only notice that one is missing, and say which.
"""

import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from scalarbench import paths
from scalarbench.native import offered


@dataclass(frozen=True)
class _Part:
    # As the arguments of do-part.
    name: str
    # What it leaves under bench/HOST, and what a compiler says without it.
    leaves: str
    complaint: str = "(?!)"
    # The start of the headers' names, for a part that only some directories need.
    headers: str = ""


_PARTS = (
    _Part("init", "lib/*/libsupercop.a", r"cannot find .*(libcpucycles|kernelrandombytes)"),
    _Part("crypto_stream chacha20", "security/*/*/crypto_stream_chacha20"),
    _Part("crypto_rng chacha20", "lib/*/knownrandombytes.o", r"(known|fast)randombytes\.o"),
    _Part(
        "s2n-bignum",
        "lib/*/libs2nbignum.a",
        r"undefined ref.*\W(curve25519_x25519(base)?(_byte)?|p256_scalarmul(base)?)(_alt)?\b",
        "s2n-bignum",
    ),
    _Part("gmp", "lib/*/libgmp.a", r"\bgmp(-impl)?\.h\W+(No such|file not)|ref.*\W__gmp", "gmp"),
)


def missing(tree: Path, headers: Iterable[str] = ()) -> list[str]:
    """Those that the tree has not built on this host, for directories that include `headers`."""
    starts = {part.headers for part in _PARTS for name in headers if name.startswith(part.headers)}
    needed = (part for part in _PARTS if not part.headers or part.headers in starts)
    return [part.name for part in needed if not any(offered.workplace(tree).glob(part.leaves))]


def blamed(errors: Sequence[str]) -> str:
    """The part whose absence a compiler's errors show; empty if they are the directory's own."""
    return next((p.name for p in _PARTS for line in errors if re.search(p.complaint, line)), "")


def advice(lacking: Iterable[str]) -> str:
    names = ", ".join(f"`{part.name}`" for part in _PARTS if part.name in lacking)
    return (
        f"The tree is not set up: its do-part has not built {names}. The tree's own"
        " subroutines-do-part lists what a primitive needs first, apart from s2n-bignum and gmp."
    )


def line(tree: Path, primitives: Sequence[str], out: Path) -> str:
    """A shell command that times each OPERATION/PRIMITIVE, imports it, and writes the report.

    do-part empties its data at each call, and its exit status says nothing of its success.
    """
    beside = str(Path(sys.executable).with_name("scalarbench"))
    ours = ["scalarbench"] if shutil.which("scalarbench") == beside else [beside]
    ours = ours if Path(beside).is_file() else [sys.executable, "-m", "scalarbench"]
    place = [] if out == paths.RESULTS else ["--out", str(out.absolute())]
    read = shlex.join([*ours, "import", str(tree.absolute()), *place])
    time = f'(cd {shlex.quote(str(tree.absolute()))} && ./do-part "${{p%/*}}" "${{p#*/}}")'
    return f"for p in {shlex.join(primitives)}; do {time}; {read}; done; {read} --report"
