"""A folder in which release 0.1.0 had merged, split and dropped students opens whole.

That release made `format1_untidy.zip`. It graded `first/`, where it took class/Ana and class/Bo for
one student, and was given marks. Then roe changed an answer. Last it graded `late/` alone.
"""

import json
import shutil
from pathlib import Path

import pytest

from slt_teach._marking import command

from ..support.term import Term, table, work

SCORES = {"class": "36", "Cy": "3", "Cy (1)": "20", "Di.ipynb": "21", "Ed": "0", "roe": "22"}


@pytest.fixture
def term(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format1_untidy.zip"), tmp_path)
    (tmp_path / "first").rename(tmp_path / "in0")
    return Term(tmp_path, monkeypatch)


def test_students_whom_the_late_run_dropped_return_with_points_marks_and_answers(term):
    term.grade({"Fay.ipynb": work()})
    assert term.rows("score") == SCORES | {"Fay": "18"}
    assert term.rows("notes")["roe"] == "the answer to q2 has changed since it was marked"
    assert "Another proof." in (term.out / "answers.html").read_text("utf-8")
    assert "Good" in term.feedback("class") and "five points by hand" in term.feedback("Cy")
    assert json.loads((term.out / ".slt-grading/class.json").read_bytes())["format"] == 3


def test_marks_stay_with_the_file_that_they_were_given_for(term):
    term.grade()
    expected = {"Ana": "2", "Bo": "36", "Cy": "3", "Cy (1)": "20", "Di": "21", "Ed": "0"}
    assert term.rows("score") == expected | {"roe": "22"}
    assert (
        term.rows("score_is", "notes")["Bo"] == "final another version, not graded: class/Ana.ipynb"
    )
    assert "has changed" in term.rows("notes")["roe"]
    term.grade()
    assert term.rows("score") == expected | {"roe": "22"}


def test_the_homework_may_have_changed_since(term):
    term.edit("name: q2", "name: x", "name: q5", "name: q2", "name: x", "name: q5")
    term.edit("name: q6a\nmanual: true\npoints: 5", "name: q6a\nmanual: true\npoints: 10")
    assert "q2 is now called q5" in term.grade()
    assert term.rows("q5", "q2", "q6a", "score_is")["Bo"] == "6 4 6 final"


def test_it_can_be_marked_at_once(term, monkeypatch):
    monkeypatch.setattr(command, "serve", lambda record, port, browser, write: write())
    command.mark(term.out, 0, False)
    assert term.rows("score") == SCORES


def test_a_mistake_leaves_it_in_format_1(term):
    term.sheet("student,q2\nCy,60\n", "marks-3.csv")
    before = {path: path.read_bytes() for path in term.out.rglob("*") if path.is_file()}
    with pytest.raises(SystemExit, match="two marks"):
        term.grade()
    assert {path: path.read_bytes() for path in before} == before


def test_two_students_whose_pages_had_one_file_name_both_return(term):
    label = json.loads((path := term.out / ".slt-grading/class.json").read_bytes())
    label["students"] += [["Di ipynb", ""], ["Di_ipynb", ""]]
    path.write_text(json.dumps(label))
    term.grade({"Fay.ipynb": work()})
    assert term.rows("score") == SCORES | {"Fay": "18", "Di ipynb": "", "Di_ipynb": ""}


def test_a_cell_that_was_emptied_in_format_1_takes_its_mark_back(term):
    sheet = term.out / "marks.csv"
    rows = table(sheet)
    assert any(row["q2"] for row in rows if row["student"] == "class")
    lines = ["student,lms_id,q2"] + [f"{row['student']},{row['lms_id']}," for row in rows]
    term.sheet("\n".join(lines))
    assert "class: a mark of 6 has gone from marks.csv" in term.grade({"Fay.ipynb": work()})


def test_points_without_a_notebook_follow_a_change_to_their_question(term):
    term.grade({"Fay.ipynb": work()})
    assert term.rows("q4")["class"] == "5"
    term.edit("points: 3\nhidden", "points: 8\nhidden")  # one of q4's tests
    term.grade()
    assert term.rows("q4")["class"] == term.rows("q4")["Fay"] == "10"


def test_a_late_file_that_cannot_be_read_does_not_make_the_graded_one_late(term):
    term.grade({"Ed.ipynb": b"{"}, "--late")
    assert "late" not in term.rows("notes")["Ed"].split("; ")
