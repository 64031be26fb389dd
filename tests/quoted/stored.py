"""A stored chapter: its text, what its cells printed, and its code, to be run a piece at a time."""

import ast
import io
import re
from contextlib import redirect_stdout
from functools import cache
from types import SimpleNamespace

import nbformat

from ..support import shipped
from . import prose


def _read_outputs(cell):
    texts = []
    for output in cell.outputs:
        texts.append(output.get("text") or output.get("data", {}).get("text/plain", ""))
    return prose.plain(" ".join(texts))


def _run_piece(code, names):
    """Run code as a cell is run. Return what it printed, and the value of its last line."""
    body = ast.parse(code).body
    last = "None"
    if isinstance(body[-1], ast.Expr):
        last = ast.unparse(body.pop())
    with redirect_stdout(io.StringIO()) as output:
        exec(ast.unparse(body), names)
        result = eval(last, names)
    return output.getvalue(), result


class Chapter:
    """`text` maps the id of each Markdown cell to its plain text, and `positions` to its place."""

    def __init__(self, cells):
        self.positions = {cell.id: position for position, cell in enumerate(cells, 1)}
        self.text = {}
        self.outputs = []
        self._code = []
        answers = []
        for cell in cells:
            if cell.cell_type == "code":
                self._code.append(cell.source)
                self.outputs.append(_read_outputs(cell))
            elif cell.cell_type == "markdown":
                self.text[cell.id] = prose.plain(cell.source)
                answers.append("\n".join(re.findall(r"```python\n(.*?)```", cell.source, re.S)))
        self._code += answers

    @classmethod
    @cache
    def named(cls, stem):
        """Return the shipped chapter whose file name starts with `stem`, such as "11"."""
        (path,) = [path for path in shipped.NOTEBOOKS if path.name.startswith(stem)]
        return cls(nbformat.read(path, 4).cells)

    def printed(self, phrase):
        """Return the number, or the tuple of numbers, that an output has for the phrase's `{}`."""
        parts = [re.escape(part) for part in prose.plain(phrase).split("{}")]
        pattern = f"({prose.DIGITS})".join(parts)
        if phrase[0].isdigit():
            pattern = r"(?<![\w.])" + pattern
        matches = [match for output in self.outputs for match in re.finditer(pattern, output)]
        assert len(matches) == 1, f"the stored outputs have {phrase!r} {len(matches)} times"
        values = tuple(prose.Number(text).value for text in matches[0].groups())
        return values if len(values) > 1 else values[0]

    def run(self, *snippets, **names):
        """Run the first code cell, and then the cell or folded answer whose code has each snippet.

        The returned object has their variables. Of the last piece it also has `printed`, the
        numbers that it printed, and `result`, the value of its last line.
        """
        pieces = [self._code[0]]
        for snippet in snippets:
            found = [code for code in self._code if snippet in code]
            assert len(found) == 1, f"{len(found)} pieces of code hold {snippet!r}"
            pieces += found
        for piece in pieces:
            output, result = _run_piece(piece, names)
        printed = tuple(number.value for number in prose.find_digits(output))
        return SimpleNamespace(**names | {"printed": printed, "result": result})
