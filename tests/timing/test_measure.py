"""How readings become rounds and warnings, on a scripted driver: nothing here is timed."""

import itertools
import json
import os
from types import SimpleNamespace

import pytest

import runs
from scalarbench import stats
from scalarbench.errors import Failure
from scalarbench.native import build, cpu, toolchain
from scalarbench.runfile import Entry
from scalarbench.timing import measure, noise


class Driver:
    """Answers as drivers/timing.c does, on a core whose idle load is 0.5.

    A round is what differs from a quiet one, or a function from the warm-up to that.
    """

    def __init__(self, *rounds, refusals=("perf_event_open: Permission denied",) * 9, idle=b"0.5"):
        self.rounds, self.refusals, self.idle = itertools.cycle(rounds), list(refusals), idle
        self.cpus, self.warm_ups = set(), []

    def run(self, *arguments):
        if arguments == ("perf", 0, 0, 0) and self.refusals:
            raise Failure(self.refusals.pop())
        if arguments[0] != "time":
            return (self.idle + b"\n") * arguments[3]
        self.cpus |= os.sched_getaffinity(0)
        self.warm_ups.append(int(arguments[3].split(",")[1]))
        if isinstance(job := next(self.rounds), Exception):
            raise job
        quiet = {"load": 0.5, "steady": True, "samples": [600] * 3, "chains": [6000] * 3}
        changes = job(self.warm_ups[-1]) if callable(job) else job
        return json.dumps({"name": "variable", "chain_cycles": 8000} | quiet | changes).encode()


def timer_on(monkeypatch, driver, earlier=(), core="Some Lake"):
    monkeypatch.setattr(cpu, "name", lambda: f"Chip(R) ({core})")
    monkeypatch.setattr(measure, "Program", lambda _: driver)
    monkeypatch.setattr(build, "link", lambda *_: None)
    monkeypatch.setattr(build, "driver", lambda *_: None)
    for name in ("RETRY_SECONDS", "RETRY_SECONDS_EACH", "RESCUE_SECONDS"):
        monkeypatch.setattr(measure, name, 0)
    return measure.Timer(toolchain.Setting("gcc", ()), earlier)


def timed(monkeypatch, driver, rounds=8, **machine):
    entry = Entry("curve25519/x", "implementation", "gcc", "ok")
    timer = timer_on(monkeypatch, driver, **machine)
    subject = measure.Subject(driver, {"variable": measure.Slot(entry, "variable")})
    timer.measure([subject], rounds, list)
    return runs.run(entry, counter=timer.counter, probe=timer.probe)


def figure(run):
    (only,) = stats.figures(run)
    return round(only.median), only.doubt


def test_ticks_are_scaled_by_the_chain_and_labelled(monkeypatch):
    run = timed(monkeypatch, Driver({}))
    assert stats.summary(run)["median"][0] == pytest.approx(800, abs=0.01)
    assert run.counter.name.endswith("-scaled")
    assert "Permission denied" in run.counter.description
    assert noise.warnings(run) == []


def test_hardware_cycles_are_not_scaled(monkeypatch):
    run = timed(monkeypatch, Driver({}, refusals=()))
    assert (stats.summary(run)["median"][0], run.counter.name) == (600, "perf")


@pytest.mark.parametrize("disturbance", [{"load": 0.7}, {"steady": False}])
def test_disturbed_rounds_are_left_out_even_if_faster(monkeypatch, disturbance):
    bad = disturbance | {"samples": [300] * 3}
    run = timed(monkeypatch, Driver(bad, bad, {}, bad, {}))
    assert stats.summary(run)["median"][0] == pytest.approx(800, abs=0.01)


def test_rounds_on_a_higher_level_are_left_out_even_if_they_are_most(monkeypatch):
    high = {"samples": [760] * 3}
    assert figure(timed(monkeypatch, Driver({}, high, high))) == (800, "")


@pytest.mark.parametrize(("scatter", "taken"), [(0, 4), (6, 8)])
def test_rounds_that_scatter_get_company(monkeypatch, scatter, taken):
    driver = Driver(*({"samples": [600 + i * scatter] * 3} for i in (0, 1, -1, 1, -1)))
    timer, entry = timer_on(monkeypatch, driver), Entry("p261/x", "implementation", "gcc", "ok")
    subject = measure.Subject(driver, {"variable": measure.Slot(entry, "variable")})
    timer.measure([subject], 4, list, 60)
    assert (len(entry.series["variable"]), figure(runs.run(entry))) == (taken, (800, ""))


