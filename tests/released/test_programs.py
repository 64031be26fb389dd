"""Programs that follow the README, the docs and the chapters of commit f1455d9 keep working.

`programs.json` was taken from that commit. It has each chapter's code cells with what they printed,
and the Python examples and `slt` commands of the README and the docs. Numbers may change, because
many follow from a seed. The tests of each topic check those.
"""

import json
import re
import shlex
from pathlib import Path

import pytest

from slt_helpers.course import _parser

PROGRAMS = json.loads(Path(__file__).with_name("programs.json").read_bytes())

# The breaks that CHANGELOG.md lists and that these programs meet, each with the change it asks for.
UPGRADES = {"X_twice, coins_twice)": "X_twice, coins_twice, independent=True)"}


def words(printed):
    """Return the words of an output, without its numbers and its layout."""
    return re.findall(r"[^\W\d]+", re.sub(r"\de[-+]\d", "", printed))


@pytest.mark.slow
@pytest.mark.parametrize("chapter", PROGRAMS["chapters"])
def test_a_chapters_code_runs_and_prints_the_same_words(chapter, capsys):
    names = {}
    for source, printed in PROGRAMS["chapters"][chapter]:
        for old, new in UPGRADES.items():
            source = source.replace(old, new)
        # Drawing is slow, and tests/figures draws every figure. Here it only has to exist.
        source = re.sub(r"^(figures\.\w+)\(\)$", r"\1", source, flags=re.MULTILINE)
        exec(source, names)
        assert words(capsys.readouterr().out) == words(printed), source


@pytest.mark.slow
@pytest.mark.parametrize("page", PROGRAMS["examples"])
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in PROGRAMS["examples"][page]:
        exec(example, {})


@pytest.mark.parametrize("command", PROGRAMS["commands"])
def test_a_command_is_still_understood(command):
    given, unknown = _parser().parse_known_args(shlex.split(command, comments=True))
    assert given.command == "lab" or not unknown  # `slt lab` passes other options on to Jupyter.
