"""A student's cells as HTML, as they looked in the notebook."""

import re
from typing import Any

from markupsafe import Markup
from pygments import highlight  # type: ignore[import-untyped]
from pygments.formatters.html import HtmlFormatter  # type: ignore[import-untyped]
from pygments.lexers.python import PythonLexer  # type: ignore[import-untyped]

from .._grading.intake import notebooks
from .._grading.intake.graded_copy import stored_copy_path
from .._grading.record.database import Record
from .._grading.record.results import ELSEWHERE, Grade
from .._grading.reporting.markup import LONGEST, definitions, students_markdown
from .names import Names

_PROSE = "markdown", "question"
_CHECK = re.compile(r"grader\.check\(\s*[\"']([^\"']*)")
_PICTURE = Markup(
    '<a href="answers_files/{0}" target="_blank" tabindex="-1">'
    '<img src="answers_files/{0}" alt="A picture in the answer"></a>'
)


def render_answer(record: Record, names: Names, grade: Grade, item: str) -> str:
    """Return a written answer as HTML, or "" if there is none.

    It opens with a hidden element that holds the TeX commands defined in earlier answers.
    """
    student = grade.student
    cells = record.answer(student.key, item)
    if not cells:
        return ""
    items = [ELSEWHERE, *(question.id for question in grade.questions)]
    defined = []
    for earlier in items[: items.index(item)]:
        for cell in record.answer(student.key, earlier):
            if cell["kind"] in _PROSE:
                defined += definitions(cell["text"])
    html = Markup("<div hidden>{}</div>").format(names.shown(student, " ".join(defined)))
    for cell in cells:
        text = names.shown(student, cell["text"])
        printed = names.shown(student, cell["out"])
        html += _render_cell(cell | {"text": text, "out": printed})
    return html


def render_code(record: Record, names: Names, grade: Grade) -> dict[str, str]:
    """Return the code for each automatic question as HTML, by the question's id.

    That is the cells from the previous check to its own, or all of them if it has no check.
    All the student's code is under the key ELSEWHERE.
    """
    student = grade.student
    try:
        sources = notebooks.read_stored(stored_copy_path(record.out, student)).code
    except (OSError, ValueError):  # no copy was kept, and the marks can be given without it
        return {}
    checked: dict[str, list[Markup]] = {}
    cells: list[Markup] = []
    start = 0
    for source in sources:
        text = names.shown(student, source)
        cells.append(_render_cell({"kind": "code", "text": text, "out": "", "images": []}))
        found = _CHECK.findall(source)
        if found:
            for name in found:
                checked.setdefault(name, []).extend(cells[start:])
            start = len(cells)
    code: dict[str, str] = {ELSEWHERE: Markup().join(cells)}
    for question in grade.questions:
        if question.automatic:
            code[question.id] = Markup().join(checked.get(question.name, cells))
    return code


def _render_cell(cell: dict[str, Any]) -> Markup:
    html = Markup()
    text = cell["text"]
    if cell["kind"] == "question":
        html += Markup('<p class="quiet">Typed into the question\'s own cell:</p>')
    if cell["kind"] in _PROSE:
        html += students_markdown(text)
    elif text:
        if cell["kind"] == "code" and len(text) <= LONGEST:
            text = Markup(highlight(text, PythonLexer(), HtmlFormatter(nowrap=True)))
        html += Markup('<pre class="code">{}</pre>').format(text)
    if cell["out"]:
        html += Markup('<pre class="printed">{}</pre>').format(cell["out"])
    return html + Markup().join(_PICTURE.format(path) for path in cell["images"])
