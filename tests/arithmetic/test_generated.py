"""Generated files are what their generators write."""

import pytest

from generate import batch_comb, comb, comb521, ladder25519, split521
from generate.schedule import directories
from generate.schedule.emit import emit
from generate.schedule.machine import DESCRIBED
from generate.schedule.search import first_order, search
from scalarbench import paths
from scalarbench.errors import UserError
from support import need

SCHEDULED = directories.select()
TABLES = {
    **{path: comb.Comb(name).text for name, path in comb.OUTPUTS.items()},
    **{path: lambda name=name: batch_comb.text(name) for name, path in batch_comb.OUTPUTS.items()},
    **{module.OUTPUT: module.text for module in (ladder25519, split521)},
    **{path: lambda name=name: comb521.text(name) for name, path in comb521.OUTPUTS.items()},
}


def named(name):
    need("gcc")
    return next(each for each in SCHEDULED if each.name == name)


def test_every_generated_file_has_a_generator():
    found = {
        path for pattern in ("*/*/*.S", "common/**/*.inc") for path in paths.SUITE.glob(pattern)
    }
    assert found == {*TABLES, *(each.path for each in SCHEDULED)}


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.name)
def test_an_included_file_is_reproduced(path):
    need("gcc")
    assert TABLES[path]() == path.read_text()


@pytest.mark.parametrize("name", [each.name for each in SCHEDULED])
def test_the_assembly_is_reproduced(name):
    assert named(name).assembly() == named(name).path.read_text()


def test_the_search_improves_on_the_source_order_and_is_repeatable():
    each = named("curve25519/ifma-8x1-5limb/ladder.S")
    start = first_order(each.step)
    found = search(each.step, start, moves=5000, seed=3)
    assert found.cost < search(each.step, start).cost
    assert found == search(each.step, start, moves=5000, seed=3)


def test_a_search_by_spans_improves_the_order_for_the_cores_that_it_is_given():
    each = named("curve25519/fma-4x1-6limb/ladder.S")
    start, cores = first_order(each.step), [DESCRIBED["zen3"], DESCRIBED["skylake"]]
    found = search(each.step, start, moves=10000, cores=cores, span=64)
    costs = [search(each.step, found.order, cores=[core]).cost for core in cores]
    assert costs[0] < costs[1]
    assert found.cost == pytest.approx(sum(costs) / 2, abs=0.01)
    assert found.cost < search(each.step, start, cores=cores).cost
    assert search(each.step, found.order, cores=cores) == found
    text = emit(each.routine, each.step, found)
    assert "scheduled for Zen 3 and Skylake" in text


def test_a_core_with_other_vectors_is_refused_and_the_stored_order_stays():
    each = named("curve25519/ifma-8x1-5limb/ladder.S")
    stored = each.order_file.read_bytes()
    with pytest.raises(UserError, match="8 lanes"):
        each.reorder(fresh=True, moves=0, seed=0, cores=["skylake"])
    assert each.order_file.read_bytes() == stored
