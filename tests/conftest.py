import json
import os
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from slt_helpers import datasets
from slt_helpers.course import _homework

from .support import jupyterlab

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


def read_reference(name):
    return json.loads((ROOT / f"tests/reference/{name}.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def reference():
    return read_reference("mixture")


@pytest.fixture
def book():
    return datasets.esl_mixture()


@cache
def homework(name):
    return _homework.build(next(ROOT.glob(f"instructor/homework/{name}_*.ipynb")))


def slt(*arguments, cwd=ROOT):
    """Run the command in a process of its own, as a user does."""
    command = [sys.executable, "-m", "slt_helpers.course", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture
def chromium():
    with ExitStack() as stack:
        try:
            page = stack.enter_context(jupyterlab.chromium())
        except jupyterlab.NoChromium as reason:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(reason))
        yield page
