"""What SUPERCOP offers a directory: generated headers, and a tree's headers and libraries.

Where there is no tree, or it lacks them, standins/ has small versions of the common ones.
"""

import os
import platform
import re
from collections.abc import Mapping
from pathlib import Path

from scalarbench.native import cpu, toolchain

STANDINS = Path(__file__).with_name("standins")
# Names a tree, as --supercop does.
TREE_VARIABLE = "SCALARBENCH_SUPERCOP"
# By operation: the parameters of each function, and the sizes.
_INTERFACES = {
    "crypto_scalarmult": ({"": 2, "_base": 1}, ("_BYTES", "_SCALARBYTES")),
    "crypto_dh": ({"": 2, "_keypair": 0}, ("_BYTES", "_SECRETKEYBYTES", "_PUBLICKEYBYTES")),
}
# In the order in which do-part links them.
_ARCHIVES = (
    "supercop",
    "cryptopp",
    "s2nbignum",
    "keccak",
    "ntl",
    "gmpxx",
    "gmp",
    "kernelrandombytes",
)
# From the start of a header's name: the part of a tree that provides it, its libraries, and the
# distribution's package that will do as well.
_PARTS = {
    "s2n-bignum": ("s2n-bignum", (), ""),
    "libkeccak.a.headers/": ("keccak", (), ""),
    "gmp-impl.h": ("gmp", ("gmp",), "libgmp-dev"),
    "cryptopp/": ("cryptopp", ("cryptopp",), "libcrypto++-dev"),
    "NTL/": ("ntl", ("ntl", "gmp"), "libntl-dev"),
    "gmpxx.h": ("gmp", ("gmpxx", "gmp"), "libgmp-dev"),
    "gmp.h": ("gmp", ("gmp",), "libgmp-dev"),
    "openssl/": ("", ("crypto",), "libssl-dev"),
}
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.MULTILINE)
_CRYPTOINT = """\
#pragma once
#include <inttypes.h>
typedef {type}_t crypto_{type};
typedef int{bits}_t crypto_{type}_signed;
typedef uint{bits}_t crypto_{type}_unsigned;
#define CRYPTOINT_TYPE {type}_t
#define CRYPTOINT_UNSIGNED uint{bits}_t
#define CRYPTOINT_BITS {bits}
#define CRYPTOINT_IS_SIGNED {signed:d}
#define CRYPTOINT_NAME(suffix) crypto_{type}##suffix
#include "cryptoint.h"
"""
_VERIFY = """\
#pragma once
#include "crypto_int16.h"
#define crypto_verify_{n}_BYTES {n}
static inline int crypto_verify_{n}(const unsigned char *x, const unsigned char *y) {{
  int16_t difference = 0;
  for (int i = 0; i < {n}; i++) difference |= x[i] ^ y[i];
  return crypto_int16_nonzero_mask(difference);
}}
"""


def generated(operation: str, primitive: str, prefix: str, api: bytes) -> dict[str, bytes]:
    """The headers that do-part writes for a directory whose symbols start with `prefix`."""
    functions, sizes = _INTERFACES[operation]
    long = re.sub(r"\W", "_", f"{operation}_{primitive}", flags=re.ASCII)
    prototypes = []
    for suffix, inputs in functions.items():
        rest = ["const unsigned char *"] * inputs or ["unsigned char *"]
        prototypes.append(f"extern int {prefix}{suffix}(unsigned char *, {', '.join(rest)});")
    lines = [
        *("", "#ifdef __cplusplus", 'extern "C" {', "#endif"),
        *prototypes,
        *("#ifdef __cplusplus", "}", "#endif"),
        *(f"#ifndef {prefix}_VERSION", f'#define {prefix}_VERSION "-"', "#endif"),
        f'#define {prefix}_IMPLEMENTATION "{prefix}"',
        f'#define {operation}_PRIMITIVE "{long.removeprefix(f"{operation}_")}"',
        *(
            f"#define {name}{suffix} {prefix}{suffix}"
            for name in (operation, long)
            for suffix in (*functions, *sizes, "_VERSION", "_IMPLEMENTATION")
        ),
    ]
    renamed = re.sub(rb"\bCRYPTO_", f"{prefix}_".encode(), api.removeprefix(b"\xef\xbb\xbf"))
    return {
        f"{operation}.h": f'#include "{long}.h"\n'.encode(),
        f"{long}.h": b"#pragma once\n" + renamed + "\n".join(["", *lines, ""]).encode(),
    }


