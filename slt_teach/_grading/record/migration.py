"""All that an output folder in format 1 needs. Nothing in the folder is deleted.

`migrate` reads the folder into the record, once. Format 1 had only the students of the latest run
in grades.csv, so it also reads each student's points from their feedback page.

Format 1 kept no notebooks either. A migrated row therefore has a `file` and no `copy` until that
file is given again, which may be many runs later. `link_submissions`, `store_missing_copy` and
`rescale_points` look after such rows.
"""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from ..._assigning.homework import Homework
from ..intake import lms_names
from ..intake.files import File
from ..intake.graded_copy import read_copies, store_copy
from ..intake.homework_editions import Editions, word_similarity
from ..intake.roster import possible_keys
from ..intake.submissions import Submission, people_named
from . import csv_files
from .database import STATE, Record
from .results import ELSEWHERE, GRADED, Mark, Question, Student

# In a feedback page: a question's name, the points earned, the points possible, and a remark.
_FEEDBACK_ROW = re.compile(r'<tr><td>(.+?)<td class="number">(\S+) of (\S+)<td>\s*(.*)')
# In answers.html: a written question's name, its points, and its prompt.
_WRITTEN_QUESTION = re.compile(
    r'<h2>(\S+) <span class="quiet">\((\S+) points\).*?Question</summary>(.*?)</details>', re.DOTALL
)
_HINT = "The check in your notebook fails. "
_SAME_PROMPT = 0.9  # A page has HTML for our Markdown, so the similarity is never exactly 1.
_LONGEST_FILE_NAME = 80  # Format 1 wrote no longer name, and the system may refuse to look one up.


def migrate(record: Record, homework: Homework, everybody: list[list[str]]) -> None:
    """Read the folder into an empty record. `everybody` has each student's name and LMS id."""
    out = record.out
    grades = _rows_by_student(out / "grades.csv")
    sheets = {path.name: _rows_by_student(path) for path in _sheet_paths(out)}
    questions = _read_questions(out, homework)
    cells = {}
    for (name, lms_id), key in _find_keys(out, homework.name, everybody).items():
        identity = name.lstrip("'"), lms_id
        student = Student(key, name, lms_id=lms_id)
        student.reason = "its result was not kept: give its file again"
        notes = _read_feedback(student, _read_text(out / "feedback" / f"{key}.html"), questions)
        if identity in grades:
            notes = _read_grades_row(student, grades[identity], questions)
        student.late = "late" in notes
        student.history = [note for note in notes if "not graded: " in note]
        if lms_id:
            _read_lms_name(student)
        marks = _read_marks(record, student, questions, notes)
        cells[key] = {
            item: (points, _sheet_with_empty_cell(sheets, identity, item))
            for item, points in marks.items()
        }
        record.save(student)
    record.set_fact("homework", homework.name)
    record.set_fact("questions", list(map(asdict, questions)))
    record.set_fact("cells", cells)
    columns = {q.name.lower(): q.id for q in questions if not q.automatic}
    record.set_fact("sheets", {path.name: {"columns": columns} for path in out.glob("marks*.csv")})


def link_submissions(submissions: list[Submission], students: list[Student]) -> None:
    """Set the `owner` of each submission that belongs to a migrated row.

    Format 1 read names from paths by other rules, so a row is found by the file that was graded.
    It also made a second row when a name changed in the LMS. The row with the present name is used.
    """
    unlinked = [student for student in students if _lacks_copy(student)]
    id_counts = Counter(student.lms_id for student in students)
    for submission in sorted(submissions, key=lambda s: (not s.lms, not s.section, s.name)):
        if submission.lms_id and id_counts[submission.lms_id]:
            identity = submission.lms_id, submission.name
            rows = [s for s in students if (s.lms_id, s.name) == identity]
            rows = [s for s in rows if s.lms in ("", submission.lms)]
        else:
            rows = [student for student in unlinked if _holds_graded_file(submission, student)]
        if rows:
            owner = max(rows, key=lambda student: len(student.file))
            submission.owner = owner.key
            unlinked = [student for student in unlinked if student is not owner]


