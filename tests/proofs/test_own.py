"""A step or a field in a directory of one's own is checked, proved and scheduled like ours."""

import platform
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from generate.schedule.__main__ import main as schedule
from planted import verdict_of
from scalarbench import paths
from scalarbench.native import catalog
from support import need

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="the proof reads x86-64 intrinsics"
)

STEP, FIELD = ((Path(__file__).parent / "own" / x).read_text() for x in ("step.h", "field.h"))
ON_FV = "field/fv_split.h", "own.h", "curve/ladder_scheduled.h"
ON_FE4 = "field/fe4_schoolbook.h", "own.h"


@pytest.fixture
def own(tmp_path):
    """Makes a directory outside the suite, with no link to common/, around a header own.h."""
    need("clang", "gcc")

    def make(header, includes, primitive="curve25519", entry_points="curve/xonly.h"):
        (folder := tmp_path / primitive / "mine").mkdir(parents=True)
        names = [f"params/{primitive}.h", *includes, entry_points]
        texts = {
            "own.h": header,
            "smult.c": "".join(f'#include "{"common/" * ("/" in x)}{x}"\n' for x in names),
            "api.h": next((paths.SUITE / primitive).glob("*/api.h")).read_text(),
            "variant.toml": 'features = ["avx2", "fma"]\n',
        }
        for name, text in (texts | {"goal-constbranch": "", "goal-constindex": ""}).items():
            (folder / name).write_text(text)
        return folder

    return make


def verdict(check, folder):
    return verdict_of(check, *catalog.foreign([folder]))


def scheduled(folder, *arguments):
    return CliRunner().invoke(schedule, ["--with", str(folder), *arguments], catch_exceptions=False)


def copy_of(header):
    """With its includes as a directory writes them."""
    text = (paths.COMMON / "curve" / header).read_text()
    return re.sub(r'#include "', '#include "common/curve/', text)


def test_a_copy_of_our_step_is_proved(own):
    assert verdict("arithmetic", own(copy_of("hisil4.h"), ON_FE4)) == "pass"


def test_a_step_with_other_parameters_is_named_as_not_proved(own):
    step = copy_of("hisil4.h").replace("ladder_step(", "my_step(", 1)
    found = verdict("arithmetic", own(f"#define ladder_step my_step\n{step}", ON_FE4))
    assert found.startswith("not proved: my_step: ")


@pytest.mark.parametrize("check", ["field", "bounds", "arithmetic"])
def test_a_field_passes(own, check):
    assert verdict(check, own(FIELD, ["own.h", "curve/rfc7748.h"])) == "pass"


@pytest.mark.parametrize("check", ["field", "arithmetic"])
def test_a_wrong_field_fails(own, check):
    folder = own(FIELD.replace(">> 43) * 152", ">> 43) * 151"), ["own.h", "curve/rfc7748.h"])
    assert verdict(check, folder).startswith("fail: ")


def test_a_new_step_is_scheduled_and_proved(own):
    folder = own(STEP, ON_FV)
    assert scheduled(folder).exit_code == 0
    assert verdict("arithmetic", folder) == "pass"
    text = (folder / "ladder.S").read_text()
    (folder / "ladder.S").write_text(text.replace("vaddpd", "vsubpd", 1))
    assert verdict("arithmetic", folder) == "fail: ladder.S: it does not compute what its C does"


def test_a_step_that_is_not_montgomerys_fails(own):
    folder = own(STEP.replace("CURVE_A + 2", "CURVE_A - 2"), ON_FV)
    assert verdict("arithmetic", folder) == "fail: ladder_step: the double is wrong"


def test_a_state_of_an_unknown_form_is_not_proved(own):
    folder = own(STEP.replace("(z, state, 3)", "(z, fv_add(state, state), 3)"), ON_FV)
    assert re.match("not proved: ladder_step: .* in no form", verdict("arithmetic", folder))


def test_points_in_other_coordinates_are_not_proved(own):
    points = copy_of("jacobian.h").replace("fe_add(r, &s, &t);", "fe_sub(r, &s, &t);")
    includes = "field/p256.h", "own.h", "curve/window.h"
    folder = own(f"#define WINDOW_WIDTH 4\n{points}", includes, "nistp256", "curve/whole.h")
    assert re.match("not proved: point_double: .* coordinates", verdict("arithmetic", folder))


def test_a_search_keeps_a_better_stored_order(own):
    folder = own(STEP, ON_FV)
    first = scheduled(folder).output
    better = scheduled(folder, "--moves=2000", "--span=64").output
    stored = (folder / "ladder.order").read_bytes()
    assert better != first
    assert scheduled(folder, "--fresh").output == better
    assert (folder / "ladder.order").read_bytes() == stored


@pytest.mark.parametrize(
    ("header", "includes", "files", "sentence"),
    [
        (copy_of("hisil4.h"), ON_FE4, {}, "mine has nothing to schedule"),
        (copy_of("hisil4.h"), [*ON_FE4, ON_FV[2]], {}, "ladder_step cannot be scheduled"),
        (STEP, ["field/fv_ifma_p25519.h", *ON_FV[1:]], {}, "no core is described"),
        (STEP, ON_FV, {"ladder.S": "ret\n"}, "is not generated"),
        (STEP, ON_FV, {"ladder.order": ""}, "search with --fresh"),
    ],
    ids=["no routine", "another interface", "no core", "written by hand", "an empty order"],
)
def test_what_cannot_be_scheduled_gets_a_sentence(own, header, includes, files, sentence):
    folder = own(header, includes)
    for name, text in files.items():
        (folder / name).write_text(text)
    result = scheduled(folder)
    assert result.exit_code == 2
    assert sentence in result.output
    assert {name: (folder / name).read_text() for name in files} == files


def test_no_documented_command_replaces_an_editable_install():
    """`pip install '.[proof]'` in .venv would leave a copy, which ignores edits to the clone."""
    pages = [*paths.SUITE.parent.glob("*.md"), *paths.SUITE.parent.glob("docs/**/*.md")]
    assert [x.name for x in pages if re.search(r"pip install ['\"]?\.\[", x.read_text())] == []
