"""The built library keeps its contract at each level, and on each kind of CPU."""

import functools
import itertools
import json
import os
import platform
import random
import subprocess
from pathlib import Path

import pytest

import libdriver
from libdriver import (
    BATCH,
    CURVES,
    FIXED_BATCH,
    LEVELS,
    PLACES,
    Machine,
    Request,
    expected,
    machine,
    single,
    turned,
)
from scalarbench.native import library
from scalarbench.native.program import Program
from scalarbench.spec import cases
from support import need

NIST = [name for name, curve in CURVES.items() if curve.encoding == "sec1"]
WYCHEPROOF = {
    "x25519": "x25519_test.json",
    "x448": "x448_test.json",
    **{f"p{bits}": f"ecdh_secp{bits}r1_ecpoint_test.json" for bits in (256, 384, 521)},
}


def good_pair(curve):
    """A valid scalar and point."""
    case = cases.ordinary(curve.primitive)[1]
    k = int.from_bytes(case.scalar, "little") % curve.primitive.r
    return libdriver.scalar(curve, k), turned(curve, case.point)


def edge_inputs(curve):
    """The library's own limits on scalars and first bytes, and each kind of hard point."""
    (n, p), r, bits = good_pair(curve), curve.primitive.r, 8 * curve.primitive.scalar_bytes
    scalars = [0, 1, r - 1, r, r + 1, 2**bits - 1, 2 ** (bits - 1), 4 * r % 2**bits]
    # The comparison with the order turns on each word in turn.
    scalars += [(r + sign * 2**i) % 2**bits for i in range(64, bits, 64) for sign in (1, -1)]
    inputs = [(libdriver.scalar(curve, k), point) for k in scalars for point in (p, None)]
    kinds = {case.label: case for case in cases.hard(curve.primitive) if "point" in case.label}
    inputs += [(n, turned(curve, case.point)) for case in kinds.values()]
    return inputs + [(n, bytes([first]) + p[1:]) for first in (0, 2, 3, 4, 5, 6, 7, 0x84)]


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("where", PLACES)
def test_every_level_agrees_with_the_model_on_results_and_refusals(name, where):
    curve = CURVES[name]
    inputs = edge_inputs(curve)
    wanted = [expected(curve, *each) for each in inputs]
    assert {returns for returns, _ in wanted} == {0, -1}
    assert machine(curve, where).answers([single(curve, *each) for each in inputs]) == wanted


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("level", LEVELS)
def test_the_result_may_replace_an_input(name, level):
    curve = CURVES[name]
    n, p = good_pair(curve)
    requests = [single(curve, n, p, 1), single(curve, n, p, 2), single(curve, n, None, 1)]
    wanted = [expected(curve, n, p), expected(curve, n, p), expected(curve, n)]
    assert machine(curve, level).answers(requests) == wanted


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("where", PLACES)
def test_a_refusal_fails_a_batch_and_the_others_stand(name, where):
    curve, rng, driver = CURVES[name], random.Random(name), machine(CURVES[name], where)
    r, size = curve.primitive.r, libdriver.point_bytes(curve)
    results = functools.cache(functools.partial(expected, curve))
    scalars = [libdriver.scalar(curve, rng.randrange(1, r)) for _ in range(4)]
    good = [(n, results(other)[1]) for n, other in itertools.pairwise(scalars)]
    n, p = good[0]
    bad = [(n, (1).to_bytes(size, "little"))]
    if curve.encoding == "sec1":
        bad += [(n, b"\5" + p[1:]), (n, p[:-1] + bytes([p[-1] ^ 1]))]
        bad += [(libdriver.scalar(curve, k), p) for k in (0, r + 1)]
    batches = [
        [],
        bad[:1],
        [*good, bad[0]],
        rng.choices(good, k=9),
        [*bad, *rng.choices(good, k=4)],
    ]
    # Past the end of a chunk.
    batches += [] if driver.is_slow else [[*rng.choices(good, k=k), *bad] for k in (30, 64)]
    requests, wanted = [], []
    for i, pairs in enumerate(batches):
        columns = tuple(n for n, _ in pairs), tuple(p for _, p in pairs)
        q_is = i % 3 if curve.encoding == "rfc7748" else i % 2 * 2
        for operation, arguments in (BATCH, 2), (FIXED_BATCH, 1):
            answers = [results(*pair[:arguments]) for pair in pairs]
            requests.append(Request(operation, *columns, q_is))
            wanted.append((-any(a for a, _ in answers), b"".join(q for _, q in answers)))
    assert driver.answers(requests) == wanted


def shared_secrets(curve, where, requests):
    length = curve.primitive.field_bytes
    answers = machine(curve, where).answers(requests)
    for request, (_, result) in zip(requests, answers, strict=True):
        assert request.q_is or set(result[length:]) == {0x5A}
    return [(returns, result[:length]) for returns, result in answers]


