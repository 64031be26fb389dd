"""The pages of a graded class. Jinja escapes all that students wrote."""

import base64
import hashlib
import json
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import mean, median
from typing import Any

import jinja2
from markupsafe import Markup
from nbconvert.filters import markdown2html_mistune

from .. import _otter
from .._files import replacing, write
from .._formulas import mathjax_folder
from .._homework import Homework, Question
from .notebooks import ELSEWHERE, Cell
from .results import GRADED, Grade
from .submissions import STATE

_MOST_PRINTED = 3_000  # characters of one cell's output

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["markdown"] = lambda ours: Markup(markdown2html_mistune(ours))
_templates.filters["number"] = lambda value: f"{round(value, 2):g}"


def test_cases(question: Question) -> list[_otter.Case]:
    return _otter.test_cases(question.tests or "")


def store_answer(out: Path, stem: str, question: str, cells: list[Cell]) -> str:
    """Put an answer aside for the page, so that no class is held in memory. Returns its hash."""
    stored = []
    for cell in cells:
        pictures = []
        for kind, encoded in cell.pictures:
            with suppress(ValueError):  # not base64
                picture = base64.b64decode(encoded)
                name = f"pictures/{hashlib.sha256(picture).hexdigest()[:20]}.{kind.split('/')[1]}"
                write(out / "answers_files" / name, picture)
                pictures.append(name)
        printed = cell.printed[:_MOST_PRINTED] + " …" * (len(cell.printed) > _MOST_PRINTED)
        stored.append({"kind": cell.kind, "text": cell.source, "out": printed, "images": pictures})
    write(out / STATE / "answers" / question / f"{stem}.json", json.dumps(stored).encode())
    # Outputs are left out, since running the notebook again may change them.
    said = [cell.source if cell.kind == "code" else [cell.source, cell.pictures] for cell in cells]
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:16]


def write_pages(out: Path, homework: Homework, grades: list[Grade]) -> None:
    def answer(grade: Grade, question: str) -> Any:
        stored = out / STATE / "answers" / question / f"{grade.file_stem}.json"
        return json.loads(stored.read_bytes())

    def render(template: str, path: Path, **values: Any) -> None:
        page = _templates.get_template(template).stream(homework=homework, most=most, **values)
        with replacing(path) as draft:
            page.dump(str(draft), encoding="utf-8", errors="replace")

    most = sum(question.points for question in homework.questions)
    cases = {question.name: test_cases(question) for question in homework.automatic}
    for grade in grades:
        hints = {
            name: [
                case.failure_message or "A check that you can run yourself failed."
                for case, passed in zip(cases[name], results, strict=True)
                if not (passed or case.hidden)
            ]
            for name, results in grade.run.checks.items()
        }
        render("feedback.html", out / f"feedback/{grade.file_stem}.html", grade=grade, hints=hints)
    write(out / "answers_files/tex-svg.js", (mathjax_folder() / "tex-svg.js").read_bytes())
    write(out / "answers_files/typeset.js", _templates.get_template("typeset.js").render().encode())
    render("answers.html", out / "answers.html", grades=grades, answer=answer, other=ELSEWHERE)
    render("summary.html", out / "summary.html", grades=grades, **summary(homework, grades))


def summary(homework: Homework, grades: list[Grade]) -> dict[str, Any]:
    """How the class did. Notebooks that failed to run are counted apart, and lower no average."""
    graded = [grade for grade in grades if grade.run.status == GRADED]
    rows = []
    for question in homework.questions:
        points = [grade.points[question.name] for grade in graded if question.name in grade.points]
        rows.append(
            {
                "question": question,
                "count": len(points),
                "mean": mean(points) if points else None,
                "median": median(points) if points else None,
                "full": sum(p >= question.points for p in points),
                "none": points.count(0),
            }
        )
    return {"rows": rows, "statuses": Counter(grade.run.status for grade in grades)}