def includes(files: Mapping[str, bytes]) -> set[str]:
    """Every header that the files name, under any condition."""
    found = (name for data in files.values() for name in _INCLUDE.findall(data))
    return {name.decode(errors="replace") for name in found}


def standins(wanted: set[str]) -> dict[str, bytes]:
    """Our versions of SUPERCOP's headers, by name. `wanted` gives the sizes for crypto_verify."""
    texts = {path.name: path.read_text() for path in STANDINS.glob("*.h")}
    for bits in (8, 16, 32, 64):
        for name in (f"int{bits}", f"uint{bits}"):
            texts[f"crypto_{name}.h"] = _CRYPTOINT.format(
                type=name, bits=bits, signed=name[0] == "i"
            )
    for name in wanted:
        if found := re.fullmatch(r"crypto_verify_(\d{1,6})\.h", name):
            texts[name] = _VERIFY.format(n=found[1])
    return {name: text.encode() for name, text in texts.items()}


def is_tree(folder: Path) -> bool:
    return (folder / "do-part").is_file() or (folder / "cryptoint").is_dir()


def tree_of(directory: Path) -> Path | None:
    """The tree that the user has named, or else the one that the directory lies in."""
    if named := os.environ.get(TREE_VARIABLE):
        return Path(named).absolute()
    return next(filter(is_tree, (*directory.parents, *directory.resolve().parents)), None)


def tree_headers(directory: Path, constant_time: bool = False) -> list[Path]:
    """The folders that do-part searches, then those that it fills them from."""
    if not (tree := tree_of(directory)):
        return []
    built, abi = _built(tree) / "include", cpu.abi()
    classes = ["constbranchindex"] if constant_time else ["timingleaks", "constbranchindex"]
    folders = [built, built / "nontimecop" / abi, built / abi, *(built / abi / c for c in classes)]
    return [*folders, tree / "include", tree / "cryptoint"]


def libraries(directory: Path, wanted: set[str]) -> list[str]:
    """For the linker: all that the tree has built, and the system's for the other headers."""
    archives = _archives(directory)
    system = [
        f"-l{name}"
        for start, (_, names, _) in _PARTS.items()
        for name in names
        if name not in archives and any(header.startswith(start) for header in wanted)
    ]
    # An include may be under a condition that does not hold, so that the library is not needed.
    installed = [option for option in system if _is_installed(option)]
    return [*map(str, archives.values()), *installed, "-lm"]


def unbuilt(directory: Path, wanted: set[str]) -> str:
    """A header among `wanted` that comes with a tree, though its library has not been built."""
    headers = (name for name in sorted(wanted) if name.startswith("s2n-bignum"))
    return "" if "s2nbignum" in _archives(directory) else next(headers, "")


def advice(directory: Path, header: str) -> str:
    """How to get a header that is missing, or the library behind it; empty if it is unknown."""
    part, _, package = next((v for k, v in _PARTS.items() if header.startswith(k)), ("", (), ""))
    if found := re.fullmatch(r"(crypto_[a-z]+)_([a-z0-9]+)(_publicinputs)?\.h", header):
        part = f"{found[1]} {found[2]}"
    tree = tree_of(directory)
    ways = [f"install {package}"] if package else []
    if part and tree:
        ways.append(f"run `./do-part {part}` in {tree}")
    elif part:
        ways.append(f"name a tree that has run `./do-part {part}` with --supercop DIR")
    elif not tree and not package:
        ways.append("if it is SUPERCOP's, name a tree with --supercop DIR")
    return ", or ".join(ways)


def _is_installed(option: str) -> bool:
    names = (f"lib{option.removeprefix('-l')}{suffix}" for suffix in (".so", ".a"))
    return any(toolchain.finds(toolchain.compilers()[0], name) for name in names)


def _archives(directory: Path) -> dict[str, Path]:
    if not (tree := tree_of(directory)):
        return {}
    built, abi = _built(tree) / "lib", cpu.abi()
    archives = {name: built / abi / f"lib{name}.a" for name in _ARCHIVES}
    archives["cpucycles"] = built / "nontimecop" / abi / "libcpucycles.a"
    return {name: path for name, path in archives.items() if path.is_file()}


def workplace(tree: Path) -> Path:
    """Where do-part builds on this host."""
    return tree / "bench" / re.sub(r"[^a-z0-9]", "", platform.node().partition(".")[0].lower())


def _built(tree: Path) -> Path:
    """This host's folder under bench/, or the only one: a container's name may change."""
    others = [path.parents[1] for path in tree.glob(f"bench/*/lib/{cpu.abi()}")]
    return others[0] if len(others) == 1 else workplace(tree)
