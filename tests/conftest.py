import os
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip each test that starts a program")


def pytest_collection_finish(session):
    def skip_at_a_program(event, _):
        if event == "subprocess.Popen" and "PYTEST_CURRENT_TEST" in os.environ:
            pytest.skip("--quick: it starts a program")

    if session.config.getoption("quick"):
        sys.addaudithook(skip_at_a_program)
