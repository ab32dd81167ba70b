"""Builds a directory as SUPERCOP would, and links it with a driver."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scalarbench import paths
from scalarbench.errors import Failure, UserError
from scalarbench.native import binutils, compiling, flags, offered
from scalarbench.native.catalog import Implementation
from scalarbench.native.compiling import (
    BuildFailure,
    Unit,
    compile_files,
    driver,
    link,
)
from scalarbench.native.identify import DH
from scalarbench.native.toolchain import Setting
from scalarbench.operations import BATCH_ENTRY_POINTS, Operation

SCALARMULT_DRIVER = ("scalarmult.c", "checksum.c", "timing.c")
DH_DRIVER = ("dh.c", "timing.c")
# The folder of a unit that holds our stand-ins for SUPERCOP's headers.
_STANDINS = ".standins"
_MISSING_HEADER = re.compile(r"fatal error: '?([^\s':]+)(?:: No such file|' file not found)")


@dataclass(frozen=True)
class Linked:
    path: Path
    # What its author should know, though it does link.
    remark: str = ""


def namespace(implementation: Implementation) -> str:
    """The prefix that SUPERCOP gives the directory's global symbols."""
    security = "constbranchindex" if implementation.constant_time else "timingleaks"
    operation = implementation.operation
    name = implementation.name.removeprefix(f"{operation}/")
    return re.sub(r"[^A-Za-z0-9]", "_", f"{operation}/{name}/{security}")


def batch_symbols(implementation: Implementation) -> dict[Operation, str]:
    """For each single operation, the symbol that the directory has if it does them in batches."""
    prefix = namespace(implementation)
    return {single: f"{prefix}_{name}" for single, name in BATCH_ENTRY_POINTS.items()}


def library(implementation: Implementation, setting: Setting) -> Unit:
    """The objects of the directory's own sources, and no others."""
    files = _files(implementation)
    options = _options(implementation)
    setting = setting if implementation.kind == "foreign" else setting.lean
    try:
        if any(name.endswith(compiling.CPP_SUFFIXES) and "/" not in name for name in files):
            return _with_cpp(files, setting, options)
        return compile_files(files, setting, options)
    except BuildFailure as failure:
        missing = _MISSING_HEADER.search(str(failure))
        advice = offered.advice(implementation.path, missing[1]) if missing else ""
        if "cc1plus" in str(failure):
            advice = "install g++"
        if advice and implementation.kind == "foreign":
            raise BuildFailure(f"{failure}; {advice}") from failure
        raise


def adapters(implementation: Implementation, own: Unit, setting: Setting) -> list[Unit]:
    """What stands between a driver and the directory: its names, and SUPERCOP's functions."""
    names = ["dh_subject.c", "dh_subject.h"] if implementation.operation == DH else ["subject.c"]
    files = {name: (paths.DRIVERS / name).read_bytes() for name in (*names, "subject.h")}
    files |= _generated(implementation)
    if implementation.kind != "foreign":
        return [compile_files(files, setting)]
    # Its api.h may include any of its headers.
    options = [f"-I{own.folder}", *_options(implementation, own.folder)]
    standins = {path.name: path.read_bytes() for path in offered.STANDINS.iterdir()}
    return [compile_files(files, setting, options), compile_files(standins, setting)]


def libraries(implementation: Implementation) -> list[str]:
    """What the linker needs after the directory's objects."""
    declared = flags.anchored(implementation.variant.get("libraries", ()), implementation.path)
    if implementation.kind != "foreign":
        return declared
    files = _sources(implementation)
    runtime = ["-lstdc++"] if any(name.endswith(compiling.CPP_SUFFIXES) for name in files) else []
    wanted = offered.includes(files)
    return [*declared, *offered.libraries(implementation.path, wanted), *runtime]


def linked(
    implementation: Implementation,
    units: Sequence[Unit],
    setting: Setting,
    options: Sequence[str] = (),
) -> Linked:
    """`units` with the directory's libraries. If its own objects are among them, they come last."""
    try:
        return Linked(link(units, setting, [*options, *libraries(implementation)]))
    except BuildFailure as failure:
        if implementation.kind != "foreign":
            raise
        complaint = str(failure).removeprefix("does not link: ")
    try:
        path = archived(implementation, units, setting, options)
    except BuildFailure as failure:
        raise BuildFailure(f"{failure}{_link_advice(implementation, str(failure))}") from failure
    return Linked(path, f"links only without the files that nothing uses: {complaint}")


