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
_FUNCTION = re.compile(r"^def \w+\(", re.MULTILINE)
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

    That is the cells from the previous question's to its own check, and any that directly follow
    the check. If it has no check, it is all the code, which is also under the key ELSEWHERE.
    """
    student = grade.student
    try:
        notebook = notebooks.read_stored(stored_copy_path(record.out, student))
    except (OSError, ValueError):  # no copy was kept, and the marks can be given without it
        return {}
    checked: dict[str, list[Markup]] = {}
    cells: list[Markup] = []
    waiting: list[Markup] = []  # the cells since the last check and the text after it
    just_checked: list[str] = []  # the names in the last check, until some text follows it
    for source in _list_code(notebook):
        if source is None:
            just_checked = []
            continue
        text = names.shown(student, source)
        html = _render_cell({"kind": "code", "text": text, "out": "", "images": []})
        cells.append(html)
        waiting.append(html)
        just_checked = _CHECK.findall(source) or just_checked
        if just_checked:
            for name in just_checked:
                checked.setdefault(name, []).extend(waiting)
            waiting = []
    code: dict[str, str] = {ELSEWHERE: Markup().join(cells)}
    for question in grade.questions:
        if question.automatic:
            code[question.id] = Markup().join(checked.get(question.name, cells))
    return code


def _list_code(notebook: notebooks.Notebook) -> list[str | None]:
    """Return each cell's code, or None for text. A text cell that defines a function is code."""
    code = iter(notebook.code)
    sources: list[str | None] = []
    for cell in notebook.cells:
        if cell.ignored:
            continue
        if cell.kind == "code":
            sources.append(next(code))
        elif _FUNCTION.search(cell.source):
            sources.append(f"# This is a text cell in the notebook.\n{cell.source}")
        else:
            sources.append(None)
    return sources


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
