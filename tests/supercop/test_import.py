import gzip
import statistics
import tracemalloc
from pathlib import Path

import pytest
from click.testing import CliRunner

from scalarbench import runfile
from scalarbench.cli import main
from scalarbench.report import machines
from scalarbench.spec.primitives import PRIMITIVES
from scalarbench.supercop import datafile

DATA = Path(__file__).parent / "data"
SPLIT = (DATA / "split-and-failures.data").read_text()
OLD = (DATA / "plain-20240107.data").read_text()
DH = (DATA / "dh.data").read_text()


@pytest.fixture
def read(tmp_path):
    def runs(contents):
        path = tmp_path / "data"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return list(datafile.read(path, {"p261/ref"}, runs.warnings.append))

    runs.warnings = []
    return runs


@pytest.fixture
def run_import(tmp_path):
    def invoke(contents, *options):
        (tmp_path / "data").write_bytes(
            contents if isinstance(contents, bytes) else contents.encode()
        )
        arguments = ["import", str(tmp_path / "data"), "--out", str(tmp_path), *options]
        return CliRunner().invoke(main, arguments)

    return invoke


def lines(text, *parts):
    return [line for line in text.splitlines(keepends=True) if all(p in line for p in parts)]


def test_medians_come_from_the_deviations_and_split_names_are_undone(read):
    (machine,) = machines.combine(read(SPLIT))
    samples = []
    for line in lines(SPLIT, "curve25519sandy2x/constbranchindex cycles"):
        centre, deviations = line.split()[-2:]
        deviations = deviations.replace("-", " -").replace("+", " +").split()
        samples += [int(centre) + int(deviation) for deviation in deviations]
    assert len(samples) == 3 * 64
    assert machine.best("curve25519/sandy2x", "variable").median == statistics.median(samples)
    assert machine.best("curve25519/s2n", "fixed").median < 25_000
    assert (machine.core, machine.unit) == ("Zen 3", "ticks")


def test_after_a_plain_run_of_an_old_release_only_the_winner_has_a_variable_base_figure(read):
    (machine,) = machines.combine(read(OLD))
    samples = [int(w) for line in lines(OLD, " cycles - ") for w in line.split()[9:]]
    (winner,) = machine.ranking("variable")
    assert (winner.entry.name, winner.median) == ("curve25519/amd64-64", statistics.median(samples))
    assert machine.best("curve25519/amd64-51", "try").median == 490_049


def test_releases_before_the_classes_claim_nothing(read):
    (run,) = read(OLD.replace("curve25519/constbranchindex", "curve25519"))
    assert {entry.constant_time for entry in run.entries} == {None}
    assert any("variable" in entry.series for entry in run.entries)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("p261/badsum", "checksum differs"),
        ("p261/wrong", "checksum differs"),
        ("p261/crash", "Illegal instruction"),
        ("p261/nocompile", "needs AVX-512F"),
        ("p261/leak", "Conditional jump"),
    ],
)
def test_failures_have_their_cause_and_no_figure(read, run_import, name, cause):
    entries = [entry for entry in read(SPLIT)[0].entries if entry.name == name]
    assert len(entries) == 2
    assert all(e.status != "ok" and cause in e.detail and not e.series for e in entries)
    assert all(cause in line for line in lines(run_import(SPLIT).output, name) or [""])


def test_a_leak_under_one_compiler_unranks_the_name_but_a_compile_error_does_not(read):
    rest = "".join(x for x in SPLIT.splitlines(True) if not ("timecop_fail" in x and "clang" in x))
    (machine,) = machines.combine(read(rest + DH))
    assert not machine.best("p261/leak", "variable")
    assert [e.status for e in machine.entries["crypto_dh/gls1271/ref4"]] == ["ok", "failed"]
    assert machine.best("crypto_dh/gls1271/ref4", "variable").median == 151_789.5


def test_valgrind_failing_to_run_is_no_leak(read):
    (run,) = read(SPLIT.replace("timecop_fail", "timecop_error"))
    entries = [entry for entry in run.entries if entry.name == "p261/leak"]
    assert [(e.status, e.checks["timecop"][:7]) for e in entries] == [("ok", "skipped")] * 2


def test_nested_dh_directories_and_missing_checksums(read):
    (machine,) = machines.combine(read(DH))
    fixed = machine.best("crypto_dh/ecfp256e/v01/w8s8", "fixed")
    assert fixed.entry.checks["checksum"].startswith("skipped")
    assert fixed.median < machine.best("crypto_dh/ecfp256e/v01/w8s8", "variable").median / 3


@pytest.mark.parametrize(
    ("counter", "unit"), [("amd64-perfpmc", "cycles"), ("arm64-vct", "ticks"), ("novel", "ticks")]
)
def test_only_a_core_counter_gives_cycles(read, counter, unit):
    assert read(SPLIT.replace("amd64-tsc", counter))[0].counter.unit == unit