def store_missing_copy(student: Student, files: list[File], editions: Editions, out: Path) -> None:
    """If these files hold the notebook on which a migrated row was graded, make it the copy."""
    if not _lacks_copy(student):
        return
    copies, _ = read_copies(files, editions)
    for copy in copies:
        if _ends_with_path(copy.file, student.file):
            store_copy(student, copy, out)
            return


def rescale_points(students: Iterable[Student], old: list[Question], new: list[Question]) -> None:
    """Scale the points of migrated rows, which cannot be run again, to the new questions."""
    old_worth = {question.id: question.points for question in old}
    new_worth = {question.id: question.points for question in new}
    for student in students:
        if not student.copy:
            student.points = {
                id: points * new_worth[id] / old_worth[id]
                for id, points in student.points.items()
                if id in new_worth
            }


def _lacks_copy(student: Student) -> bool:
    return bool(student.file) and not student.copy


def _ends_with_path(file: File, path: str) -> bool:
    """Format 1 left any folder around the whole class out of its paths, so compare the ends."""
    return f"/{file.name}".endswith(f"/{path}")


def _holds_graded_file(submission: Submission, student: Student) -> bool:
    """Return whether the submission has the path on which the student was graded."""
    if any(file.name == student.file for file in submission.files):
        return True
    if not any(_ends_with_path(file, student.file) for file in submission.files):
        return False
    # The end of a path is enough only if it names somebody, which hw1.ipynb does not.
    return not student.section and bool(people_named([tuple(student.file.split("/"))], ""))


_Rows = dict[tuple[str, str], dict[str, str]]


def _rows_by_student(path: Path) -> _Rows:
    """Return the rows of a CSV file by name and LMS id. A missing file has none."""
    if not path.exists():
        return {}
    _, rows = csv_files.read(path)
    return {(r["student"].lstrip("'"), r.get("lms_id", "").lstrip("'")): r for _, r in rows}


def _sheet_paths(out: Path) -> list[Path]:
    return sorted(path for path in out.iterdir() if re.fullmatch(r"marks(-\d+)?\.csv", path.name))


def _sheet_with_empty_cell(
    sheets: dict[str, _Rows], identity: tuple[str, str], item: str
) -> str | None:
    """Return the name of a sheet in which this mark's cell is now empty, or None.

    Format 1 did not record which sheet a mark came from, and an emptied cell takes a mark back.
    """
    for name, rows in sheets.items():
        if rows.get(identity, {}).get(item.lower()) == "":
            return name
    return None


def _find_keys(out: Path, homework: str, everybody: list[list[str]]) -> dict[tuple[str, str], str]:
    """Return the name of each student's files, by name and LMS id.

    "A B" and "A_B", graded in different runs, wrote over each other's files. The heading of the
    feedback page then says whose the files are.
    """

    def has_marks_file(key: str) -> bool:
        return bool(_read_text(out / STATE / "marked" / f"{key}.json"))

    options = {(name, lms_id): possible_keys(name, lms_id) for name, lms_id in everybody}
    uses = Counter(usual for usual, _ in options.values())
    keys = {}
    for (name, lms_id), (usual, unique) in options.items():
        page = html.unescape(_read_text(out / "feedback" / f"{usual}.html"))
        owns_usual = uses[usual] == 1 or f"<h1>{homework}: {name}</h1>" in page
        if owns_usual and has_marks_file(usual) and not has_marks_file(unique):
            keys[name, lms_id] = usual
        else:
            keys[name, lms_id] = unique
    return keys


