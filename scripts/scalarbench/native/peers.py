"""The libraries that we race: where each is installed, and which adapter of peers/ calls it."""

import functools
import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from scalarbench import paths
from scalarbench.errors import UserError
from scalarbench.native import toolchain
from scalarbench.spec.primitives import Primitive

ADAPTERS = paths.PACKAGE / "peers"
# Lists prefixes, as --peer does.
VARIABLE = "SCALARBENCH_PEERS"
_LIBRARY_FOLDERS = ("lib", "lib64", "lib/*-linux-*")


@dataclass(frozen=True)
class Library:
    name: str
    # As in the linker's -l.
    stem: str
    # A header that no other of these libraries has.
    header: str
    # From a primitive to a folder of peers/.
    adapters: dict[str, str]
    # Where it may keep its headers and its file, besides the usual folders of a prefix.
    header_folders: tuple[str, ...] = ()
    library_folders: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = (".so", ".a")


def _nist(adapter: str) -> dict[str, str]:
    return dict.fromkeys(("nistp256", "nistp384", "nistp521"), adapter)


_XDH = dict.fromkeys(("curve25519", "curve448"), "openssl-xdh")
_BORING = {"curve25519": "boringssl-x25519"} | _nist("libcrypto-nist")
OPENSSL = Library("openssl", "crypto", "openssl/cryptoerr.h", _XDH | _nist("libcrypto-nist"))
LIB25519 = Library("lib25519", "25519", "lib25519.h", {"curve25519": "lib25519"})
LIBSODIUM = Library("libsodium", "sodium", "sodium.h", {"curve25519": "libsodium"})
INTEL = Library(
    "intel",
    "crypto_mb",
    "crypto_mb/x25519.h",
    {"curve25519": "intel-x25519"} | _nist("intel-nist"),
    header_folders=("include/aggregator",),
    library_folders=("lib/intel64",),
    suffixes=(".a",),  # the shared one needs the runtime of Intel's compiler
)
LIBRARIES = (
    OPENSSL,
    LIB25519,
    LIBSODIUM,
    INTEL,
    Library("aws-lc", "crypto", "openssl/is_awslc.h", _BORING),
    Library(
        "boringssl",
        "crypto",
        "openssl/is_boringssl.h",
        _BORING,
        library_folders=("build", "build/crypto"),
    ),
    Library(
        "s2n-bignum",
        "s2nbignum",
        "s2n-bignum.h",
        _nist("s2n-p384-p521") | {"curve25519": "s2n-x25519", "nistp256": "s2n-p256"},
        library_folders=("x86",),  # it has no installation step
    ),
    Library("wolfssl", "wolfssl", "wolfssl/wolfcrypt/curve25519.h", {"curve25519": "wolfssl"}),
)


@dataclass(frozen=True)
class Installed:
    """One copy of a library. Without `headers` and `file`, the compiler searches for it."""

    name: str
    library: Library
    headers: Path | None = None
    file: Path | None = None

    @property
    def is_there(self) -> bool:
        names = (f"lib{self.library.stem}{suffix}" for suffix in self.library.suffixes)
        return bool(self.file) or any(toolchain.finds(toolchain.compilers()[0], n) for n in names)

    @property
    def compiling(self) -> list[str]:
        return [f"-I{self.headers}"] if self.headers else []

    @property
    def linking(self) -> list[str]:
        if not self.file:
            return [f"-l{self.library.stem}"]
        # An old-style rpath outranks LD_LIBRARY_PATH, where another libcrypto may be.
        rpath = ["-Wl,--disable-new-dtags", "-Xlinker", f"-rpath={self.file.parent}"]
        return [str(self.file), *rpath, "-pthread", "-ldl"]

    def supplied(self, primitive: Primitive) -> dict[str, bytes]:
        """What an adapter is compiled with: the headers that they share, and its api.h."""
        base = "".join(f"\\x{byte:02x}" for byte in primitive.base)
        macros = {
            "CRYPTO_BYTES": primitive.point_bytes,
            "CRYPTO_SCALARBYTES": primitive.scalar_bytes,
            "SCALAR_BITS": primitive.scalar_bits,
            "BASE_POINT": f'"{base}"',
            "LIBRARY_DIGEST": f'"{_digest(self.file) if self.file else "unknown"}"',
        }
        api = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        return {h.name: h.read_bytes() for h in ADAPTERS.glob("*.h")} | {"api.h": api.encode()}


def installed() -> list[Installed]:
    """The system's libraries, whether or not they are there; then those under the prefixes."""
    found = {each.name: Installed(each.name, each) for each in (OPENSSL, LIB25519, LIBSODIUM)}
    found[INTEL.name] = _from_pypi() or Installed(INTEL.name, INTEL)
    for prefix in dict.fromkeys(filter(None, os.environ.get(VARIABLE, "").split(os.pathsep))):
        for each in under(Path(prefix)):
            name = each.name
            while name in found:
                name += "+"
            found[name] = Installed(name, each.library, each.headers, each.file)
    return list(found.values())


def under(prefix: Path) -> list[Installed]:
    """Raises UserError if there is none. The prefix's last component goes into their names."""
    prefix = Path(os.path.abspath(prefix))
    if not prefix.is_dir():
        raise UserError(f"the prefix {prefix} is not a folder")
    found = []
    for library in LIBRARIES:
        name = prefix.name.lower()
        name = name if name.startswith(library.name) else f"{library.name}-{name or 'root'}"
        if each := _find(name, library, prefix):
            found.append(each)
    if not found:
        known = ", ".join(library.name for library in LIBRARIES)
        raise UserError(
            f"no library that we know is under {prefix}, with its headers in include/ and its"
            f" .so or .a in lib/. We know {known}"
        )
    return found


def _find(name: str, library: Library, prefix: Path) -> Installed | None:
    folders = (prefix / folder for folder in ("include", *library.header_folders))
    headers = next((folder for folder in folders if (folder / library.header).is_file()), None)
    file = next(_files(library, prefix), None)
    return Installed(name, library, headers, file) if headers and file else None


def _files(library: Library, prefix: Path) -> Iterator[Path]:
    for suffix in library.suffixes:
        for folder in (*_LIBRARY_FOLDERS, *library.library_folders):
            yield from filter(Path.is_file, prefix.glob(f"{folder}/lib{library.stem}{suffix}"))


def _from_pypi() -> Installed | None:
    """Intel's library, where pip has put it for the extra `peers`."""
    for package in metadata.distributions(name="ipp-crypto-static"):
        for file in package.files or ():
            if file.name == f"lib{INTEL.stem}.a":
                return _find(INTEL.name, INTEL, Path(str(file.locate())).resolve().parents[1])
    return None


def _digest(file: Path) -> str:
    status = file.stat()
    return _hashed(file, status.st_size, status.st_mtime_ns)


@functools.cache
def _hashed(file: Path, *_: int) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:10]
