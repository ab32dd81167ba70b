"""Compilers and their flags."""

import functools
import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scalarbench import schema
from scalarbench.errors import UserError
from scalarbench.native import cache, cpu, flags

NATIVE = "-march=native"
LEVELS = ("-O3", "-Os", "-O2", "-O")
# What SUPERCOP's okcompilers/c gives every compiler besides the target and the level.
FIXED = ("-fwrapv", "-fPIC", "-fPIE", "-gdwarf-4", "-Wall")
HEADER_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
# The environment's variables that change what a compiler reads or writes.
_VARIABLES = (
    *HEADER_VARIABLES,
    *("LIBRARY_PATH", "LD_RUN_PATH"),
    *("COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS"),
)


@dataclass(frozen=True)
class Setting:
    """A compiler with its flags. `libraries` go to the linker alone."""

    cc: str
    flags: tuple[str, ...]
    libraries: tuple[str, ...] = ()

    @property
    def command(self) -> list[str]:
        """Builds run in a folder of their own, so its paths are absolute."""
        return [self.cc, *FIXED, *flags.anchored(self.flags, Path.cwd())]

    @property
    def lean(self) -> "Setting":
        """For our own code: the same machine code and line numbers, in a third less time.

        It describes no variables, so the linker could not say where a user's clashing one is.
        """
        return Setting(self.cc, ("-g1", *self.flags), self.libraries)

    @property
    def compiling(self) -> list[str]:
        """The words of `command` that a compiler takes, without its name."""
        return flags.split(self.command[1:])[0]

    @property
    def linking(self) -> list[str]:
        """The others and `libraries`, which follow the objects."""
        return [*flags.split(self.command[1:])[1], *self.libraries]

    @property
    def label(self) -> str:
        return f"{self.cc} {shlex.join(self.flags)}".strip()

    @property
    def version(self) -> str:
        return _output((self.cc, "--version")).partition("\n")[0]

    @property
    def identity(self) -> str:
        """All that decides the machine code, with what -march=native means on this CPU."""
        macros = _output((self.cc, *self.compiling, "-E", "-dM", "-x", "c", "/dev/null"))
        variables = [f"{name}={os.environ.get(name)}" for name in _VARIABLES]
        tools = [f"{tool} {cache.stamp(tool)}" for tool in self._tools]
        options = [self.label, *self.libraries, self.version]
        return "\n".join([*options, *variables, *tools, *sorted(macros.splitlines())])

    @property
    def _tools(self) -> list[str]:
        """The programs that it runs. A new release of one may keep the version's first line."""
        choices = [word for word in self.compiling if word.startswith(("-B/", "-fuse-ld="))]
        linkers = [f"ld.{word[9:]}" for word in choices if word.startswith("-fuse-ld=")]
        names = ("cc1", "cc1plus", "as", "ld", *linkers)
        found = (_output((self.cc, *choices, f"-print-prog-name={name}")).strip() for name in names)
        return [_which(tool, os.environ.get("PATH")) for tool in (self.cc, *found)]


def finds(cc: str, library: str) -> bool:
    """Whether the linker of `cc` would find a file of that name."""
    return os.path.isabs(_output((cc, f"-print-file-name={library}")).strip())


def compilers(names: Sequence[str] = ()) -> list[str]:
    """The named compilers, or by default whichever of gcc and clang are installed."""
    if names:
        return list(dict.fromkeys(map(_program, names)))
    if found := [cc for cc in ("gcc", "clang") if shutil.which(cc) and _works(cc)]:
        return found
    raise UserError("neither gcc nor clang is installed and works; name a compiler with --cc")


def _works(cc: str) -> bool:
    try:
        return bool(native(cc).identity)
    except UserError as error:
        schema.warn(f"{cc} is left out: {error.message}")
        return False


def _program(command: str) -> str:
    """One word that runs it. A command such as "ccache gcc" becomes a script of that name."""
    words = [command] if shutil.which(command) else command.split()
    if not words or not shutil.which(words[0]):
        raise UserError(f"compiler {command!r} not found")
    # Builds run in a folder of their own, where a relative path would not resolve.
    words = [os.path.abspath(w) if os.sep in w and os.path.exists(w) else w for w in words]
    if len(words) == 1:
        return words[0]
    name = " ".join(words).replace(os.sep, "_")

    def make(folder: Path) -> cache.Inputs:
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (folder / name).chmod(0o755)
        return cache.Inputs()

    os.environ["PATH"] += (
        f"{os.pathsep}{cache.entry([b'compiler', *map(os.fsencode, words)], make)}"
    )
    return name


def native(cc: str, level: str = "-O3") -> Setting:
    """SUPERCOP's flags at one optimization level."""
    if "clang" not in Setting(cc, ()).version:
        return Setting(cc, (NATIVE, "-mtune=native", level))
    return Setting(cc, ("-mcpu=native" if cpu.abi() == "aarch64" else NATIVE, level))


def limited(cc: str, features: Sequence[str], level: str = "-O3") -> Setting:
    """A setting that lets the compiler use the baseline instructions and `features` alone."""
    return Setting(cc, (*(f"-m{feature}" for feature in features), level))


def settings(
    names: Sequence[str] = (), cflags: Sequence[str] = (), all_flags: bool = False
) -> list[Setting]:
    """What --cc, --cflags and --all-flags ask for."""
    chosen = []
    for cc in compilers(names):
        if all_flags or not cflags:
            chosen += [native(cc, level) for level in (LEVELS if all_flags else LEVELS[:1])]
        try:
            chosen += [Setting(cc, tuple(shlex.split(text))) for text in cflags]
        except ValueError as error:
            raise UserError(f"--cflags: {error}") from error
    for setting in chosen:
        _ = setting.identity
    return list(dict.fromkeys(chosen))


@functools.cache
def _which(tool: str, path: str | None) -> str:
    return shutil.which(tool, path=path) or tool


@functools.cache
def _output(command: tuple[str, ...]) -> str:
    done = subprocess.run(command, capture_output=True, errors="replace", stdin=subprocess.DEVNULL)
    if done.returncode:
        reason = done.stderr.strip().partition("\n")[0]
        raise UserError(f"{command[0]} does not work with these flags: {reason}")
    return done.stdout
