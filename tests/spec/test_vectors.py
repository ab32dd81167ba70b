"""The model against published answers, and vector files as users have them."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scalarbench.errors import UserError
from scalarbench.spec import cases, model, vectors
from scalarbench.spec.primitives import PRIMITIVES

SCALAR, POINT, RESULT = cases.RFC7748[0]
PLAIN = {
    "primitive": "curve25519",
    "cases": [{"scalar": SCALAR, "point": POINT, "returns": 0, "result": RESULT}],
}


def load(tmp_path, data):
    path = tmp_path / "vectors.json"
    path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return vectors.load(path)


def wycheproof(kind, curve, *tests):
    keys = ("result", "private", "public", "shared")
    tests = [{"tcId": i, **dict(zip(keys, test, strict=True))} for i, test in enumerate(tests)]
    return {"testGroups": [{"type": kind, "curve": curve, "tests": tests}]}


@pytest.mark.parametrize(
    ("name", "published"), [("curve25519", cases.RFC7748), ("curve448", cases.RFC7748_X448)]
)
def test_model_gives_rfc_7748s_answers(name, published):
    for scalar, point, result in (map(bytes.fromhex, vector) for vector in published):
        assert model.scalarmult(PRIMITIVES[name], scalar, point) == (0, result)


@pytest.mark.parametrize("name", ["curve25519", "p261k", "jac256189", "ted1271gls"])
@given(seeds=st.tuples(st.binary(min_size=33, max_size=33), st.binary(min_size=33, max_size=33)))
def test_model_commutes(name, seeds):
    primitive = PRIMITIVES[name]
    # Short scalars for whole points, which keeps the affine model quick.
    size = 3 if primitive.whole_point else primitive.scalar_bytes
    a, b = (seed[:size].ljust(primitive.scalar_bytes, b"\0") for seed in seeds)
    first, second = (
        model.scalarmult(primitive, m, model.scalarmult(primitive, n, primitive.base)[1])
        for m, n in ((a, b), (b, a))
    )
    assert first == second


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = "\r\n" + json.dumps(PLAIN, indent=1).replace("\n", "\r\n\r\n")
    assert load(tmp_path, text.encode(encoding)).cases == load(tmp_path, PLAIN).cases


def test_wycheproof_x25519(tmp_path):
    data = wycheproof("XdhComp", "curve25519", ("acceptable", SCALAR, POINT, RESULT))
    (case,) = load(tmp_path, data).cases
    assert (case.scalar.hex(), case.point.hex(), case.result.hex()) == (SCALAR, POINT, RESULT)


def test_wycheproof_x448_leaves_out_a_point_that_is_too_long(tmp_path):
    scalar, point, result = cases.RFC7748_X448[0]
    tests = ("valid", scalar, point, result), ("invalid", scalar, point + "00", "")
    loaded = load(tmp_path, wycheproof("XdhComp", "curve448", *tests))
    assert (loaded.primitive.name, len(loaded.cases), loaded.not_applicable) == ("curve448", 1, 1)


@pytest.mark.parametrize("bits", [256, 384, 521])
def test_wycheproof_ecdh_is_big_endian_and_uncompressed(tmp_path, bits):
    primitive = PRIMITIVES[f"nistp{bits}"]
    size = primitive.field_bytes
    x, y = primitive.base[:size][::-1].hex(), primitive.base[size:][::-1].hex()
    tests = [("valid", "0001", f"04{x}{y}", x), ("invalid", "01", f"04{x}{x}", "")]
    data = wycheproof("EcdhEcpointTest", f"secp{bits}r1", *tests, ("acceptable", "01", f"02{x}", x))
    loaded = load(tmp_path, data)
    assert (len(loaded.cases), loaded.not_applicable) == (2, 1)
    for case in loaded.cases:
        returns, result = model.scalarmult(primitive, case.scalar, case.point)
        assert (returns, result[: len(case.result)]) == (case.returns, case.result)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(json.dumps(PLAIN).encode()), "gzip"),
        (b"Vectors\n" + json.dumps(PLAIN).encode(), "not JSON"),
        ([1], "should be an object"),
        ({"cases": []}, "primitive is missing"),
        (PLAIN | {"cases": [PLAIN["cases"][0] | {"returns": "ok"}]}, r"\[0\].returns: .* integer"),
        (PLAIN | {"cases": [PLAIN["cases"][0] | {"point": "0x"}]}, r"\[0\].point: .* hexadecimal"),
        (PLAIN | {"cases": []}, "has no case"),
        (PLAIN | {"primitive": "x448"}, "no primitive 'x448'"),
        (PLAIN | {"cases": [PLAIN["cases"][0] | {"scalar": "00"}]}, "must have"),
        (PLAIN | {"cases": [PLAIN["cases"][0] | {"result": ""}]}, "a point has 32 bytes"),
        (wycheproof("EcdhEcpointTest", "secp224r1"), "only these apply: XdhComp on curve25519"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, data)