@pytest.mark.parametrize("name", NIST)
def test_ecdh_gives_x_from_a_point_in_either_form(name):
    curve, length = CURVES[name], CURVES[name].primitive.field_bytes
    (n, p), prime, refusal = good_pair(curve), curve.primitive.p, (-1, bytes(length))
    shared, short = (0, expected(curve, n, p)[1][1:][:length]), libdriver.compressed(p)
    cases = [(p, shared), (short, shared), (bytes([short[0] ^ 1]) + short[1:], shared)]
    cases += [(bytes([first]) + short[1:], refusal) for first in (0, 1, 4, 6, 7, 0x82)]
    cases += [(bytes([first]) + p[1:], refusal) for first in (0, 2, 3, 6, 7)]
    cases += [
        (wrong, refusal) for wrong in (b"", b"\0", short[:-1], short + b"\0", p[:-1], p + b"0")
    ]
    # Some small x are on the curve, 0 among them, and some are not. None may be given as x + p.
    b = int.from_bytes(p[1 + length :]) ** 2 - (x := int.from_bytes(short[1:])) ** 3 + 3 * x
    for x in range(8):
        y = pow(x**3 - 3 * x + b, (prime + 1) // 4, prime)
        returns, result = expected(curve, n, b"\4" + x.to_bytes(length) + y.to_bytes(length))
        cases.append((b"\2" + x.to_bytes(length), (returns, result[1:][:length])))
        cases.append((b"\3" + (x + prime).to_bytes(length), refusal))
    requests = [libdriver.ecdh(curve, n, point) for point, _ in cases]
    requests += [libdriver.ecdh(curve, n, short, q_is) for q_is in (1, 2)]
    requests += [libdriver.ecdh(curve, libdriver.scalar(curve, curve.primitive.r + 1), short)]
    wanted = [*(answer for _, answer in cases), shared, shared, refusal]
    for where in PLACES:
        assert shared_secrets(curve, where, requests) == wanted


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("level", LEVELS)
def test_wycheproof(name, level):
    folders = filter(None, os.environ.get("SCALARBENCH_VECTORS", "").split(os.pathsep))
    files = [path for folder in folders for path in Path(folder).rglob(WYCHEPROOF[name])]
    if not files:
        pytest.skip(f"no folder in SCALARBENCH_VECTORS has {WYCHEPROOF[name]}")
    curve, groups = CURVES[name], json.loads(files[0].read_bytes())["testGroups"]
    tests = [test for group in groups for test in group["tests"]]
    assert len(tests) > 300
    step = 5 if libdriver.is_emulated(level) else 1
    if curve.encoding == "sec1":
        short = [test for test in tests if "CompressedPoint" in test["flags"]]
        assert {test["result"] for test in short} == {"acceptable", "invalid"}
        tests = tests[::step] + short
        scalars = [libdriver.scalar(curve, int(test["private"], 16)) for test in tests]
        points = [bytes.fromhex(test["public"]) for test in tests]
        requests = list(map(functools.partial(libdriver.ecdh, curve), scalars, points))
        answers = shared_secrets(curve, level, requests)
    else:
        tests = [t for t in tests if len(t["public"]) == 2 * curve.primitive.point_bytes][::step]
        pairs = [(bytes.fromhex(t["private"]), bytes.fromhex(t["public"])) for t in tests]
        answers = machine(curve, level).answers([single(curve, *pair) for pair in pairs])
    for test, answer in zip(tests, answers, strict=True):
        shared = bytes.fromhex(test["shared"])
        if test["result"] == "invalid" or (curve.encoding == "rfc7748" and not any(shared)):
            assert answer == (-1, bytes(curve.primitive.field_bytes)), test["tcId"]
        else:
            assert answer == (0, shared), test["tcId"]


def test_a_thousand_of_rfc_7748s_iterations(tmp_path):
    prefix, source = libdriver.installed(), library.SOURCE / "test" / "iterate.c"
    command = ["gcc", f"-I{prefix}/include", source, prefix / "lib/libscalarmult.a"]
    subprocess.run([*command, "-o", tmp_path / "iterate"], check=True)
    done = subprocess.run([tmp_path / "iterate", "1000"], capture_output=True, text=True)
    assert done.returncode == 0
    assert done.stdout.endswith("ok X448, portable, 1000 iterations\n")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="runs the x86-64 library")
@pytest.mark.parametrize(
    ("model", "level"),
    [
        ("qemu64", 0),
        ("SandyBridge", 0),
        ("Haswell", 1),
        ("Haswell,-fma", 0),
        ("Haswell,-bmi2", 0),
        # The CPU has AVX2, and the operating system does not save its registers.
        ("Haswell,-xsave", 0),
    ],
)
def test_a_lesser_cpu_gets_a_level_that_it_can_run(model, level):
    need("qemu-x86_64")
    for curve in CURVES.values():
        path = libdriver.driver(curve, libdriver.installed())
        lesser = Machine(Program(path, ("qemu-x86_64", "-cpu", model), 5), cap=2, level=level)
        n, p = good_pair(curve)
        answers = lesser.answers([single(curve, n, p), single(curve, n)])
        assert answers == [expected(curve, n, p), expected(curve, n)]
