"""`scalarbench new`, and the fields on primes that no curve of the suite has."""

import ctypes
import random
import re

import pytest

import clibrary
import suitecopy
from scalarbench import paths
from scalarbench.errors import UserError
from scalarbench.native import catalog, cpu
from scalarbench.proofs.bounds import proof
from scalarbench.spec import checksum, model
from scalarbench.spec.primitives import PRIMES, PRIMITIVES, Primitive, evaluate
from scalarbench.studies import montgomery, recipes
from support import need, scalarbench

NUMS = "2^255 - 765", 240222
NUMS_ORDER = 57896044618658097711785492504343953926821382198948487640669810114811652230196
X25519 = PRIMITIVES["curve25519"]


def headers(prime, a):
    field = montgomery.prime(evaluate(prime))
    defined = {"P_BITS": field.bits, "P_MIDDLE": field.middle, "P_OFFSET": field.offset}
    defined |= {"CURVE_A": a, "CLEARED_BITS": 2, "BASE_X": 3}
    lines = (f"#define {name} {value}\n" for name, value in defined.items() if value)
    return {"common/params/new.h": "".join(lines)}


@pytest.mark.parametrize("name", ["curve25519", "curve448", "p261", "p2519"])
@pytest.mark.parametrize("given", ["order", "r"])
def test_the_entries_of_our_curves_follow_from_their_constants(name, given):
    curve, p = PRIMITIVES[name].curve, PRIMITIVES[name].p
    entry = montgomery.entry(montgomery.prime(p), int(curve["A"]), int(curve[given]))
    x, y = map(int, entry.pop("base").values())
    assert x == int(curve["base"]["x"]) and int(curve["base"]["y"]) in (y, p - y)
    assert entry == {key: curve[key] for key in entry}


def test_the_model_gives_supercops_checksum():
    assert checksum.checksum(X25519, "small") == X25519.checksum("small")


@pytest.mark.parametrize(
    ("prime", "a", "order", "base", "cause"),
    [
        ("2^255 - 21", 6, 1, None, "not prime"),
        ("2^255 + 95", 6, 1, None, "the fields take"),
        ("2^61 - 1", 6, 1, None, "the fields take"),
        ("2^255 - 19", 2, X25519.r, None, "singular"),
        ("2^255 - 19", -486662, X25519.r, None, "give A = 486662"),
        ("2^255 - 19", 2**64 + 6, X25519.r, None, "A must be below"),
        ("2^255 - 19", 486662, None, None, "ellcard"),
        ("2^255 - 19", 486662, 8, None, "not the order"),
        ("2^255 - 19", 486662, X25519.r + 2, None, "must be a large prime"),
        ("2^255 - 19", 486666, X25519.r, None, "does not have that order"),
        ("2^255 - 19", 486662, X25519.r, 2, "the base must"),
    ],
)
def test_wrong_constants_are_refused(prime, a, order, base, cause):
    with pytest.raises(UserError, match=cause):
        montgomery.entry(montgomery.prime(evaluate(prime)), a, order, base)


def test_numbers_are_sums_and_nothing_else():
    assert evaluate(" 3*2**8 \N{MINUS SIGN} 0xf+1 ") == 754
    for text in ("", "2^", "2^99999", "1 2", "010", "2^8 - - 1", "3^4", "__import__('os')"):
        with pytest.raises(ValueError, match="not an integer"):
            evaluate(text)


@clibrary.amd64
def test_a_field_for_one_prime_refuses_another_of_its_length():
    need("gcc")
    for name, other in {"p25519": NUMS[0], "p448": "2^448 - 203", "p521": "2^521 - 115"}.items():
        assert evaluate(other).bit_length() == PRIMES[name].bit_length()
        for recipe in recipes.FOR_ONE_PRIME[name]:
            assert "takes no other" in recipe.refusal("new", headers(other, 6), "gcc")


