"""The README's tables and the reference pages are those of the reference runs."""

import re
import subprocess

import pytest

from generate import readme
from scalarbench import paths


def test_the_reference_pages_and_the_readme_are_those_of_the_reference_runs():
    files = readme.generated()
    stale = [name for name, text in files.items() if (paths.ROOT / name).read_text() != text]
    assert stale == [], "run python -m generate.readme"
    pictures = {name.removesuffix("gp") + "svg" for name in files if name.endswith(".gp")}
    present = {
        path.relative_to(paths.ROOT).as_posix()
        for path in paths.REFERENCE.rglob("*.*")
        if path.parent.name != "runs"
    }
    assert present | {"README.md"} == files.keys() | pictures
    for page in paths.REFERENCE.rglob("*.md"):
        links = re.findall(r"(?<!\\)\]\(([^)]+)\)", page.read_text())
        assert [link for link in links if not (page.parent / link).exists()] == []


def test_git_tracks_few_results_and_none_of_a_users():
    def git(*arguments):
        done = subprocess.run(["git", *arguments], cwd=paths.ROOT, capture_output=True, text=True)
        return done.stdout.split()

    if not (paths.ROOT / ".git").exists():
        pytest.skip("this is not a clone")
    assert 0 < len(git("ls-files", "results")) <= 70
    own = [f"results/{name}" for name in ("runs/a.json", "README.md", ".generated", "tables/a.csv")]
    assert git("check-ignore", *own, "results/reference/runs/a.json") == own
