"""The check of the batch entry points, on directories with a fault planted in them."""

import pytest

from planted import plant
from scalarbench.native import catalog, toolchain
from scalarbench.operations import BATCHES, CALLS, KEY_BATCHES, SINGLE
from scalarbench.pipeline import prepare

GOOD = "curve25519/portable-radix51"
REFUSING = "nistp256/portable-5limb"
BATCH = """
int CRYPTO_NAMESPACE(batch)(u8 *q, const u8 *n, const u8 *p, size_t count) {
  %s
  for (size_t i = 0; i < count; i++) inner(q + 32 * i, n + 32 * i, p + 32 * i);
  %s
  return 0;
}
"""
KEYS = """
int CRYPTO_NAMESPACE(base_batch)(u8 *q, const u8 *n, size_t count) {
  int refused = 0;
  %s
  for (size_t i = 0; i < count; i++)
    refused |= inner_base(q + crypto_scalarmult_BYTES * i, n + crypto_scalarmult_SCALARBYTES * i);
  %s
  return refused;
}
"""
SHARED_ZERO = """for (size_t i = 0; i < count; i++)
    if (!memcmp(q + 32 * i, (u8[32]){0}, 32)) memset(q, 0, 32 * count);"""


def outcome(tmp_path, top, on=GOOD):
    targets = catalog.foreign([plant(tmp_path, on=on, top=top)])
    return prepare.prepare(targets, toolchain.settings(["gcc"], ["-O2"]))[0]


@pytest.mark.parametrize(
    ("top", "operations"),
    [
        ("", SINGLE),
        (BATCH % ("", ""), (*SINGLE, *BATCHES)),
        (KEYS % ("", ""), (*SINGLE, *KEY_BATCHES)),
        ((BATCH + KEYS) % ("", "", "", ""), CALLS),
    ],
    ids=["neither", "exchanges", "keys", "both"],
)
def test_batches_are_timed_where_the_symbol_is(tmp_path, top, operations):
    subject = outcome(tmp_path, top).subject
    counts = {name: slot.operations for name, slot in subject.slots.items()}
    assert counts == {each.name: each.count for each in operations}
    assert subject.slots["fixed"].entry.status == "ok"
    for name in counts:
        assert subject.program.run("loop", name, 2) == b""


@pytest.mark.parametrize(
    ("before", "after", "status", "cause"),
    [
        ("count %= 256;", "", "failed", "batch of 256, random points"),
        ("if (!count) count = 1;", "", "failed", "batch of 0, random points (writes outside"),
        ("", SHARED_ZERO, "deviates", "wrong answer in some batches"),
        ("memset(q, 0, 32 * count);", "", "deviates", "does not allow buffers to overlap"),
        (
            "if (count == 3) (void)((volatile u8 *)n)[96];",
            "",
            "deviates",
            "reads offset 96 of the 96-byte scalar",
        ),
    ],
)
def test_a_wrong_batch_is_named(tmp_path, before, after, status, cause):
    (entry,) = outcome(tmp_path, BATCH % (before, after)).entries
    assert entry.status == status
    assert cause in entry.detail


@pytest.mark.parametrize(
    ("on", "before", "after", "status", "cause"),
    [
        (GOOD, "count %= 256;", "", "failed", "batch of 256 keys, random scalars"),
        (GOOD, "memset(q, 0, 32 * count);", "", "deviates", "does not allow buffers to overlap"),
        (
            GOOD,
            "if (count == 3) (void)((volatile u8 *)n)[96];",
            "",
            "deviates",
            "reads offset 96 of the 96-byte scalar",
        ),
        (REFUSING, "", "if (refused) memset(q, 0, 64 * count);", "deviates", "in some batches"),
        (REFUSING, "", "refused = 0;", "deviates", "does not refuse the identity"),
    ],
)
def test_a_wrong_batch_of_keys_is_named(tmp_path, on, before, after, status, cause):
    (entry,) = outcome(tmp_path, KEYS % (before, after), on).entries
    assert entry.status == status
    assert cause in entry.detail


def test_a_batch_with_refusals_and_items_of_two_sizes_passes(tmp_path):
    (entry,) = outcome(tmp_path, KEYS % ("", ""), REFUSING).entries
    assert (entry.status, entry.detail) == ("ok", "")
