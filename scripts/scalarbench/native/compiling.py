"""Runs the compiler and the linker on files in memory, through the cache."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from scalarbench import paths
from scalarbench.errors import Failure
from scalarbench.native import cache, flags, process
from scalarbench.native.toolchain import HEADER_VARIABLES, Setting

COMPILE_SECONDS = 600
CPP_SUFFIXES = (".cc", ".cpp")
_SOURCE = re.compile(r"[^/]+\.(c|s|S|cc|cpp)")
# Where a library that a user has built goes, ahead of the system's.
_LOCAL_HEADERS, _LOCAL_LIBRARIES = "/usr/local/include", "/usr/local/lib"
# The compiler's list of what it read leaves out what the assembler did.
# The name is empty where it is not written out, as when an assembler's macro makes it.
_ASSEMBLER_READS = re.compile(rb'(?i)\.(?:include|incbin)\b(?:\s*(\\?")([^"\\\n\0]+)\1)?')
_ADJACENT_STRINGS = re.compile(rb'(?<!\\)"\s*"')
# Lines that only say that something else went wrong, or where.
_NO_CAUSE = re.compile(
    r"collect2|linker command failed|\b(warning|note|NOTE):|: in function|Assembler messages"
    r"|^In file included|^\s|: In function"
)


class BuildFailure(Failure):
    """The compiler or the linker refused."""


@dataclass(frozen=True)
class Unit:
    """A cached folder: the sources, an object for each top-level one, and the warnings."""

    folder: Path

    @property
    def objects(self) -> list[Path]:
        return sorted(self.folder.glob("*.o"))

    @property
    def messages(self) -> str:
        """The compiler's warnings."""
        return (self.folder / ".messages").read_text(errors="replace")


def compile_files(
    files: dict[str, bytes], setting: Setting, flags: Sequence[str] = (), as_cpp: bool = False
) -> Unit:
    """Compile the top-level C, C++ and assembly among `files`. Raises Failure.

    With `as_cpp`, the .c files are C++ too.
    """
    command = [setting.cc, "-I.", *setting.compiling, *flags]
    contents = [part for name in sorted(files) for part in (os.fsencode(name), files[name])]
    key = [repr([setting.identity, command, as_cpp]).encode(), *contents]
    return Unit(cache.entry(key, lambda folder: _compile(files, command, as_cpp, folder)))


def link(units: Sequence[Unit], setting: Setting, libraries: Sequence[str] = ()) -> Path:
    """The executable made of these units. Raises Failure."""
    objects = [str(o) for unit in units for o in unit.objects]
    command = [setting.cc, *setting.compiling, *objects, *libraries, *setting.linking]

    def make(folder: Path) -> cache.Inputs:
        trace = _run([*command, "-o", "program", "-Wl,--trace,--trace"], folder, "link").stdout
        searched = [*flags.folders(command), *_listed("LIBRARY_PATH"), _LOCAL_LIBRARIES]
        return cache.Inputs([*_traced(trace), *flags.files(command), *searched])

    return cache.entry([repr([setting.identity, command]).encode()], make) / "program"


def archive(unit: Unit) -> Path:
    """The unit's objects as a library, of which a linker takes only those that it needs."""
    command = ["ar", "crs", "objects.a", *map(str, unit.objects)]

    def make(folder: Path) -> cache.Inputs:
        _run(command, folder, "link")
        return cache.Inputs(flags.files(command))

    return cache.entry([repr(command).encode()], make) / "objects.a"


def driver(setting: Setting, *names: str) -> Unit:
    """Those files of drivers/, compiled with all its headers at hand."""
    chosen = [*paths.DRIVERS.glob("*.h"), *(paths.DRIVERS / name for name in names)]
    return compile_files({path.name: path.read_bytes() for path in chosen}, setting)


