"""Grade one submission inside Gradescope's container, with the judge that `slt grade` uses."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from .._assigning.homework import Homework, build
from .intake import notebooks
from .intake.files import read_folder_or_zip
from .intake.graded_copy import stored_copy_path, update_graded_copy
from .intake.homework_editions import Edition, Editions
from .intake.submissions import read_as_one_student
from .record.results import GRADED, Question, Student
from .reporting.remarks import SLIPS
from .running import self_test
from .running.job import Isolation, Limits
from .running.runs import Runs
from .running.scoring import Scorer
from .running.workers import Workers

_UNFINISHED = "The grading did not finish. Your notebook may need too much time or memory."
_NOT_YOUR_FAULT = "The autograder is not working. Please show your instructor this message:"


def grade_submission(root: Path) -> None:
    """Grade what is in Gradescope's folder `submission`, and write `results/results.json`."""
    path = root / "results/results.json"
    # If the container is stopped, this is what stays.
    path.write_text(json.dumps({"score": 0, "output": _UNFINISHED}))
    try:
        homework = build(next(root.glob("source/instructor/*.ipynb")))
        with tempfile.TemporaryDirectory() as out:
            student = _grade(homework, root, Path(out))
        config = json.loads((root / "source/otter_config.json").read_bytes())
        results = _describe(homework, student, config.get("show_hidden", True))
    except Exception as error:  # Whatever it is, the student must not be blamed for it.
        results = {"score": 0, "output": f"{_NOT_YOUR_FAULT} {error}"}
    path.write_text(json.dumps(results | {"output_format": "text", "test_output_format": "text"}))


def _grade(homework: Homework, root: Path, out: Path) -> Student:
    """Return the student, with the status and the points of their submission."""
    questions = []
    for each in homework.questions:
        automatic = each.tests is not None
        questions.append(Question(each.name, each.name, each.points, "", "", automatic))
    editions = Editions(homework.name, questions, [Edition.from_homework(homework, questions)])
    student = Student("student", "student")
    with read_folder_or_zip(root / "submission", out) as files:
        update_graded_copy(student, read_as_one_student(files), editions, out)
    if not student.copy:
        return student

    reading = editions.read(notebooks.read_stored(stored_copy_path(out, student)))
    student.lacks = reading.lacks
    with Workers(Isolation.CONFINED) as workers:
        _confine(workers, root)
        runs = Runs(homework, workers, out / "runs")
        runs.require_solution_to_pass(Limits())
        run = runs.run(reading.code, Limits())
    if run.status == "grader_error":
        raise ValueError(run.reason)
    Scorer(homework, questions).score(student, run, reading.shown_passing)
    return student


def _confine(workers: Workers, root: Path) -> None:
    """Keep the checks and the results from the notebook, or raise an error.

    Gradescope's kernel may have no Landlock. Its autograders run as root, so the notebook can be
    given another user instead.
    """
    private = [root / "source/instructor", root / "results", root / "submission_metadata.json"]
    fault = self_test.find_fault(workers, private)
    if fault and os.geteuid() == 0:
        for path in private:
            path.chmod(0o700)
        workers.isolation = Isolation.OTHER_USER
        fault = self_test.find_fault(workers, private)
    if fault:
        raise ValueError(f"students' code cannot be confined: {fault}")


def _describe(homework: Homework, student: Student, publishes_scores: bool) -> dict[str, Any]:
    """Return Gradescope's results. Nothing that shows at once depends on a hidden check."""
    lines = []
    if student.status != GRADED:
        lines.append(f"Your notebook could not be graded to the end: {student.reason}.")
    tests = []
    for question in homework.automatic:
        name = question.name
        if student.copy:
            lines.append(f"{name}: {_describe_visible_checks(student, name)}")
        tests.append(
            {
                "name": name,
                "score": student.points.get(name, 0),
                "max_score": question.points,
                "visibility": "after_published" if publishes_scores else "hidden",
            }
        )
    return {"output": "\n".join(lines), "tests": tests}


def _describe_visible_checks(student: Student, name: str) -> str:
    if name not in student.points:
        return "It was not checked."
    if not student.hints[name]:
        return "The check in your notebook passes."
    kind, detail = student.causes[name]
    if kind in SLIPS:
        return SLIPS[kind].for_student.format(detail)
    return f"The check in your notebook fails. {' '.join(student.hints[name])}"