def _read_questions(out: Path, homework: Homework) -> list[Question]:
    """Return the questions as they were when the class was graded, as far as its pages show."""
    today = [
        Question(q.name, q.name, q.points, q.prompt, q.guide, q.tests is not None)
        for q in homework.questions
    ]
    worth = {}
    newest_first = sorted(out.glob("feedback/*.html"), key=lambda path: -path.stat().st_mtime_ns)
    for page in newest_first:
        worth = {name: most for name, _, most, _ in _FEEDBACK_ROW.findall(_read_text(page))}
        if worth:
            break
    prompts = {}
    for name, most, prompt in _WRITTEN_QUESTION.findall(_read_text(out / "answers.html")):
        worth[name] = most
        prompts[name] = html.unescape(re.sub(r"<[^>]*>", " ", prompt))

    by_name = {question.name: question for question in today}
    questions = []
    for name, most in worth.items():
        question = by_name.get(name, Question(name, name, 0, "", "", automatic=True))
        if name in prompts:
            nearest = max(today, key=lambda other: word_similarity(other.prompt, prompts[name]))
            if word_similarity(nearest.prompt, prompts[name]) > _SAME_PROMPT:
                question = nearest
            else:
                question = replace(question, prompt=prompts[name], guide="", automatic=False)
        questions.append(replace(question, id=name, name=name, points=float(most)))
    return questions or today


def _read_feedback(student: Student, page: str, questions: list[Question]) -> list[str]:
    """Fill in the student from their feedback page. Return the notes that are on the page."""
    automatic = {question.id for question in questions if question.automatic}
    for name, points, _, remark in _FEEDBACK_ROW.findall(page):
        if name in automatic and points != "–":
            student.points[name] = float(points)
            student.hints[name] = []
            if remark.startswith(_HINT):
                student.hints[name].append(html.unescape(remark.removeprefix(_HINT)))
    errors = re.findall(r"<li>(\w+), in the cell that begins <code>(.*)</code>", page)
    student.errors = [[html.unescape(line), error] for error, line in errors]

    failure = re.search(r"no total yet, because (.*)\. Please speak", page)
    if failure:
        student.reason = html.unescape(failure[1])
    elif page:
        student.status = GRADED
        student.reason = ""

    footer = re.search(r'<p class="quiet">File: (.*)</p>', page)
    if not footer:
        return []
    lines = [html.unescape(line) for line in footer[1].split("<br>Note: ")]
    student.file = lines[0]
    return lines[1:]


def _read_grades_row(student: Student, row: dict[str, str], questions: list[Question]) -> list[str]:
    """Fill in the student from their row of grades.csv. Return the notes that are in the row."""
    student.status = row.get("status", student.status)
    student.reason = row.get("reason", "")
    student.file = student.file or row.get("file", "")
    for question in questions:
        cell = row.get(question.name.lower(), "")
        if question.automatic and re.fullmatch(r"[\d.]+", cell):
            student.points[question.id] = float(cell)
    return row.get("notes", "").split("; ")


def _read_lms_name(student: Student) -> None:
    """Fill in the student's LMS from the outermost part of their file's path that it named."""
    for part in student.file.split("/"):
        origin = lms_names.recognise(part)
        if origin:
            student.lms = origin.lms
            student.order = origin.order
            student.handed_in = part
            return


def _read_marks(
    record: Record, student: Student, questions: list[Question], notes: list[str]
) -> dict[str, float]:
    """Put the student's answers and marks into the record. Return the points by question."""
    state = record.out / STATE
    stored = json.loads(_read_text(state / "marked" / f"{student.key}.json") or "{}")
    worth = {question.id: question.points for question in questions}
    marks = {}
    for item, (points, digest) in stored.items():
        answer = json.loads(_read_text(state / "answers" / item / f"{student.key}.json") or "[]")
        record.save_answer(student.key, item, answer)
        if student.file and not answer and item != ELSEWHERE:
            student.blank.append(item)
        has_changed = f"the answer to {item} has changed since it was marked" in notes
        student.digests[item] = "changed" if has_changed else digest
        if points is not None:
            mark = Mark(points, out_of=worth.get(item, 0), digest=digest, version=1)
            record.add(student.key, item, mark)
            marks[item] = points
    return marks


def _read_text(path: Path) -> str:
    """Return the text of a file, or "" if there is no such file."""
    if len(path.name) < _LONGEST_FILE_NAME and path.is_file():
        return path.read_text(encoding="utf-8")
    return ""
