"""The scalars on which the NIST curves' incomplete formulas meet an exception, found by going
through the multiples of the order. See docs/design/records-nist.md.
"""

import pytest

from generate.comb521 import TEETH, comb_count
from scalarbench.spec import cases
from scalarbench.spec.primitives import PRIMITIVES

NAMES = ["nistp256", "nistp384", "nistp521"]
each = pytest.mark.parametrize("primitive", [PRIMITIVES[name] for name in NAMES], ids=NAMES)


def terms_of(primitive):
    return 4 * TEETH * comb_count(primitive.name)


def has_small_digits(n):
    """Whether n has only the digits -3, -1, 1 and 3 in base 16."""
    while n and (digit := (n + 8) % 16 - 8) in (-3, -1, 1, 3):
        n = (n - digit) // 16
    return n == 0


def test_small_digits():
    assert has_small_digits(3 * 16**2 - 16 - 3) and not has_small_digits(5 * 16 + 1)


@each
def test_no_sum_before_the_combs_last_is_a_multiple_of_the_order(primitive):
    """The sum and the difference of its operands both have small digits."""
    largest, r = 3 * (2 ** terms_of(primitive) - 1) // 15, primitive.r
    assert largest // r == {"nistp256": 51, "nistp384": 0, "nistp521": 25}[primitive.name]
    assert not any(has_small_digits(m * r) for m in range(1, largest // r + 1))


@each
def test_only_the_ladders_last_step_can_lose_z(primitive):
    """That happens where the scalar's leading bits become m r or m r - 1, for an odd m."""
    bits, r = primitive.scalar_bits, primitive.r
    half = 2 ** (bits - 1)
    padded = [0 + 3 * r, half - 1 + 3 * r, half + 2 * r, 2 * half - 1 + 2 * r]
    least, most = min(padded), max(padded)
    assert least.bit_length() == most.bit_length() == bits + 2
    hits = [
        (left, m)
        for left in range(bits + 2)
        for m in range(1, (most + 1) // r + 1, 2)
        if least >> left <= m * r <= (most >> left) + 1
    ]
    assert hits == [(0, 3)]


def doubling_scalars(primitive):
    """The comb's last sum is k = 4 u + v, where v has the terms +-2^j with j = 0 or 1 modulo 4."""
    terms, r = terms_of(primitive), primitive.r
    of_v = int("3" * (terms // 4), 16)
    for m in range(-(2**terms // r), 2**terms // r + 1):
        if m % 2:
            added = (m * r + 2**terms - 1) // 2  # a bit for each term of 4 u - v = m r
            odd = 2 * (added ^ of_v) - (2**terms - 1)
            if -r <= odd < 2**primitive.scalar_bits:
                yield from (k for k in (odd, odd + r) if 0 <= k < 2**primitive.scalar_bits)


@each
def test_the_scalars_whose_last_sum_is_a_doubling_are_among_the_cases(primitive):
    known = cases.COMB_DOUBLINGS.get(primitive.name)
    assert set(doubling_scalars(primitive)) == ({known, primitive.r - known} if known else set())


def exceptions_of_passes(primitive):
    """Where jacobian_comb.h and batch_comb.h add equal or opposite points, for a scalar that may be
    in range: the terms that are yet to come, whether they are equal, and the sum so far."""
    r, every, taken = primitive.r, 2 ** terms_of(primitive) - 1, 0
    for low in (3, 2, 1, 0):
        for comb in reversed(range(comb_count(primitive.name))):
            teeth = int("1" * TEETH, 16) << 4 * TEETH * comb + low
            taken |= teeth
            rest, step = every - taken, r << low
            for multiple in range(-(taken // step) * step, taken + 1, step):
                added, odd = divmod(multiple + taken, 2)  # a bit for each term
                for flipped in () if odd or added & ~taken else (0, teeth):
                    total = 2 * (added ^ flipped) - taken
                    if -r - rest <= total < 2**primitive.scalar_bits + rest:
                        yield rest, bool(flipped), total


@each
def test_only_the_last_addition_of_the_passes_has_exceptions_and_they_are_cases(primitive):
    found, r = list(exceptions_of_passes(primitive)), primitive.r
    assert {rest for rest, _, _ in found} == {0}
    assert {total for _, equal, total in found if not equal} == {r, -r}
    doubling = {total + r * (total < 0) for _, equal, total in found if equal}
    k = cases.PASS_DOUBLINGS[primitive.name]
    assert doubling == ({r + k} if primitive.name == "nistp384" else {k, r - k})
