"""Tiny directories with a fault planted in them."""

import dataclasses
import os
import textwrap
from pathlib import Path

from scalarbench import paths
from scalarbench.checks.deep import matrix
from scalarbench.checks.deep.candidate import Candidate
from scalarbench.native import catalog, toolchain
from scalarbench.spec.primitives import PRIMITIVES

# No scalar multiplication, but it compiles at once, and most checks do not judge the answers.
MIXER = """
static int inner(u8 *q, const u8 *n, const u8 *p) {
  for (int i = 0; i < 32; i++) q[i] = n[i] ^ p[i];
  return 0;
}
static int inner_base(u8 *q, const u8 *n) { return inner(q, n, (u8[32]){9}); }
"""
TEMPLATE = """
#include "crypto_scalarmult.h"
#include <stdint.h>
#include <string.h>
typedef uint8_t u8;
{inner}
{top}
int crypto_scalarmult(u8 *q, const u8 *n, const u8 *p) {{
  {before}
  int result = inner(q, n, p);
  {after}
  return result;
}}
int crypto_scalarmult_base(u8 *q, const u8 *n) {{
  {base}
  return inner_base(q, n);
}}
"""
BATCH = """
int CRYPTO_NAMESPACE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {{
  {batch}
  for (size_t i = 0; i < count; i++) inner(q + 32 * i, n + 32 * i, p + 32 * i);
  return 0;
}}
"""
KEYS = """
int CRYPTO_NAMESPACE(base_batch)(u8 *q, const u8 *n, size_t count) {{
  {keys}
  for (size_t i = 0; i < count; i++) inner_base(q + 32 * i, n + 32 * i);
  return 0;
}}
"""


def plant(tmp_path, *, on=None, features=(), files=None, leaky=False, **code):
    """A directory around one of ours, or else around MIXER. `code` fills the templates' gaps."""
    primitive = PRIMITIVES[on.partition("/")[0] if on else "curve25519"]
    folder = tmp_path / primitive.name / "planted"
    folder.mkdir(parents=True)
    sizes = {"BYTES": primitive.point_bytes, "SCALARBYTES": primitive.scalar_bytes}
    gaps = {"inner": MIXER, "top": "", "before": "", "after": "", "base": ""} | code
    texts = {"api.h": "".join(f"#define CRYPTO_{k} {v}\n" for k, v in sizes.items())}
    if on:
        # A file of its own, which renames the entry points.
        (folder / "common").symlink_to(paths.COMMON)
        texts["inner.c"] = (
            textwrap.dedent("""
            #include "crypto_scalarmult.h"
            #undef crypto_scalarmult
            #undef crypto_scalarmult_base
            #define crypto_scalarmult CRYPTO_NAMESPACE(inner)
            #define crypto_scalarmult_base CRYPTO_NAMESPACE(inner_base)
        """)
            + (paths.SUITE / on / "smult.c").read_text()
        )
        gaps["inner"] = textwrap.dedent("""
            #define inner CRYPTO_NAMESPACE(inner)
            #define inner_base CRYPTO_NAMESPACE(inner_base)
            int inner(u8 *q, const u8 *n, const u8 *p), inner_base(u8 *q, const u8 *n);
        """)
    batches = (BATCH if "batch" in code else "") + (KEYS if "keys" in code else "")
    texts["smult.c"] = (TEMPLATE + batches).format(**gaps)
    if features is not None:
        texts["variant.toml"] = f"features = {list(features)}\n"
    if not leaky:
        texts |= {"goal-constbranch": "", "goal-constindex": ""}
    for name, text in (texts | (files or {})).items():
        (folder / name).write_text(text)
    return folder


def verdict(check, folder, compilers=("gcc",), emulation="if needed", ours=False):
    [implementation] = catalog.foreign([folder])
    if ours:
        implementation = dataclasses.replace(implementation, kind="implementation")
    return verdict_of(check, implementation, emulation, compilers)


def verdict_of(check, implementation, emulation="if needed", compilers=("gcc",)):
    settings = toolchain.settings(compilers, ["-O2 " + " ".join(_flags(implementation))])
    return matrix.verdict(check, Candidate(implementation, settings, emulation))


def edited(name, header=None, old="", new=""):
    """One of our directories, with a text replaced in its copy of a header of common/."""
    [original] = [each for each in catalog.ours() if each.name == name]

    class Edited(catalog.Implementation):
        def files(self):
            files = original.files()
            if header:
                text = (paths.COMMON / header).read_text()
                assert text.count(old) == 1
                files[f"common/{header}"] = text.replace(old, new).encode()
            return files

    return Edited(**vars(original))


def _flags(implementation):
    return [f"-m{feature}" for feature in implementation.features]


def path_without(tool, tmp_path):
    """A value of PATH on which everything is found but that tool."""
    (folder := tmp_path / "bin").mkdir()
    found = {p.name: p for d in reversed(os.get_exec_path()) for p in Path(d).glob("*")}
    for name in found.keys() - {tool}:
        (folder / name).symlink_to(found[name])
    return str(folder)
