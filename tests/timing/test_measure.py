"""How readings become rounds and warnings, on a scripted driver: nothing here is timed."""

import itertools
import json
import os
from types import SimpleNamespace

import pytest

import runs
from scalarbench import runfile, stats
from scalarbench.checks.deep import aarch64
from scalarbench.checks.deep.candidate import Build
from scalarbench.errors import Failure
from scalarbench.native import catalog, compiling, cpu, toolchain
from scalarbench.native.program import Program
from scalarbench.native.subject import Slot, Subject
from scalarbench.runfile import Entry, Round
from scalarbench.timing import counter, disturbance, noise, schedule, stored
from scalarbench.timing.job import LONG_WARM_UP, WARM_UP, Job
from support import need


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
    monkeypatch.setattr(counter, "Program", lambda _: driver)
    monkeypatch.setattr(compiling, "link", lambda *_: None)
    monkeypatch.setattr(compiling, "driver", lambda *_: None)
    meter = counter.choose(toolchain.Setting("gcc", ()))
    return schedule.Timer(meter, disturbance.Watch(meter, earlier))


def job_on(program, name="curve25519/x", kind="implementation"):
    slot = Slot(Entry(name, kind, "gcc", "ok"), "variable")
    return Job(Subject(program, {"variable": slot}), "variable", slot)


def timed(monkeypatch, driver, rounds=8, **machine):
    timer, job = timer_on(monkeypatch, driver, **machine), job_on(driver)
    timer.measure([job], [job], rounds, 0, str)
    return runs.run(job.slot.entry, counter=timer.meter.counter, probe=timer.watch.probe)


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


@pytest.mark.parametrize("fault", [{"load": 0.7}, {"steady": False}])
def test_disturbed_rounds_are_left_out_even_if_faster(monkeypatch, fault):
    bad = fault | {"samples": [300] * 3}
    run = timed(monkeypatch, Driver(bad, bad, {}, bad, {}))
    assert stats.summary(run)["median"][0] == pytest.approx(800, abs=0.01)


def test_rounds_on_a_higher_level_are_left_out_even_if_they_are_most(monkeypatch):
    high = {"samples": [760] * 3}
    assert figure(timed(monkeypatch, Driver({}, high, high))) == (800, "")


@pytest.mark.parametrize(("scatter", "taken"), [(0, 4), (6, 8)])
def test_rounds_that_scatter_get_company(monkeypatch, scatter, taken):
    driver = Driver(*({"samples": [600 + i * scatter] * 3} for i in (0, 1, -1, 1, -1)))
    job = job_on(driver)
    timer_on(monkeypatch, driver).measure([job], [], 4, 60, str)
    assert (len(job.slot.rounds), figure(runs.run(job.slot.entry))) == (taken, (800, ""))


def test_one_low_round_does_not_set_the_level(monkeypatch):
    assert figure(timed(monkeypatch, Driver({}, {"samples": [500] * 3}, *[{}] * 6))) == (800, "")


@pytest.mark.parametrize(("slow_for", "long_rounds"), [(2_000, 1), (15_000, 7)])
def test_a_slow_start_that_looks_level_gets_the_long_warm_up(monkeypatch, slow_for, long_rounds):
    driver = Driver(lambda warm_up: {"samples": [600 if warm_up > slow_for else 770] * 3})
    assert figure(timed(monkeypatch, driver)) == (800, "")
    assert driver.warm_ups.count(LONG_WARM_UP) == long_rounds


def test_one_warm_short_round_does_not_end_the_long_warm_up(monkeypatch):
    short = iter([600] + [770] * 99)
    driver = Driver(lambda warm_up: {"samples": [600 if warm_up > 15_000 else next(short)] * 3})
    assert figure(timed(monkeypatch, driver)) == (800, "")
    assert driver.warm_ups.count(WARM_UP) == 2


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
    monkeypatch.setattr(disturbance, "READINGS", 1)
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
    monkeypatch.setattr(counter, "PARANOID", tmp_path / "paranoid")
    timer = timer_on(monkeypatch, Driver(refusals=[f"perf_event_open: {cause}"] * 9))
    assert timer.meter.advice.endswith("sysctl kernel.perf_event_paranoid=2") == advised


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
        self.now, self.quiet, self.jobs, self.said = 0, quiet, {}, []
        monkeypatch.setattr(schedule, "time", SimpleNamespace(monotonic=lambda: self.now))
        self.timer = timer_on(monkeypatch, Driver())

    def add(self, name, **changes):
        def take(_):
            self.now += 1
            return {"load": 0.5 if self.now in self.quiet else 0.9} | changes

        self.jobs[name] = job_on(Driver(take), name)

    def sound(self, *needed, rounds=8, wait=None):
        jobs = list(self.jobs.values())
        self.timer.measure(jobs, [self.jobs[n] for n in needed], rounds, wait, self.said.append)
        return {name for name, job in self.jobs.items() if not job.mark}


def test_scarce_and_late_quiet_goes_to_the_figures_that_are_needed(monkeypatch):
    host = Host(monkeypatch, quiet=range(400, 409))
    for name in "abcdef":
        host.add(name)
    assert host.sound("c", "e") == {"c", "e"}
    assert host.said[0] == "2 left that a record or a claim needs"


