"""Each shipped chapter's text agrees with its table of numbers, and the table with the code."""

import pytest

from . import chapters, checks

each_chapter = pytest.mark.parametrize("name", chapters.NAMES)

ADVICE_ON_TEXT = """
If a number is a slip, correct it in the notebook. If you mean it, edit {path}:
- For a result, write it between < and > under its cell's id, beside the function that computes it.
- For a setting or a constant, add it to its cell's `others`, or to GIVEN if the cell is not listed.
- If you took a result out of the text, delete its entry."""
ADVICE_ON_VALUES = """
If the code is right, write the new number both in the notebook and in {path}."""


@each_chapter
def test_the_text_agrees_with_the_table(name):
    faults = checks.check_text(*chapters.load(name))
    if faults:
        advice = ADVICE_ON_TEXT.format(path=chapters.path(name))
        pytest.fail("\n".join([f"In chapter {name}:", *faults, advice]), pytrace=False)


@pytest.mark.slow
@each_chapter
def test_the_table_agrees_with_the_code(name, exhaustive):
    _, table = chapters.load(name)
    faults = checks.check_values(table, include_slow=exhaustive)
    if faults:
        advice = ADVICE_ON_VALUES.format(path=chapters.path(name))
        pytest.fail("\n".join([f"In chapter {name}:", *faults, advice]), pytrace=False)
