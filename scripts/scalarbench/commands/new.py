import contextlib
import json
import re
import shutil
from collections.abc import Sequence
from typing import Any

import click

from scalarbench import paths
from scalarbench.errors import UserError
from scalarbench.files import write_atomically
from scalarbench.native import toolchain
from scalarbench.spec import checksum, primitives
from scalarbench.spec.primitives import CURVES, PRIMES, PRIMITIVES, Primitive
from scalarbench.studies import montgomery, recipes
from scalarbench.studies.montgomery import Prime
from scalarbench.studies.recipes import Recipe
from scalarbench.terminal import console


def _integer(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    try:
        return None if text is None else primitives.evaluate(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


_NUMBER: dict[str, Any] = {"callback": _integer, "metavar": "N"}


@click.command("new")
@click.argument("name")
@click.option("--prime", "p", required=True, help="Such as '2^383 - 187'.", **_NUMBER)
@click.option("-A", "a", required=True, help="Of y^2 = x^3 + A x^2 + x.", **_NUMBER)
@click.option("--order", help="Of the curve, or of its large subgroup.", **_NUMBER)
@click.option("--base", help="The base point's x. By default the smallest.", **_NUMBER)
@click.option("--designer", "designers", multiple=True, help="For SUPERCOP's credits; repeatable.")
def command(
    name: str, p: int, a: int, order: int | None, base: int | None, designers: tuple[str, ...]
) -> None:
    """Add a Montgomery curve to the suite, with a directory on each field that can take it.

    It checks the curve and its twist, and writes the curve's entry in curves.json, its headers,
    and crypto_scalarmult/NAME with SUPERCOP's checksums. A number N may be a sum of powers.
    """
    _require_free(name)
    prime = montgomery.prime(p)
    prime_name = next((known for known, value in PRIMES.items() if value == p), f"p{name}")
    field = {"prime": prime_name, "degree": "1"}
    curve = {"primitive": name, "field": field, **montgomery.entry(prime, a, order, base)}
    headers = {f"common/params/{name}.h": _params_header(curve)}
    if p not in PRIMES.values():
        headers[f"common/prime/{prime_name}.h"] = _prime_header(prime_name, prime)
    for path in (paths.SUITE / header for header in headers):
        if path.exists():
            raise UserError(f"{path} exists: remove it, or choose another name")

    candidates = recipes.for_any_prime(prime.bits) + recipes.FOR_ONE_PRIME.get(prime_name, [])
    cc = toolchain.compilers()[0]
    refusals = {recipe: recipe.refusal(name, headers, cc) for recipe in candidates}
    chosen = [recipe for recipe, refusal in refusals.items() if not refusal]
    for recipe, refusal in refusals.items():
        if refusal and recipe.name not in (each.name for each in chosen):
            console.say(f"No {recipe.name}: it {refusal}")
    if not chosen:
        raise UserError("no field and ladder take this curve")

    primitive = primitives.register(name, curve, str(prime))
    about = f"x-coordinate scalar multiplication on the Montgomery curve {curve['equation']}"
    texts = {"description": f"{about} modulo {prime}", "designers": "\n".join(designers)}
    texts |= {f"checksum{size}": checksum.checksum(primitive, size) for size in checksum.ROUNDS}
    files = {f"{name}/{file}": text + "\n" * bool(text) for file, text in texts.items()}
    _write(primitive, curve, str(prime), headers | files, chosen)
    console.sentence(
        f"Added {name}: {primitive.security:g} bits of security, cofactors {curve['cofactor']} and"
        f" {curve['twist']['cofactor']} (twist), base point x = {curve['base']['x']}."
    )
    for recipe in chosen:
        console.say(f"  crypto_scalarmult/{name}/{recipe.name}")
    console.say(f"Next: scalarbench check --deep '{name}/*', or scalarbench bench '{name}/*'")


def _require_free(name: str) -> None:
    if paths.INSTALLED:
        raise UserError("this changes the suite, so run it from a clone's own .venv")
    if not re.fullmatch(r"[a-z][a-z0-9]{0,39}", name):
        raise UserError("a name is up to 40 lower-case letters and digits, a letter first: m383")
    if name in PRIMITIVES or name in CURVES:
        raise UserError(f"{name} is a primitive already: choose another name")
    if (paths.SUITE / name).exists():
        raise UserError(f"{paths.SUITE / name} exists: remove it, or choose another name")


def _prime_header(name: str, prime: Prime) -> str:
    middle = f"#define P_MIDDLE {prime.middle}\n" if prime.middle else ""
    return (
        f"/* p = {prime} */\n#pragma once\n#define PRIME_{name.upper()}\n"
        f"#define P_BITS {prime.bits}\n{middle}#define P_OFFSET {prime.offset}\n"
    )


def _params_header(curve: dict[str, Any]) -> str:
    return (
        f"/* {curve['primitive']}: y^2 = x^3 + A x^2 + x. */\n#pragma once\n"
        f'#include "../prime/{curve["field"]["prime"]}.h"\n\n#define CURVE_A {curve["A"]}\n'
        f"#define CLEARED_BITS {curve['cleared_bits']}\n#define BASE_X {curve['base']['x']}\n"
    )


def _write(
    primitive: Primitive,
    curve: dict[str, Any],
    prime: str,
    files: dict[str, str],
    chosen: Sequence[Recipe],
) -> None:
    """All or nothing. The entry in curves.json comes last, and makes the rest known."""
    name, folder = primitive.name, paths.SUITE / primitive.name
    data = json.loads(primitives.FILE.read_bytes())
    data["primes"].setdefault(curve["field"]["prime"], prime)
    data["curves"][name] = curve
    with contextlib.ExitStack() as undo:
        folder.mkdir()
        undo.callback(shutil.rmtree, folder)
        for file, text in files.items():
            undo.callback((paths.SUITE / file).unlink, missing_ok=True)
            (paths.SUITE / file).write_text(text, "utf-8")
        for recipe in chosen:
            (folder / recipe.name).mkdir()
            (folder / recipe.name / "common").symlink_to("../../common")
            for file, text in recipe.files(name, primitive.point_bytes).items():
                (folder / recipe.name / file).write_text(text)
        write_atomically(primitives.FILE, f"{json.dumps(data, indent=1)}\n".encode())
        undo.pop_all()