def _compile(
    files: Mapping[str, bytes], command: list[str], as_cpp: bool, folder: Path
) -> cache.Inputs:
    sources = [name for name in sorted(files) if _SOURCE.fullmatch(name)]
    if not sources:
        raise BuildFailure("does not compile: there is no .c, .cc, .cpp, .s or .S file")
    # In do-part, a new object takes the place of one that came with the directory.
    replaced = {f"{Path(source).stem}.o" for source in sources}
    for name in files.keys() - replaced:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(files[name])
    read, messages, probes = flags.files(command), [], []
    for source in sources:
        language = ["-xc++"] if as_cpp and source.endswith(".c") else []
        whole, listing = [*command, *language, f"./{source}"], []
        if not source.endswith(".s"):
            listing = ["-MD", "-MF", f"./{source}.o.d"]
            probes.append([*whole, "-E"])
        done = _run([*whole, *listing, "-c", "-o", f"./{source}.o"], folder, "compile")
        messages.append(done.stderr)
    (folder / ".messages").write_bytes(b"".join(messages))
    read += dependencies(folder)
    searched = [*flags.folders(command), *_listed(*HEADER_VARIABLES)]
    is_open = searched or any(not path.startswith(cache.SYSTEM) for path in read)
    if not is_open and not looks_further(files.values()):
        return cache.Inputs([*read, *local_folders()])
    # Only the preprocessor knows where it would look now.
    texts = [_run(probe, folder, "compile").stdout for probe in probes]
    texts += [files[source] for source in sources if source.endswith(".s")]
    assembled, complete = _assembler_reads(texts, ["", *searched], folder)
    return cache.Inputs([*read, *assembled], probes, complete)


def dependencies(folder: Path) -> Iterator[str]:
    """What the compilers' lists there say that they read outside the folder."""
    for listing in folder.rglob("*.o.d"):
        for word in re.findall(r"(?:\\.|[^\s\\])+", os.fsdecode(listing.read_bytes())):
            if word.startswith(("/", "../")):
                yield re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)


def looks_further(texts: Iterable[bytes]) -> bool:
    """Whether these sources may depend on a file that `dependencies` leaves out."""
    return any(b"__has_include" in text or _assembler_names(text) for text in texts)


def local_folders() -> list[str]:
    """Those in which a new header would hide the system's."""
    return [_LOCAL_HEADERS, *(folder for folder, _, _ in os.walk(_LOCAL_HEADERS))]


def _assembler_names(text: bytes) -> list[bytes]:
    return [name for _, name in _ASSEMBLER_READS.findall(_ADJACENT_STRINGS.sub(b"", text))]


def _assembler_reads(
    texts: list[bytes], searched: list[str], folder: Path
) -> tuple[set[str], bool]:
    """Each place where it may look for a file, and whether it is certain that those are all."""
    found: set[str] = set()
    complete = True
    while texts:
        for name in _assembler_names(texts.pop()):
            complete &= bool(name)
            more = {os.path.join(each, os.fsdecode(name)) for each in searched if name} - found
            found |= more
            texts += [(folder / path).read_bytes() for path in more if (folder / path).is_file()]
    return found, complete


def _traced(trace: bytes) -> set[str]:
    """The files that a linker names. Each puts an archive or its member in brackets its own way."""
    lines = os.fsdecode(trace).splitlines()
    names = {name for line in lines for name in (line, *re.split(r"[()]", line))}
    return {name for name in names if os.path.isabs(name) and os.path.isfile(name)}


def _listed(*variables: str) -> list[str]:
    values = (os.environ.get(name, "") for name in variables)
    return [folder for value in values for folder in value.split(os.pathsep) if folder]


def _run(command: list[str], folder: Path, verb: str) -> process.Done:
    try:
        done = process.run(command, COMPILE_SECONDS, cwd=folder, environment={"LC_ALL": "C"})
    except process.Hung as error:
        raise BuildFailure(f"does not {verb} within {COMPILE_SECONDS} s") from error
    if done.status:
        cache.require_room(done.stderr)
        cause = _cause(done.stderr.decode(errors="replace")) or f"exit status {done.status}"
        raise BuildFailure(f"does not {verb}: {cause}")
    return done


def _cause(messages: str) -> str:
    """The first real complaint, without the paths of the cache and of the linker."""
    lines = messages.splitlines()
    complaints = [line for line in lines if line and not _NO_CAUSE.search(line)]
    errors = [line for line in complaints if re.search(r"[Ee]rror:", line)]
    cause = next(iter(errors + complaints + lines), "")
    cause = re.sub(rf"{re.escape(str(paths.cache()))}/[^/]+/unit/", "", cause)
    return re.sub(r"^\S*\bld(\.\w+)?: |(\S+\.o:|(?<![^\s(]))\./", "", cause)[:500]
