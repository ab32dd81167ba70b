"""Made-up runs for the tests of the report."""

from scalarbench.runfile import Counter, Entry, Round, Run

CYCLES = Counter("perf", "cycles", "core cycles")
TICKS = Counter("amd64-tsc", "ticks", "ticks")
GCC = "gcc -march=native -O3"


def timed(name, median, kind="implementation", compiler=GCC, spread=0, disturbed=False, **fields):
    """Five rounds, whose medians lie `spread` apart."""
    rounds = [Round([median + i * spread] * 3, 1, disturbed) for i in range(-2, 3)]
    operations = ["kernel"] if kind == "kernel" else ["variable", "fixed"]
    fields.setdefault("constant_time", True)
    fields.setdefault("code", "c0de")
    return Entry(name, kind, compiler, "ok", series=dict.fromkeys(operations, rounds), **fields)


def failed(name, detail="wrong answer", compiler=GCC, status="failed"):
    return Entry(name, "implementation", compiler, status, detail, code="c0de")


def run(
    *entries, day=1, source="bench", cpu="Chip (Zen 3)", counter=CYCLES, commit="a-dirty", **rest
):
    date, host = f"2026-01-{day:02}T00:00:00Z", rest.pop("host", "box")
    return Run(source, date, host, cpu, "amd64", counter, commit, entries=list(entries), **rest)