def test_one_low_round_does_not_set_the_level(monkeypatch):
    assert figure(timed(monkeypatch, Driver({}, {"samples": [500] * 3}, *[{}] * 6))) == (800, "")


@pytest.mark.parametrize(("slow_for", "long_rounds"), [(2_000, 1), (15_000, 7)])
def test_a_slow_start_that_looks_level_gets_the_long_warm_up(monkeypatch, slow_for, long_rounds):
    driver = Driver(lambda warm_up: {"samples": [600 if warm_up > slow_for else 770] * 3})
    assert figure(timed(monkeypatch, driver)) == (800, "")
    assert driver.warm_ups.count(measure.LONG_WARM_UP) == long_rounds


def test_one_warm_short_round_does_not_end_the_long_warm_up(monkeypatch):
    short = iter([600] + [770] * 99)
    driver = Driver(lambda warm_up: {"samples": [600 if warm_up > 15_000 else next(short)] * 3})
    assert figure(timed(monkeypatch, driver)) == (800, "")
    assert driver.warm_ups.count(measure.WARM_UP) == 2


def test_a_short_warm_up_that_reads_two_percent_high_is_not_enough(monkeypatch):
    driver = Driver(lambda warm_up: {"samples": [600 if warm_up > 15_000 else 612] * 3})
    assert figure(timed(monkeypatch, driver)) == (800, "")


def test_samples_at_two_clock_rates_give_the_same_cycles(monkeypatch):
    run = timed(monkeypatch, Driver({"samples": [600, 660, 660], "chains": [6000, 6600, 6600]}))
    assert stats.figures(run)[0][4:7] == pytest.approx([800] * 3, abs=0.01)


def test_a_busy_cpu_is_left_for_another_of_the_fastest_kind(monkeypatch):
    allowed = os.sched_getaffinity(0)
    monkeypatch.setattr(cpu, "top_frequency", lambda _: 1)
    timed(monkeypatch, quiet := Driver({}))
    timed(monkeypatch, busy := Driver({"load": 0.7}))
    assert (len(quiet.cpus), len(busy.cpus)) == (1, min(8, len(allowed)))
    monkeypatch.setattr(cpu, "top_frequency", lambda number: number == min(allowed))
    timed(monkeypatch, busy := Driver({"load": 0.7}))
    assert (busy.cpus, os.sched_getaffinity(0)) == ({min(allowed)}, allowed)


def test_scattered_low_readings_are_not_taken_for_the_idle_load(monkeypatch):
    stalls = [f"{0.18 + i / 1000}".encode() for i in range(100)]
    driver = Driver({}, idle=b" ".join(stalls + [b"0.5"] * 500 + [b"0.9"] * 1400))
    monkeypatch.setattr(measure, "LOAD_READINGS", 1)
    run = timed(monkeypatch, driver)
    assert (run.probe, figure(run)) == (0.5, (800, ""))


def test_few_rounds_are_not_blamed_on_the_machine(monkeypatch):
    run = timed(monkeypatch, Driver({}), rounds=3)
    assert (figure(run), noise.warnings(run)) == ((800, ""), [])
    run = timed(monkeypatch, Driver({}), rounds=2)
    (warning,) = noise.warnings(run)
    assert figure(run) == (800, "unconfirmed") and "--rounds" in warning and "noisy" not in warning


def test_the_hardware_counter_survives_missed_tests_and_bad_readings(monkeypatch):
    dead = {"samples": [0] * 3, "chains": [0] * 3, "steady": False}
    run = timed(monkeypatch, Driver({}, dead, refusals=["it reads 9100 for 8000 cycles"] * 3))
    assert (run.counter.name, run.entries[0].status, figure(run)) == ("perf", "ok", (600, ""))
    run = timed(monkeypatch, Driver(dead, refusals=(), idle=b""))
    assert (run.entries[0].status, stats.figures(run)) == ("ok", [])
    assert "counter stood still" in noise.warnings(run)[0]