def test_a_needed_figure_that_falls_back_into_doubt_is_worked_on_again(monkeypatch):
    host = Host(monkeypatch, quiet=[*range(5), *range(100, 200)])
    host.add("a")

    def say(text):
        if "to take their rounds" in text:
            for taken in host.jobs["a"].slot.rounds:
                taken.disturbed = True

    host.said = SimpleNamespace(append=say)
    assert host.sound("a") == {"a"}


def test_a_core_that_is_never_quiet_is_given_up_within_ten_minutes(monkeypatch):
    host = Host(monkeypatch, quiet=())
    host.add("a")
    host.add("b")
    assert host.sound("a") == set() and 540 < host.now <= 600
    assert len(host.jobs["b"].slot.rounds) >= 8


def test_a_quiet_machine_takes_every_round_however_long_that_is(monkeypatch):
    host = Host(monkeypatch, quiet=range(9999))
    host.add("a")
    assert (host.sound("a", rounds=900), host.now) == ({"a"}, 900)


def test_a_job_that_never_levels_off_neither_blocks_others_nor_uses_up_the_wait(monkeypatch):
    host = Host(monkeypatch, quiet=range(10, 9999))
    host.add("restless", steady=False)
    host.add("a")
    assert host.sound("restless", "a", rounds=3, wait=5000) == {"a"} and host.now < 40
    job = host.jobs["restless"]
    (warning,) = noise.warnings(runs.run(job.slot.entry), restless={"restless"})
    assert job.is_restless and "drift" in warning and "noisy" not in warning


@pytest.mark.parametrize(("carried", "load", "new"), [(3, 0.5, 0), (2, 0.5, 6), (8, 0.7, 8)])
def test_earlier_rounds_add_up_and_nothing_sound_is_repeated(monkeypatch, carried, load, new):
    host = Host(monkeypatch, quiet=range(99))
    host.add("a")
    job = host.jobs["a"]
    job.carried = [Round([800] * 3) for _ in range(carried)]
    for taken in job.carried:
        host.timer.watch.judge(taken, load)
        job.slot.rounds.append(taken)
    assert (host.sound("a"), host.now) == ({"a"}, new)
    job.close(8)
    assert job.slot.entry.carried == ({"variable": carried} if load == 0.5 else {})


@pytest.mark.parametrize(
    ("entry", "run", "found"),
    [
        ({}, {}, 5),
        ({"code": "other"}, {}, 0),
        ({"compiler": "clang"}, {}, 0),
        ({"disturbed": True}, {}, 0),
        ({}, {"compilers": {"gcc": "13"}}, 0),
        ({}, {"machine": "another"}, 0),
        ({}, {"counter": runs.TICKS}, 0),
    ],
)
def test_only_good_rounds_of_the_same_build_and_machine_are_taken_over(tmp_path, entry, run, found):
    job = job_on(None)
    job.slot.entry.code = "c0de"
    earlier = runs.timed("curve25519/x", 800, **{"compiler": "gcc"} | entry)
    for day in (1, 2):
        runfile.save(runs.run(earlier, day=day, probe=0.5, **run), tmp_path)
    runfile.save(runs.run(runs.timed("p261/y", 5), day=3, probe=0.5), tmp_path)
    assert len(list(stored.rounds(tmp_path, runs.run(), [job]))) == found


def test_a_row_is_in_doubt_while_one_compiler_has_no_undisturbed_round():
    gcc = runs.timed("curve25519/x", 1000)
    run = runs.run(gcc, runs.timed("curve25519/x", 1300, compiler="clang", disturbed=True))
    assert set(stats.best(stats.summary(run))["doubt"]) == {"unsteady"}
    (warning,) = noise.warnings(run)
    assert "too noisy" in warning and "Run bench again" in warning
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
    chosen = counter.choose(toolchain.native("gcc")).counter
    assert chosen.name == "perf" or "no hardware counter: " in chosen.description


def test_bench_times_on_aarch64_and_names_its_counter(monkeypatch):
    need(aarch64.COMPILER, aarch64.QEMU)
    monkeypatch.setattr(cpu, "abi", lambda: "aarch64")
    monkeypatch.setattr(counter, "Program", lambda path: Program(path, (aarch64.QEMU,)))
    monkeypatch.setattr(disturbance, "READINGS", 100)
    [implementation] = catalog.select(catalog.ours(), ["curve25519/portable-radix51"])
    built = Build(implementation, aarch64.SETTING)
    job = job_on(Program(built.link(built.subject()), (aarch64.QEMU,)))
    meter = counter.choose(aarch64.SETTING)

    schedule.Timer(meter, disturbance.Watch(meter, [])).measure([job], [], 1, 0, str)

    assert job.slot.entry.status == "ok" and job.slot.rounds
    assert meter.counter.name == "cntvct-scaled"
    assert "generic timer ticks scaled" in meter.counter.description


def test_where_pinning_is_denied_it_times_unpinned_and_warns(monkeypatch, capsys):
    def denied(*_):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "sched_setaffinity", denied)
    assert figure(timed(monkeypatch, Driver({}))) == (800, "")
    assert "timing unpinned" in capsys.readouterr().err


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
        (0xD7, 0, "Bartlett Lake", False),
        (250, 0, "family 6 model 250", False),
    ],
)
def test_only_skylake_is_called_skylake(model, stepping, name, same_core):
    described = cpu.describe("Some  CPU", "GenuineIntel", 6, model, stepping)
    assert (described, cpu.has_skylake_core(described)) == (f"Some CPU ({name})", same_core)
