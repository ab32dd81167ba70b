"""The docs' own examples: links resolve, commands parse, and the C and the Python run."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import clibrary
import suitecopy
from scalarbench import cli, paths
from scalarbench.native import cpu, peers
from support import need

PAGES = sorted([*paths.ROOT.glob("*.md"), *(paths.ROOT / "docs").rglob("*.md")])
# tests/library/test_installed.py runs this page's examples, on the installed library.
LIBRARY = paths.ROOT / "docs" / "library.md"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return [text for kind, text in FENCED.findall(page.read_text()) if kind == language]


def examples(language, pages):
    found = [(page, text) for page in pages if page != LIBRARY for text in blocks(page, language)]
    assert found
    return [pytest.param(text, id=page.name) for page, text in found]


def prose(page):
    return FENCED.sub("", page.read_text())


def commands(script):
    """The arguments of each `scalarbench` in it, up to a redirection or the next command."""
    lines = re.findall(r"(?:^|bin/|&& )scalarbench (.*)", script.replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(re.split(r" (?:[>|]|&&) ", line)[0], comments=True) for line in lines]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\(([^)\s:]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@each_page
def test_commands_parse(page, monkeypatch):
    """A command in a sentence may leave out what is required, and have words for its values."""
    monkeypatch.setattr(click.Path, "convert", lambda _, value, *__: Path(value))
    monkeypatch.setattr(peers, "under", lambda _: [])
    monkeypatch.setenv(peers.VARIABLE, "")
    spans = (" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page)))
    whole = commands("".join(blocks(page, "sh")))
    for name, *arguments in [*whole, *commands("\n".join(spans))]:
        command = cli.main if name.startswith("-") else cli.main.get_command(None, name)
        assert command or name.isupper(), f"there is no command {name}"
        if [name, *arguments] in whole and command is not cli.main and "--help" not in arguments:
            command.make_context(name, arguments)
        elif command:
            words = [name, *arguments] if command is cli.main else arguments
            known = {"--help", *(o for p in command.params for o in (*p.opts, *p.secondary_opts))}
            assert {word for word in words if word.startswith("--")} <= known


@clibrary.amd64
@pytest.mark.parametrize("source", examples("c", PAGES))
def test_c_compiles(source, tmp_path):
    [step] = (paths.ROOT / "tests" / "proofs").rglob("step.h")
    flags = "-mavx2", "-mfma", "-DUNSCHEDULED", f"-I{step.parent}", "-Wall", "-Werror"
    clibrary.compile_to(tmp_path / "none", source, "-fsyntax-only", *flags)


@pytest.mark.parametrize("source", examples("python", (paths.ROOT / "docs").glob("*.md")))
def test_python_runs(source, tmp_path):
    shutil.copytree(paths.ROOT / "results" / "reference" / "runs", tmp_path / "results" / "runs")
    subprocess.run([sys.executable, "-c", source], cwd=tmp_path, check=True)


@pytest.mark.skipif(bool(cpu.lacks(("amd64",), ("avx2",))), reason="needs AVX2")
def test_the_tutorial_ends_on_a_proved_directory_and_a_table(tmp_path):
    need("gcc", "clang")
    run, output = suitecopy.copy_to(tmp_path), {}
    page = paths.ROOT / "docs" / "tutorial.md"
    for name, *arguments in commands("".join(blocks(page, "sh"))):
        brief = ["--rounds", 1, "--wait", 0] if name == "bench" else []
        done = run(name, *arguments, *brief)
        assert done.returncode == 0, done.stdout + done.stderr
        output[name] = done.stdout
    assert "scalarbench new NAME --prime '2^383 - 187'" in output["primes"]
    assert "190 bits of security, cofactors 8 and 4 (twist), base point x = 12" in output["new"]
    made = {f"m383/{api.parent.name}" for api in tmp_path.glob("crypto_scalarmult/m383/*/api.h")}
    assert made == set(re.findall(r"^\| `(\S+)`", page.read_text(), re.MULTILINE))
    assert re.search(r"m383/avx2-4x1-14limb +pass +pass", output["check"])
    table = (tmp_path / "results/selection/tables/m383.tex").read_text()
    assert len(re.findall(r"(m383|curve25519)/.* & [\d,]{5,}", table)) == 2
    assert re.search(r"multiplies +[\d,]+ +[\d,]+ +\+", output["profile"])
    assert run("pack", "m383/*", "--out", tmp_path / "m383.tar.gz").returncode == 0
