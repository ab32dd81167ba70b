"""The tarball that a submitter sends to SUPERCOP. See docs/supercop.md."""

import gzip
import io
import tarfile
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from scalarbench import paths
from scalarbench.errors import UserError
from scalarbench.native.catalog import Implementation
from scalarbench.spec.primitives import Primitive
from scalarbench.supercop import tree

# Release 20260330 has these under crypto_scalarmult and crypto_dh. We add only directories to them.
IN_SUPERCOP = ("curve25519", "nistp256")
_DH_CHECKSUMS = Path(__file__).with_name("dh_checksums.toml")
_IMPLEMENTORS = "The scalarbench project (wrapper around crypto_scalarmult/{name})\n"
_API = """\
#define CRYPTO_SECRETKEYBYTES {scalar}
#define CRYPTO_PUBLICKEYBYTES {point}
#define CRYPTO_BYTES {point}
"""
_WRAPPER = """\
/* Key exchange on whichever directory has won crypto_scalarmult/{name}. */
#include "crypto_dh.h"
#include "crypto_scalarmult_{name}.h"
#include "randombytes.h"

int crypto_dh_keypair(unsigned char *public_key, unsigned char *secret_key) {{
  randombytes(secret_key, crypto_dh_SECRETKEYBYTES);
  return crypto_scalarmult_{name}_base(public_key, secret_key);
}}

int crypto_dh(unsigned char *shared, const unsigned char *public_key,
              const unsigned char *secret_key) {{
  return crypto_scalarmult_{name}(shared, secret_key, public_key);
}}
"""


def contents(implementations: Sequence[Implementation]) -> dict[str, bytes]:
    """Every file, by its path from the top of a tree."""
    folders = {f"crypto_scalarmult/{each.name}": each.files() for each in implementations}
    for primitive in dict.fromkeys(each.primitive for each in implementations):
        if primitive.name not in IN_SUPERCOP:
            # do-part keeps the winner for other operations only where it finds `used`.
            own = tree.primitive_files(primitive) | {"used": b""}
            folders[f"crypto_scalarmult/{primitive.name}"] = own
            folders[f"crypto_dh/{primitive.name}"] = _dh_primitive(primitive)
            folders[f"crypto_dh/{primitive.name}/ref"] = wrapper(primitive)
    return {
        f"{folder}/{name}": data
        for folder, files in folders.items()
        for name, data in files.items()
        if name != "variant.toml"
    }


def wrapper(primitive: Primitive) -> dict[str, bytes]:
    """A crypto_dh directory. It claims constant time, and do-part judges what it calls."""
    texts = {
        "api.h": _API.format(scalar=primitive.scalar_bytes, point=primitive.point_bytes),
        "dh.c": _WRAPPER.format(name=primitive.name),
        "implementors": _IMPLEMENTORS.format(name=primitive.name),
        "goal-constbranch": "",
        "goal-constindex": "",
    }
    return {name: text.encode() for name, text in texts.items()}


def _dh_primitive(primitive: Primitive) -> dict[str, bytes]:
    checksums = tomllib.loads(_DH_CHECKSUMS.read_text()).get(primitive.name, {})
    credits = tree.primitive_files(primitive)
    if missing := [name for name in tree.CREDITS if name not in credits]:
        folder = paths.SUITE / primitive.name
        raise UserError(f"SUPERCOP wants a line on each primitive: write {folder / missing[0]}")
    description = b"Diffie-Hellman key exchange, with all of the result as the shared secret. "
    return {
        "description": description + credits["description"],
        "designers": credits["designers"],
        **{name: f"{value}\n".encode() for name, value in checksums.items()},
    }


def tarball(files: Mapping[str, bytes], date: int) -> bytes:
    """It lists files and no folders, so that unpacking leaves a tree's own folders as they are."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(data), date
            tar.addfile(member, io.BytesIO(data))
    return gzip.compress(archive.getvalue(), mtime=0)
