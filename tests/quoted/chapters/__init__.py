"""The numbers of each shipped chapter. A module has two names:

CELLS  maps the id of a Markdown cell that quotes results to a `tables.Cell`
GIVEN  lists the settings, hypotheses and constants of the other cells, separated by spaces

A result is written as the text has it: in digits, with its sign and per cent sign, or as a word.
"Six" is 6, and so is "sixth". Its value must round to those digits, unless it is wrapped in one of
the classes of `precision`.
"""

from importlib import import_module

from ...support import shipped
from ..stored import Chapter

NAMES = [path.name[:2] for path in shipped.CHAPTERS] + ["capstone"]


def _module(name):
    return f"ch{name}" if name.isdigit() else name


def path(name):
    return f"tests/quoted/chapters/{_module(name)}.py"


def load(name):
    """Return the stored chapter, and the module that lists its numbers."""
    return Chapter.named(name), import_module(f"{__name__}.{_module(name)}")
