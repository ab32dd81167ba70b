"""The driver's round, on a simulated core with subjects that start slowly: nothing is timed."""

import json
import statistics
from pathlib import Path

import pytest

from scalarbench import paths
from scalarbench.native import compiling, toolchain
from scalarbench.native.program import Program

MAIN = """
#include "timing.c"
static int64_t woken;  /* when the subject last began to run after a pause */
#define T (microseconds() - woken)
static double load(void) {{ return {load}; }}
static int counter_works(void) {{ return {works}; }}
static void call(void) {{ {pause} spent += {cost}; }}
static void baseline(void) {{ spent += 100; }}
int main(int argc, char **argv) {{
  timing_start(argv + 1);
  for (int i = 0; i < {jobs}; i++) time_round(&(job){{"job", nothing, call, {baseline}}});
  fprintf(driver_answers(), "%lld\\n", (long long)microseconds());
}}
"""
PLATEAUS = "T < 700 ? 105000 : T < 1400 ? 83000 : T < 2000 ? 76000 : 59200"
PAUSE = "if (!woken && T > 3500) spent += 6000000, woken = microseconds();"


def take_rounds(cost, counter="ticks", limit="0.55", **changes):
    parts = {"load": "0.5", "works": "1", "pause": "", "baseline": "NULL", "jobs": 1} | changes
    files = {path.name: path.read_bytes() for path in paths.DRIVERS.glob("*.h")}
    files["core.h"] = Path(__file__).with_name("simulated_core.h").read_bytes()
    source = MAIN.format(cost=cost, **parts).encode()
    files["main.c"] = source.replace(
        b'#include "timing.c"', (paths.DRIVERS / "timing.c").read_bytes()
    )
    setting = toolchain.Setting("gcc", ("-O0",))
    program = Program(compiling.link([compiling.compile_files(files, setting)], setting))
    return list(map(json.loads, program.run(counter, 0, limit).splitlines()))


def take_round(cost, **changes):
    result, _ = take_rounds(cost, **changes)
    return statistics.median(result["samples"]), result["steady"]


@pytest.mark.parametrize(
    ("cost", "changes"),
    [
        (PLATEAUS, {}),
        (PLATEAUS, {"counter": "perf"}),
        (PLATEAUS, {"pause": PAUSE}),
        ("T < 12000 ? 59200 + 4 * (12000 - T) : 59200", {}),
        ("T < 15000 ? 76000 : 59200", {"limit": "0.55,25000"}),
        ("T > 3000 && T < 7000 ? 99000 : 59200", {"load": "T > 3000 && T < 7000 ? 0.9 : 0.5"}),
        ("59200", {"counter": "perf", "works": "T < 3000 || T > 6000"}),
    ],
    ids=["plateaus", "perf", "after a wait", "ramp", "long plateau", "sibling", "counter lost"],
)
def test_the_steady_state_is_measured(cost, changes):
    assert take_round(cost, **changes) == (59200, True)


@pytest.mark.parametrize("milliseconds", [40, 90, 500])
def test_a_gentle_slope_is_followed_to_its_end(milliseconds):
    end = 1000 * milliseconds
    cost = f"T < {end} ? 59200 + 30000 * ({end} - T) / {end} : 59200"
    assert take_round(cost, limit="0.55,25000") == (59200, True)


def test_a_patient_round_catches_a_short_quiet_moment():
    load = "T > 50000 && T < 52000 ? 0.5 : 0.9"
    assert take_round("59200", limit="0.55,25000,80000", load=load) == (59200, True)


def test_a_kernel_is_warmed_up_too():
    assert take_round("T < 3000 ? 4100 : 3100", baseline="baseline") == (3000, True)


def test_kernels_in_a_row_share_a_warm_up():
    *results, microseconds = take_rounds("3000", limit="0.55,4000,5000,1000", jobs=10)
    assert [result["steady"] for result in results] == [True] * 10 and microseconds < 25_000


def test_a_busy_core_is_left_after_one_job():
    first, *rest, _ = take_rounds("3000", load="0.9", jobs=3)
    assert not first["steady"] and rest == [{}, {}]


def test_a_sibling_that_comes_and_goes_within_long_calls_gives_no_round():
    load = "T / 1500 % 4 ? 0.5 : 0.9"
    assert take_round("4500000", limit="0.55,4000,200000", load=load)[1] is False


def test_a_call_of_many_milliseconds_gets_its_round():
    assert take_round("30000000") == (30000000, True)


@pytest.mark.parametrize(
    ("cost", "changes"),
    [
        ("59200 + 3 * T", {}),
        ("159200 - T / 9 * (T < 500000) - (55555 + T / 99) * (T >= 500000)", {"limit": "1,25000"}),
        ("59200", {"load": "0.9"}),
        ("59200", {"counter": "perf", "works": "0"}),
    ],
    ids=["never level", "falls for seconds", "never quiet", "no counter"],
)
def test_a_round_that_cannot_be_made_steady_ends_and_says_so(cost, changes):
    assert take_round(cost, **changes)[1] is False