@clibrary.amd64
@pytest.mark.parametrize(
    ("prime", "a", "refusals"),
    [
        ("2^261 - 2^131 - 1", 6, ["", "needs a prime 2^k - c", "needs a prime 2^k - c"]),
        ("2^607 - 1", 6, ["", "k up to 560", "k up to 560"]),
        ("2^127 - 1", 8, ["(A + 2) / 4", "", "(A + 2) / 4"]),
        ("2^127 - 1", 2**22 + 2, ["below 2^20", "", "below 2^20"]),
    ],
)
def test_the_general_fields_and_steps_say_what_they_cannot_take(prime, a, refusals):
    need("gcc")
    for recipe, cause in zip(recipes.for_any_prime(0), refusals, strict=True):
        refusal = recipe.refusal("new", headers(prime, a), "gcc")
        assert cause in refusal and bool(cause) == bool(refusal)


# Even and odd counts of limbs, the factor early and late, the narrowest limbs with the largest
# offset; and for the reference, a full top digit, an empty one, and a middle term.
@pytest.mark.skipif(bool(cpu.lacks(("amd64",), ("avx2",))), reason="needs AVX2")
@pytest.mark.parametrize(
    ("prime", "which"),
    [
        ("2^141 - 4051", 2),
        ("2^150 - 3", 1),
        ("2^221 - 3", 2),
        ("2^255 - 765", 1),
        ("2^179 - 49", 0),
        ("2^180 - 47", 0),
        ("2^216 - 2^108 - 1", 0),
    ],
)
def test_a_general_field_is_right_and_within_its_bounds(prime, which, tmp_path):
    need("clang")
    p, a, rng = evaluate(prime), 2**22 - 6, random.Random(1)
    bits, recipe = p.bit_length(), recipes.for_any_prime(p.bit_length())[which]
    source = headers(prime, a)["common/params/new.h"] + recipe.source("new").partition("\n")[2]
    size = (bits + 7) // 8
    sizes = type("Sizes", (Primitive,), {"point_bytes": size, "scalar_bytes": size})("new", "new")
    files = catalog.with_common({"smult.c": source.encode()})
    assert proof.prove(files, recipe.features, sizes) == ""
    library, result = (
        clibrary.load(tmp_path, source, "-O", "-mavx2"),
        ctypes.create_string_buffer(size),
    )
    for x in (p - 1, p - 2, *(rng.randrange(p) for _ in range(8))):
        k = (rng.getrandbits(bits) | 1 << bits - 1) & -4
        library.crypto_scalarmult(result, *(n.to_bytes(size, "little") for n in (k, x)))
        assert int.from_bytes(result, "little") == model.montgomery_ladder(p, a, k, x)


def test_every_recipe_names_headers_that_exist():
    for recipe in (each for own in recipes.FOR_ONE_PRIME.values() for each in own):
        for header in re.findall(r'"(.+)"', recipe.source("curve25519")):
            assert (paths.SUITE / header).is_file()


def test_a_refused_curve_leaves_the_suite_as_it_was(tmp_path):
    run = suitecopy.copy_to(tmp_path)
    before = sorted((tmp_path / "crypto_scalarmult").rglob("*"))
    constants = "--prime", NUMS[0], "-A", NUMS[1], "--order"
    for name, order, cause in [
        ("p261", NUMS_ORDER, "a primitive already"),
        ("common", NUMS_ORDER, "exists"),
        ("../up", NUMS_ORDER, "letters and digits"),
        ("nums", NUMS_ORDER + 8, "order"),
    ]:
        done = run("new", name, *constants, order)
        assert done.returncode == 2 and cause in done.stderr
    assert sorted((tmp_path / "crypto_scalarmult").rglob("*")) == before


def test_the_prime_search_ends_on_the_command_for_its_first_usable_prime():
    done = scalarbench("primes", "--bits", 383, "-s", 0, "-t", "1..200")
    assert "scalarbench new NAME --prime '2^383 - 187'" in done.stdout
