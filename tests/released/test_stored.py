"""What people stored still opens whole.

Commit 156bdfc made `format1.zip`, and commit f1455d9 made `format2.zip`. They hold:

class/, out/   a few submissions, and the folder in which they were graded and marked
edition/       the record of a student edition, with a few of its files
homework/      each homework, solved in the students' copy (format 1 only)

Their notebooks have cell ids such as q2-1, which today's students' copies do not have.
"""

import json
import re
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import nbformat
import pytest
from otter.test_files import ExceptionTestFile

from slt_helpers.course import main
from slt_teach._grading.record.database import opened
from slt_teach._marking import command

from ..conftest import ROOT, homework, slt
from ..support.term import Term, saved, table

pytestmark = pytest.mark.slow


def unpack(format, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"format{format}.zip"), folder)
    return folder


@pytest.fixture
def stored(tmp_path):
    return unpack(1, tmp_path)


def read_answers(out):
    """Return the cells of every written answer, by student and question."""
    with opened(out) as record:
        items = [question.id for question in record.questions if not question.automatic]
        return {
            (student.key, item): record.answer(student.key, item)
            for student in record.students()
            for item in [*items, "elsewhere"]
        }


@pytest.mark.parametrize("name", [f"hw{i}" for i in range(1, 8)])
def test_a_solved_homework_keeps_its_points(stored, name):
    names = {}
    for cell in nbformat.read(stored / f"homework/{name}.ipynb", 4).cells:
        if cell.cell_type == "code" and not cell.source.startswith(("grader.", "# Your exp")):
            exec(re.sub(r"^grader = .*", "", cell.source, flags=re.MULTILINE), names)
    for question in homework(name).automatic:
        checks = ExceptionTestFile.from_string(question.tests)
        checks.run(names)
        assert checks.score == question.points


def test_a_class_in_format_1_keeps_every_student_score_mark_and_comment(stored):
    def rows():
        return {row["student"]: row for row in table(stored / "out/grades.csv")}

    def sheets():
        return {path.name: path.read_bytes() for path in stored.glob("out/marks*.csv")}

    then = rows()
    marks = sheets()
    (stored / "out/grades.csv").unlink()
    shutil.rmtree(stored / "out/feedback")
    done = slt("grade", "hw1", stored / "class", "--out", stored / "out")
    assert done.returncode == 0, done.stderr
    assert [row["score"] for row in then.values()] == ["32.5", "3", "", "0"]
    assert {name: {c: row[c] for c in then[name]} for name, row in rows().items()} == then
    assert sheets() == marks
    assert "Clear and short" in next(stored.glob("out/feedback/*4021*")).read_text("utf-8")


def test_a_class_in_format_2_keeps_every_score_answer_comment_and_upload(tmp_path, monkeypatch):
    term = Term(unpack(2, tmp_path), monkeypatch)
    reports = [term.out / name for name in ("grades.csv", "files.csv", "upload.csv")]
    tables = [table(path) for path in reports]
    del tables[2][0]  # The upload no longer has the row "Points Possible".
    answers = read_answers(term.out)
    assert [row["score"] for row in tables[0]] == ["36.5", "5", "10"]
    for path in reports:
        path.unlink()
    shutil.rmtree(term.out / "feedback")

    term.grade(str(tmp_path / "class"))
    assert [table(path) for path in reports] == tables
    assert read_answers(term.out) == answers
    assert "Clear and short" in term.feedback("diazana_4021")
    assert "State the assumption." in term.feedback("diazana_4021")
    assert "One day late." in term.feedback("leebo_4022")
    with zipfile.ZipFile(term.out / "feedback.zip") as archive:
        assert len(archive.namelist()) == 3


def test_a_resubmission_with_the_old_cell_ids_keeps_its_marks(tmp_path, monkeypatch):
    """Bo typed above a prompt, deleted another prompt, and left our text in an answer's cell."""
    term = Term(unpack(2, tmp_path), monkeypatch)
    answers = read_answers(term.out)
    notebook = nbformat.read(next(tmp_path.glob("class/leebo*")), 4)
    todays_ids = {cell.id for cell in homework("hw1").handout.cells}
    assert todays_ids.isdisjoint(cell.id for cell in notebook.cells)
    notebook.metadata.saved_again = True

    assert "replaces" in term.grade({"leebo_LATE_4022_88130_hw1.ipynb": saved(notebook)})
    assert read_answers(term.out) == answers
    assert term.rows("score", "score_is")["leebo"] == "5 final"


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize("first", ["slt mark", "slt grade"])
def test_an_upgrade_and_an_unchanged_resubmission_unconfirm_no_mark(
    tmp_path, monkeypatch, format, first
):
    def scores():
        return {row["student"]: row["score"] for row in table(term.out / "grades.csv")}

    def unconfirmed():
        with opened(term.out) as record:
            return [item for grade in record.grades() for item in grade.unconfirmed]

    def resubmit(*cells):
        for path in tmp_path.glob("class/**/*.ipynb"):
            with suppress(ValueError):  # One is cut short.
                notebook = json.loads(path.read_bytes())
                notebook["cells"] += cells
                path.write_text(json.dumps(notebook))
        term.grade(str(tmp_path / "class"))

    term = Term(unpack(format, tmp_path), monkeypatch)
    then = scores()
    if first == "slt mark":
        monkeypatch.setattr(command, "serve", lambda record, port, browser, write: write())
        main(["mark", str(term.out)])
    else:
        term.grade(str(tmp_path / "class"))
    assert (scores(), unconfirmed()) == (then, [])
    assert json.loads((term.out / ".slt-grading/class.json").read_bytes())["format"] == 3
    resubmit()
    assert (scores(), unconfirmed()) == (then, [])
    resubmit(nbformat.v4.new_markdown_cell("One more answer."))
    assert "q2" in unconfirmed()


@pytest.mark.parametrize("format", [1, 2])
def test_an_edition_is_brought_up_to_date_and_keeps_nothing_old(format, tmp_path, monkeypatch):
    def contents(folder):
        paths = folder.rglob("*")
        return {path.relative_to(folder): path.is_dir() or path.read_bytes() for path in paths}

    edition = unpack(format, tmp_path) / "edition"
    recorded = json.loads((edition / ".slt-release.json").read_bytes())["files"]
    assert any("course/_grading/" in name for name in recorded)
    for module in edition.glob("slt_helpers/course/**/*.py"):  # as after somebody has run it
        (module.parent / "__pycache__").mkdir(exist_ok=True)
        (module.parent / f"__pycache__/{module.stem}.cpython-311.pyc").write_bytes(b"")
    (edition / "syllabus.txt").write_text("mine")
    monkeypatch.chdir(ROOT)

    for folder in edition, tmp_path / "fresh":
        main(["release", str(folder), "--through", "0"])
    assert contents(edition) == contents(tmp_path / "fresh") | {Path("syllabus.txt"): b"mine"}
