"""The parts of divide.h, one at a time, against the definition of a division step."""

import ctypes
import random

import pytest

import clibrary
from scalarbench.spec.primitives import PRIMES

SOURCE = """
#include "common/prime/p25519.h"
#include "common/divide.h"

void step(i64 v[3]) { divstep_halved(&v[0], &v[1], &v[2]); }
void batch(transition *t, i64 v[3]) { *t = divstep_steps(&v[0], v[1], v[2], DIGIT_BITS, 0); }
void first(transition *t, i64 v[3]) { *t = divstep_steps(&v[0], v[1], v[2], DIVSTEPS_FIRST, 0); }
void row(u8 *r, const i64 factors[2], const u8 *x, const u8 *y) {
  divstep_state from = {0}, to;
  divstep_update update = {&to, &from, {factors[0], factors[1], 0, 0}, {0, 0}};
  number_load_reduced(&from.d, x), number_load_reduced(&from.e, y);
  FOR(i, DIGITS) divstep_piece(&update, 2 * DIGITS + i);
  number_reduce(&to.d);
  number_store(r, &to.d);
}
"""
# The flags, and the steps in a digit and in the first batch of the 588.
WORDS = {"64": ((), 60, 48), "32": (("-DWORD_32",), 30, 18)}


@pytest.fixture(scope="module", params=WORDS)
def built(request, tmp_path_factory):
    flags, *lengths = WORDS[request.param]
    return clibrary.load(tmp_path_factory.mktemp("division"), SOURCE, "-O", *flags), *lengths


def steps(count, excess, f, g):
    """The new delta - 1/2, f and g."""
    for _ in range(count):
        if excess >= 0 and g % 2:
            excess, f, g = -excess, g, (g - f) // 2
        else:
            excess, g = excess + 1, (g + g % 2 * f) // 2
    return excess, f, g


def inputs():
    rng = random.Random(1)
    edges = [0, 1, 2, 2**19, 2**20 - 1, 2**20, 2**59, 2**60 - 1]
    values = [*edges, *(rng.getrandbits(60) for _ in range(12))]
    return [
        (excess, f | 1, g) for excess in (-70, -2, -1, 0, 1, 70) for f in values for g in values
    ]


def test_a_step(built):
    for excess, f, g in inputs():
        v = (ctypes.c_int64 * 3)(excess, f >> 1, g)
        built[0].step(v)
        assert (v[0], 2 * v[1] + 1, v[2]) == steps(1, excess, f, g)


def test_a_transition_has_the_scale_of_a_whole_batch(built):
    library, digit, first = built
    kinds = [(library.batch, digit, digit), (library.first, first, digit)]
    for function, count, scale in kinds:
        for excess, f, g in inputs():
            t, v = (ctypes.c_int64 * 4)(), (ctypes.c_int64 * 3)(excess, f, g)
            function(t, v)
            wanted = steps(count, excess, f, g)
            assert v[0] == wanted[0]
            assert t[0] * f + t[1] * g == wanted[1] << scale
            assert t[2] * f + t[3] * g == wanted[2] << scale


def test_a_row_divides_by_a_digit_modulo_p(built):
    library, digit, *_ = built
    p, rng, result = PRIMES["p25519"], random.Random(2), ctypes.create_string_buffer(32)
    for a, b in [(2**digit, 0), (0, -(2**digit)), (2 ** (digit - 1) - 1, -(2 ** (digit - 1)))]:
        for x, y in [(p - 1, p - 1), (0, 1), (rng.randrange(p), rng.randrange(p))]:
            factors = (ctypes.c_int64 * 2)(a, b)
            library.row(result, factors, x.to_bytes(32, "little"), y.to_bytes(32, "little"))
            assert int.from_bytes(result, "little") == (a * x + b * y) * pow(2, -digit, p) % p
