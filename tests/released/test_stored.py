"""What people stored with release 0.1.0 still opens whole. That release made `stored.zip`:

chapters.json  each chapter's code cells, with what they printed
homework/      each homework, solved in the students' copy
class/, out/   four submissions, and the folder in which they were graded and marked
edition/       the record of a student edition, with a few of its files
"""

import csv
import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from otter.test_files import ExceptionTestFile

from slt_helpers.course import main

from ..conftest import ROOT, homework, slt

pytestmark = pytest.mark.slow


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("stored.zip"), tmp_path)
    return tmp_path


@pytest.mark.parametrize("chapter", range(16))
def test_a_chapters_code_prints_what_it_printed(stored, chapter, capsys):
    cells, names = list(json.loads((stored / "chapters.json").read_bytes()).values())[chapter], {}
    for source, printed in cells:
        exec(re.sub(r"^figures\.\w+\(\)$", "", source, flags=re.MULTILINE), names)
        now = capsys.readouterr().out
        if "selection." in source:  # The numbers follow the random split, which may change.
            now, printed = (re.sub(r"[\d.]+", "0", text) for text in (now, printed))
        assert now == printed, source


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


def test_a_graded_class_keeps_every_student_score_mark_and_comment(stored):
    def rows():
        with (stored / "out/grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
            return {row["student"]: row for row in csv.DictReader(sheet)}

    def sheets():
        return {path.name: path.read_bytes() for path in stored.glob("out/marks*.csv")}

    then, marks = rows(), sheets()
    (stored / "out/grades.csv").unlink()
    shutil.rmtree(stored / "out/feedback")
    done = slt("grade", "hw1", stored / "class", "--out", stored / "out")
    assert done.returncode == 0, done.stderr
    assert [row["score"] for row in then.values()] == ["32.5", "3", "", "0"]
    assert {name: {c: row[c] for c in then[name]} for name, row in rows().items()} == then
    assert sheets() == marks
    assert "Clear and short" in next(stored.glob("out/feedback/*4021*")).read_text("utf-8")


def test_an_edition_is_brought_up_to_date_and_keeps_no_old_module(stored, monkeypatch):
    monkeypatch.chdir(ROOT)
    (stored / "edition/syllabus.txt").write_text("mine")
    main(["release", str(stored / "edition")])
    modules = [
        {path.relative_to(root): path.read_bytes() for path in root.glob("slt_helpers/**/*.py")}
        for root in (ROOT, stored / "edition")
    ]
    assert modules[0] == modules[1] and (stored / "edition/syllabus.txt").read_text() == "mine"
