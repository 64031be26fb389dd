"""The form in which a file of `chapters/` lists the numbers of its chapter."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .prose import Number

_QUOTED = re.compile(r"<(\S+?)>")


class Result(NamedTuple):
    """One or more numbers that the text quotes, and the function that computes their values."""

    name: str
    compute: Callable
    is_slow: bool

    @property
    def numbers(self):
        return [Number(text) for text in _QUOTED.findall(self.name)]


class Cell:
    """The numbers of one Markdown cell.

    `results` maps a name to a function. The name holds the quoted numbers between < and >, as in
    "falls from <0.31> to <0.25>". Its words are only a reminder, and are never sought in the text.
    The function returns the value of the number, or a tuple with one value for each number.

    `slow` is the same, for functions that take seconds. They run only with `--exhaustive`.

    `others` lists the cell's remaining numbers, separated by spaces, as often as they occur. They
    are never required to be there. They only keep the check from taking one for a changed result.
    """

    def __init__(self, results=None, slow=None, others=""):
        self.results = []
        for name, compute in (results or {}).items():
            self.results.append(Result(name, compute, is_slow=False))
        for name, compute in (slow or {}).items():
            self.results.append(Result(name, compute, is_slow=True))
        self.others = [Number(text) for text in others.split()]

    @property
    def quoted(self):
        """The numbers of all its results."""
        return [number for result in self.results for number in result.numbers]