@pytest.mark.parametrize(
    ("level", "cause", "advised"),
    [(4, "Permission denied", True), (2, "Permission denied", False), (4, "No such file", False)],
)
def test_the_line_that_allows_the_counter(monkeypatch, tmp_path, level, cause, advised):
    (tmp_path / "paranoid").write_text(f"{level}\n")
    monkeypatch.setattr(measure, "PARANOID", tmp_path / "paranoid")
    timer = timer_on(monkeypatch, Driver(refusals=[f"perf_event_open: {cause}"] * 9))
    assert timer.advice.endswith("sysctl kernel.perf_event_paranoid=2") == advised


def test_a_core_that_is_never_quiet_is_reported(monkeypatch):
    run = timed(monkeypatch, Driver({"load": 0.7}))
    assert stats.summary(run)["disturbed"][0] and figure(run) == (800, "unsteady")
    assert "undisturbed rounds for curve25519/x" in noise.warnings(run)[0]


def test_a_crash_while_timed_leaves_no_figure(monkeypatch):
    run = timed(monkeypatch, Driver({}, Failure("crashes")))
    assert (run.entries[0].status, len(stats.summary(run))) == ("failed", 0)
    assert noise.warnings(run) == []


class Host:
    """A clock, and a core on which a round takes a second. It is quiet in the given seconds."""

    def __init__(self, monkeypatch, quiet):
        self.now, self.quiet = 0, quiet
        self.timer = timer_on(monkeypatch, Driver())
        monkeypatch.setattr(measure, "time", SimpleNamespace(monotonic=lambda: self.now))
        monkeypatch.setattr(measure, "RETRY_SECONDS", 10)
        monkeypatch.setattr(measure, "PROGRAMS_AT_ONCE", 2)
        self.subjects = []

    def add(self, name, kind="implementation", **changes):
        def take(_):
            self.now += 1
            return {"load": 0.5 if self.now in self.quiet else 0.9} | changes

        slot = measure.Slot(Entry(name, kind, "gcc", "ok"), "variable")
        counts = {"variable": 1} if kind == "kernel" else {}
        self.subjects.append(measure.Subject(Driver(take), {"variable": slot}, counts))

    def sound(self, rounds=8, wait=None):
        self.timer.measure(self.subjects, rounds, list, wait)
        run = runs.run(*(subject.slots["variable"].entry for subject in self.subjects))
        return {figure.name for figure in stats.figures(run) if not figure.doubt}


def test_scarce_quiet_finishes_the_contested_rows_and_the_run_ends_on_time(monkeypatch):
    host = Host(monkeypatch, quiet=range(40, 47))
    monkeypatch.setattr(measure, "RESCUE_SECONDS", 50)
    for i in range(4):
        host.add(f"field/{i}", "kernel")
        host.add(f"p261/{i}")
    host.add("nistp256/ours")
    host.add("nistp256/openssl", "peer")
    assert (host.sound(), host.now) == ({"nistp256/ours", "nistp256/openssl"}, 50)


def test_a_quiet_machine_takes_every_round_however_long_that_is(monkeypatch):
    host = Host(monkeypatch, quiet=range(999))
    host.add("p261/ref")
    assert (host.sound(rounds=200), host.now) == ({"p261/ref"}, 200)


def test_a_job_that_never_levels_off_neither_blocks_others_nor_uses_up_the_wait(monkeypatch):
    host = Host(monkeypatch, quiet=range(10, 9999))
    for i in range(2):
        host.add(f"curve25519/restless-{i}", "foreign", steady=False)
    host.add("field/mul", "kernel")
    assert host.sound(rounds=3, wait=5000) == {"field/mul"} and host.now < 60
    run = runs.run(host.subjects[0].slots["variable"].entry)
    (warning,) = noise.warnings(run, restless=host.timer.restless)
    assert "drift" in warning and "noisy" not in warning


def test_a_row_is_in_doubt_while_one_compiler_has_no_undisturbed_round():
    gcc = runs.timed("curve25519/x", 1000)
    run = runs.run(gcc, runs.timed("curve25519/x", 1300, compiler="clang", disturbed=True))
    assert set(stats.best(stats.summary(run))["doubt"]) == {"unsteady"}
    (warning,) = noise.warnings(run)
    assert "too noisy" in warning and "--wait" in warning
    run = runs.run(gcc, runs.timed("curve25519/x", 1300, compiler="clang", spread=90))
    assert set(stats.best(stats.summary(run))["doubt"]) == {""}


