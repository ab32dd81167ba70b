"""A proof that is lost is a failure, and the manual's table is what the directories declare."""

import dataclasses
import importlib.util
import operator
import os

import pytest

from generate import proved
from planted import edited, plant, verdict, verdict_of
from scalarbench.checks.deep import matrix, proving
from scalarbench.checks.deep.candidate import Candidate
from scalarbench.errors import Failure
from scalarbench.native import catalog, toolchain
from support import need


def test_each_of_our_directories_declares_its_proofs():
    assert [each.name for each in catalog.ours() if "proved" not in each.variant] == []


def test_the_manual_has_the_declarations():
    assert proved.PAGE.read_text() == proved.page(), "run python -m generate.proved"


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ({}, "not proved: why"),
        ({"proved": ["arithmetic"]}, "not proved: why"),
        ({"proved": ["bounds"]}, "fail: declared proved, but not proved: why"),
    ],
)
def test_only_a_declared_proof_must_hold(declared, expected, monkeypatch):
    monkeypatch.setitem(matrix.CHECKS, "bounds", matrix.Check(lambda _: "not proved: why"))
    directory = dataclasses.replace(edited("p261/ref"), variant=declared)
    assert verdict_of("bounds", directory) == expected


def test_a_declared_proof_that_no_longer_applies_is_lost(tmp_path):
    folder = plant(tmp_path, files={"variant.toml": 'proved = ["bounds"]'})
    assert verdict("bounds", folder).startswith("fail: declared proved, but n/a")


@pytest.mark.parametrize("crash", [(operator.truediv, 1, 0), (os._exit, 3)])
def test_a_crash_of_a_prover_is_a_failure(crash):
    with pytest.raises(Failure, match="the prover crashes"):
        proving.apart(*crash)


@pytest.mark.parametrize(
    ("by_name", "ci", "status"), [(False, "", "ok"), (True, "", "failed"), (False, "1", "failed")]
)
def test_a_proof_without_its_solver_fails_by_name_and_in_ci(by_name, ci, status, monkeypatch):
    need("gcc", "clang")
    monkeypatch.setenv("CI", ci)
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: name != "z3" and find(name))
    candidate = Candidate(edited("p261/ref"), toolchain.settings(["gcc"], ["-O2"]))
    [entry] = matrix.run([candidate], ["arithmetic"], by_name)
    assert entry.checks["arithmetic"].startswith("skipped: the module z3")
    assert entry.status == status