def test_two_ways_to_read_one_counter_share_a_run_but_two_counters_do_not(read):
    assert read(SPLIT.replace("amd64-tsc", "amd64-tscasm", 1)) == read(SPLIT)
    runs = read(SPLIT.replace("amd64-tsc", "amd64-perfpmc", 1))
    assert {run.counter.unit for run in runs} == {"cycles", "ticks"}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip("\n"),
        lambda text: gzip.compress(text.encode()),
        lambda text: f"Results\n{text}+ === crypto_scalarmult/p261 try\n+ {text.splitlines()[0]}\n",
        lambda text: "20260330 vm amd64 20261225 crypto_hash md5/timingleaks cycles 8 90\n" + text,
    ],
)
@pytest.mark.parametrize("text", [SPLIT, OLD, DH], ids=["split", "old", "dh"])
def test_files_as_people_save_them(read, text, change):
    assert read(change(text)) == read(text)
    assert not read.warnings


@pytest.mark.parametrize("text", [OLD, "".join(lines(SPLIT, "sandy2x"))], ids=["old", "new"])
@pytest.mark.parametrize("lost", [40, 101, 250])
def test_a_cut_off_last_line_changes_nothing_else(read, text, lost):
    assert read(text[:-lost]) == read("".join(text.splitlines(True)[:-1]))
    assert "cut off" in read.warnings[0]


def test_a_cut_off_gzip_stream_gives_what_it_has(read):
    (run,) = read(gzip.compress((SPLIT + DH).encode())[:-300])
    assert "curve25519/s2n" in {entry.name for entry in run.entries}
    assert "cut off" in read.warnings[0]


def test_a_damaged_line_is_counted_and_left_out(read):
    damaged = lines(SPLIT, " cycles - ")[0].replace("+", "+x", 1)
    assert read(SPLIT + damaged) == read(SPLIT)
    assert "1 damaged line" in read.warnings[0]


def test_hosts_and_repeated_runs_in_one_file_stay_apart(read):
    runs = read(SPLIT + SPLIT.replace(" vm ", " other ") + SPLIT + OLD)
    assert sorted(run.host for run in runs) == ["other", "vm", "vm", "vm"]
    assert runs.count(read(SPLIT)[0]) == 2


def test_a_second_import_changes_nothing_and_a_new_run_of_the_day_is_newer(run_import, tmp_path):
    run_import(SPLIT)
    run_import(SPLIT.replace("timecop_pass", "timecop_fail"))
    stored = runfile.load_all(tmp_path)
    assert run_import(SPLIT).exit_code == 0
    assert runfile.load_all(tmp_path) == stored
    assert "curve25519/s2n" in machines.combine(stored)[0].barred


def test_the_printed_table_labels_ticks_try_and_the_baseline(run_import):
    output = run_import(SPLIT, "--baseline", "curve25519/s2n").output
    assert "host vm, ticks" in output and "install --split" in output
    assert lines(output, "curve25519/s2n ")[0].split()[1:3] == ["68,821", "1.000"]
    assert lines(output, "p261/ref")[0].split()[1:4] == ["-", "-", "5,091,982"]


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        (b"", [], "is empty"),
        (b"name,cycles\nx,1\n", [], "not SUPERCOP data"),
        (bytes(range(256)) * 9, [], "not SUPERCOP data"),
        (b"\x1f\x8b" + bytes(99), [], "damaged gzip"),
        (b"20260330 vm amd64 20261225 crypto_hash md5 cycles 8 90\n", [], "no crypto_scalarmult"),
        (SPLIT, ["--baseline", "p261/leak"], "no variable-base figure"),
    ],
    ids=range(6),
)
def test_refusals_name_the_cause_and_save_nothing(run_import, tmp_path, contents, options, message):
    result = run_import(contents, *options)
    assert result.exit_code == 2 and message in result.output
    assert not (tmp_path / "runs").exists()


def test_a_part_that_the_tree_lacks_is_not_the_directorys_fault(run_import, tmp_path):
    result = run_import(
        "20260330 vm amd64 20261226 crypto_scalarmult p261/constbranchindex fromcompiler"
        " crypto_scalarmult/p261/ref gcc_-O3 try.c /usr/bin/ld: cannot find"
        " /t/bench/vm/lib/amd64/knownrandombytes.o: No such file or directory\n"
    )
    assert result.exit_code == 1 and "FAILED" not in result.output
    assert "`crypto_rng chacha20`" in result.output and "subroutines-do-part" in result.output
    assert not (tmp_path / "runs").exists()


def test_nothing_but_failures_is_saved_for_no_other_machine_and_exits_1(run_import, tmp_path):
    run_import(SPLIT)
    result = run_import("".join(lines(SPLIT, "p261/crash")).replace("p261/crash", "p261/ref"))
    assert result.exit_code == 1 and "FAILED p261/ref" in result.output
    barred = {m.cpu: "p261/ref" in m.barred for m in machines.combine(runfile.load_all(tmp_path))}
    assert barred.pop(datafile.UNKNOWN_CPU) and list(barred.values()) == [False]


def test_our_name_with_other_checksums_is_another_primitive(read):
    ours = PRIMITIVES["curve25519"].checksum("small")
    names = {entry.name for entry in read(OLD.replace(ours, "0" * 64))[0].entries}
    assert {name.partition("/")[0] for name in names} == {"curve25519-other"}


def test_memory_does_not_grow_with_the_file(tmp_path):
    other = "20260330 vm amd64 20261225 crypto_hash md5/timingleaks cycles 8 " + "+1" * 400 + "\n"
    (tmp_path / "data").write_text(other * 10_000 + "x" * 8_000_000 + "\n" + SPLIT)
    tracemalloc.start()
    (run,) = datafile.read(tmp_path / "data", set(), print)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.entries and peak < 2_000_000
