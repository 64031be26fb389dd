"""Take a folder in format 1, which release 0.1.0 wrote, into the record. Nothing is deleted.

That format kept no notebooks, and its grades.csv had only the students of the latest run. So a
student's points come from their feedback page too, and stand until their file is given again.
"""

import html
import json
import re
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from ..._assigning.homework import Homework
from ..intake import lms
from ..intake.editions import likeness
from ..intake.roster import file_names
from . import spreadsheets
from .database import STATE, Record
from .results import ELSEWHERE, GRADED, Mark, Question, Student

_ROW = re.compile(r'<tr><td>(.+?)<td class="number">(\S+) of (\S+)<td>\s*(.*)')
_WRITTEN = re.compile(
    r'<h2>(\S+) <span class="quiet">\((\S+) points\).*?Question</summary>(.*?)</details>', re.DOTALL
)
_HINT = "The check in your notebook fails. "


def migrate(record: Record, homework: Homework, everybody: list[list[str]]) -> None:
    out = record.out
    grades = spreadsheets.read(out / "grades.csv")[1] if (out / "grades.csv").exists() else []
    rows = {(r["student"].lstrip("'"), r.get("lms_id", "").lstrip("'")): r for _, r in grades}
    questions = _questions(out, homework)
    cells = {}
    for (name, lms_id), key in _keys(out, homework.name, everybody).items():
        student = Student(key, name, lms_id=lms_id)
        student.reason = "its result was not kept: give its file again"
        page = _text(out / "feedback" / f"{key}.html")
        notes = _read_feedback(student, page, questions)
        if row := rows.get((name.lstrip("'"), lms_id)):
            notes = _read_row(student, row, questions)
        student.late = "late" in notes
        student.history = [note for note in notes if "not graded: " in note]
        for part in student.file.split("/")[::-1] if lms_id else []:
            if origin := lms.recognise(part):
                student.lms = origin.lms
                student.order = origin.order
                student.handed_in = part
        cells[key] = _take_marks(record, student, questions, notes)
        record.save(student)
    record.set_fact("homework", homework.name)
    record.set_fact("questions", list(map(asdict, questions)))
    record.set_fact("cells", cells)
    columns = {q.name.lower(): q.id for q in questions if not q.automatic}
    record.set_fact("sheets", {path.name: {"columns": columns} for path in out.glob("marks*.csv")})


def _keys(out: Path, homework: str, everybody: list[list[str]]) -> dict[tuple[str, str], str]:
    """The name of each one's files. "A B" and "A_B", graded apart, wrote over each other's."""
    options = {(name, lms_id): file_names(name, lms_id) for name, lms_id in everybody}
    uses = Counter(usual for usual, _ in options.values())
    keys = {}
    for (name, lms_id), (usual, unique) in options.items():
        kept = [s for s in (unique, usual) if _text(out / STATE / "marked" / f"{s}.json")]
        page = html.unescape(_text(out / "feedback" / f"{usual}.html"))
        theirs = uses[usual] == 1 or f"<h1>{homework}: {name}</h1>" in page
        keys[name, lms_id] = usual if kept == [usual] and theirs else unique
    return keys


def _questions(out: Path, homework: Homework) -> list[Question]:
    """As they were when the class was graded, as far as its pages show."""
    today = [
        Question(q.name, q.name, q.points, q.prompt, q.guide, q.tests is not None)
        for q in homework.questions
    ]
    pages = sorted(out.glob("feedback/*.html"), key=lambda path: -path.stat().st_mtime_ns)
    worth = next(filter(None, ({m[0]: m[2] for m in _ROW.findall(_text(p))} for p in pages)), {})
    prompts = {name: (p, text) for name, p, text in _WRITTEN.findall(_text(out / "answers.html"))}
    worth |= {name: points for name, (points, _) in prompts.items()}
    questions = []
    for name, points in worth.items():
        namesake = next((q for q in today if q.name == name), Question(name, name, 0, "", "", True))
        if name in prompts:
            text = html.unescape(re.sub(r"<[^>]*>", " ", prompts[name][1]))
            nearest = max(today, key=lambda question: likeness(question.prompt, text))
            same = likeness(nearest.prompt, text) > 0.9  # the page has no Markdown, so never 1
            namesake = (
                nearest if same else replace(namesake, prompt=text, guide="", automatic=False)
            )
        questions.append(replace(namesake, id=name, name=name, points=float(points)))
    return questions or today


def _read_feedback(student: Student, page: str, questions: list[Question]) -> list[str]:
    """Returns the notes that were on the page."""
    automatic = {question.id for question in questions if question.automatic}
    for name, points, _, remark in _ROW.findall(page):
        if name in automatic and points != "–":
            student.points[name] = float(points)
            hinted = remark.startswith(_HINT)
            student.hints[name] = [html.unescape(remark.removeprefix(_HINT))] * hinted
    errors = re.findall(r"<li>(\w+), in the cell that begins <code>(.*)</code>", page)
    student.errors = [[html.unescape(line), error] for error, line in errors]
    if failed := re.search(r"no total yet, because (.*)\. Please speak", page):
        student.reason = html.unescape(failed[1])
    elif page:
        student.status = GRADED
        student.reason = ""
    file = re.search(r'<p class="quiet">File: (.*)</p>', page)
    student.file, *notes = map(html.unescape, file[1].split("<br>Note: ") if file else [""])
    return notes


def _read_row(student: Student, row: dict[str, str], questions: list[Question]) -> list[str]:
    student.status = row.get("status", student.status)
    student.reason = row.get("reason", "")
    student.file = student.file or row.get("file", "")
    for question in questions:
        if question.automatic and re.fullmatch(r"[\d.]+", row.get(question.name.lower(), "")):
            student.points[question.id] = float(row[question.name.lower()])
    return row.get("notes", "").split("; ")


def _take_marks(
    record: Record, student: Student, questions: list[Question], notes: list[str]
) -> dict[str, tuple[float, str]]:
    """Returns what the sheets held for this student."""
    state = record.out / STATE
    cells = {}
    seen = json.loads(_text(state / "marked" / f"{student.key}.json") or "{}")
    worth = {question.id: question.points for question in questions}
    for item, (points, digest) in seen.items():
        answer = json.loads(_text(state / "answers" / item / f"{student.key}.json") or "[]")
        record.save_answer(student.key, item, answer)
        student.blank += [item] * (bool(student.file) and not answer and item != ELSEWHERE)
        changed = f"the answer to {item} has changed since it was marked" in notes
        student.digests[item] = "changed" if changed else digest
        if points is not None:
            mark = Mark(points, out_of=worth.get(item, 0), digest=digest, version=1)
            record.add(student.key, item, mark)
            cells[item] = points, ""
    return cells


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8") if len(path.name) < 80 and path.is_file() else ""