def archived(
    implementation: Implementation, units: Sequence[Unit], setting: Setting, options: Sequence[str]
) -> Path:
    """As do-part links: the last unit is a library, which hides a file that nothing uses."""
    defined = binutils.symbols(*units[-1].objects)
    kept = [f"-Wl,-u,{name}" for name in batch_symbols(implementation).values() if name in defined]
    own = str(compiling.archive(units[-1]))
    return link(units[:-1], setting, [*kept, own, *options, *libraries(implementation)])


def executable(
    implementation: Implementation, setting: Setting, main: Sequence[str] = SCALARMULT_DRIVER
) -> Linked:
    """The directory linked with the driver `main`, which reaches it through subject.h."""
    if implementation.operation == DH and main == SCALARMULT_DRIVER:
        main = DH_DRIVER
    own = library(implementation, setting)
    units = [driver(setting, *main), *adapters(implementation, own, setting), own]
    return linked(implementation, units, setting)


def program(
    implementation: Implementation, setting: Setting, main: Sequence[str] = SCALARMULT_DRIVER
) -> Path:
    """The path of `executable`."""
    return executable(implementation, setting, main).path


def _sources(implementation: Implementation) -> dict[str, bytes]:
    try:
        files = implementation.files()
    except (OSError, UserError) as error:
        raise Failure(f"cannot be read: {error}") from error
    files.pop("variant.toml", None)
    return files


def _files(implementation: Implementation) -> dict[str, bytes]:
    """All that is in the folder where the directory is compiled."""
    files = _sources(implementation)
    supplied = {"crypto_asm_hidden.h": b"#define ASM_HIDDEN .hidden\n"}
    if implementation.kind == "foreign":
        standins = offered.standins(offered.includes(files))
        supplied |= {f"{_STANDINS}/{name}": data for name, data in standins.items()}
        # A tree's own would give it C++ linkage in C++.
        supplied["crypto_declassify.h"] = standins["crypto_declassify.h"]
    return supplied | files | _generated(implementation)


def _generated(implementation: Implementation) -> dict[str, bytes]:
    api = _sources(implementation)["api.h"]
    primitive = implementation.primitive.name
    return offered.generated(implementation.operation, primitive, namespace(implementation), api)


def _options(implementation: Implementation, folder: Path = Path()) -> list[str]:
    """do-part's macros and folders of headers. `folder` is where `_files` are."""
    prefix = namespace(implementation)
    options = ["-DSUPERCOP", "-DCRYPTO_ALIGN(n)=__attribute__((aligned(n)))"]
    for lead in ("", "_"):
        options.append(f"-D{lead}CRYPTO_NAMESPACETOP={lead}{prefix}")
        for macro in ("CRYPTO_NAMESPACE", "CRYPTO_SHARED_NAMESPACE"):
            options.append(f"-D{lead}{macro}(name)={lead}{prefix}_##name")
    if implementation.kind == "foreign":
        tree = offered.tree_headers(implementation.path, implementation.constant_time)
        options += [f"-I{each}" for each in (*tree, folder / _STANDINS)]
    return options + (implementation.installed.compiling if implementation.installed else [])


def _with_cpp(files: dict[str, bytes], setting: Setting, options: Sequence[str]) -> Unit:
    """Beside C++, do-part compiles .c files as C++ too. They stay C here, if that fits the rest."""
    try:
        unit = compile_files(files, setting, options)
    except BuildFailure:
        return compile_files(files, setting, options, as_cpp=True)
    defined, used = binutils.symbols(*unit.objects), binutils.undefined(*unit.objects)
    if used & set(map(_unmangled, defined)) or set(map(_unmangled, used)) & set(defined):
        return compile_files(files, setting, options, as_cpp=True)
    return unit


def _unmangled(symbol: str) -> str:
    """The C name of a C++ function outside any class or namespace."""
    found = re.match(r"_Z(\d+)(.*)", symbol)
    return found[2][: int(found[1])] if found else symbol


def _link_advice(implementation: Implementation, complaint: str) -> str:
    if not re.search("undefined|cannot find", complaint):
        return ""
    unbuilt = offered.unbuilt(implementation.path, offered.includes(_sources(implementation)))
    return f"; {offered.advice(implementation.path, unbuilt)}" if unbuilt else ""
