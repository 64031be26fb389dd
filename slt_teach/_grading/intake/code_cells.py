"""Which of a student's cells are run: the code cells, and any answer that was turned into text."""

import ast
import re
import textwrap
from collections.abc import Iterable

from .notebooks import Cell

CHECK_CALL = re.compile(r"""\bgrader\.check\(\s*["']([^"'\n]*)["']\s*\)""")
_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^(\w+)[ \t]*(?::[^=\n]+)?=(?!=)", re.MULTILINE)  # perhaps with a type
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_MAGIC_LINE = re.compile(r"^[%!].*", re.MULTILINE)
# The keys 1 to 6 turn a cell into Markdown, and make its first line a heading.
_HEADING_MARK = re.compile(r"\A#{1,6} (?=(def|class|import) )")
_FENCED = re.compile(r"^```[^\n]*\n(.*?)^```", re.MULTILINE | re.DOTALL)


def find_code(cells: list[Cell], stubs: set[str], given_code: set[str]) -> list[str]:
    """Return the sources to run, in order.

    `stubs` are the code cells for answers as they were handed out, and `given_code` the others.
    One key turns a cell into Markdown, and the student's own check goes on passing until the kernel
    restarts. So a text cell is run if it is the only one to hold an answer, or is our own code.
    """
    cells = [cell for cell in cells if not cell.ignored]
    written = [cell.source for cell in cells if cell.kind == "code" and cell.source not in stubs]
    unanswered = defined_names(stubs) - defined_names(written)
    code = []
    defined_above: set[str] = set()
    for cell in cells:
        source = cell.source
        if cell.kind != "code":
            source = _code_in_text(source)
            holds_answer = bool(defined_names([source]) & unanswered)
            if not holds_answer and not _begins_like_any(source, given_code):
                continue
        names = defined_names([source])
        if source not in stubs:
            defined_above |= names
        elif names and names <= defined_above:
            continue  # The answer is in a cell above, and the empty stub would replace it.
        code.append(source)
    return code


def defined_names(sources: Iterable[str]) -> set[str]:
    """Return the names that these cells define at top level. They need not be valid Python."""
    code = "\n".join(textwrap.dedent(source) for source in sources)  # as IPython does
    return {*_DEFINITION.findall(code), *_ASSIGNMENT.findall(code)}


def checked_questions(source: str) -> list[str]:
    """Return the names of the questions for which this cell calls `grader.check`."""
    return CHECK_CALL.findall(_COMMENT_LINE.sub("", source))


def _code_in_text(text: str) -> str:
    """Return the text's fenced code, or else all the text. Return "" unless that is Python."""
    source = textwrap.dedent("\n".join(_FENCED.findall(text)) or _HEADING_MARK.sub("", text))
    try:
        ast.parse(_MAGIC_LINE.sub("", source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    return source


def _begins_like_any(source: str, given_code: set[str]) -> bool:
    """Return whether the source begins with the first line of one of our cells."""
    return any(source.partition("\n")[0] == given.partition("\n")[0] for given in given_code)