def test_rounds_that_disagree_are_reported():
    assert noise.warnings(runs.run(runs.timed("curve25519/x", 1000, spread=1))) == []
    assert (
        "do not agree" in noise.warnings(runs.run(runs.timed("curve25519/x", 1000, spread=30)))[0]
    )


def test_a_core_that_was_busy_throughout_shows_against_a_stored_run(monkeypatch):
    busy = Driver({"load": 0.7}, idle=b"0.7")
    assert figure(timed(monkeypatch, busy, earlier=[runs.run(probe=0.5)])) == (800, "unsteady")
    run = runs.run(runs.timed("curve25519/x", 1000), probe=0.7)
    assert "never as idle" in noise.warnings(run, [runs.run(probe=0.5)])[0]
    assert noise.warnings(run, [runs.run(probe=0.5, cpu="Another")]) == []


@pytest.mark.parametrize(
    ("core", "load", "changes", "mark"),
    [
        ("Zen 5", 0.65, {}, "unsteady"),
        ("Zen 5", 0.48, {}, ""),
        ("Zen 5", 0.40, {}, ""),
        ("Ice Lake", 0.65, {}, ""),
        ("Zen 5", 0.65, {"refusals": ()}, ""),
    ],
    ids=["busy", "idle", "better than known", "another core", "another counter"],
)
def test_a_known_core_needs_no_stored_run(monkeypatch, core, load, changes, mark):
    driver = Driver({"load": load}, idle=str(load).encode(), **changes)
    assert figure(timed(monkeypatch, driver, core=core))[1] == mark


def test_a_cpu_that_is_busy_throughout_shows_against_the_next(monkeypatch):
    busy, *others = sorted(os.sched_getaffinity(0), reverse=True)
    if not others:
        pytest.skip("needs two CPUs")

    class TwoCores(Driver):
        def run(self, *arguments):
            slow = os.sched_getaffinity(0) == {busy}
            self.idle = b"0.7" if slow else b"0.5"
            self.rounds = iter([{"load": 0.7, "samples": [900] * 3} if slow else {}])
            return super().run(*arguments)

    monkeypatch.setattr(cpu, "top_frequency", lambda _: 1)
    assert figure(timed(monkeypatch, TwoCores())) == (800, "")


def test_the_quietest_stored_run_counts_unless_its_idle_load_was_a_freak(monkeypatch):
    busy = [runs.run(probe=0.7), runs.run(probe=0.7), runs.run(probe=0.5)]
    run = timed(monkeypatch, Driver({"load": 0.7}, idle=b"0.7"), earlier=busy)
    assert figure(run) == (800, "unsteady")
    freak = runs.run(runs.timed("curve25519/x", 1000, disturbed=True), probe=0.2)
    assert figure(timed(monkeypatch, Driver({}), earlier=[freak])) == (800, "")


def test_rounds_from_rare_quiet_moments_are_stored_with_the_load_they_were_held_to(monkeypatch):
    run = timed(monkeypatch, Driver({}, idle=b"0.7"), earlier=[runs.run(probe=0.5)])
    assert (figure(run), run.probe) == ((800, ""), 0.5)


def test_the_real_driver_either_counts_or_says_why_not():
    counter = measure.Timer(toolchain.native("gcc")).counter
    assert counter.name == "perf" or "no hardware counter: " in counter.description


@pytest.mark.parametrize(
    ("model", "stepping", "name", "same_core"),
    [
        (94, 3, "Skylake", True),
        (85, 4, "Skylake-X", True),
        (85, 7, "Cascade Lake", True),
        (158, 9, "Kaby Lake", True),
        (158, 13, "Coffee Lake", True),
        (165, 5, "Comet Lake", True),
        (106, 6, "Ice Lake", False),
        (151, 2, "Alder Lake", False),
        (250, 0, "family 6 model 250", False),
    ],
)
def test_only_skylake_is_called_skylake(model, stepping, name, same_core):
    described = cpu.describe("Some  CPU", "GenuineIntel", 6, model, stepping)
    assert (described, cpu.has_skylake_core(described)) == (f"Some CPU ({name})", same_core)
