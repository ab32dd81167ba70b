"""libscalarmult as a subject: built by its own CMake files, and called through adapter/."""

import dataclasses
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scalarbench import paths
from scalarbench.native import cache, compiling, process
from scalarbench.native.catalog import Implementation
from scalarbench.native.compiling import COMPILE_SECONDS, BuildFailure
from scalarbench.native.toolchain import HEADER_VARIABLES, Setting
from scalarbench.spec.primitives import PRIMITIVES, Primitive

SOURCE = paths.ROOT / "lib"
ADAPTER = Path(__file__).with_name("adapter")
NAME = "libscalarmult"
# What lib/cmake/flags.cmake sets.
OPTIMIZATION = "-O3"
# The library as it comes, whatever the user's shell sets for other builds.
_ENVIRONMENT = dict.fromkeys(("CFLAGS", "LDFLAGS", "MAKEFLAGS", "DESTDIR", *HEADER_VARIABLES), "")


@dataclass(frozen=True)
class Curve:
    """A line of lib/curves.cmake."""

    name: str
    primitive: Primitive
    encoding: str
    # By level, lowest first, and then Zen 4's if it has one.
    directories: tuple[str, ...]


def curves() -> list[Curve]:
    found = []
    for line in re.findall(r"(?m)^curve\(([^)]*)\)", (SOURCE / "curves.cmake").read_text()):
        name, primitive, encoding, *rest = line.split()
        more = dict(zip(rest[3::2], rest[4::2], strict=True))
        more.pop("FIELD", "")
        directories = (*rest[:3], *more.values())
        found.append(Curve(name, PRIMITIVES[primitive], encoding, directories))
    return found


def rows() -> list[Implementation]:
    """One for each curve. It cannot be compiled until it has been through `built`."""
    primitives = [curve.primitive for curve in curves()]
    return [Implementation(f"{p.name}/{NAME}", p, ADAPTER, "library") for p in primitives]


def lacks() -> str:
    """Why the library cannot be built here; empty if it can."""
    missing = [tool for tool in ("cmake", "make") if not shutil.which(tool)]
    return f"needs {' and '.join(missing)}" if missing else ""


def built(row: Implementation, setting: Setting) -> Implementation:
    """The row on a library of just its curve. Only the setting's compiler counts, not its flags."""
    [curve] = [curve for curve in curves() if curve.primitive == row.primitive]
    return adapted(curve, install(setting.cc, [curve]))


def install(cc: str, chosen: Sequence[Curve], options: Sequence[str] = ()) -> Path:
    """The prefix of an installed library, in the cache. `options` are CMake's. Raises Failure."""
    configure = [
        *("cmake", "-S", str(SOURCE), "-B", "build", "-G", "Unix Makefiles"),
        *(f"-DCMAKE_C_COMPILER={cc}", "-DCMAKE_INSTALL_LIBDIR=lib", "-DSCALARMULT_PROVIDER=OFF"),
        f"-DSCALARMULT_CURVES={';'.join(curve.name for curve in chosen)}",
        *options,
    ]
    sources = _sources(chosen)

    def make(folder: Path) -> cache.Inputs:
        _run(configure, folder)
        _run(["cmake", "--build", "build", "--parallel", str(len(os.sched_getaffinity(0)))], folder)
        _run(["cmake", "--install", "build", "--prefix", str(folder / "prefix")], folder)
        read = [*compiling.dependencies(folder), *compiling.local_folders(), str(paths.SUITE)]
        shutil.rmtree(folder / "build")
        return cache.Inputs(read, complete=not compiling.looks_further(sources))

    key = [repr([Setting(cc, ()).identity, configure]).encode(), *sources]
    return cache.entry(key, make) / "prefix"


def adapted(curve: Curve, prefix: Path, cap: int | None = None, bare: str = "") -> Implementation:
    """A directory in SUPERCOP's format that calls the installed library, at most at level `cap`.

    A `bare` one keeps the library's encodings, so that each call gets its caller's own buffers and
    count. It has the other public functions too, and only `trace` can use it. `bare` is the
    suffix of the library's file.
    """
    primitive, is_sec1 = curve.primitive, curve.encoding == "sec1"
    choices = [
        f"#define LIBRARY(suffix) scalarmult_{curve.name}##suffix",
        f"#define IS_SEC1 {is_sec1:d}",
        "#define BARE" if bare else f'#include "common/params/{primitive.name}.h"',
        *([] if cap is None else [f"#define CAP {cap}"]),
    ]
    api = f"#define CRYPTO_BYTES {primitive.point_bytes + bool(bare and is_sec1)}\n"
    api += f"#define CRYPTO_SCALARBYTES {primitive.scalar_bytes}\n"
    copied = [*ADAPTER.iterdir(), SOURCE / "src" / "bytes.h", prefix / "include" / "scalarmult.h"]
    files = {path.name: path.read_bytes() for path in copied}
    files |= {"api.h": api.encode(), "choices.h": "\n".join([*choices, ""]).encode()}

    def make(folder: Path) -> cache.Inputs:
        for name, data in files.items():
            (folder / name).write_bytes(data)
        return cache.Inputs()

    [row] = [row for row in rows() if row.primitive == primitive]
    folder = prefix / "lib"
    # The old kind of path goes before LD_LIBRARY_PATH, where another copy may be.
    libraries = [f"{folder / NAME}.{bare or 'a'}", f"-Wl,--disable-new-dtags,-rpath,{folder}"]
    variant = {"libraries": libraries, "features": []}
    return dataclasses.replace(row, path=cache.entry(_flat(files), make), variant=variant)


def _sources(chosen: Sequence[Curve]) -> list[bytes]:
    """All of ours that a build of those curves can read."""
    own = [paths.SUITE / c.primitive.name / name for c in chosen for name in c.directories]
    files = (path for folder in (SOURCE, paths.COMMON, *own) for path in folder.rglob("*"))
    return _flat({str(path): path.read_bytes() for path in files if path.is_file()})


def _flat(files: dict[str, bytes]) -> list[bytes]:
    return [part for name in sorted(files) for part in (os.fsencode(name), files[name])]


def _run(command: list[str], folder: Path) -> None:
    done = process.run(command, COMPILE_SECONDS, cwd=folder, environment=_ENVIRONMENT)
    if done.status:
        error = re.search(rb"CMake Error.*:\s+(.*)|(.*error:.*)", done.stderr)
        cause = error[1] or error[2] if error else done.stderr
        raise BuildFailure(f"does not compile: {process.first_line(cause)}")
