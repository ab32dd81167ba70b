"""A run's figures and problems on the terminal."""

from collections.abc import Sequence

from scalarbench import stats
from scalarbench.doubt import (
    DOUBTS,
)
from scalarbench.native import cpu
from scalarbench.operations import CALLS, KERNEL, VARIABLE, Operation
from scalarbench.runfile import Entry, Run
from scalarbench.terminal import console

TIMING_CLASSES = ("variable-time", "constant time not claimed")


def short(compiler: str) -> str:
    """A setting's label without the flags that choose this CPU's or the declared instructions."""
    usual = {f"-m{name}" for name in ("arch=native", "tune=native", *cpu.FEATURES)}
    return " ".join(word for word in compiler.split(" ") if word not in usual)


def timing_class(entry: Entry) -> str:
    """Of another's directory without marker files, we know only that it makes no claim."""
    return TIMING_CLASSES[entry.kind == "foreign"] if entry.constant_time is False else ""


def lacks_model(entry: Entry) -> bool:
    """Whether its answers could not be compared with our model's, as its detail then says."""
    return "no further" in entry.detail


def timings(run: Run, each_compiler: bool = False, kernels: bool = True) -> None:
    """A table for each operation, by curve, with the winning compiler or with each."""
    frame = stats.summary(run)
    winners = stats.best(frame)
    yardstick = winners["median"].get((stats.YARDSTICK, VARIABLE.name))
    yardstick_doubt = winners["doubt"].get((stats.YARDSTICK, VARIABLE.name))
    shown = frame.sort_values("median") if each_compiler else winners.reset_index()
    hidden = shown[shown["operation"] == KERNEL.name]["name"].nunique() * (not kernels)
    shown = shown if kernels else shown[shown["operation"] != KERNEL.name]
    entries = {(entry.name, entry.compiler): entry for entry in run.entries}
    for operation in (*CALLS, KERNEL):
        figures = shown[shown["operation"] == operation.name].to_dict("records")
        rows = []
        for row in sorted(figures, key=lambda row: _group(row["name"], operation)):
            entry = entries[row["name"], row["compiler"]]
            ratio = _ratio(row["median"] / yardstick) if yardstick else ""
            rows.append(
                [
                    entry.name,
                    *(_number(row[column]) for column in ("median", "q1", "q3")),
                    ratio + "?" * bool(ratio and (row["doubt"] or yardstick_doubt)),
                    "" if entry.kind == "peer" else short(entry.compiler),
                    _notes(entry, row["doubt"]),
                ]
            )
        if rows and run.counter:
            columns = ["", ">median", ">q1", ">q3", ">ratio", "compiler", ""]
            console.table(f"{operation.heading}, {run.counter.unit}", columns, rows, (">q1", ">q3"))
    console.say()
    if run.counter:
        console.sentence(f"Measured on {run.cpu}: {run.counter.description}.")
    ratios = "to OpenSSL's variable-base X25519" if yardstick else "left out: OpenSSL was not timed"
    console.sentence(f"Medians and quartiles over undisturbed rounds. Ratios are {ratios}.")
    if peers := dict.fromkeys(e.compiler for e in run.entries if e.kind == "peer" and e.series):
        console.sentence(f"Peers: {'; '.join(peers)}.")
    remarked = (e for e in run.entries if e.status == "ok" and e.kind == "foreign" and e.detail)
    for text in dict.fromkeys(f"{entry.name}: {entry.detail}." for entry in remarked):
        console.sentence(text)
    for doubt in sorted(set(shown["doubt"]) - {""}):
        console.sentence(DOUBTS[doubt], "yellow")
    if hidden:
        console.sentence(f"The figures of {hidden} kernels are in the run, and go to the report.")


def problems(entries: Sequence[Entry]) -> None:
    """A line for each subject that is not simply right, with the settings that it concerns."""
    words = {"failed": "FAILED", "deviates": "DEVIATES", "unsupported": "not run"}
    grouped: dict[tuple[str, str, str], list[str]] = {}
    for entry in entries:
        if entry.status != "ok":
            name = entry.name.rpartition("/")[0] if entry.kind == "kernel" else entry.name
            wrong = entry.detail.startswith(("wrong", "crashes", "hangs"))
            key = entry.status, entry.name if wrong else name, entry.detail
            grouped.setdefault(key, []).append(short(entry.compiler))
    for (status, name, detail), compilers in grouped.items():
        where = "" if status == "unsupported" else f" [{', '.join(dict.fromkeys(compilers))}]"
        console.sentence(
            f"{words[status]} {name}{where}: {detail}", "red" if status == "failed" else None
        )


def _group(name: str, operation: Operation) -> str:
    """Kernels go by name, and the others by primitive."""
    return name if operation == KERNEL else name.removeprefix("crypto_dh/").partition("/")[0]


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.1f}"


def _ratio(value: float) -> str:
    return f"{value:.3f}" if value >= 0.01 else ""


def _notes(entry: Entry, doubt: str) -> str:
    notes = {
        "peer": entry.kind == "peer",
        timing_class(entry): entry.constant_time is False,
        "deviates": entry.status == "deviates",
        "no model": lacks_model(entry),
        doubt: bool(doubt),
    }
    return ", ".join(note for note, applies in notes.items() if applies)
